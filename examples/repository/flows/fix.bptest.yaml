# `bpc test` runs this file against fix.bp.lua. No agent is called.
golden: true

defaults:
  launch: {issue: Login fails, work_dir: /src/app}

cases:
  - name: a patch that passes is committed
    answers: {coder: the patch, reviewer: PASS}
    expect:
      order: [coder, reviewer, commit]
      inputs: {commit: the patch}

  - name: the revised patch is the one that is committed
    answers:
      stage:code: first patch
      stage:revise: second patch
      reviewer: [BLOCKED, PASS]
    expect:
      inputs: {reviewer: [first patch, second patch], commit: second patch}

  - name: three rejections stop the commit
    answers: {reviewer: BLOCKED}
    expect:
      ctx: {$.halted_at: review}
      calls: {reviewer: 3, commit: 0}

proofs:
  - name: nothing is committed without a pass
    before: commit
    holds: $.work.review.parts.verdict == "PASS"

  - name: the bill is bounded
    most_calls: {coder: 3, "*": 7}
