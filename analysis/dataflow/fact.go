package dataflow

import (
	"slices"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/symbolic"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/types"
)

// Presence says whether a path can be read.
type Presence uint8

// The presences.
const (
	// Unset is there in no run.
	Unset Presence = iota
	// Unknown is there if the launch, or an agent's output, has it.
	Unknown
	// MaybeSet is written on some ways here, is declared as optional, or has a default that a launch may drop.
	MaybeSet
	// Set is there in every run.
	Set
)

// A Fact is what is known of a path at some point of the flow.
type Fact struct {
	Path     blueprint.Path
	Presence Presence
	// Kinds are the types that it can have, or nil for any.
	Kinds []blueprint.ValueKind
	// Values are all the values that it can have, or nil if they are not all known.
	Values []*blueprint.Value
	// Verdict is set if a verdict contract gives it some of its values.
	Verdict bool
	// Writers are the nodes whose write it may hold; for an object that writes under it built, the first of those.
	Writers []blueprint.Node
	// FromLaunch is set if it may hold what the launch, or a default, gave.
	FromLaunch bool
	// LaneOutcome is set if it may be an item of what `all_settled` gives.
	LaneOutcome bool
	// Declared is the type that a schema or a contract gives it, if one type covers all that it may hold.
	Declared *types.Type
}

func (f *Fact) mayBeObject() bool { return f.Kinds == nil || slices.Contains(f.Kinds, syntax.Object) }

// mostValues is how many values a Fact lists.
const mostValues = 256

// describe fills in what some alternatives say of themselves: all but the path and the presence.
func (a *analysis) describe(alternatives []symbolic.Alternative) Fact {
	alternatives = slices.DeleteFunc(slices.Clone(alternatives), func(alt symbolic.Alternative) bool {
		return !alt.Value.May(symbolic.AnyValue)
	})
	fact := Fact{Writers: a.writersOf(alternatives)}
	var kinds types.Kinds
	allKnown := true
	for i, alt := range alternatives {
		kinds |= a.KindsIn(alt)
		declared := a.declaredType(alt)
		if fact.Declared != declared && i > 0 {
			declared = nil
		}
		fact.Declared = declared
		fact.Verdict = fact.Verdict || alt.Symbol != nil && a.Verdicts[alt.Symbol.Type]
		fact.FromLaunch = fact.FromLaunch || a.placeOf(alt) != nil || alt.By == nil && alt.Symbol == nil && alt.Constant() != nil
		fact.LaneOutcome = fact.LaneOutcome || a.IsOutcome(alt.Value)
		values := valuesOf(alt)
		allKnown = allKnown && values != nil && len(fact.Values)+len(values) <= mostValues
		for _, v := range values {
			if allKnown && !slices.ContainsFunc(fact.Values, func(w *syntax.Node) bool { return v == w || types.Equal(v, w) }) {
				fact.Values = append(fact.Values, v)
			}
		}
	}
	if !allKnown {
		fact.Values = nil
	}
	for kind := syntax.Null; kind <= syntax.Object && kinds != types.AnyKind; kind++ {
		if kinds.Has(kind) {
			fact.Kinds = append(fact.Kinds, kind)
		}
	}
	return fact
}

// valuesOf returns all the values that an alternative can have, or nil.
func valuesOf(alt symbolic.Alternative) []*syntax.Node {
	if v := alt.Constant(); v != nil {
		return []*syntax.Node{v}
	}
	if alt.Symbol != nil && alt.Symbol.Type != nil {
		return alt.Symbol.Type.Enum
	}
	return nil
}

// declaredType returns the type that the author has given an alternative, or nil.
func (a *analysis) declaredType(alt symbolic.Alternative) *types.Type {
	y := alt.Symbol
	for y != nil && y.Role == symbolic.Variant {
		y = y.Parent
	}
	if y == nil || y.Type == nil || y.Type.Src == nil && y.Type.Variants == nil && len(y.Type.Fields) == 0 {
		return nil
	}
	return y.Type
}

// writersOf returns the nodes that wrote some alternatives, in the order of the text.
func (a *analysis) writersOf(alternatives []symbolic.Alternative) []blueprint.Node {
	var writers []blueprint.Node
	budget := 16 * mostWriters
	var visit func([]symbolic.Alternative)
	visit = func(alternatives []symbolic.Alternative) {
		for _, alt := range alternatives {
			base, isBuilt := alt.Base()
			budget--
			switch {
			case budget < 0 || !alt.Value.May(symbolic.AnyValue):
			case alt.By != nil:
				// A copy of the ctx has what the launch passes, but that does not make it a write.
				if (!alt.Unchecked || a.placeOf(alt) == nil) && !slices.Contains(writers, alt.By) {
					writers = append(writers, alt.By)
				}
			case isBuilt:
				found := len(writers)
				visit(a.Alternatives(base, alt.When))
				if len(writers) == found {
					a.Entries(alt.Value, func(_ string, entry *symbolic.Value) bool {
						visit(a.Alternatives(entry, alt.When))
						return budget > 0
					})
				}
			}
		}
	}
	visit(alternatives)
	if len(writers) > 1 {
		slices.SortFunc(writers, func(m, n blueprint.Node) int { return a.outline.span(m).first - a.outline.span(n).first })
	}
	return writers
}
