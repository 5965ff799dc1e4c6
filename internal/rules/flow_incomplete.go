package rules

var analysisIncomplete = &Rule{
	Name: "analysis-incomplete", Category: Suspicious,
	Summary: "A run may fail here, and bpc could neither show such a run nor rule it out.",
	Why: "bpc does not call clean what it has not decided. This is said once for a Blueprint, at the first such place, with " +
		"the reason: usually a condition that multiplies unknown numbers, or one that depends on a round very late in a " +
		"long loop. Guard the place with `exists`, simplify the condition, or lower the loop's `max`.",
	Examples: func() (bad, good Example) {
		return squareTested("2"), squareTested("2").with("in: {op: path, at: $.note}", "in: {op: path, at: $.issue}")
	},
	Check: func(p *Pass) {
		if open := p.Flow.Undecided; open != nil {
			p.Report(exprPlace(open.Expr), "bpc could not decide whether a run fails at %s: %s", shownExpr(open.Expr), open.Reason).
				Labelled("not decided").
				Helped("make sure by hand, and guard it or simplify the conditions that lead here; other places may be undecided too")
		}
	},
}

// squareTested reads a path that is not written if the square of an answer is some number.
func squareTested(square string) Example {
	cond := "op: eq\nlhs: {op: mul, lhs: " + yamlPath("$.x") + ", rhs: " + yamlPath("$.x") + "}\nrhs: {op: lit, value: " + square + "}"
	return flowExample(yamlStep("guesser", "$.issue", "$.x"), yamlBranch(cond, yamlNothing, yamlStep("writer", "$.x", "$.note")),
		yamlStep("sender", "$.note", "$.sent"))
}
