package contract

import (
	"fmt"
	"slices"

	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/types"
)

// A Narrowing is a place where one schema refuses what an earlier one took.
type Narrowing struct {
	// Keys lead to the value. If it lies in a list or under keys of any name, they lead to what holds it, and Inside is set.
	Keys   []string
	Inside bool
	// At is the part of the later schema that refuses.
	At *syntax.Node
	// Refused is what is refused, such as `"low"`, "a number" or "a list of more than 3 items".
	Refused string
	// Required is set in place of Refused if the value could be left out before.
	Required bool
	// Unsure is set if it could be neither shown nor ruled out. Refused then has the reason.
	Unsure bool
}

// The limits of a comparison, which docs/limits.md states.
const (
	// MaxCompared bounds the pairs of types that are compared.
	MaxCompared = 200_000
	// maxNarrowings bounds those found under one value. A definition with many uses could multiply them.
	maxNarrowings = 100
)

// Narrowings returns where later refuses a value that earlier takes. Both must be usable.
// A key that earlier does not declare counts as never passed, as it does for the analysis.
func Narrowings(earlier, later *Schema) []Narrowing {
	n := narrower{earlier: earlier, later: later, compared: map[[2]*types.Type][]Narrowing{}, alike: map[[2]*syntax.Node]bool{}}
	if n.sameSchema(earlier.src, later.src) {
		return nil
	}
	found := n.compare(earlier.typ, later.typ)
	if n.work > MaxCompared {
		return []Narrowing{{At: later.src, Unsure: true, Refused: "the schemas are too large to compare"}}
	}
	return found
}

type narrower struct {
	earlier, later *Schema
	// compared and alike also have the pairs still in hand, which count as unchanged, so that recursion ends.
	compared map[[2]*types.Type][]Narrowing
	alike    map[[2]*syntax.Node]bool
	work     int
}

func (n *narrower) compare(was, now *types.Type) []Narrowing {
	pair := [2]*types.Type{was, now}
	found, known := n.compared[pair]
	n.work++
	if known || now == nil || n.work > MaxCompared {
		return found
	}
	n.compared[pair] = nil
	var lost types.Kinds
	for _, variant := range was.Alternatives() {
		if variant.Enum != nil {
			found = append(found, n.values(variant, now)...)
			continue
		}
		lost |= variant.Kinds &^ now.Kinds
		for _, named := range types.KindNames {
			if variant.May(named.Kind) && now.May(named.Kind) {
				found = append(found, n.ofKind(variant, named.Kind, now)...)
			}
		}
	}
	if lost != 0 {
		found = slices.Insert(found, 0, Narrowing{At: n.placeOf(now, "type"), Refused: types.Of(lost).String()})
	}
	found = slices.Clip(found[:min(len(found), maxNarrowings)])
	n.compared[pair] = found
	return found
}

// placeOf returns a keyword of the schema of t or, without that, the schema.
func (n *narrower) placeOf(t *types.Type, keyword string) *syntax.Node {
	if members := n.later.origins[t].values(keyword); members != nil {
		return members[0]
	}
	return t.Src
}

// takes reports whether the part of s that has the type t takes a value. Known is false if that is too costly to tell.
func (s *Schema) takes(t *types.Type, value *syntax.Node) (taken, known bool) {
	schemas, merged := s.origins[t]
	if !merged && t != nil && t.Src != nil {
		schemas = conjunction{t.Src}
	}
	for _, schema := range schemas {
		if mismatches, err := s.validate(schema, t, value); err != nil || len(mismatches) > 0 {
			return false, err == nil
		}
	}
	return true, true
}

// refuses reports whether a value is known to be taken as was, and refused as now.
func (n *narrower) refuses(was, now *types.Type, value *syntax.Node) bool {
	n.work += countValues(value)
	taken, known := n.later.takes(now, value)
	if taken || !known {
		return false
	}
	taken, _ = n.earlier.takes(was, value)
	return taken
}

// values tries each value of a type that lists them.
func (n *narrower) values(was, now *types.Type) []Narrowing {
	refused := slices.DeleteFunc(slices.Clone(was.Enum), func(value *syntax.Node) bool {
		return n.work > MaxCompared || !n.refuses(was, now, value)
	})
	if len(refused) == 0 {
		return nil
	}
	return []Narrowing{{At: n.placeOf(now, "enum"), Refused: types.OneOf(refused...).String()}}
}

var fewValues = map[types.Kinds][]*syntax.Node{
	types.Null: {{Kind: syntax.Null}},
	types.Bool: {{Kind: syntax.Bool, Text: "true"}, {Kind: syntax.Bool, Text: "false"}},
}

