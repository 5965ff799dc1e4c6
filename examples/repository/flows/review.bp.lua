-- Reviews a patch that a person wrote. The run's result has `approved` if it passes.
local B = require("bp_dsl")
local team = require("lib.team")

return B.bp {
  id = "review-patch",
  hints = {
    global = {
      launch_schema = { type = "object", required = { "patch" }, properties = { patch = { type = "string" } } },
    },
  },
  flow = B.pipeline {
    B.stage "review" { agent = "reviewer", input = "$.patch", halt_on = { "BLOCKED" } },
    done = "$.approved",
  },
  agents = { team.reviewer },
  operators = team.operators,
}
