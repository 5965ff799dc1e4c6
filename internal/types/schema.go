package types

import (
	"math"

	"github.com/bpc/bpc/internal/syntax"
)

// KindNames are JSON Schema's names for the kinds. Its "integer" is a Number with Integer set.
var KindNames = []struct {
	Name string
	Kind Kinds
}{{"string", String}, {"number", Number}, {"boolean", Bool}, {"object", Object}, {"array", Array}, {"null", Null}}

// Schema writes a type that does not contain itself as a JSON Schema.
func (t *Type) Schema() *syntax.Node {
	if t == nil {
		return syntax.NewContainer(syntax.Object)
	}
	var keywords []*syntax.Node
	add := func(keyword string, value *syntax.Node) { keywords = append(keywords, syntax.Keyed(keyword, value)) }
	switch {
	case t.Variants != nil:
		add("anyOf", listOf(t.Variants, (*Type).Schema))
	case t.Enum != nil:
		add("enum", listOf(t.Enum, syntax.Clone))
	default:
		t.kindKeyword(add)
		t.boundKeywords(add)
		t.objectKeywords(add)
	}
	return syntax.NewContainer(syntax.Object, keywords...)
}

func listOf[T any](items []T, value func(T) *syntax.Node) *syntax.Node {
	values := make([]*syntax.Node, len(items))
	for i, item := range items {
		values[i] = value(item)
	}
	return syntax.NewContainer(syntax.Array, values...)
}

func (t *Type) kindKeyword(add func(string, *syntax.Node)) {
	var names []string
	for _, k := range KindNames {
		switch {
		case k.Kind == Number && t.Integer && t.May(Number):
			names = append(names, "integer")
		case t.May(k.Kind):
			names = append(names, k.Name)
		}
	}
	switch {
	case t.Kinds == AnyKind && !t.Integer:
	case len(names) == 0:
		add("not", syntax.NewContainer(syntax.Object))
	case len(names) == 1:
		add("type", StringValue(names[0]))
	default:
		add("type", listOf(names, StringValue))
	}
}

func (t *Type) boundKeywords(add func(string, *syntax.Node)) {
	if !math.IsInf(t.Min, 0) {
		add("minimum", NumberValue(t.Min))
	}
	if !math.IsInf(t.Max, 0) {
		add("maximum", NumberValue(t.Max))
	}
	if t.Items != nil {
		add("items", t.Items.Schema())
	}
	if t.MinItems > 0 {
		add("minItems", NumberValue(float64(t.MinItems)))
	}
	if t.MaxItems != Unbounded {
		add("maxItems", NumberValue(float64(t.MaxItems)))
	}
}

func (t *Type) objectKeywords(add func(string, *syntax.Node)) {
	var required []string
	var properties []*syntax.Node
	for _, f := range t.Fields {
		if f.Presence == Required {
			required = append(required, f.Name)
		}
		if f.Presence != Absent {
			properties = append(properties, syntax.Keyed(f.Name, f.Type.Schema()))
		}
	}
	if required != nil {
		add("required", listOf(required, StringValue))
	}
	if properties != nil || t.Closed {
		add("properties", syntax.NewContainer(syntax.Object, properties...))
	}
	switch {
	case t.Rest != nil:
		add("additionalProperties", t.Rest.Schema())
	case properties != nil && !t.Closed:
		// Without this, `properties` would be read as all the keys.
		add("additionalProperties", &syntax.Node{Kind: syntax.Bool, Text: "true"})
	}
}
