package rules

// The driver raises this one, since it must see every other finding first.
var unusedIgnore = &Rule{
	Name: "unused-ignore", Category: Style,
	// A comment that silences this rule is never called stale itself.
	Needs:   func(*Facts) bool { return false },
	Summary: "A `bpc:ignore` comment silences nothing.",
	Why: "`# bpc:ignore RULE, RULE` in YAML or front matter, and `-- bpc:ignore RULE` in Lua, silence those rules on the line " +
		"that the comment ends or, if it stands alone, on the next. `RULE[text]` silences only the findings that mark that text. " +
		"A reason may follow the names, and other tools' comments may share the line. A comment that has outlived " +
		"its finding would hide the next mistake there, so remove it. No comment silences what the engine refuses. Comments in " +
		"agent files and Lua modules may serve other Blueprints, so only their rule names are checked.",
	Examples: func() (bad, good Example) {
		return plannerExample(plainPlanner).with("ref: planner", "ref: planner # bpc:ignore step-naming-ambiguous"),
			plannerExample(plainPlanner)
	},
}
