package ide

import (
	"github.com/bpc/bpc/internal/contract"
	"github.com/bpc/bpc/internal/shape"
	"github.com/bpc/bpc/internal/syntax"
)

// To the engine, the places of declared schemas hold any value. These types help to write one there.
var (
	schemaType = newSchemaType()

	launchSchemaField = &shape.Field{
		Key: contract.LaunchKey, Type: schemaType,
		Description: "What a launch passes. bpc checks the flow against it; the engine does not enforce it.",
	}
	outputSchemaField = &shape.Field{
		Key: contract.OutputKey, Type: schemaType,
		Description: "What the agent answers; with a `part` verdict, its `.out`. " +
			"bpc checks the flow against it; the engine does not enforce it.",
	}

	globalHintsType, extrasType = objectType(launchSchemaField), objectType(outputSchemaField)
)

// newSchemaType describes the keywords that the analysis reads.
func newSchemaType() *shape.Type {
	schema := &shape.Type{Name: "Schema", Title: "JSON Schema", Kinds: []syntax.Kind{syntax.Object}}
	text := &shape.Type{Kinds: []syntax.Kind{syntax.String}}
	number := &shape.Type{Kinds: []syntax.Kind{syntax.Number}, Title: "number"}
	listOf := func(elem *shape.Type) *shape.Type { return &shape.Type{Kinds: []syntax.Kind{syntax.Array}, Elem: elem} }
	byName := &shape.Type{Kinds: []syntax.Kind{syntax.Object}, Elem: schema}
	kind := &shape.Type{Kinds: []syntax.Kind{syntax.String, syntax.Array}, Enum: []shape.Value{
		{Text: "string"}, {Text: "number"}, {Text: "integer"}, {Text: "boolean"}, {Text: "object"}, {Text: "array"}, {Text: "null"},
	}}
	kind.Elem = &shape.Type{Kinds: text.Kinds, Enum: kind.Enum}
	schema.Fields = []*shape.Field{
		{Key: "type", Type: kind, Description: "The kind of the value, or a list of kinds."},
		{
			Key: "properties", Type: byName,
			Description: "An object's keys. bpc takes it to have no others, unless `additionalProperties` allows them.",
		},
		{Key: "required", Type: listOf(text), Description: "The keys that are always there. A read of any other needs a guard."},
		{Key: "description", Type: text, Description: "What the value means. The editor shows it where the value is read."},
		{Key: "enum", Type: listOf(nil), Description: "All the values that are allowed."},
		{Key: "const", Type: new(shape.Type), Description: "The one value that is allowed."},
		{Key: "items", Type: schema, Description: "What each item of a list is."},
		{Key: "minItems", Type: number, Description: "The fewest items that a list has."},
		{Key: "maxItems", Type: number, Description: "The most items that a list has. It bounds the calls of a fanout over the list."},
		{Key: "minimum", Type: number, Description: "The least that a number is."},
		{Key: "maximum", Type: number, Description: "The most that a number is."},
		{
			Key: "additionalProperties", Type: schema,
			Description: "What an object has under keys that `properties` does not name; `true` allows anything.",
		},
		{Key: "oneOf", Type: listOf(schema), Description: "The value fits exactly one of these."},
		{Key: "anyOf", Type: listOf(schema), Description: "The value fits at least one of these."},
		{Key: "$ref", Type: text, Description: "An entry of this schema's `$defs`, as `#/$defs/NAME`."},
		{Key: "$defs", Type: byName, Description: "Schemas for `$ref` to name."},
	}
	return schema
}

// propertyNames offers the keys that a schema declares.
func (c *completer) propertyNames(schema *syntax.Node) (offers []offer) {
	// In Lua, the tree around the cursor lacks the tables beside it.
	if c.Format == syntax.Lua {
		for _, item := range c.nodesIn(c.model()) {
			schema = item.Parent().Parent()
		}
	}
	for _, property := range syntax.ChildrenOf(schema.Get("properties")) {
		offers = append(offers, textOffer(CompletionValue, property.Key, "declared key", ""))
	}
	return offers
}
