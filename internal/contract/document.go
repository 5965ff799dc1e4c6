package contract

import (
	"regexp"

	"github.com/bpc/bpc/internal/syntax"
)

// document returns one subschema as the library gets it: the keywords that
// validate, with an applyKeyword in place of each schema that they hold or name.
func (v *validator) document(schema *syntax.Node) any {
	if schema.Kind == syntax.Bool {
		return schema.Text == "true"
	}
	doc := map[string]any{}
	var referred []int
	for _, member := range schema.Children {
		switch k, _ := keywordNamed(member.Key); k.role {
		case refers:
			referred = append(referred, v.number(v.schema.targets[member]))
			doc[applyKeyword] = referred
		case asserts, combines:
			if value, ok := v.keywordValue(k, member); ok {
				doc[k.name] = value
			}
		}
	}
	if enum := schema.Get("enum"); enum != nil && len(enum.Children) == 0 {
		return false // the library takes an empty `enum` for none
	}
	if schema.Get("patternProperties") != nil && doc["patternProperties"] == nil {
		// Which keys are the other ones is not known.
		delete(doc, "unevaluatedProperties")
		doc["additionalProperties"] = true
	}
	return doc
}

// keywordValue reports false for a keyword with a pattern that Go cannot match, which is left out.
func (v *validator) keywordValue(k keyword, value *syntax.Node) (any, bool) {
	switch k.form {
	case pattern:
		return value.Text, v.matchable(value.Text)
	case count:
		return countOf(value), true
	case subschema:
		return v.standIn(value), true
	case subschemaList:
		var schemas []any
		for _, schema := range value.Children {
			schemas = append(schemas, v.standIn(schema))
		}
		return schemas, true
	case subschemaByKey, subschemaByPattern:
		schemas := map[string]any{}
		for _, schema := range value.Children {
			if k.form == subschemaByPattern && !v.matchable(schema.Key) {
				return nil, false
			}
			schemas[schema.Key] = v.standIn(schema)
		}
		return schemas, true
	case keyNamesByKey:
		return instance(value, nil), len(value.Children) > 0
	}
	return instance(value, nil), true
}

func (v *validator) standIn(schema *syntax.Node) any {
	return map[string]any{applyKeyword: []int{v.number(schema)}}
}

func (v *validator) matchable(expr string) bool {
	_, err := regexp.Compile(expr)
	v.inexact = v.inexact || err != nil
	return err == nil
}
