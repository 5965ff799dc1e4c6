package contract

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func narrowed(t *testing.T, earlier, later string) string {
	t.Helper()
	var told []string
	for _, n := range Narrowings(usable(t, earlier), usable(t, later)) {
		text := strings.Join(n.Keys, ".") + ": " + n.Refused
		for word, set := range map[string]bool{"required": n.Required, " inside": n.Inside && !n.Unsure, " (unsure)": n.Unsure} {
			if set {
				text += word
			}
		}
		if n.At == nil {
			t.Errorf("%s has no place", text)
		}
		told = append(told, text)
	}
	return strings.Join(told, "; ")
}

func TestNarrowings(t *testing.T) {
	tagged := func(tag, body string) string {
		return fmt.Sprintf(`{"required": ["kind"], "properties": {"kind": {"const": %q}, "body": {"type": %s}}}`, tag, body)
	}
	tree := func(leaf string) string {
		return `{"$ref": "#/$defs/t", "$defs": {"t": {"properties": {"v": ` + leaf + `, "kids": {"items": {"$ref": "#/$defs/t"}}}}}}`
	}
	for _, c := range [][3]string{
		{`{"type": "string"}`, `{"type": ["string", "null"], "description": "More."}`, ""},
		{`{"type": ["string", "number"]}`, `{"type": "string"}`, ": a number"},
		{`{"type": "number"}`, `{"type": "integer"}`, ": a number with a fraction"},
		{`{"type": "integer", "maximum": 9}`, `{"type": "integer", "maximum": 5}`, ": all but an integer up to 5"},
		{`{"type": "integer", "minimum": 1, "maximum": 2}`, `{"enum": [1, 2, 3]}`, ""},
		{`{"type": "boolean"}`, `{"enum": [false, true]}`, ""},
		{`{"type": "boolean"}`, `{"const": true}`, ": false"},
		{`{"enum": ["a", "b", "c"]}`, `{"enum": ["c", "a", "d"]}`, `: "b"`},
		{`{"enum": ["a", "bb"]}`, `{"type": "string", "maxLength": 1}`, `: "bb"`},
		{`{"type": "string"}`, `{"enum": ["a"]}`, `: all but "a"`},
		{`{"type": "string", "maxLength": 5}`, `{"type": "string", "maxLength": 9}`, ""},
		{`{"type": "string"}`, `{"type": "string", "minLength": 1}`, ": a string of fewer than 1 character"},
		{`{"type": "string"}`, `{"type": "string", "pattern": "^a"}`, `: a string that does not match "^a"`},
		{`{"type": "string", "pattern": "x"}`, `{"type": "string", "pattern": "x|y"}`, ": its `pattern` has changed (unsure)"},
		{`{"type": "string", "pattern": "x"}`, `{"type": "string"}`, ""},
		{`{"items": {"type": ["string", "null"]}}`, `{"items": {"type": "string"}, "maxItems": 3}`, ": a list of more than 3 items; : null inside"},
		{`{"items": {"properties": {"a": {}}}}`, `{"items": {"required": ["a"]}}`, `: an object without "a" inside`},
		{`{"properties": {"a": {}}}`, `{"properties": {"a": {}, "b": {"type": "string"}}}`, ""},
		{`{"properties": {"a": {}, "b": {}}}`, `{"properties": {"a": {}}}`, ""},
		{`{"properties": {"a": {}}}`, `{"properties": {"a": {}}, "required": ["a"]}`, "a: required"},
		{`{"properties": {"a": {}}, "additionalProperties": false}`, `{"type": "object", "additionalProperties": false}`, "a: any value"},
		{`{"type": "object"}`, `{"type": "object", "additionalProperties": false}`, ": an object with a key that it does not declare"},
		{`{"oneOf": [` + tagged("a", `"string"`) + `]}`, `{"oneOf": [` + tagged("b", `"null"`) + `,` + tagged("a", `"string"`) + `]}`, ""},
		{tagged("a", `["string", "null"]`), `{"oneOf": [` + tagged("b", `"null"`) + `,` + tagged("a", `"string"`) + `]}`, "body: null"},
		{tagged("a", `"null"`), `{"oneOf": [` + tagged("b", `"null"`) + `,` + tagged("c", `"null"`) + `]}`, ": a value such as `{\"kind\":\"a\"}`"},
		{tree(`{"type": "string"}`), tree(`{"type": ["string", "null"]}`), ""},
		{tree(`{"type": "string"}`), tree(`{"const": "a"}`), `v: all but "a"; kids: all but "a" under "v" inside`},
		{`{"allOf": [{"$ref": "#/$defs/a"}], "type": "number", "$defs": {"a": {"minimum": 0}}}`,
			`{"allOf": [{"$ref": "#/$defs/a"}], "type": "number", "$defs": {"a": {"minimum": 0.5}}}`, ": its `allOf` has changed (unsure)"},
	} {
		if got := narrowed(t, c[0], c[1]); got != c[2] {
			t.Errorf("%s to %s:\n got %s\nwant %s", c[0], c[1], got, c[2])
		}
	}
}

// The validator is the oracle: whenever it takes a value and then refuses it, a narrowing is told.
func TestNoNarrowingGoesUntold(t *testing.T) {
	rng := rand.New(rand.NewPCG(17, 1))
	leaves := []string{
		`{}`, `{"type": "string"}`, `{"type": "string", "minLength": 2}`, `{"type": "string", "pattern": "^a"}`, `{"type": ["string", "null"]}`,
		`{"type": "number"}`, `{"type": "integer", "minimum": 0}`, `{"type": "number", "multipleOf": 2}`, `{"enum": ["a", 1, null]}`,
		`{"type": "boolean"}`, `{"not": {"const": 1}}`,
	}
	var schema func(depth int) string
	schema = func(depth int) string {
		switch pick := rng.IntN(4 + 4*depth); pick {
		case 0:
			return `{"type": "array", "items": ` + schema(depth+1) + `, "maxItems": ` + fmt.Sprint(1+rng.IntN(2)) + `}`
		case 1:
			return `{"type": "object", "properties": {"k": ` + schema(depth+1) + `}, "required": ` + []string{`[]`, `["k"]`}[rng.IntN(2)] + `}`
		case 2:
			return `{"anyOf": [` + schema(depth+1) + `, ` + schema(depth+1) + `]}`
		}
		return leaves[rng.IntN(len(leaves))]
	}
	values := []string{`null`, `true`, `-1`, `1`, `2`, `0.5`, `"a"`, `"b"`, `"bb"`, `[]`, `{}`}
	for _, value := range slices.Clone(values[:9]) {
		values = append(values, `[`+value+`]`, `[`+value+`, `+value+`]`, `{"k": `+value+`}`)
	}
	for range 400 {
		earlier, later := schema(0), schema(0)
		if narrowed(t, earlier, earlier) != "" {
			t.Errorf("%s narrows itself", earlier)
		}
		if narrowed(t, earlier, later) != "" {
			continue
		}
		was, now := usable(t, earlier), usable(t, later)
		for _, value := range values {
			before, _ := was.Validate(parse(t, value))
			if after, _ := now.Validate(parse(t, value)); len(before) == 0 && len(after) > 0 {
				t.Errorf("%s takes %s and %s does not, but nothing is told", earlier, value, later)
				break
			}
		}
	}
}
