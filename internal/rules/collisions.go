package rules

import (
	"slices"
	"strings"

	"github.com/bpc/bpc/analysis/claims"
	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/syntax"
)

func twoWriters(plannerMeta, first, second string) Example {
	return yamlExample(plainPlanner+plannerMeta+"\n  - {name: reviser, kind: rust_fn, spec: {fn_id: identity}}",
		yamlStep("planner", "$.issue", first), yamlStep("reviser", first, second))
}

var stepNamingCollision = &Rule{
	Name: "step-naming-collision", Category: Correctness, Standing: Refused,
	Summary: "Two steps claim one name, and one of them declares a `projection_name`.",
	Why: "A step's output is saved and looked up by name. A step answers to its `ref`, to its agent's `meta.projection_name`, " +
		"and to `T` if its `out` is exactly `$.T`. When two steps claim one name and either declares a `projection_name`, even " +
		"another one, the engine refuses the Blueprint. Write to another path, or change the name. Steps may share a parent, as " +
		"in `$.plan.first` and `$.plan.second`.",
	Examples: func() (bad, good Example) {
		return twoWriters("\n    meta: {projection_name: plan}", "$.draft", "$.plan"),
			twoWriters("\n    meta: {projection_name: plan}", "$.draft", "$.revised")
	},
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
		"that step's output even after the other step has run. If one answer is to replace the other, as a fixer's replaces a " +
		"draft, keep both writes and move them one key down, to `$.T.text`. Otherwise give each its own path.",
	Examples: func() (bad, good Example) {
		return twoWriters("", "$.plan", "$.plan"), twoWriters("", "$.plan.text", "$.plan.text")
	},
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
	return p.Report(second.Src, format, args...).
		Labelled("%s", howClaimed(second)).
		Relate(first.Src, "%s", howClaimed(first)).
		Helped("%s", p.adviseClash(first, second)).
		About(p.agents.Get(second.Ref))
}

func (p *Pass) adviseClash(first, second *claims.Claim) string {
	// Two writes of one path are usually meant, as when a fixer replaces a draft. Parting them would lose the fix.
	if p.writesName(first) && p.writesName(second) {
		deeper := blueprint.Path{Keys: []string{second.Name, "text"}}.String()
		keepBoth := "move both writes, and the reads, one key down to `" + deeper + "`"
		if claimMaker(second) != nil {
			keepBoth = "give both stages `out = " + syntax.Quote(deeper) + "`, which `B.from` follows"
		}
		return "if one answer is to replace the other, " + keepBoth + ": a write there claims no name\n" +
			"only if they are separate results, give each its own path"
	}
	var ways []string
	for _, c := range []*claims.Claim{second, first} {
		switch c.Source {
		case claims.FromProjectionName:
			ways = append(ways, "give "+syntax.Quote(c.Ref)+" another projection_name")
		case claims.FromOut:
			ways = append(ways, "move the answer of "+syntax.Quote(c.Ref)+", and its reads, to another path")
		}
	}
	return strings.Join(ways, ", or ")
}

// writesName reports whether the step of a claim writes the path of that very name.
func (p *Pass) writesName(c *claims.Claim) bool {
	return c.Source == claims.FromOut || slices.ContainsFunc(p.Names.Entry(c.Ref).Claims, func(other *claims.Claim) bool {
		return other.Name == c.Name && other.Source == claims.FromOut && other.Strength == claims.Strong
	})
}

// claimMaker returns the stage whose `out` makes a claim, or nil.
func claimMaker(c *claims.Claim) *syntax.Maker {
	if c.Source != claims.FromOut {
		return nil
	}
	return syntax.MakerOf(c.Src.Parent().Parent())
}

func howClaimed(c *claims.Claim) string {
	step := "step " + syntax.Quote(c.Ref)
	if maker := claimMaker(c); maker != nil {
		step = maker.String() + ", with agent " + syntax.Quote(c.Ref) + ","
	}
	switch c.Source {
	case claims.FromProjectionName:
		return step + " declares it here"
	case claims.FromOut:
		return step + " claims it by writing here"
	default:
		return step + " has it as its own name"
	}
}
