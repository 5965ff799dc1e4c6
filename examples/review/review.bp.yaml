# Write a patch, revise it until the reviewer passes it, then run each check as a `make` target.
id: review
hints:
  global:
    launch_schema:
      type: object
      required: [issue]
      properties:
        issue: {type: string}
        checks: {type: array, items: {enum: [lint, test]}}
default_init_ctx:
  checks: [lint, test]
flow:
  kind: seq
  children:
    - kind: step
      ref: coder
      in: {op: path, at: $.issue}
      out: {op: path, at: $.patch}
    - &review
      kind: step
      ref: reviewer
      in: {op: path, at: $.patch}
      out: {op: path, at: $.verdict}
    - kind: loop
      counter: {op: path, at: $.round}
      cond: {op: eq, lhs: {op: path, at: $.verdict}, rhs: {op: lit, value: REVISE}}
      max: 3
      body:
        kind: seq
        children:
          - kind: step
            ref: coder
            in: {op: path, at: $.patch}
            out: {op: path, at: $.patch}
          - *review
    - kind: branch
      cond: {op: eq, lhs: {op: path, at: $.verdict}, rhs: {op: lit, value: PASS}}
      then:
        kind: fanout
        items: {op: path, at: $.checks}
        bind: {op: path, at: $.check}
        join: all_settled
        out: {op: path, at: $.results}
        body:
          kind: step
          ref: checker
          in: {op: path, at: $.check}
          out: {op: path, at: $.report}
      else:
        kind: let
        at: $.needs_human
        value: {op: lit, value: true}

agents:
  - $agent_md: agents/coder.md
    spec: {operator_ref: main}
    runner_ref: claude
  - $agent_md: agents/reviewer.md
    spec: {operator_ref: main}
    runner_ref: claude
    meta: {projection_name: review}
    verdict: {channel: body, values: [PASS, REVISE]}
  - name: checker
    kind: subprocess
    runner: {backend: subprocess, template: make}

operators:
  - name: main
runners:
  - name: claude
    runner: {backend: ws_operator, variant: claude}
subprocesses:
  - name: make
    argv: [make, "{prompt}"]
