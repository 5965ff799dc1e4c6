package rules

import "github.com/bpc/bpc/internal/syntax"

var outsideProject = &Rule{
	Name: "outside-project", Category: Correctness, Standing: Refused, Hides: HidesValue,
	Summary: "A Blueprint, a script, a link or `bpc.yaml` names a file outside the project.",
	Why: "bpc runs on strangers' pull requests, so what a project holds does not decide which of the machine's other files are " +
		"read. A file must lie in the Blueprint's git work tree, and never in a `.git`. To use a folder elsewhere, name it " +
		"yourself with `--include` or in `MSE_BLUEPRINT_INCLUDES`. The engine has no such limit.",
	Examples: func() (bad, good Example) {
		return plannerInFile(plannerMarkdown, "").with("id: example",
				"id: example\nblueprint_ref_includes: [../../agents]").with("planner.md", "lead.md"),
			plannerInFile(plannerMarkdown, "")
	},
}

var duplicateBlueprintID = &Rule{
	Name: "duplicate-blueprint-id", Category: Suspicious,
	Needs:   func(f *Facts) bool { return f.IDTaken },
	Summary: "Two different Blueprints of one project share an `id`.",
	Why: "The engine registers a Blueprint under its `id`, so whichever is registered last takes the other's place. This usually " +
		"follows from copying a file. bpc compares the Blueprints that one run checks, if they have the same `bpc.yaml` or none. " +
		"A source and its own build are one Blueprint.",
	Examples: func() (bad, good Example) {
		return plannerExample(plainPlanner).besideID("example"),
			plannerExample(plainPlanner).besideID("example").with("id: example", "id: example-plan")
	},
	Check: func(p *Pass) {
		if id := p.Blueprint.Src.Get("id"); id.Is(syntax.String) {
			p.Report(id, "the id %s is taken", syntax.Quote(id.Text)).
				Helped("give this Blueprint an id of its own: the engine keeps one under each")
		}
	},
}

func (e Example) besideID(id string) Example {
	e.OtherID = id
	return e
}
