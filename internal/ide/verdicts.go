package ide

import (
	"slices"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/syntax"
)

// compared returns the path string that the literal expression lit is compared with, or nil.
func compared(lit *syntax.Node) *syntax.Node {
	comparison := lit.Parent()
	other := map[string]string{"lhs": "rhs", "rhs": "lhs", "haystack": "needle"}[keyOf(lit)]
	if op := textAt(comparison, "op"); other == "" || op != "eq" && op != "ne" && op != "in" {
		return nil
	}
	if at := comparison.Get(other).Get("at"); at.Is(syntax.String) {
		return at
	}
	return nil
}

// comparedWith is compared for the literal's value, or for an item of it.
func comparedWith(value *syntax.Node) *syntax.Node {
	if value.Parent().Is(syntax.Array) {
		value = value.Parent()
	}
	if keyOf(value) != "value" {
		return nil
	}
	return compared(value.Parent())
}

// verdicts offers the values of the agents whose verdict the word is compared with.
func (c *completer) verdicts() []offer {
	r := c.model()
	judges := judgesOf(r.Blueprint)
	var offers []offer
	for _, n := range append(c.nodesIn(r), c.hole) {
		if at := comparedWith(n); at != nil {
			offers = append(offers, verdictOffers(judges.at(at.Text))...)
		}
	}
	return distinct(offers)
}

func verdictOffers(judges []*blueprint.Agent) (offers []offer) {
	for _, a := range judges {
		if a.Verdict != nil {
			for _, value := range a.Verdict.Values {
				offers = append(offers, textOffer(CompletionValue, value.Text, "verdict of "+a.Name.String(), ""))
			}
		}
	}
	return offers
}

// A judgeTable has the agents whose verdict lands at each path, the last in the document first, as the engine has it.
type judgeTable map[string][]*blueprint.Agent

func judgesOf(b *blueprint.Blueprint) judgeTable {
	judges, byName := judgeTable{}, b.AgentsByName()
	blueprint.Walk(b.Flow, func(n blueprint.Node) bool {
		if step, ok := n.(*blueprint.Step); ok {
			out, isPath := step.Out.(*blueprint.PathExpr)
			if a := byName[step.Ref.String()]; isPath && a != nil && a.Verdict != nil {
				key := blueprint.Path{Keys: verdictPath(out.Path, a.Verdict).Keys}.String()
				judges[key] = append(judges[key], a)
			}
		}
		return true
	})
	for _, list := range judges {
		slices.Reverse(list)
	}
	return judges
}

func (t judgeTable) at(text string) []*blueprint.Agent {
	path, err := blueprint.ParsePath(text)
	if err != nil {
		return nil
	}
	return t[blueprint.Path{Keys: path.Keys}.String()]
}

// A verdictMention is a value of an agent's contract, there or in a comparison.
type verdictMention struct {
	judge *blueprint.Agent
	value *blueprint.String
	node  *syntax.Node
}

func (v *View) verdictMentions() (all []verdictMention) {
	for _, a := range v.result.Blueprint.Agents {
		if a.Verdict != nil {
			for _, value := range a.Verdict.Values {
				all = append(all, verdictMention{a, value, value.Src})
			}
		}
	}
	judges := judgesOf(v.result.Blueprint)
	syntax.Walk(v.result.Value, func(n *syntax.Node) bool {
		if n.Kind != syntax.String || comparedWith(n) == nil {
			return true
		}
		for _, a := range judges.at(comparedWith(n).Text) {
			if i := slices.IndexFunc(a.Verdict.Values, func(value *blueprint.String) bool { return value.Text == n.Text }); i >= 0 {
				all = append(all, verdictMention{a, a.Verdict.Values[i], n})
				break
			}
		}
		return true
	})
	return all
}

// verdictAt returns the verdict under a cursor, or nil, and its occurrences.
func (v *View) verdictAt(f *diag.File, offset int) (at *verdictMention, found []Occurrence) {
	all := v.verdictMentions()
	i := slices.IndexFunc(all, func(m verdictMention) bool {
		return touches(m.node.Span, f, offset) && syntax.FormatOf(m.node) != syntax.Computed
	})
	if i < 0 {
		return nil, nil
	}
	for _, m := range all {
		// Agents may share one contract.
		if m.value.Src.Span == all[i].value.Src.Span {
			found = append(found, Occurrence{syntax.Mark(m.node), m.node == m.value.Src})
		}
	}
	return &all[i], found
}

func (v *View) hoverVerdict(p *page, f *diag.File, offset int) diag.Span {
	at, _ := v.verdictAt(f, offset)
	if at == nil {
		return diag.Span{}
	}
	p.heading("verdict", at.value.Text)
	p.add("Agent %s answers one of %s.", code(at.judge.Name.String()), textsOf(at.judge.Verdict.Values))
	return syntax.Mark(at.node)
}

func verdictPath(out blueprint.Path, contract *blueprint.Verdict) blueprint.Path {
	if contract.Channel == blueprint.ChannelPart {
		return out.Child("parts", "verdict")
	}
	return out
}
