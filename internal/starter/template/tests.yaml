# `bpc test` plays each case with these answers in place of agents.
defaults:
  launch: {task: Announce the new release}

cases:
  - name: a draft that passes is published
    answers: {writer: the draft, reviewer: PASS}
    expect:
      order: [writer, reviewer, publisher]
      inputs: {publisher: the draft}

  - name: a blocked draft is not
    answers: {reviewer: BLOCKED}
    expect:
      order: [writer, reviewer]

# A proof is about every run, whatever the agents answer.
proofs:
  - name: nothing is published without a pass
    before: publisher
    holds: $.review.parts.verdict == "PASS"
