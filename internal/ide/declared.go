package ide

import (
	"slices"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/symbols"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/syntax/edit"
	"github.com/bpc/bpc/internal/types"
)

// origins returns a place, and those that its value may be copied from.
func (v *View) origins(at symbols.Place) []symbols.Place {
	budget := mostSteps / 100 // a few missed origins only shorten a list of suggestions
	return v.places().Origins(at, false, &budget)
}

// declaredAt returns the types that schemas declare for what may lie at a place.
func (v *View) declaredAt(at symbols.Place) (declared []*types.Type) {
	for _, origin := range v.origins(at) {
		t := v.schemaAt(origin.Root).Type()
		for _, key := range origin.Keys {
			if key == symbols.Item {
				t = t.Item()
			} else {
				t = t.Member(key).Type
			}
		}
		if t != nil {
			declared = append(declared, t)
		}
	}
	return declared
}

// keysAt offers the keys that are declared for an object at a place or, of a launch with no schema, that the flow reads.
func (v *View) keysAt(at symbols.Place) []offer {
	var offers []offer
	for _, t := range v.declaredAt(at) {
		for _, key := range t.Keys() {
			field := t.Member(key)
			detail := field.Type.String()
			if field.Presence == types.Required {
				detail = "required: " + detail
			}
			offers = append(offers, textOffer(CompletionKey, key, detail, escape(descriptionOfType(field.Type))))
		}
	}
	if at.Root == nil && !v.result.Blueprint.LaunchSchema.Usable() {
		for _, in := range v.result.Flow.Inputs() {
			if n := len(at.Keys); !in.Written && len(in.Path.Keys) > n && in.Path.HasPrefix(blueprint.Path{Keys: at.Keys}) {
				offers = append(offers, textOffer(CompletionKey, in.Path.Keys[n], "read by the flow", ""))
			}
		}
	}
	return distinct(offers)
}

// valuesAt offers the values that a place is known to take: verdicts, those of a schema's `enum`, and the strings that the flow puts there.
func (v *View) valuesAt(at symbols.Place) []offer {
	var offers []offer
	origins := map[symbols.ID]bool{}
	for _, origin := range v.origins(at) {
		origins[origin.ID()] = true
		if a := v.agentAt(origin.Root.Parent()); a != nil && len(origin.Keys) == 0 {
			offers = append(offers, verdictOffers(a)...)
		}
	}
	for _, t := range v.declaredAt(at) {
		values, _ := t.Values()
		for _, value := range values {
			if value.Kind != syntax.Array && value.Kind != syntax.Object {
				o := textOffer(CompletionValue, value.Text, "declared value", escape(descriptionOfType(t)))
				if value.Kind != syntax.String {
					o.label, o.value = syntax.Compact(value), edit.From("", value)
				}
				offers = append(offers, o)
			}
		}
	}
	for _, literal := range v.places().Literals {
		if !literal.Compared && literal.Value.Kind == syntax.String && origins[literal.Place.ID()] {
			offers = append(offers, textOffer(CompletionValue, literal.Value.Text, "set by the flow", ""))
		}
	}
	return distinct(offers)
}

func verdictOffers(judges ...*blueprint.Agent) (offers []offer) {
	for _, a := range judges {
		if a.Verdict != nil {
			for _, value := range a.Verdict.Values {
				offers = append(offers, textOffer(CompletionValue, value.Text, "verdict of "+a.Name.String(), ""))
			}
		}
	}
	return offers
}

// descriptionOfType returns the author's words for a type, or for the first of its variants that has any.
func descriptionOfType(t *types.Type) string {
	for _, variant := range append([]*types.Type{t}, t.Alternatives()...) {
		if variant != nil && variant.Description != "" {
			return variant.Description
		}
	}
	return ""
}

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

// comparedValues offers the values of the path that the word, a literal or an item of one, is compared with.
func (c *completer) comparedValues() []offer {
	var offers []offer
	for _, value := range append(c.nodesIn(c.model()), c.hole) {
		if value.Parent().Is(syntax.Array) {
			value = value.Parent()
		}
		if keyOf(value) == "value" {
			offers = append(offers, c.valuesOfPath(compared(value.Parent()))...)
		}
	}
	return distinct(offers)
}

// valuesOfPath offers the values of what a path string reads. The string may be nil, or in the tree around the cursor.
func (c *completer) valuesOfPath(at *syntax.Node) []offer {
	if at == nil {
		return nil
	}
	path, err := blueprint.ParsePath(at.Text)
	if err != nil {
		return nil
	}
	v, lane := c.modelView(), (*syntax.Node)(nil)
	if nodes := c.nodesIn(v.result); len(nodes) > 0 {
		lane = nodes[0]
	}
	for lane != nil && (lane.Key != "body" || textAt(lane.Parent(), "kind") != "fanout") {
		lane = lane.Parent()
	}
	return v.valuesAt(symbols.Place{Root: lane.Parent(), Keys: path.Keys})
}

// defaultPlace returns the place in the ctx that n stands for, if it lies in `default_init_ctx`.
func defaultPlace(n *syntax.Node) (symbols.Place, bool) {
	root := n
	for root.Parent() != nil {
		root = root.Parent()
	}
	keys, below := keysFrom(root.Get("default_init_ctx"), n)
	return symbols.Place{Keys: keys}, below
}

// keysFrom returns the keys that lead from top down to n, and whether n lies at or below top.
func keysFrom(top, n *syntax.Node) (keys []string, below bool) {
	for ; n != nil && n != top; n = n.Parent() {
		keys = append(keys, n.Key)
	}
	slices.Reverse(keys)
	return keys, n != nil
}

// asKeys makes members of offered strings, whose values are left to the author.
func asKeys(offers []offer) []offer {
	for i, o := range offers {
		offers[i].kind, offers[i].value = CompletionKey, edit.Draft{Key: o.value.Text}
	}
	return offers
}
