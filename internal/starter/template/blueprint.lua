-- A writer drafts, a reviewer judges, and only a draft that passes is published.
local B = require("bp_dsl")

local function agent(file, verdict)
  return B.agent { md = file, spec = { operator_ref = "main" }, runner_ref = "claude", verdict = verdict }
end

return {
  id = "NAME",

  -- What a launch must pass.
  hints = {
    global = {
      launch_schema = {
        type = "object",
        required = { "task" },
        properties = { task = { type = "string", description = "What to write." } },
      },
    },
  },

  flow = B.pipeline {
    B.stage "draft" { agent = "writer", input = "$.task" },
    -- The gate.
    B.stage "review" { agent = "reviewer", input = B.from "draft", halt_on = { "BLOCKED" } },
    B.stage "publish" { agent = "publisher", input = B.from "draft" },
  },

  agents = {
    agent("agents/NAME/writer.md"),
    agent("agents/NAME/reviewer.md", { channel = "part", values = { "PASS", "BLOCKED" } }),
    agent("agents/NAME/publisher.md"),
  },

  -- The agents' work goes to the session that joins the engine as the operator "main".
  operators = { { name = "main" } },
  runners = { { name = "claude", runner = { backend = "ws_operator", variant = "claude" } } },
}
