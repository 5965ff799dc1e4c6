golden: true

defaults:
  launch: {patch: the patch}

cases:
  - name: a pass approves
    answers: {reviewer: PASS}
    expect:
      ctx: {$.approved: true}

  - name: a block halts
    answers: {reviewer: BLOCKED}
    expect:
      ctx: {$.halted_at: review}
      unset: [$.approved]

proofs:
  - name: only a pass approves
    holds: exists($.approved) == ($.review.parts.verdict == "PASS")
