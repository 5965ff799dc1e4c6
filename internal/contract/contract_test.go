package contract

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/syntax/json"
	"github.com/bpc/bpc/internal/types"
)

func parse(t testing.TB, text string) *syntax.Node {
	t.Helper()
	doc := json.Parse(&diag.File{Name: "a.json", Text: text})
	if len(doc.Problems) > 0 {
		t.Fatalf("%s: %s", text, doc.Problems[0].Message)
	}
	return doc.Root
}

func usable(t testing.TB, text string) *Schema {
	t.Helper()
	s := Read(parse(t, text))
	if !s.Usable() {
		t.Fatalf("%.200s: %s", text, s.Problems()[0].Message)
	}
	return s
}

func TestMistakesArePlaced(t *testing.T) {
	for _, c := range []struct{ schema, at, says, meant string }{
		{`{"requried": ["a"]}`, "/requried", "not a keyword", "required"},
		{`{"properties": {"a": {"min_items": 1}}}`, "/properties/a/min_items", "not a keyword", "minItems"},
		{`{"tpye": "string"}`, "/tpye", "not a keyword", "type"},
		{`{"ref": "#/$defs/a"}`, "/ref", "not a keyword", "$ref"},
		{`{"type": "strnig"}`, "/type", "not a type", "string"},
		{`{"type": ["bool", "null"]}`, "/type/0", "not a type", "boolean"},
		{`{"type": ["string", null]}`, "/type/1", "this is null", ""},
		{`{"properties": {"a": "string"}}`, "/properties/a", "a schema is an object", ""},
		{`{"properties": {"a": {"required": true}}}`, "/properties/a/required", "a list of keys", ""},
		{`{"required": ["a", "a"]}`, "/required/1", "twice", ""},
		{`{"items": [{}]}`, "/items", "a schema is an object", ""},
		{`{"minItems": -1}`, "/minItems", "0 or more", ""},
		{`{"oneOf": []}`, "/oneOf", "one or more", ""},
		{`{"pattern": "(a"}`, "/pattern", "not a regular expression", ""},
		{`{"$ref": "other.json"}`, "/$ref", "loads no other", ""},
		{`{"$ref": "https://example.com/a#/b"}`, "/$ref", "loads no other", ""},
		{`{"$ref": "#/$defs/nod", "$defs": {"node": {}}}`, "/$ref", "has no", "#/$defs/node"},
		{`{"$ref": "#"}`, "/$ref", "back to itself", ""},
		{`{"$defs": {"a": {"anyOf": [{"$ref": "#/$defs/a"}]}}}`, "/$defs/a/anyOf/0/$ref", "back to itself", ""},
		{`"{}"`, "", "a schema is an object", ""},
	} {
		s := Read(parse(t, c.schema))
		problems := s.Problems()
		if len(problems) != 1 || s.Usable() || s.Type() != nil {
			t.Errorf("%s: got %d problems", c.schema, len(problems))
			continue
		}
		if p := problems[0]; p.At.Pointer() != c.at || !strings.Contains(p.Message, c.says) || p.Meant != c.meant {
			t.Errorf("%s: at %q: %s (meant %q)", c.schema, p.At.Pointer(), p.Message, p.Meant)
		}
	}
}

func TestSoundOddities(t *testing.T) {
	for _, schema := range []string{
		`true`, `[]`, `{"properties": [], "items": [], "required": []}`,
		`{"x-owner": "a", "nullable": true, "example": 1, "item": 1, "properties": {"requried": {}, "type": {}}}`,
		`{"$schema": "http://json-schema.org/draft-07/schema#", "$ref": "#/definitions/a%20b", "definitions": {"a b": {}}}`,
		`{"$id": "https://example.com/a", "properties": {"a": {"$ref": "https://example.com/a#top"}}, "$anchor": "top"}`,
		`{"pattern": "^(?!x)(a)\\1[^]$"}`,
	} {
		if mismatches, err := usable(t, schema).Validate(parse(t, `{"a": {}}`)); mismatches != nil || err != nil {
			t.Errorf("%s: %v %v", schema, mismatches, err)
		}
	}
}

