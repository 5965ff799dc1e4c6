-- Drafts a change and has it reviewed, with two rounds of fixes at most. If it passes,
-- three specialists look at it side by side, and their reports are summed up.
local F = require("flow_dsl")
local B = require("bp_dsl")

local function worker(name, prompt, verdict)
  return {
    name = name,
    kind = "operator",
    spec = { operator_ref = "main" },
    runner = { backend = "ws_operator", variant = "claude" },
    profile = { system_prompt = prompt },
    verdict = verdict,
  }
end

local verdict = { channel = "part", values = { "PASS", "BLOCKED" } }

local flow = B.pipeline {
  B.stage "draft" { agent = "writer", input = "$.task" },

  B.stage "review" {
    agent = "reviewer",
    input = B.from "draft",
    gate = true,
    retry = {
      max = 2,
      -- The fix replaces the draft, which is what the next review reads.
      fix = B.stage "fix" { agent = "writer", input = B.from "review", out = "$.draft" },
    },
  },

  B.stage "checks" {
    fanout = {
      lanes = {
        { lane = "security", input = B.from "draft" },
        { lane = "style", input = B.from "draft" },
        { lane = "tests", agent = "tester", input = B.from "draft" },
      },
    },
  },

  B.stage "publish" { agent = "publisher", input = B.from "checks" },

  halt_on = { "BLOCKED" },
  done = "$.published",
}

return B.bp {
  id = "draft-and-check",
  hints = {
    global = {
      launch_schema = { type = "object", required = { "task" }, properties = { task = { type = "string" } } },
    },
  },
  flow = F.seq {
    F.assign { at = F.p "$.published", value = false },
    flow,
  },
  agents = {
    worker("writer", "Draft the change that you are asked for, or revise a draft that has a reviewer's notes."),
    worker("reviewer", "Repeat the draft with your notes. Submit the part `verdict`: PASS or BLOCKED.", verdict),
    worker("security", "Report the security risks of this change."),
    worker("style", "Report where this change breaks the project's style."),
    worker("tester", "Report which tests this change needs."),
    worker("publisher", "Sum up the change and the three reports for a pull request."),
  },
  operators = { { name = "main" } },
}
