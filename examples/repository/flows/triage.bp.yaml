# Sorts an issue. A bug gets a draft patch, and a question gets a reply.
id: triage
hints:
  global:
    launch_schema:
      type: object
      required: [issue]
      properties:
        issue: {type: string, description: The text of the issue.}
flow:
  kind: seq
  children:
    - kind: step
      ref: triager
      in: {op: path, at: $.issue}
      out: {op: path, at: $.triage}
    - kind: branch
      cond: {op: eq, lhs: {op: path, at: $.triage.kind}, rhs: {op: lit, value: bug}}
      then:
        kind: step
        ref: coder
        in: {op: path, at: $.issue}
        out: {op: path, at: $.patch}
      else:
        kind: let
        at: $.reply
        value: {op: path, at: $.triage.reply}

agents:
  - $agent_md: agents/triager.md
    spec: {operator_ref: main}
    runner_ref: claude
    meta:
      ctx: {submit_format: json}
  - $agent_md: agents/coder.md
    spec: {operator_ref: main}
    runner_ref: claude
operators:
  - name: main
runners:
  - name: claude
    runner: {backend: ws_operator, variant: claude}
