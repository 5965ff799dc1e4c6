package prompt

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/types"
)

func equal(a, b value) truth {
	if a.only() != nil {
		a, b = b, a
	}
	other := b.only()
	values, all := a.typ.Values()
	switch {
	case other == nil:
		return undecided
	case all:
		var outcomes truth
		for _, n := range values {
			// MiniJinja finds `true` equal to 1.
			if n.Kind != other.Kind && (n.Is(syntax.Bool) || other.Is(syntax.Bool)) {
				return undecided
			}
			outcomes |= truthOf(types.Equal(n, other))
		}
		return outcomes
	case slices.ContainsFunc(a.typ.Alternatives(), func(t *types.Type) bool { return t.Admits(other) }):
		return varies
	}
	return undecided
}

func contains(container, item value) truth {
	whole, part := container.only(), item.only()
	switch {
	case whole.Is(syntax.String) && part.Is(syntax.String):
		return truthOf(strings.Contains(whole.Text, part.Text))
	case !whole.Is(syntax.Array) && !whole.Is(syntax.Object):
		return undecided
	}
	found := never
	for _, n := range elements(whole) {
		found = anyOf(found, equal(item, constant(n)))
	}
	// A type whose values are all in the list varies against each of them, but not against the list.
	if values, all := item.typ.Values(); found == varies && all && !slices.ContainsFunc(values, func(v *syntax.Node) bool {
		return !slices.ContainsFunc(elements(whole), func(n *syntax.Node) bool { return types.Equal(n, v) })
	}) {
		return always
	}
	return found
}

// ordered compares a number with a constant, at each end of its range.
func ordered(op string, a, b value) truth {
	limit := b.only()
	if !limit.Is(syntax.Number) || a.typ == nil || a.typ.Kinds != types.Number {
		return undecided
	}
	var ends []float64
	for _, t := range a.typ.Alternatives() {
		if t.Enum == nil {
			ends = append(ends, t.Min, t.Max)
		}
		for _, n := range t.Enum {
			ends = append(ends, syntax.Float(n))
		}
	}
	var outcomes truth
	for _, end := range ends {
		order := cmp.Compare(end, syntax.Float(limit))
		outcomes |= truthOf(order < 0 && op[0] == '<' || order > 0 && op[0] == '>' || order == 0 && strings.HasSuffix(op, "="))
	}
	return outcomes
}