const tagged = `{"properties": {"id": {"type": "string"}}, "required": ["id", "kind"], "oneOf": [
  {"properties": {"kind": {"const": "file"}, "path": {"type": "string"}}, "required": ["path"]},
  {"properties": {"kind": {"const": "url"}, "href": {"type": "string"}}, "required": ["href"]}]}`

const thread = `{"$ref": "#/$defs/n", "$defs": {"n": {"type": "object", "required": ["next"],
  "properties": {"next": {"anyOf": [{"$ref": "#/$defs/n"}, {"type": "null"}]}}}}}`

func TestTypes(t *testing.T) {
	for _, c := range []struct {
		schema, path string
		presence     types.Presence
		words        string
	}{
		{`{"type": "integer", "minimum": 0.5, "exclusiveMaximum": 4}`, "", types.Required, "an integer from 1 to 3"},
		{`{"type": "string", "enum": ["a", 1, "b"]}`, "", types.Required, `"a" or "b"`},
		{`{"type": ["array", "null"], "items": {"type": "string"}}`, "", types.Required, "a list of strings or null"},
		{`{"items": {"type": "string"}, "prefixItems": [{}]}`, "", types.Required, "a list"},
		{`{"properties": {"a": {"type": "boolean"}}}`, "a", types.Optional, "a boolean"},
		{`{"properties": {"a": {}}}`, "b", types.Absent, "any value"},
		{`{"properties": {"a": false}}`, "a", types.Absent, "any value"},
		{`{"type": "object"}`, "b", types.Trusted, "any value"},
		{`{"properties": {}, "additionalProperties": {"type": "number"}}`, "b", types.Trusted, "a number"},
		{`{"properties": {}, "patternProperties": {"^x": {}}, "additionalProperties": false}`, "b", types.Trusted, "any value"},
		{`{"properties": {}, "allOf": [{"properties": {"b": {"type": "null"}}}]}`, "b", types.Trusted, "any value"},
		{`{"allOf": [{"type": "string"}]}`, "b", types.Trusted, "any value"},
		{`{"type": ["object", "null"], "required": ["a"]}`, "a", types.Optional, "any value"},
		{tagged, "id", types.Required, "a string"},
		{tagged, "kind", types.Required, `"file" or "url"`},
		{tagged, "href", types.Optional, "a string"},
		{thread, "next", types.Required, "an object or null"},
		{thread, "next next next", types.Optional, "an object or null"},
		{thread, "next nxet", types.Absent, "any value"},
	} {
		f := usable(t, c.schema).Type().At(strings.Fields(c.path)...)
		if f.Presence != c.presence || f.Type.String() != c.words {
			t.Errorf("%s at %q: presence %d, %s", c.schema, c.path, f.Presence, f.Type)
		}
	}
}

func TestSamplesFit(t *testing.T) {
	for _, schema := range []string{
		tagged, thread, `{"type": "array", "minItems": 3, "items": {"type": "integer", "minimum": 7}}`,
		`{"type": "number", "exclusiveMinimum": 0, "exclusiveMaximum": 1}`, `{"type": "integer", "multipleOf": 5, "minimum": 11}`,
		`{"type": "string", "pattern": "^[A-Z]+-\\d{2,}$", "minLength": 8}`, `{"type": "string", "maxLength": 2}`,
		`{"type": "array", "uniqueItems": true, "minItems": 2, "examples": [[1, 2]]}`,
	} {
		s := usable(t, schema)
		sample := s.Type().Sample("long name")
		if sample == nil {
			t.Errorf("%s has no sample", schema)
		} else if mismatches, err := s.Validate(sample); mismatches != nil || err != nil {
			t.Errorf("%s refuses %s: %v %v", schema, syntax.Compact(sample), mismatches, err)
		}
	}
	for _, schema := range []string{`false`, `{"required": ["a"], "properties": {"a": {"$ref": "#"}}}`, `{"type": "array", "minItems": 1e300}`} {
		if sample := usable(t, schema).Type().Sample("a"); sample != nil {
			t.Errorf("%s has the sample %s", schema, syntax.Compact(sample))
		}
	}
}

