package types

import (
	"math"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/bpc/bpc/internal/syntax"
)

// Equal reports whether two values are one to JSON Schema: 1 is 1.0, and the order of keys does not count.
func Equal(a, b *syntax.Node) bool {
	switch {
	case a == nil || b == nil || a.Kind != b.Kind || len(a.Children) != len(b.Children):
		return false
	case a.Kind == syntax.Number:
		return syntax.Float(a) == syntax.Float(b)
	case a.Kind == syntax.Array:
		return slices.EqualFunc(a.Children, b.Children, Equal)
	case a.Kind == syntax.Object:
		return !slices.ContainsFunc(a.Children, func(member *syntax.Node) bool { return !Equal(member, b.Get(member.Key)) })
	}
	return a.Kind == syntax.Null || a.Text == b.Text
}

// Admits reports whether a type that is no union has v, judging by v's kind, number
// and length. It does not look at the members or the items.
func (t *Type) Admits(v *syntax.Node) bool {
	switch {
	case t == nil:
		return true
	case !t.Kinds.Has(v.Kind):
		return false
	case t.Enum != nil:
		return slices.ContainsFunc(t.Enum, func(e *syntax.Node) bool { return Equal(e, v) })
	case v.Kind == syntax.Number:
		n := syntax.Float(v)
		return t.Min <= n && n <= t.Max && (!t.Integer || n == math.Trunc(n))
	case v.Kind == syntax.Array:
		return t.MinItems <= len(v.Children) && len(v.Children) <= t.MaxItems
	}
	return true
}

// AdmitsLength reports whether a string is neither too short nor too long for a type that is no union.
func (t *Type) AdmitsLength(text string) bool {
	n := utf8.RuneCountInString(text)
	return t.MinLength <= n && n <= t.MaxLength
}

// NumberValue returns n as a value, a whole number with no fraction.
func NumberValue(n float64) *syntax.Node {
	const exact = 1 << 53
	if n == math.Trunc(n) && math.Abs(n) <= exact {
		return &syntax.Node{Kind: syntax.Number, Text: strconv.FormatInt(int64(n), 10)}
	}
	return &syntax.Node{Kind: syntax.Number, Text: syntax.FloatText(n)}
}

// StringValue returns text as a value.
func StringValue(text string) *syntax.Node { return &syntax.Node{Kind: syntax.String, Text: text} }
