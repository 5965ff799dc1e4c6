# A writer drafts, a reviewer judges, and only a draft that passes is published.
id: "NAME"

# What a launch must pass.
hints:
  global:
    launch_schema:
      type: object
      required: [task]
      properties:
        task: {type: string, description: What to write.}

flow:
  kind: seq
  children:
    - kind: step
      ref: writer
      in: {op: path, at: $.task}
      out: {op: path, at: $.draft}
    - kind: step
      ref: reviewer
      in: {op: path, at: $.draft}
      out: {op: path, at: $.review}
    # The gate.
    - kind: branch
      cond: {op: eq, lhs: {op: path, at: $.review.parts.verdict}, rhs: {op: lit, value: PASS}}
      then:
        kind: step
        ref: publisher
        in: {op: path, at: $.draft}
        out: {op: path, at: $.publish}
      else: {kind: seq, children: []}

agents:
  - $agent_md: agents/NAME/writer.md
    spec: {operator_ref: main}
    runner_ref: claude
  - $agent_md: agents/NAME/reviewer.md
    spec: {operator_ref: main}
    runner_ref: claude
    verdict: {channel: part, values: [PASS, BLOCKED]}
  - $agent_md: agents/NAME/publisher.md
    spec: {operator_ref: main}
    runner_ref: claude

# The agents' work goes to the session that joins the engine as the operator "main".
operators:
  - name: main
runners:
  - name: claude
    runner: {backend: ws_operator, variant: claude}
