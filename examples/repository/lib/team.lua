-- The agents that the Lua Blueprints share.
local B = require("bp_dsl")

local team = { operators = { { name = "main" } } }

-- An agent that the operator "main" runs, with the prompt in agents/<name>.md.
local function member(name, verdict)
  return B.agent {
    md = "agents/" .. name .. ".md",
    spec = { operator_ref = "main" },
    runner = { backend = "ws_operator", variant = "claude" },
    verdict = verdict,
  }
end

team.coder = member("coder")
team.reviewer = member("reviewer", { channel = "part", values = { "PASS", "BLOCKED" } })

return team
