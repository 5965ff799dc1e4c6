golden: true

cases:
  - name: a question fails after the triage has been paid for
    launch: {issue: "How do I log in?"}
    answers: {triage: question}
    expect:
      fails: {kind: PathNotFound, at: shipper}
      order: [triage]
