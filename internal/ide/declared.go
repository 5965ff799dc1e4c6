package ide

import (
	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/symbols"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/syntax/edit"
	"github.com/bpc/bpc/internal/types"
)

// schemaAt returns the schema of what lies at the root of a place: the launch's, an answer's, or nil.
func (v *View) schemaAt(root *syntax.Node) *blueprint.Schema {
	if root == nil {
		return v.result.Blueprint.LaunchSchema
	}
	if a := v.agentAt(root); a != nil {
		return a.OutputSchema
	}
	return nil
}

// agentAt returns the agent that n declares, or nil.
func (v *View) agentAt(n *syntax.Node) *blueprint.Agent {
	if a := v.symbols().Agents.Get(textAt(n, "name")); a != nil && a.Src == n {
		return a
	}
	return nil
}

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

// defaultPlace returns the place in the ctx that n stands for, if it lies in `default_init_ctx`.
func defaultPlace(n *syntax.Node) (symbols.Place, bool) {
	keys, below := keysFrom(rootOf(n).Get("default_init_ctx"), n)
	return symbols.Place{Keys: keys}, below
}
