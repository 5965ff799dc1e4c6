golden: true

defaults:
  launch: {task: Add a login page}

cases:
  - name: the specialists read the draft that passed
    answers:
      stage:draft: first draft
      stage:fix: second draft
      reviewer: [BLOCKED, PASS]
    expect:
      order: [writer, reviewer, writer, reviewer, security, style, tester, publisher]
      inputs: {stage:checks: second draft}
      ctx: {$.published: true}

  - name: a draft that never passes is not published
    answers: {reviewer: BLOCKED}
    expect:
      ctx: {$.published: false, $.halted_at: review}

  - name: one specialist that fails ends the run
    answers: {security: {$fail: timed out}}
    expect:
      fails: {kind: DispatcherError, at: security}

proofs:
  - name: only a draft that passed goes further
    before: [stage:checks, stage:publish]
    holds: $.review.parts.verdict == "PASS"

  - name: the bill is bounded
    most_calls: {"*": 10}
