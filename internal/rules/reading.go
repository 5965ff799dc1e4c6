package rules

import (
	"strings"

	"github.com/bpc/bpc/internal/syntax"
)

var (
	plannedInYAML = plannerExample(plainPlanner)
	emptyInJSON   = Example{Format: syntax.JSON, Text: `{
  "id": "example",
  "flow": {"kind": "seq", "children": []}
}
`}
)

// plannerInFile is an example whose agent is read from planner.md, with more keys beside the reference.
func plannerInFile(markdown, siblings string) Example {
	e := plannerExample(`
agents:
  - $agent_md: planner.md
    kind: rust_fn
    spec: {fn_id: identity}` + siblings)
	e.Files = map[string]string{"planner.md": markdown}
	return e
}

const plannerMarkdown = "---\nname: planner\n---\nPlan the work, step by step.\n"

var syntaxError = &Rule{
	Name: "syntax-error", Category: Correctness, Standing: Refused, Hides: HidesText,
	Summary: "The file is not valid JSON, YAML or Lua.",
	Why: "The engine cannot read the file at all. In JSON the usual causes are a trailing comma and a comment; in YAML, a tab " +
		"in the indentation, a second document, and a value that starts with `{` and has no quotes. An empty file, and bytes " +
		"that are not UTF-8, count too. bpc reads on past the mistake where it can, and checks the rest.",
	Examples: func() (bad, good Example) {
		return emptyInJSON.with("[]}", "[]},"), emptyInJSON
	},
}

var unknownField = &Rule{
	Name: "unknown-field", Category: Correctness, Standing: Refused, Hides: HidesValue,
	Summary: "An object has a key that the format does not give it.",
	Why: "The engine refuses every key that it does not know, so this is most often a slip in spelling or in indentation. It " +
		"goes for `$schema` too, and for YAML's `<<`, which the engine does not merge. Data of your own belongs where any " +
		"value is allowed, such as `spec`, `meta.ctx` or `profile.extras`.",
	Examples: func() (bad, good Example) {
		return plannedInYAML.with("ref:", "reff:"), plannedInYAML
	},
}

var missingField = &Rule{
	Name: "missing-field", Category: Correctness, Standing: Refused, Hides: HidesValue,
	Summary: "An object lacks a key that it must have.",
	Why: "Every key of a flow node or an expression is required, except the `err_at` of a `try`: a `branch` needs its `else` " +
		"even when there is nothing to do. An agent that is written in place needs a `kind`, whatever `default_agent_kind` says.",
	Examples: func() (bad, good Example) {
		return plannedInYAML.with("    kind: rust_fn\n", ""), plannedInYAML
	},
}

var wrongType = &Rule{
	Name: "wrong-type", Category: Correctness, Standing: Refused, Hides: HidesValue,
	Summary: "A value is of another type than its key takes.",
	Why: "The engine converts nothing: `\"3\"` is not a number, and one string is not a list. Where an expression belongs, a path is " +
		"written `{op: path, at: $.x}` and any other value `{op: lit, value: …}`. Some keys that may be left out may not be " +
		"`null`, which in YAML is what a key with nothing after it holds.",
	Examples: func() (bad, good Example) {
		return plannedInYAML.with("{op: path, at: $.issue}", "$.issue"), plannedInYAML
	},
}

var invalidValue = &Rule{
	Name: "invalid-value", Category: Correctness, Standing: Refused, Hides: HidesValue,
	Summary: "A value has the right type, but is not one that its key takes.",
	Why: "Keys such as `kind`, `op` and `join` take one of a fixed set of words, in lower case. Counts such as a loop's `max` are " +
		"whole numbers from 0, written with no point or exponent, and `schema_version` is a version of three parts.",
	Examples: func() (bad, good Example) {
		return plannedInYAML.with("rust_fn", "rust-fn"), plannedInYAML
	},
}

var invalidPath = &Rule{
	Name: "invalid-path", Category: Correctness, Standing: Refused, Hides: HidesValue,
	Summary: "A path into the ctx is malformed.",
	Why: "A path is `$` followed by `.key` and `[\"key\"]` segments. It looks like JSONPath but is much smaller: there are no " +
		"list indices, wildcards, single quotes or empty keys. To use the items of a list, fan out over it or hand it to an agent.",
	Examples: func() (bad, good Example) {
		return plannedInYAML.with("$.issue", `"$.issues[0]"`), plannedInYAML.with("$.issue", "$.issues")
	},
}

