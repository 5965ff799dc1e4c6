package rules

// The reader of test files raises these, when it holds one to its Blueprint.

func testedPlanner(tests string) Example {
	e := plannerExample(plainPlanner)
	e.Files = map[string]string{"example.bptest.yaml": "cases:\n  - launch: {issue: Login fails}\n" + tests}
	return e
}

var testStepUnknown = &Rule{
	Name: "test-step-unknown", Category: Correctness, Standing: Refused,
	Summary: "A test file or a run names a step that the Blueprint does not have.",
	Why: "A step is named by its agent, by its `out` path, or as `stage:ID` in a Lua pipeline. After a rename, an answer for " +
		"the old name would go unused and a count of its calls would always be zero, so the test would pass for no reason. " +
		"The same goes for an extern under `externs` and a fanout under `first`. The engine does not read these files.",
	Examples: func() (bad, good Example) {
		return testedPlanner("    answers: {planer: a plan}\n"), testedPlanner("    answers: {planner: a plan}\n")
	},
}

var testPathMisspelt = &Rule{
	Name: "test-path-misspelt", Category: Suspicious,
	Summary: "A test file has a path that nothing writes, and that is one slip away from a written one.",
	Why: "Such a path is never set. Under `unset`, or in `not exists(…)` in a proof, it makes a test that cannot fail. " +
		"Spell the path as the flow does.",
	Examples: func() (bad, good Example) {
		return testedPlanner("    expect: {unset: [$.Plan]}\n"),
			testedPlanner("    expect: {ctx: {$.plan: <output of planner>}}\n")
	},
}
