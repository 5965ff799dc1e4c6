package contract

import (
	"slices"
	"strings"

	"github.com/bpc/bpc/internal/near"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/types"
)

// A form is what a keyword's value must be.
type form uint8

const (
	anyValue form = iota
	text
	flag
	number
	positive // a number above zero
	count    // a whole number that is not negative
	list
	pattern
	typeNames
	keyNames      // a list of distinct strings
	keyNamesByKey // an object of such lists
	subschema
	subschemaList
	subschemaByKey
	subschemaByPattern
)

// A role is what a keyword does when a value is validated.
type role uint8

const (
	// annotates has no effect.
	annotates role = iota
	// asserts tests the value, or applies subschemas to its parts.
	asserts
	// combines applies subschemas to the value itself.
	combines
	// refers applies the subschema that it names to the value itself.
	refers
)

type keyword struct {
	name string
	form form
	role role
}

// keywords are those of JSON Schema 2020-12, and `definitions`, which is the older name of `$defs`.
var keywords = []keyword{
	{"type", typeNames, asserts}, {"enum", list, asserts}, {"const", anyValue, asserts},

	{"properties", subschemaByKey, asserts}, {"required", keyNames, asserts},
	{"additionalProperties", subschema, asserts}, {"patternProperties", subschemaByPattern, asserts},
	{"propertyNames", subschema, asserts}, {"unevaluatedProperties", subschema, asserts},
	{"minProperties", count, asserts}, {"maxProperties", count, asserts},
	{"dependentRequired", keyNamesByKey, asserts},

	{"items", subschema, asserts}, {"prefixItems", subschemaList, asserts}, {"unevaluatedItems", subschema, asserts},
	{"minItems", count, asserts}, {"maxItems", count, asserts}, {"uniqueItems", flag, asserts},
	{"contains", subschema, asserts}, {"minContains", count, asserts}, {"maxContains", count, asserts},

	{"minimum", number, asserts}, {"maximum", number, asserts}, {"multipleOf", positive, asserts},
	{"exclusiveMinimum", number, asserts}, {"exclusiveMaximum", number, asserts},
	{"minLength", count, asserts}, {"maxLength", count, asserts}, {"pattern", pattern, asserts},

	{"oneOf", subschemaList, combines}, {"anyOf", subschemaList, combines}, {"allOf", subschemaList, combines},
	{"not", subschema, combines}, {"dependentSchemas", subschemaByKey, combines},
	{"if", subschema, combines}, {"then", subschema, combines}, {"else", subschema, combines},

	// Within one document, a dynamic reference is a plain one.
	{"$ref", text, refers}, {"$dynamicRef", text, refers},
	{"$defs", subschemaByKey, annotates}, {"definitions", subschemaByKey, annotates},
	{"$anchor", text, annotates}, {"$dynamicAnchor", text, annotates},
	{"$id", text, annotates}, {"$schema", text, annotates}, {"$vocabulary", anyValue, annotates},

	{"title", text, annotates}, {"description", text, annotates}, {"$comment", text, annotates},
	{"default", anyValue, annotates}, {"examples", list, annotates}, {"format", text, annotates},
	{"deprecated", flag, annotates}, {"readOnly", flag, annotates}, {"writeOnly", flag, annotates},
	{"contentEncoding", text, annotates}, {"contentMediaType", text, annotates}, {"contentSchema", subschema, annotates},
}

func keywordNamed(name string) (keyword, bool) {
	i := slices.IndexFunc(keywords, func(k keyword) bool { return k.name == name })
	if i < 0 {
		return keyword{}, false
	}
	return keywords[i], true
}

// subschemasOf returns the schemas that the value of a keyword holds.
func (k keyword) subschemasOf(value *syntax.Node) []*syntax.Node {
	switch k.form {
	case subschema:
		return []*syntax.Node{value}
	case subschemaList, subschemaByKey, subschemaByPattern:
		return value.Children
	}
	return nil
}

// nearKeyword returns the keyword of which an unknown member is a near miss. JSON Schema
// allows keywords of an author's own, so the evidence must be strong.
func nearKeyword(member *syntax.Node) (string, bool) {
	joined := strings.NewReplacer("_", "", "-", "").Replace(member.Key)
	for _, k := range keywords {
		if near.Typo(member.Key, k.name) || strings.EqualFold(joined, k.name) {
			return k.name, true
		}
	}
	// These are too short for the spelling alone to tell, but their values do.
	meant, _ := near.Suggest(member.Key, []string{"type", "$ref"})
	_, namesType := kindNamed(member.Text)
	return meant, meant == "type" && namesType || meant == "$ref" && strings.HasPrefix(member.Text, "#/")
}

const integer = "integer"

func kindNamed(name string) (types.Kinds, bool) {
	for _, k := range types.KindNames {
		if k.Name == name {
			return k.Kind, true
		}
	}
	return types.Number, name == integer
}

func typeNameList() []string {
	names := []string{integer}
	for _, k := range types.KindNames {
		names = append(names, k.Name)
	}
	return names
}

func isFalse(n *syntax.Node) bool { return n.Is(syntax.Bool) && n.Text == "false" }
