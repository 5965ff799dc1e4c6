/** A Lua Blueprint with lanes, a retry, and agents that a helper declares. It fits on the screen. */
export const pipeline = `local B = require("bp_dsl")
local function worker(name, verdict)
  return { name = name, kind = "rust_fn", spec = { fn_id = name }, verdict = verdict }
end
local flow = B.pipeline {
  B.stage "draft" { agent = "writer", input = "$.task" },
  B.stage "checks" {
    fanout = { lanes = { { lane = "security", input = B.from "draft" }, { lane = "style", input = B.from "draft" } } },
  },
  B.stage "review" {
    agent = "reviewer",
    input = B.from "checks",
    gate = true,
    retry = { max = 2, fix = B.stage "fix" { agent = "fixer", input = B.from "review", out = "$.checks" } },
  },
  halt_on = { "BLOCKED" },
}
local verdict = { channel = "part", values = { "PASS", "BLOCKED" } }
return B.bp {
  id = "review",
  flow = flow,
  agents = { worker "writer", worker "security", worker "style", worker("reviewer", verdict), worker "fixer" },
}
`;
