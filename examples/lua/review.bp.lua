-- Drafts a change, has three specialists look at it side by side, and publishes it
-- unless the reviewer still blocks it after two rounds of fixes.
local F = require("flow_dsl")
local B = require("bp_dsl")

local function worker(name, extra)
  local agent = { name = name, kind = "rust_fn", spec = { fn_id = name } }
  for key, value in pairs(extra or {}) do
    agent[key] = value
  end
  return agent
end

local verdict = { channel = "part", values = { "PASS", "BLOCKED" } }

local flow = B.pipeline {
  B.stage "draft" { agent = "writer", input = "$.task" },

  B.stage "checks" {
    fanout = {
      lanes = {
        { lane = "security", input = B.from "draft" },
        { lane = "style", input = B.from "draft" },
        { lane = "tests", agent = "tester", input = B.from "draft" },
      },
    },
  },

  B.stage "review" {
    agent = "reviewer",
    input = B.from "checks",
    gate = true,
    retry = {
      max = 2,
      fix = B.stage "fix" { agent = "fixer", input = B.from "review", out = "$.checks" },
    },
  },

  B.stage "publish" { agent = "publisher", input = B.from "review" },

  halt_on = { "BLOCKED" },
  done = "$.published",
}

return B.bp {
  id = "review",
  flow = F.seq {
    F.assign { at = F.p "$.published", value = false },
    flow,
  },
  agents = {
    worker "writer",
    worker "security",
    worker "style",
    worker "tester",
    worker("reviewer", { verdict = verdict }),
    worker "fixer",
    worker "publisher",
  },
}
