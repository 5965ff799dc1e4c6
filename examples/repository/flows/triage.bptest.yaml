golden: true

cases:
  - name: a bug gets a patch
    launch: {issue: Login fails}
    answers:
      triager: {kind: bug, reply: Thank you.}
    expect:
      inputs: {coder: Login fails}

  - name: a question gets the reply, and costs no coder
    launch: {issue: "How do I log in?"}
    answers:
      triager: {kind: question, reply: Run the login command.}
    expect:
      ctx: {$.reply: Run the login command.}
      calls: {coder: 0}

proofs:
  - name: every issue gets a patch or a reply
    holds: exists($.reply) or $.triage.kind == "bug"
