package rules

import "github.com/bpc/bpc/internal/syntax"

// luaFlow is an example with a flow and no agents.
func luaFlow(flow string) Example {
	return Example{Format: syntax.Lua, Text: `local F = require("flow_dsl")
return {
  id = "example",
  flow = ` + flow + `,
}
`}
}

// luaPipeline is an example whose pipeline dispatches "writer" and "judge", an agent with a verdict.
func luaPipeline(entries string) Example {
	return Example{Format: syntax.Lua, Text: `local B = require("bp_dsl")
return {
  id = "example",
  flow = B.pipeline {` + entries + `
  },
  agents = {
    { name = "writer", kind = "rust_fn", spec = { fn_id = "identity" } },
    { name = "judge", kind = "rust_fn", spec = { fn_id = "identity" },
      verdict = { channel = "part", values = { "PASS", "BLOCKED" } } },
  },
}
`}
}

var luaGated = luaPipeline(`
    B.stage "draft" { agent = "writer" },
    B.stage "review" { agent = "judge", input = B.from "draft", gate = true },
    halt_on = { "BLOCKED" },`)

var luaError = &Rule{
	Name: "lua-error", Category: Correctness, Standing: Refused, Hides: HidesText,
	Summary: "A Lua script fails, or returns something that cannot become a Blueprint.",
	Why: "The engine runs the script and turns the table that it returns into JSON. An error on the way, or a result that " +
		"holds a function or a cycle, leaves it with no Blueprint. The diagnostic is at the expression that failed, with the " +
		"calls that led there. A script also fails here if it needs what bpc's sandbox withholds, such as a process or a " +
		"file outside its folder.",
	Examples: func() (bad, good Example) {
		return luaFlow(`F.assign { at = F.path("$.ready"), value = true }`),
			luaFlow(`F.assign { at = F.p("$.ready"), value = true }`)
	},
}

var dslUnknownKey = &Rule{
	Name: "dsl-unknown-key", Category: Suspicious, Hides: HidesFindings,
	Summary: "A Lua builder is given a key that it ignores.",
	Why: "The builders read the keys that they know and drop the others without a word, so a misspelt option leaves its " +
		"default in force. The same goes for a known key where it has no effect, such as `lane_out` beside `lanes`, or " +
		"`gate = \"yes\"`. Correct the key, or remove it.",
	Examples: func() (bad, good Example) {
		return luaPipeline(`
    B.stage "draft" { agent = "writer" },
    B.stage "review" { agent = "judge", inptu = B.from "draft", gate = true },
    halt_on = { "BLOCKED" },`),
			luaGated
	},
}

var dslNilHole = &Rule{
	Name: "dsl-nil-hole", Category: Suspicious, Hides: HidesFindings,
	Summary: "A `nil` in a Lua list cuts off the entries after it.",
	Why: "A list is read up to its first `nil`, so a misspelt variable, or an optional node that is left out, silently drops " +
		"everything after it. Add optional entries with `table.insert`, or let `F.seq {}` stand for a node that does nothing.",
	Examples: func() (bad, good Example) {
		return luaFlow(`F.seq {
    os.getenv("TRACE") and F.assign { at = F.p("$.trace"), value = true },
    F.assign { at = F.p("$.ready"), value = true },
  }`),
			luaFlow(`F.seq {
    os.getenv("TRACE") and F.assign { at = F.p("$.trace"), value = true } or F.seq {},
    F.assign { at = F.p("$.ready"), value = true },
  }`)
	},
}

