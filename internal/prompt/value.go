package prompt

import (
	"slices"
	"strconv"

	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/types"
)

// A value is what is known of an expression's result. The zero value is unknown.
type value struct {
	// known is set if the result can be any value of typ, as the input varies. Otherwise it was not worked
	// out, and may well be constant: nothing is concluded from it, nor from a block that it guards.
	known bool
	typ   *types.Type
	// optional is set if it may also be undefined.
	optional bool
	// miss is set, alone, if it is certainly undefined.
	miss *Miss
	// macro is set, alone, for a macro.
	macro *closure
}

func typed(t *types.Type) value { return value{known: true, typ: t} }

func constant(n *syntax.Node) value { return typed(types.OneOf(n)) }

func number(n int) value { return constant(types.NumberValue(float64(n))) }

// only returns the one value that v can have, or nil.
func (v value) only() *syntax.Node {
	if v.known && !v.optional && v.typ != nil && len(v.typ.Enum) == 1 {
		return v.typ.Enum[0]
	}
	return nil
}

// either is a value that is a for some inputs, and b for others.
func either(a, b value) value {
	if !a.known || !b.known {
		return value{}
	}
	return value{known: true, typ: types.Union(a.typ, b.typ), optional: a.optional || b.optional}
}

// A truth is the set of outcomes that a condition has as the input varies.
type truth uint8

const (
	undecided truth = iota
	always
	never
	varies = always | never
)

func truthOf(b bool) truth {
	if b {
		return always
	}
	return never
}

func (t truth) not() truth { return t&always<<1 | t&never>>1 }

func (t truth) value() value {
	switch t {
	case undecided:
		return value{}
	case varies:
		return typed(types.Of(types.Bool))
	}
	return constant(&syntax.Node{Kind: syntax.Bool, Text: strconv.FormatBool(t == always)})
}

// truth follows Jinja: what is empty, zero or none is false.
func (v value) truth() truth {
	if !v.known {
		return undecided
	}
	var outcomes truth
	for _, t := range v.typ.Alternatives() {
		for _, n := range t.Enum {
			outcomes |= truthOf(truthy(n))
		}
		switch {
		case t.Enum != nil:
		case t.Kinds == types.Null:
			outcomes |= never
		case t.Kinds == types.Array && t.MinItems > 0, t.Kinds == types.Number && (t.Min > 0 || t.Max < 0),
			t.Kinds == types.Object && slices.ContainsFunc(t.Fields, func(f types.Field) bool { return f.Presence == types.Required }):
			outcomes |= always
		default:
			outcomes = varies
		}
	}
	return outcomes
}

func truthy(n *syntax.Node) bool {
	switch n.Kind {
	case syntax.Bool:
		return n.Text == "true"
	case syntax.Number:
		return syntax.Float(n) != 0
	case syntax.String:
		return n.Text != ""
	}
	return len(n.Children) > 0
}

// member is Type.Member, which also looks into the values that a type lists.
func member(t *types.Type, key string) (found *types.Type, has, lacks bool) {
	var variants []*types.Type
	for _, variant := range t.Alternatives() {
		if variant.Enum == nil {
			field := variant.Member(key)
			lacks = lacks || field.Presence != types.Required
			if field.Presence != types.Absent {
				variants = append(variants, field.Type)
			}
		}
		for _, n := range variant.Enum {
			if child := n.Get(key); child != nil {
				variants = append(variants, types.OneOf(child))
			} else {
				lacks = true
			}
		}
	}
	return types.Union(variants...), variants != nil, lacks
}

// keysOf returns the keys that the values of t may have.
func keysOf(t *types.Type) []string {
	keys := t.Keys()
	values, _ := t.Values()
	for _, n := range values {
		if n.Is(syntax.Object) {
			for _, child := range n.Children {
				keys = append(keys, child.Key)
			}
		}
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

// items describes what a loop over v goes through: the items of a list, or the keys of an object.
func (v value) items() (item value, least, most int) {
	if !v.known || v.typ == nil {
		return value{known: v.known}, 0, types.Unbounded
	}
	var variants []*types.Type
	least = types.Unbounded
	for _, t := range v.typ.Alternatives() {
		for _, n := range t.Enum {
			if n.Is(syntax.String) {
				return value{}, 0, types.Unbounded
			}
			for _, child := range elements(n) {
				variants = append(variants, types.OneOf(child))
			}
			least, most = min(least, len(n.Children)), max(most, len(n.Children))
		}
		switch {
		case t.Enum != nil:
		case t.Kinds&^types.Null == types.Array:
			variants, least, most = append(variants, t.Items), min(least, t.MinItems), max(most, t.MaxItems)
		default:
			variants, least, most = append(variants, nil), 0, types.Unbounded
		}
	}
	if v.typ.May(types.Null) {
		least = 0
	}
	return typed(types.Union(variants...)), min(least, most), most
}

func elements(n *syntax.Node) []*syntax.Node {
	if !n.Is(syntax.Object) {
		return n.Children
	}
	keys := make([]*syntax.Node, len(n.Children))
	for i, child := range n.Children {
		keys[i] = types.StringValue(child.Key)
	}
	return keys
}

func listOf(item *types.Type, least, most int) value {
	t := types.Of(types.Array)
	t.Items, t.MinItems, t.MaxItems = item, least, most
	return typed(t)
}