// ofKind compares the values of one kind that a variant has with those of now, which may be a union.
func (n *narrower) ofKind(was *types.Type, kind types.Kinds, now *types.Type) []Narrowing {
	some := *was
	some.Kinds = kind
	if was.Kinds != kind {
		some.Example = nil
	}
	some.Enum = fewValues[kind]
	if some.Enum != nil {
		return n.values(&some, now)
	}
	sample := some.Sample("text")
	variants := slices.DeleteFunc(slices.Clone(now.Alternatives()), func(v *types.Type) bool { return !v.May(kind) })
	var closest [][]Narrowing
	for _, variant := range variants {
		found := n.constraints(was, kind, variant)
		if len(found) == 0 {
			closest = [][]Narrowing{nil}
			break
		}
		// In a tagged union, the variant that takes a sample is the one that was meant.
		if len(variants) == 1 || sample != nil && !n.refuses(was, variant, sample) {
			closest = append(closest, found)
		}
	}
	sure := len(closest) == 1 && slices.ContainsFunc(closest[0], func(found Narrowing) bool { return !found.Unsure })
	switch {
	case !sure && sample != nil && n.refuses(was, now, sample):
		return []Narrowing{{At: now.Src, Refused: "a value such as " + example(sample)}}
	case len(closest) == 1:
		return closest[0]
	}
	return []Narrowing{{At: now.Src, Unsure: true, Refused: "no single variant of the new schema takes all that the old one did"}}
}

// example writes a value for a message, cut if it is long.
func example(value *syntax.Node) string {
	return fmt.Sprintf("`%.200s`", syntax.Compact(value))
}

// constraints compares two types that are no unions on their values of one kind.
func (n *narrower) constraints(was *types.Type, kind types.Kinds, now *types.Type) []Narrowing {
	n.work++
	if now.Enum != nil {
		return n.listed(was, kind, now)
	}
	found := n.keywords(was, kind, now)
	refuse := func(narrowed bool, keyword, what string) {
		if narrowed {
			found = append(found, Narrowing{At: n.placeOf(now, keyword), Refused: what})
		}
	}
	switch kind {
	case types.Number:
		refuse(now.Integer && !was.Integer, "type", "a number with a fraction")
		bounded := types.Of(types.Number)
		bounded.Integer, bounded.Min, bounded.Max = now.Integer, now.Min, now.Max
		refuse(now.Min > was.Min, "minimum", "all but "+bounded.String()+exclusively(now))
		refuse(now.Max < was.Max && now.Min <= was.Min, "maximum", "all but "+bounded.String()+exclusively(now))
	case types.Array:
		refuse(now.MinItems > was.MinItems, "minItems", "a list of fewer than "+syntax.Count(now.MinItems, "item"))
		refuse(now.MaxItems < was.MaxItems, "maxItems", "a list of more than "+syntax.Count(now.MaxItems, "item"))
		if was.MaxItems > 0 {
			found = append(found, inside(n.compare(was.Items, now.Items))...)
		}
	case types.Object:
		found = append(found, n.fields(was, now)...)
	default:
	}
	return found
}

// exclusively notes an exclusive bound, which the words of a type leave out.
func exclusively(t *types.Type) string {
	if !t.Integer && (t.Src.Get("exclusiveMinimum") != nil || t.Src.Get("exclusiveMaximum") != nil) {
		return " (exclusive)"
	}
	return ""
}

// listed compares a type with one that lists its values. Only a short range of integers can fit in such a list.
func (n *narrower) listed(was *types.Type, kind types.Kinds, now *types.Type) []Narrowing {
	if count := was.Max - was.Min + 1; kind == types.Number && was.Integer && count <= float64(len(now.Enum)) {
		each := *was
		for i := range int(count) {
			each.Enum = append(each.Enum, types.NumberValue(was.Min+float64(i)))
		}
		return n.values(&each, now)
	}
	return []Narrowing{{At: n.placeOf(now, "enum"), Refused: "all but " + now.String()}}
}

func (n *narrower) fields(was, now *types.Type) []Narrowing {
	var found []Narrowing
	forbade := slices.ContainsFunc(n.earlier.origins[was].values("additionalProperties"), isFalse)
	forbids := slices.ContainsFunc(n.later.origins[now].values("additionalProperties"), isFalse)
	for _, key := range types.Union(was, now).Keys() {
		before, after := was.Field(key), now.Field(key)
		var here []Narrowing
		if after.Presence == types.Required && before.Presence != types.Required {
			here = append(here, Narrowing{At: n.placeOf(now, "required"), Required: true})
		}
		switch {
		case before.Presence == types.Absent:
		case after.Presence != types.Absent:
			here = append(here, n.compare(before.Type, after.Type)...)
		case after.Src != nil || forbids:
			here = append(here, Narrowing{At: n.placeOf(now, "additionalProperties"), Refused: "any value"})
		}
		for _, narrowing := range here {
			narrowing.Keys = slices.Concat([]string{key}, narrowing.Keys)
			found = append(found, narrowing)
		}
	}
	switch {
	case forbade:
	case forbids:
		found = append(found,
			Narrowing{At: n.placeOf(now, "additionalProperties"), Refused: "an object with a key that it does not declare"})
	default:
		found = append(found, inside(n.compare(was.Rest, now.Rest))...)
	}
	return found
}

// inside returns narrowings of the items of a list, or of the other keys of an object, as those of what holds them.
func inside(narrowings []Narrowing) []Narrowing {
	found := slices.Clone(narrowings)
	for i := range found {
		f := &found[i]
		if len(f.Keys) > 0 && !f.Unsure {
			key := syntax.Quote(f.Keys[len(f.Keys)-1])
			if f.Required {
				f.Refused, f.Required = "an object without "+key, false
			} else {
				f.Refused += " under " + key
			}
		}
		f.Keys, f.Inside = nil, true
	}
	return found
}
