golden: true

defaults:
  launch: {$file: launch.json}

cases:
  - name: a revised patch that passes is checked
    answers: {reviewer: [REVISE, PASS]}
    expect:
      order: [coder, reviewer, coder, reviewer, checker, checker]
      inputs: {checker: [lint, test]}

  - name: a failing check does not stop the other
    answers: {checker: [{$fail: exit status 2}, ok]}
    expect:
      calls: {checker: 2}

  - name: after three revisions a person takes over
    answers: {reviewer: REVISE}
    expect:
      ctx: {$.needs_human: true}
      calls: {coder: 4, checker: 0}

proofs:
  - name: only a patch that passed is checked
    before: checker
    holds: $.verdict == "PASS"

  - name: the coder is paid four times at most
    most_calls: {coder: 4}
