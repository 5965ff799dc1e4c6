package contract

import (
	"slices"
	"strconv"

	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/types"
)

// A conjunction is the schemas that all hold of one value. There are several
// where `$ref` or `oneOf` stands beside other keywords.
type conjunction []*syntax.Node

// A typeBuilder turns conjunctions into types. It builds each once, and the parts of a
// type after the type itself, so that a recursive schema gives a type that contains itself.
type typeBuilder struct {
	*Schema
	ids   map[*syntax.Node]int
	built map[string]*types.Type
	// pending build the fields and items of the types made so far.
	pending []func()
	// budget is the work that is left. Nested unions can multiply it without end.
	budget int
}

func buildType(s *Schema, subschemas int) *types.Type {
	const workPerSubschema, leastWork = 64, 4 * MaxVariants * 16
	b := typeBuilder{
		Schema: s, ids: map[*syntax.Node]int{}, built: map[string]*types.Type{},
		budget: leastWork + workPerSubschema*(subschemas+countValues(s.src)/8),
	}
	t := b.typeOf(conjunction{s.src})
	for len(b.pending) > 0 && b.budget >= 0 {
		next := b.pending[0]
		b.pending = b.pending[1:]
		next()
	}
	if b.budget < 0 {
		s.refuse(s.src, "this schema's `oneOf`, `anyOf` and `$ref` multiply past bpc's limit of %d variants a value", MaxVariants).
			Help = "declare fewer variants, or nest them less; a choice of plain values is better written as `enum`"
	}
	return t
}

// spend reports whether the budget had that much left.
func (b *typeBuilder) spend(work int) bool {
	b.budget -= work
	return b.budget >= 0
}

func (b *typeBuilder) typeOf(schemas conjunction) *types.Type {
	if len(schemas) == 0 {
		return nil
	}
	key := b.keyOf(schemas)
	if t, ok := b.built[key]; ok {
		return t
	}
	var variants []*types.Type
	for _, c := range b.expandAll(schemas) {
		variants = append(variants, b.merge(c))
	}
	t := types.Union(variants...)
	if len(variants) != 1 && t.Description == "" {
		t.Description = annotation(schemas, "description")
	}
	t.Src = schemas[0]
	b.built[key] = t
	return t
}

func (b *typeBuilder) keyOf(schemas conjunction) string {
	ids := make([]int, len(schemas))
	for i, schema := range schemas {
		if b.ids[schema] == 0 {
			b.ids[schema] = len(b.ids) + 1
		}
		ids[i] = b.ids[schema]
	}
	slices.Sort(ids)
	var key []byte
	for _, id := range slices.Compact(ids) {
		key = append(strconv.AppendInt(key, int64(id), 10), ' ')
	}
	return string(key)
}

// expandAll returns one conjunction for each way of choosing among the variants of the schemas.
func (b *typeBuilder) expandAll(schemas conjunction) []conjunction {
	ways := []conjunction{nil}
	for _, schema := range schemas {
		ways = b.product(ways, b.expand(schema))
	}
	return ways
}

func (b *typeBuilder) expand(schema *syntax.Node) []conjunction {
	if !b.spend(1) {
		return nil
	}
	ways := []conjunction{{schema}}
	for _, member := range schema.Children {
		if b.targets[member] == nil && member.Key != "oneOf" && member.Key != "anyOf" {
			continue
		}
		var choices []conjunction
		for _, variant := range b.inPlace(member) {
			choices = append(choices, b.expand(variant)...)
		}
		ways = b.product(ways, choices)
	}
	return ways
}

func (b *typeBuilder) product(left, right []conjunction) []conjunction {
	if len(left)*len(right) > MaxVariants {
		b.budget = -1
	}
	var ways []conjunction
	for _, l := range left {
		for _, r := range right {
			if !b.spend(len(l) + len(r)) {
				return nil
			}
			ways = append(ways, slices.Concat(l, r))
		}
	}
	return ways
}

// annotation returns the first text that the schemas give under a keyword.
func annotation(schemas conjunction, keyword string) string {
	if values := schemas.values(keyword); values != nil {
		return values[0].Text
	}
	return ""
}

// values returns what the schemas have under a keyword.
func (c conjunction) values(keyword string) []*syntax.Node {
	var found []*syntax.Node
	for _, schema := range c {
		if value := schema.Get(keyword); value != nil {
			found = append(found, value)
		}
	}
	return found
}