var unresolvedFileRef = &Rule{
	Name: "unresolved-file-ref", Category: Correctness, Standing: Refused, Hides: HidesValue,
	Summary: "The file of a `$file` or `$agent_md` cannot be found or read.",
	Why: "The name must be relative, with no `..` segment. It is looked for in the Blueprint's folder, then in each of " +
		"`blueprint_ref_includes`, `MSE_BLUEPRINT_INCLUDES` and `--include`; the first hit is taken. An engine's server may " +
		"search folders of its own, which bpc cannot see: pass those with `--include`.",
	Examples: func() (bad, good Example) {
		return plannerInFile(plannerMarkdown, "").with("planner.md", "agents/planner.md"), plannerInFile(plannerMarkdown, "")
	},
}

var invalidAgentMD = &Rule{
	Name: "invalid-agent-md", Category: Correctness, Standing: Refused, Hides: HidesValue,
	Summary: "An agent's Markdown file has no front matter, or none that names the agent.",
	Why: "The file's first line must be `---`. YAML follows, with at least a `name`, up to the next line that starts with `---`; " +
		"the rest is the prompt. A `description` that holds a colon and a space needs quotes to be valid YAML.",
	Examples: func() (bad, good Example) {
		return plannerInFile(strings.Replace(plannerMarkdown, "name:", "title:", 1), ""), plannerInFile(plannerMarkdown, "")
	},
}

var nestingTooDeep = &Rule{
	Name: "nesting-too-deep", Category: Correctness, Standing: Refused, Hides: HidesAll,
	Summary: "Lists and objects are nested more than 127 deep.",
	Why: "The engine stops reading at that depth. Generated flows get there by putting each node inside the one before, as a " +
		"Lua pipeline does with its stages: 42 gated or 63 plain ones are too many. Make the nodes the children of one `seq`.",
	Examples: func() (bad, good Example) {
		return luaSeqs("flow = F.seq { flow, F.assign { at = F.p(\"$.n\"), value = i } }", "local flow = F.seq {}", "flow"),
			luaSeqs("nodes[i] = F.assign { at = F.p(\"$.n\"), value = i }", "local nodes = {}", "F.seq(nodes)")
	},
}

// luaSeqs is an example that builds its flow in seventy rounds.
func luaSeqs(round, before, flow string) Example {
	return luaFlow(flow).with("return {", before+"\nfor i = 1, 70 do\n  "+round+"\nend\nreturn {")
}

var needsNewerEngine = &Rule{
	Name: "needs-newer-engine", Category: Correctness, Standing: Refused, Hides: HidesValue,
	Summary: "The Blueprint uses something that the chosen engine does not read yet.",
	Why: "An engine refuses the nodes, keys and path roots that a later release added, and the message names that release. " +
		"Write the older form, or raise `--engine` once your server is upgraded.",
	Examples: func() (bad, good Example) {
		return Example{Engine: "0.26", Text: "id: example\nflow:\n  kind: let\n  at: $.ready\n  value: {op: lit, value: true}\n"},
			Example{
				Engine: "0.26",
				Text:   "id: example\nflow:\n  kind: assign\n  at: {op: path, at: $.ready}\n  value: {op: lit, value: true}\n",
			}
	},
}

var limitExceeded = &Rule{
	Name: "limit-exceeded", Category: Correctness, Standing: Refused, Hides: HidesAll,
	Summary: "The Blueprint is past one of bpc's own limits.",
	Why: "bpc bounds the size of a file, the values that aliases and file references expand to, and the work of a Lua script, " +
		"so that a runaway input gets a quick answer. The limits are far above what a real Blueprint needs. The message names " +
		"the one that was reached; look for something that repeats without end.",
	Examples: func() (bad, good Example) {
		return luaFlow("F.seq {}").with(`"example"`, `("x"):rep(1 << 40)`), luaFlow("F.seq {}")
	},
}

var fileEncoding = &Rule{
	Name: "file-encoding", Category: Suspicious,
	Summary: "A file is saved with a byte-order mark, or as UTF-16.",
	Why: "Some Windows tools save files this way, and nothing shows it. bpc reads them as if they were clean, but the engine " +
		"reads only plain UTF-8: it refuses UTF-16, and a mark at the start of a JSON or agent file. `bpc check --fix` saves " +
		"the file properly. In the bad example, the invisible mark comes before the first `{`.",
	Examples: func() (bad, good Example) {
		return emptyInJSON.with("{", "\uFEFF{"), emptyInJSON
	},
}

var duplicateKey = &Rule{
	Name: "duplicate-key", Category: Suspicious,
	Summary: "An object has the same key twice, so the first is lost.",
	Why: "In JSON, in Lua and in an agent's front matter the last one silently wins, which is rarely what a merge or a paste " +
		"was meant to do. Keep one of them. (In a YAML Blueprint the engine refuses the file, so there it is a `syntax-error`.)",
	Examples: func() (bad, good Example) {
		return emptyInJSON.with(`"id": "example",`, `"id": "draft",`+"\n"+`  "id": "example",`), emptyInJSON
	},
}
