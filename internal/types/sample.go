package types

import (
	"math"

	"github.com/bpc/bpc/internal/syntax"
)

// mostSampled bounds the values that are tried for one sample.
const mostSampled = 20_000

// Sample returns a small value of the type: objects have their required keys, lists
// one item if they may, and a free string is "<name>", or "<key>" under a key. It is
// nil if the type has no value, or only very large ones.
func (t *Type) Sample(name string) *syntax.Node {
	s := sampler{left: mostSampled, open: map[*Type]bool{}}
	return s.sample(t, name)
}

type sampler struct {
	left int
	// open are the types that are being sampled. Meeting one again would never end.
	open map[*Type]bool
}

// tellingFirst orders the kinds so that `null` is chosen only if nothing else will do.
var tellingFirst = []syntax.Kind{syntax.String, syntax.Object, syntax.Array, syntax.Number, syntax.Bool, syntax.Null}

func (s *sampler) sample(t *Type, name string) *syntax.Node {
	s.left--
	if s.left < 0 || s.open[t] || len(s.open) >= syntax.MaxDepth {
		return nil
	}
	s.open[t] = true
	defer delete(s.open, t)
	for _, kind := range tellingFirst {
		for _, v := range t.Alternatives() {
			if !v.Kinds.Has(kind) {
				continue
			}
			if value := s.ofKind(v, kind, name); value != nil {
				return value
			}
		}
	}
	return nil
}

func (s *sampler) ofKind(t *Type, kind syntax.Kind, name string) *syntax.Node {
	if t.Example != nil {
		return syntax.Clone(t.Example)
	}
	if len(t.Enum) > 0 {
		return syntax.Clone(t.Enum[0])
	}
	switch kind {
	case syntax.String:
		return StringValue("<" + name + ">")
	case syntax.Object:
		return s.object(t)
	case syntax.Array:
		return s.list(t, name)
	case syntax.Number:
		return sampleNumber(t)
	case syntax.Bool:
		return &syntax.Node{Kind: syntax.Bool, Text: "false"}
	}
	return &syntax.Node{Kind: syntax.Null}
}

func (s *sampler) object(t *Type) *syntax.Node {
	var members []*syntax.Node
	for _, f := range t.Fields {
		if f.Presence != Required {
			continue
		}
		value := s.sample(f.Type, f.Name)
		if value == nil {
			return nil
		}
		members = append(members, syntax.Keyed(f.Name, value))
	}
	return syntax.NewContainer(syntax.Object, members...)
}

func (s *sampler) list(t *Type, name string) *syntax.Node {
	var items []*syntax.Node
	for len(items) < min(max(t.MinItems, 1), t.MaxItems) {
		item := s.sample(t.Items, name)
		if item == nil {
			break
		}
		items = append(items, item)
	}
	if len(items) < t.MinItems {
		return nil
	}
	return syntax.NewContainer(syntax.Array, items...)
}

// sampleNumber prefers 1, which is neither a zero divisor nor an empty count, and then a whole number.
func sampleNumber(t *Type) *syntax.Node {
	for _, n := range []float64{1, math.Ceil(t.Min), math.Floor(t.Max), t.Min/2 + t.Max/2} {
		if math.IsInf(n, 0) || math.IsNaN(n) {
			continue
		}
		if value := NumberValue(n); t.Admits(value) {
			return value
		}
	}
	return nil
}
