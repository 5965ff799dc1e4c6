package rules

import (
	"strings"

	"github.com/bpc/bpc/analysis/claims"
	"github.com/bpc/bpc/internal/syntax"
)

func twoWriters(plannerMeta, first, second string) Example {
	return yamlExample(plainPlanner+plannerMeta+"\n  - {name: reviser, kind: rust_fn, spec: {fn_id: revise}}",
		yamlStep("planner", "$.issue", first), yamlStep("reviser", first, second))
}

var stepNamingCollision = &Rule{
	Name: "step-naming-collision", Category: Correctness, Standing: Refused,
	Summary: "Two steps claim one name, and one of them declares a `projection_name`.",
	Why: "A step's output is saved and looked up by name. A step answers to its `ref`, to its agent's `meta.projection_name`, " +
		"and to `T` if its `out` is exactly `$.T`. When two steps claim one name and either declares a `projection_name`, even " +
		"another one, the engine refuses the Blueprint. Write to another path, or change the name. Steps may share a parent, as " +
		"in `$.plan.first` and `$.plan.second`.",
	Bad:  twoWriters("\n    meta: {projection_name: plan}", "$.draft", "$.plan"),
	Good: twoWriters("\n    meta: {projection_name: plan}", "$.draft", "$.revised"),
	Check: func(p *Pass) {
		for _, e := range p.NamingErrors {
			// Without strict refs this is the engine's first error, whatever caused it.
			if p.Blueprint.Strategy.StrictRefs && p.eitherMisspelt(e.First, e.Second) {
				continue
			}
			f := p.reportClash(e.First, e.Second, "two steps claim the name %s", syntax.Quote(e.Name))
			if e.First.Source != claims.FromProjectionName && e.Second.Source != claims.FromProjectionName {
				declarer := e.Second.Ref
				if e.FirstDeclares {
					declarer = e.First.Ref
				}
				f.Relate(p.Names.Entry(declarer).Claims[0].Src,
					"step %s has a projection_name, so the engine lets it share no name", syntax.Quote(declarer))
			}
		}
	},
}

var stepNamingAmbiguous = &Rule{
	Name: "step-naming-ambiguous", Category: Suspicious,
	Summary: "Two steps claim one name, and the engine gives it to one of them.",
	Why: "A step answers to its `ref`, and to `T` if its `out` is exactly `$.T`. When two steps claim one name, the step whose " +
		"`ref` it is gets it, or else the first. Whoever asks for that name, in a context policy or through the server, gets " +
		"that step's output even after the other step has run. Write to another path, or to two paths under one parent.",
	Bad:  twoWriters("", "$.plan", "$.plan"),
	Good: twoWriters("", "$.plan", "$.revised"),
	Check: func(p *Pass) {
		for _, w := range p.NamingWarnings {
			if p.eitherMisspelt(w.First, w.Second) {
				continue
			}
			canonical, _ := p.Names.Resolve(w.Name)
			p.reportClash(w.First, w.Second, "two steps claim the name %s, and it goes to step %s",
				syntax.Quote(w.Name), syntax.Quote(canonical))
		}
	},
}

// eitherMisspelt reports whether a clash may only come of a slip in a `ref`, which makes two steps of one.
func (p *Pass) eitherMisspelt(a, b *claims.Claim) bool {
	slipped := func(c, other *claims.Claim) bool {
		return p.agents.misspelt(c.Ref) || c.Source == claims.FromRef && other.Source == claims.FromProjectionName && p.agents.Lacks(c.Ref)
	}
	return slipped(a, b) || slipped(b, a)
}

func (p *Pass) reportClash(first, second *claims.Claim, format string, args ...any) *Finding {
	var ways []string
	for _, c := range []*claims.Claim{second, first} {
		switch {
		case c.Source == claims.FromProjectionName:
			ways = append(ways, "give "+syntax.Quote(c.Ref)+" another projection_name")
		case c.Source == claims.FromOut && c == second:
			ways = append(ways, "write to another path")
		case c.Source == claims.FromOut && second.Source != claims.FromOut:
			ways = append(ways, "let "+syntax.Quote(c.Ref)+" write to another path")
		}
	}
	return p.Report(second.Src, format, args...).
		Labelled("%s", howClaimed(second)).
		Relate(first.Src, "%s", howClaimed(first)).
		Helped("%s", strings.Join(ways, ", or ")).
		About(p.agents.get(second.Ref))
}

func howClaimed(c *claims.Claim) string {
	step := "step " + syntax.Quote(c.Ref)
	switch c.Source {
	case claims.FromProjectionName:
		return step + " declares it here"
	case claims.FromOut:
		return step + " claims it by writing here"
	default:
		return step + " has it as its own name"
	}
}
