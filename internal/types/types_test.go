package types

import (
	"testing"

	"github.com/bpc/bpc/internal/syntax"
)

func object(closed bool, fields ...Field) *Type {
	t := Of(Object)
	t.Closed = closed
	t.SetFields(fields)
	return t
}

func listOfType(items *Type) *Type {
	t := Of(Array)
	t.Items = items
	return t
}

func TestARecursiveUnionDoesNotGrow(t *testing.T) {
	first, second := Of(Array), Of(Array)
	tree := Union(first, second)
	first.Items, second.Items = tree, tree
	if got := len(tree.Item().Item().Item().Alternatives()); got != 2 {
		t.Errorf("three levels down there are %d variants", got)
	}
}

func TestMembersOfAUnion(t *testing.T) {
	text := Field{Name: "id", Presence: Required, Type: Of(String)}
	number := Field{Name: "id", Presence: Required, Type: Of(Number)}
	for _, c := range []struct {
		name     string
		of       *Type
		presence Presence
		words    string
	}{
		{"every variant has it", Union(object(true, text), object(true, number)), Required, "a string or a number"},
		{"one variant lacks it", Union(object(true, text), object(true)), Optional, "a string"},
		{"one variant is no object", Union(object(true, text), Of(Null)), Optional, "a string"},
		{"one variant is open", Union(object(true, text), object(false)), Trusted, "any value"},
		{"no variant has it", Union(object(true), Of(Null)), Absent, "any value"},
		{"nothing is declared", nil, Trusted, "any value"},
	} {
		if f := c.of.Member("id"); f.Presence != c.presence || f.Type.String() != c.words {
			t.Errorf("%s: presence %d, %s", c.name, f.Presence, f.Type)
		}
	}
}

func TestSchemaAndSample(t *testing.T) {
	score := Of(Number)
	score.Integer, score.Min, score.Max = true, 3, 9
	for _, c := range []struct {
		of             *Type
		schema, sample string
	}{
		{nil, `{}`, `"<a>"`},
		{score, `{"type":"integer","minimum":3,"maximum":9}`, `3`},
		{Of(Null | Bool), `{"type":["boolean","null"]}`, `false`},
		{OneOf(StringValue("low"), NumberValue(2)), `{"enum":["low",2]}`, `"low"`},
		{listOfType(Of(String)), `{"type":"array","items":{"type":"string"}}`, `["<a>"]`},
		{
			object(true, Field{Name: "b", Presence: Required}, Field{Name: "c", Presence: Optional}),
			`{"type":"object","required":["b"],"properties":{"b":{},"c":{}}}`, `{"b":"<b>"}`,
		},
		{
			object(false, Field{Name: "b", Presence: Optional}),
			`{"type":"object","properties":{"b":{}},"additionalProperties":true}`, `{}`,
		},
	} {
		if got := syntax.Compact(c.of.Schema()); got != c.schema {
			t.Errorf("the schema of %s is %s, want %s", c.of, got, c.schema)
		}
		if got := syntax.Compact(c.of.Sample("a")); got != c.sample {
			t.Errorf("the sample of %s is %s, want %s", c.of, got, c.sample)
		}
	}
}
