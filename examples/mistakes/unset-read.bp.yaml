# The engine accepts this Blueprint. It fails mid-run, whenever the issue is no bug.
id: unset-read
flow:
  kind: seq
  children:
    - kind: step
      ref: triage
      in: {op: path, at: $.issue}
      out: {op: path, at: $.kind}
    - kind: branch
      cond: {op: eq, lhs: {op: path, at: $.kind}, rhs: {op: lit, value: bug}}
      then: {kind: step, ref: fixer, in: {op: path, at: $.issue}, out: {op: path, at: $.patch}}
      else: {kind: seq, children: []}
    - kind: step
      ref: shipper
      in: {op: path, at: $.patch}
      out: {op: path, at: $.shipped}
agents:
  - {name: triage, kind: rust_fn, spec: {fn_id: identity}}
  - {name: fixer, kind: rust_fn, spec: {fn_id: identity}}
  - {name: shipper, kind: rust_fn, spec: {fn_id: identity}}
