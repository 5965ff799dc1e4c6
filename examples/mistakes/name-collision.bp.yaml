# Two steps fight over the name "plan". The engine refuses this Blueprint.
id: name-collision
flow:
  kind: seq
  children:
    - kind: step
      ref: planner
      in: {op: path, at: "$.issue"}
      out: {op: path, at: "$.draft"}
    - kind: step
      ref: reviser
      in: {op: path, at: "$.draft"}
      out: {op: path, at: "$.plan"}
agents:
  - name: planner
    kind: rust_fn
    spec: {fn_id: identity}
    meta: {projection_name: plan}
  - name: reviser
    kind: rust_fn
    spec: {fn_id: identity}
