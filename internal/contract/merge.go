package contract

import (
	"math"
	"slices"

	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/types"
)

// merge returns the type of the values of which all the schemas hold, leaving aside their unions and references.
func (b *typeBuilder) merge(c conjunction) *types.Type {
	t := types.Of(types.AnyKind)
	t.Src, t.Description = c[0], annotation(c, "description")
	b.origins[t] = c
	narrowKinds(t, c)
	narrowNumbers(t, c)
	narrowLength(t, c)
	b.narrowValues(t, c)
	t.Example = exampleOf(t, c)
	b.pending = append(b.pending, func() {
		if t.May(types.Object) {
			b.setFields(t, c)
		}
		// With `prefixItems`, `items` speaks only of the rest.
		if t.May(types.Array) && c.values("prefixItems") == nil {
			t.Items = b.typeOf(c.values("items"))
		}
	})
	return t
}

func narrowKinds(t *types.Type, c conjunction) {
	declared := c.values("type")
	for _, names := range declared {
		var kinds types.Kinds
		fractions := false
		for _, name := range syntax.OneOrMany(names) {
			kind, _ := kindNamed(name.Text)
			kinds |= kind
			fractions = fractions || name.Text == "number"
		}
		t.Kinds &= kinds
		t.Integer = t.Integer || !fractions && kinds.Has(syntax.Number)
	}
	// Authors often leave out `type` where the other keywords make it plain.
	switch {
	case slices.ContainsFunc(c, isFalse):
		t.Kinds = 0
	case declared != nil || c.values("enum") != nil || c.values("const") != nil:
	case c.values("properties") != nil || c.values("required") != nil:
		t.Kinds = types.Object
	case c.values("items") != nil:
		t.Kinds = types.Array
	}
}

func narrowNumbers(t *types.Type, c conjunction) {
	for _, n := range c.values("minimum") {
		t.Min = max(t.Min, syntax.Float(n))
	}
	for _, n := range c.values("maximum") {
		t.Max = min(t.Max, syntax.Float(n))
	}
	for _, n := range c.values("exclusiveMinimum") {
		t.Min = max(t.Min, math.Nextafter(syntax.Float(n), math.Inf(1)))
	}
	for _, n := range c.values("exclusiveMaximum") {
		t.Max = min(t.Max, math.Nextafter(syntax.Float(n), math.Inf(-1)))
	}
	if t.Integer {
		t.Min, t.Max = math.Ceil(t.Min), math.Floor(t.Max)
	}
	if t.Min > t.Max {
		t.Kinds &^= types.Number
	}
}

func narrowLength(t *types.Type, c conjunction) {
	t.MinLength, t.MaxLength = c.counts("minLength", "maxLength")
	t.MinItems, t.MaxItems = c.counts("minItems", "maxItems")
	if t.MinItems > t.MaxItems {
		t.Kinds &^= types.Array
	}
}

// counts returns the tightest bounds under two keywords such as `minItems` and `maxItems`.
func (c conjunction) counts(least, most string) (from, to int) {
	to = types.Unbounded
	for _, n := range c.values(least) {
		from = max(from, countOf(n))
	}
	for _, n := range c.values(most) {
		to = min(to, countOf(n))
	}
	return from, to
}

// countOf keeps a count such as 1e300 from overflowing. No value that bpc reads is this long.
func countOf(n *syntax.Node) int { return int(min(syntax.Float(n), math.MaxInt32-1)) }

func (b *typeBuilder) narrowValues(t *types.Type, c conjunction) {
	var lists [][]*syntax.Node
	for _, enum := range c.values("enum") {
		lists = append(lists, enum.Children)
	}
	for _, value := range c.values("const") {
		lists = append(lists, []*syntax.Node{value})
	}
	for _, values := range lists {
		const comparisonsPerUnit = 16
		if !b.spend(len(values) * (1 + len(t.Enum)) / comparisonsPerUnit) {
			return
		}
		kept := types.OneOf(slices.DeleteFunc(slices.Clone(values), func(v *syntax.Node) bool { return !t.Admits(v) })...)
		t.Kinds, t.Enum = kept.Kinds, kept.Enum
	}
}

// A fieldSet gathers what several schemas say of an object's keys.
type fieldSet struct {
	fields  []types.Field
	schemas []conjunction
	index   map[string]int
}

// declare adds a key, or raises its presence, and returns its position.
func (s *fieldSet) declare(name string, presence types.Presence, src *syntax.Node) int {
	i, known := s.index[name]
	if !known {
		i, s.index[name] = len(s.fields), len(s.fields)
		s.fields, s.schemas = append(s.fields, types.Field{Name: name, Presence: presence, Src: src}), append(s.schemas, nil)
	}
	if presence == types.Required {
		s.fields[i].Presence = presence
	}
	return i
}

func (b *typeBuilder) setFields(t *types.Type, c conjunction) {
	set := fieldSet{index: map[string]int{}}
	for _, properties := range c.values("properties") {
		for _, property := range properties.Children {
			i := set.declare(property.Key, types.Optional, property)
			set.schemas[i] = append(set.schemas[i], property)
		}
	}
	for _, required := range c.values("required") {
		for _, name := range required.Children {
			set.declare(name.Text, types.Required, name)
		}
	}
	b.trustOtherKeys(&set, c)
	if !b.spend(len(set.fields)) {
		return
	}
	for i := range set.fields {
		f := &set.fields[i]
		f.Type = b.typeOf(set.schemas[i])
		if !f.Type.May(types.AnyKind) && f.Presence != types.Required {
			f.Presence = types.Absent
		}
	}
	t.SetFields(set.fields)

	rest, patterned := c.values("additionalProperties"), c.values("patternProperties") != nil
	switch {
	case patterned, rest == nil && slices.ContainsFunc(c.values("unevaluatedProperties"), func(n *syntax.Node) bool { return !isFalse(n) }):
	case slices.ContainsFunc(rest, isFalse):
		t.Closed = true
	case rest != nil:
		t.Rest = b.typeOf(rest)
	default:
		t.Closed = c.values("properties") != nil
	}
}

// trustOtherKeys adds the keys that are declared under `allOf`, `then` and the like. Those
// keywords narrow nothing, but a read of a key that they declare is no mistake.
func (b *typeBuilder) trustOtherKeys(set *fieldSet, c conjunction) {
	var queue []*syntax.Node
	seen := map[*syntax.Node]bool{}
	follow := func(member *syntax.Node) {
		for _, schema := range b.inPlace(member) {
			if !seen[schema] && member.Key != "not" {
				seen[schema], queue = true, append(queue, schema)
			}
		}
	}
	for _, keyword := range []string{"allOf", "if", "then", "else", "dependentSchemas"} {
		for _, member := range c.values(keyword) {
			follow(member)
		}
	}
	for i := 0; i < len(queue) && b.spend(1); i++ {
		for _, property := range syntax.ChildrenOf(queue[i].Get("properties")) {
			set.declare(property.Key, types.Trusted, property)
		}
		for _, name := range syntax.ChildrenOf(queue[i].Get("required")) {
			if at := set.declare(name.Text, types.Trusted, name); set.fields[at].Presence == types.Optional {
				set.fields[at].Presence = types.Trusted
			}
		}
		for _, member := range queue[i].Children {
			follow(member)
		}
	}
}