var dslLuaOperator = &Rule{
	Name: "dsl-lua-operator", Category: Suspicious,
	Summary: "Lua's own `==`, `~=`, `and`, `or` or `not` is used on an expression value.",
	Why: "Lua works these out while the script runs, long before the flow does: `F.p(\"$.size\") == 3` is just `false`, and " +
		"`a and b` is just `b`. Write `:eq`, `:ne`, `:And`, `:Or` or `:Not`, which build an expression for the engine. Tests " +
		"of whether a value is there, such as `opts.cond or F.lit(true)` and `cond == nil`, are not reported.",
	Examples: func() (bad, good Example) {
		return luaFlow(`F.assign { at = F.p("$.small"), value = F.p("$.size") == 3 }`),
			luaFlow(`F.assign { at = F.p("$.small"), value = F.p("$.size"):eq(3) }`)
	},
}

var dslExprInLiteral = &Rule{
	Name: "dsl-expr-in-literal", Category: Suspicious,
	Summary: "An expression value or a `B.from` stands inside a literal, where nothing is read.",
	Why: "A table that is given where an expression belongs is a literal as a whole. A path inside it is never read: the agent " +
		"gets the builder's own table, such as `{\"ast\": …}`, in place of the value. To pass several values, assign each " +
		"under one path and pass that. `B.from` is understood only by a pipeline's stages; elsewhere, write the path with `F.p`.",
	Examples: func() (bad, good Example) {
		return luaFlow(`F.assign { at = F.p("$.task"), value = { issue = F.p("$.issue"), tries = 3 } }`),
			luaFlow(`F.seq {
    F.assign { at = F.p("$.task.issue"), value = F.p("$.issue") },
    F.assign { at = F.p("$.task.tries"), value = 3 },
  }`)
	},
}

var dslHaltWithoutGate = &Rule{
	Name: "dsl-halt-without-gate", Category: Suspicious,
	Summary: "A pipeline has `halt_on` but no gated stage, so it can never halt.",
	Why: "A pipeline's `halt_on` only names the verdicts. A stage tests them only if it has `gate = true`, `retry` or its own " +
		"`halt_on`, or if the pipeline has `gate_default = \"auto\"`. With none of those, every stage runs whatever the agents answer.",
	Examples: func() (bad, good Example) {
		return luaPipeline(`
    B.stage "draft" { agent = "writer" },
    B.stage "review" { agent = "judge", input = B.from "draft" },
    halt_on = { "BLOCKED" },`),
			luaGated
	},
}

var dslGateOnFanout = &Rule{
	Name: "dsl-gate-on-fanout", Category: Suspicious,
	Summary: "A fanout stage is gated, although its result has no verdict.",
	Why: "The `out` of a fanout is the joined result of its lanes, not an agent's answer, so the gate has no verdict to read. " +
		"Add a stage that reads the result with `B.from`, and gate that one.",
	Examples: func() (bad, good Example) {
		return luaPipeline(`
    B.stage "drafts" { fanout = { agent = "writer" }, gate = true },
    B.stage "review" { agent = "judge", input = B.from "drafts", gate = true },
    halt_on = { "BLOCKED" },`),
			luaPipeline(`
    B.stage "drafts" { fanout = { agent = "writer" } },
    B.stage "review" { agent = "judge", input = B.from "drafts", gate = true },
    halt_on = { "BLOCKED" },`)
	},
}

var dslDuplicateName = &Rule{
	Name: "dsl-duplicate-name", Category: Suspicious,
	Summary: "Two stages of a pipeline, or two lanes of a fanout, have one name.",
	Why: "Two stages of one id write to the same default `out`, `B.from` means the later one, and `halted_at` cannot tell them " +
		"apart. Of two lanes with one name, the first runs twice and the second never. A retry's fixer may share an id, which " +
		"is one way to let it replace an answer.",
	Examples: func() (bad, good Example) {
		return luaPipeline(twoLanes("draft")), luaPipeline(twoLanes("second"))
	},
}

func twoLanes(second string) string {
	return `
    B.stage "drafts" {
      fanout = { lanes = { { lane = "draft", agent = "writer" }, { lane = "` + second + `", agent = "writer", input = "$.notes" } } },
    },
    B.stage "review" { agent = "judge", input = B.from "drafts", halt_on = { "BLOCKED" } },`
}
