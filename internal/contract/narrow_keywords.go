package contract

import (
	"math"
	"slices"

	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/types"
)

// untyped are the keywords that validate but that a type does not hold, by the kind that they apply to.
var untyped = map[types.Kinds][]string{
	types.String:  {"pattern"},
	types.Number:  {"multipleOf"},
	types.Array:   {"uniqueItems", "prefixItems", "unevaluatedItems", "contains", "minContains", "maxContains"},
	types.Object:  {"patternProperties", "propertyNames", "unevaluatedProperties", "dependentRequired", "dependentSchemas"},
	types.AnyKind: {"allOf", "not", "if", "then", "else"},
}

// keywords compares what the schemas of two types say beyond the types.
func (n *narrower) keywords(was *types.Type, kind types.Kinds, now *types.Type) []Narrowing {
	before, after := n.earlier.origins[was], n.later.origins[now]
	var found []Narrowing
	bounds := func(least, most, what, unit string) {
		oldMin, oldMax := before.counts(least, most)
		newMin, newMax := after.counts(least, most)
		if newMin > oldMin {
			found = append(found, Narrowing{At: after.values(least)[0], Refused: what + " of fewer than " + syntax.Count(newMin, unit)})
		}
		if newMax < oldMax {
			found = append(found, Narrowing{At: after.values(most)[0], Refused: what + " of more than " + syntax.Count(newMax, unit)})
		}
	}
	switch kind {
	case types.String:
		bounds("minLength", "maxLength", "a string", "character")
	case types.Object:
		bounds("minProperties", "maxProperties", "an object", "key")
	default:
	}
	names := slices.Concat(untyped[kind], untyped[types.AnyKind])
	if after.values("prefixItems") != nil {
		names = append(names, "items") // the type leaves it out then
	}
	for _, name := range names {
		for _, member := range after.values(name) {
			earlier := before.values(name)
			if !slices.ContainsFunc(earlier, func(e *syntax.Node) bool { return n.sameKeyword(e, member) }) {
				found = append(found, changedKeyword(was, earlier, member)...)
			}
		}
	}
	return found
}

// changedKeyword judges a keyword that the earlier schema lacked, or had with other values.
func changedKeyword(was *types.Type, earlier []*syntax.Node, member *syntax.Node) []Narrowing {
	found := Narrowing{At: member}
	switch {
	case member.Key == "uniqueItems" && (isFalse(member) || was.MaxItems < 2):
		return nil
	case member.Key == "uniqueItems":
		found.Refused = "a list with an item twice"
	case member.Key == "multipleOf":
		divides := func(e *syntax.Node) bool { return math.Mod(syntax.Float(e), syntax.Float(member)) == 0 }
		if slices.ContainsFunc(earlier, divides) || was.Integer && divides(types.NumberValue(1)) {
			return nil
		}
		found.Refused = "a number that is no multiple of " + member.Text
	case member.Key == "pattern" && earlier == nil:
		found.Refused = "a string that does not match " + syntax.Quote(member.Text)
	default:
		found.Unsure, found.Refused = true, "its `"+member.Key+"` has changed"
	}
	return []Narrowing{found}
}

// sameSchema reports whether a part of the earlier schema validates as a part of the later one does, by their keywords.
func (n *narrower) sameSchema(a, b *syntax.Node) bool {
	pair := [2]*syntax.Node{a, b}
	if same, known := n.alike[pair]; known {
		return same
	}
	n.alike[pair] = true
	same := a.Text == b.Text
	for _, k := range keywords {
		if x, y := a.Get(k.name), b.Get(k.name); same && k.role != annotates && (x != nil || y != nil) {
			same = x != nil && y != nil && n.sameKeyword(x, y)
		}
	}
	n.alike[pair] = same
	return same
}

func (n *narrower) sameKeyword(a, b *syntax.Node) bool {
	k, _ := keywordNamed(a.Key)
	switch {
	case k.role == refers:
		return n.sameSchema(n.earlier.targets[a], n.later.targets[b])
	case k.form == subschema:
		return n.sameSchema(a, b)
	case k.form == subschemaList:
		return slices.EqualFunc(a.Children, b.Children, n.sameSchema)
	case k.form == subschemaByKey || k.form == subschemaByPattern:
		later := make(map[string]*syntax.Node, len(b.Children))
		for _, member := range b.Children {
			later[member.Key] = member
		}
		return len(a.Children) == len(later) && !slices.ContainsFunc(a.Children, func(member *syntax.Node) bool {
			return later[member.Key] == nil || !n.sameSchema(member, later[member.Key])
		})
	}
	return types.Equal(a, b)
}