func TestMismatches(t *testing.T) {
	for _, c := range []struct{ schema, value, want string }{
		{`{"properties": {"a b/é": {"type": "integer"}}}`, `{"a b/é": 1.5}`, "/a b~1é must be an integer, but is 1.5"},
		{`{"properties": {"a": {}}}`, `{"b": 1}`, ""},
		{`{"required": ["a", "b"]}`, `{}`, ` lacks the required key "a";  lacks the required key "b"`},
		{`{"required": ["issue"]}`, `{"isue": 1}`, `/isue is not declared, and the required key "issue" is missing (issue)`},
		{`{"properties": {"mode": {}}, "additionalProperties": false}`, `{"mod": 1}`, "/mod is not declared (mode)"},
		{`{"items": {"enum": ["quick", "full"]}}`, `["quick", "ful"]`, `/1 must be "quick" or "full", but is "ful" (full)`},
		{`{"minimum": 1}`, `1e-9999999`, " must be at least 1"},
		{`{"properties": {"a": {"type": "object"}}}`, `{"a": []}`, ""},
		{`{"not": {"pattern": "(?!a)"}}`, `"a"`, ""},
		{`{"allOf": [{"properties": {"a": {}}}], "unevaluatedProperties": false}`, `{"a": 1, "b": 2}`, "/b is not allowed"},
		{tagged, `{"id": "a", "kind": "url", "href": 1}`, "/href must be a string, but is 1"},
		{tagged, `{"id": "a", "kind": "ftp"}`, " must fit exactly one of the variants in `oneOf`"},
		{thread, `{"next": {"next": {}}}`, `/next/next lacks the required key "next"`},
	} {
		mismatches, err := usable(t, c.schema).Validate(parse(t, c.value))
		var got []string
		for _, m := range mismatches {
			got = append(got, strings.TrimSuffix(fmt.Sprintf("%s %s (%s)", m.At.Pointer(), m.Message, m.Meant), " ()"))
		}
		if strings.Join(got, "; ") != c.want || err != nil {
			t.Errorf("%s on %s: %q, %v", c.schema, c.value, got, err)
		}
	}
}

func repeated(format string, n int) string {
	parts := make([]string, n)
	for i := range parts {
		parts[i] = fmt.Sprintf(format, i, i+1)
	}
	return strings.Join(parts, ",")
}

func TestLimits(t *testing.T) {
	for name, schema := range map[string]func(over int) string{
		"values":   func(over int) string { return `{"enum": [` + repeated("%[1]d", MaxValues-2+over) + `]}` },
		"variants": func(over int) string { return `{"oneOf": [` + repeated(`{"const": %[1]d}`, MaxVariants+over) + `]}` },
		"pattern":  func(over int) string { return `{"pattern": "` + strings.Repeat("a", MaxPattern+over) + `"}` },
	} {
		usable(t, schema(0))
		if problems := Read(parse(t, schema(1))).Problems(); len(problems) != 1 || !strings.Contains(problems[0].Message, "limit") {
			t.Errorf("%s: %v", name, problems)
		}
	}
	doubling := repeated(`"d%d": {"anyOf": [{"$ref": "#/$defs/d%[2]d"}, {"$ref": "#/$defs/d%[2]d"}]}`, 60)
	if Read(parse(t, `{"$ref": "#/$defs/d0", "$defs": {"d60": {}, `+doubling+`}}`)).Usable() {
		t.Error("a schema of 2^60 variants is usable")
	}
	// Each level of the value is tried against both variants.
	twice := usable(t, `{"oneOf": [{"items": {"$ref": "#"}}, {"items": {"$ref": "#"}, "minItems": 2}]}`)
	nested := func(depth int) *syntax.Node { return parse(t, strings.Repeat("[", depth)+strings.Repeat("]", depth)) }
	if mismatches, err := twice.Validate(nested(60)); mismatches != nil || err == nil {
		t.Errorf("60 levels: %v, %v", mismatches, err)
	}
	if mismatches, err := twice.Validate(nested(8)); mismatches != nil || err != nil {
		t.Errorf("8 levels: %v, %v", mismatches, err)
	}
}

// randomValue is often a schema, and often nearly one.
func randomValue(r *rand.Rand, depth int) string {
	scalars := []string{`true`, `false`, `0`, `1`, `2`, `-1`, `1.5`, `"a"`, `"string"`, `"object"`, `"integer"`, `["a"]`, `["a", "b"]`, `{}`, `{"a": 1}`}
	if depth == 0 || r.IntN(4) == 0 {
		return scalars[r.IntN(len(scalars))]
	}
	var members []string
	for _, i := range r.Perm(len(keywords))[:1+r.IntN(3)] {
		k, value := keywords[i], randomValue(r, depth-1)
		switch {
		case k.name[0] == '$' || k.name == "contentSchema":
			continue
		case k.form == subschemaList:
			value = "[" + value + "," + randomValue(r, depth-1) + "]"
		case k.form == subschemaByKey || k.form == subschemaByPattern || k.form == keyNamesByKey:
			value = `{"a": ` + value + "}"
		case k.form != subschema:
			value = randomValue(r, 0)
		}
		members = append(members, fmt.Sprintf("%q: %s", k.name, value))
	}
	return "{" + strings.Join(members, ",") + "}"
}

func TestAgreesWithTheLibraryOnWholeSchemas(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	sound := 0
	for range 3000 {
		text := randomValue(r, 2)
		s := Read(parse(t, text))
		whole, err := jsonschema.CompileString("urn:whole", text)
		if s.Usable() != (err == nil) {
			t.Fatalf("%s: our problems are %v, and the metaschema's %v", text, s.Problems(), err)
		}
		if err != nil {
			continue
		}
		sound++
		for range 8 {
			value := parse(t, randomValue(r, 0))
			mismatches, _ := s.Validate(value)
			if err := whole.Validate(instance(value, nil)); (err == nil) != (mismatches == nil) {
				t.Fatalf("%s on %s: we say %v, and the library %v", text, syntax.Compact(value), mismatches, err)
			}
		}
	}
	if sound < 300 {
		t.Errorf("only %d schemas were sound", sound)
	}
}

func FuzzSchema(f *testing.F) {
	f.Add(tagged, `{"id": "a", "kind": "url"}`)
	f.Add(thread, `{"next": {"": []}}`)
	f.Add(`{"propertyNames": {"pattern": "^a+$", "maxLength": 1e9}, "contains": {"multipleOf": 1e-300}, "dependentRequired": {"a": []}}`, `[1e300]`)
	f.Fuzz(func(t *testing.T, schema, value string) {
		s := Read(json.Parse(&diag.File{Name: "schema.json", Text: schema}).Root)
		given := json.Parse(&diag.File{Name: "value.json", Text: value}).Root
		mismatches, _ := s.Validate(given)
		for _, m := range mismatches {
			if m.At == nil || m.Keyword == nil || m.Message == "" {
				t.Errorf("a mismatch lacks its place or its words: %+v", m)
			}
		}
		if sample := s.Type().Sample("a"); sample != nil && !s.Type().May(types.KindsOf(sample.Kind)) {
			t.Errorf("%s is not %s", syntax.Compact(sample), s.Type())
		}
	})
}
