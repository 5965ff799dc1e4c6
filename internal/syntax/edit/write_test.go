package edit_test

import (
	"context"
	stdjson "encoding/json"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/syntax/edit"
	"github.com/bpc/bpc/internal/syntax/json"
	"github.com/bpc/bpc/internal/syntax/lua"
	"github.com/bpc/bpc/internal/syntax/yaml"
)

func read(t *testing.T, format syntax.Format, text string) *syntax.Node {
	t.Helper()
	f := &diag.File{Name: "x", Text: text}
	var doc *syntax.Document
	switch format {
	case syntax.JSON:
		doc = json.Parse(f)
	case syntax.YAML:
		doc = yaml.Parse(f)
	default:
		doc = lua.Eval(context.Background(), f, lua.Options{})
	}
	if len(doc.Problems) > 0 {
		t.Fatalf("%s\nin\n%s", doc.Problems[0].Message, text)
	}
	return doc.Root
}

func apply(text string, edits []diag.Edit) string {
	for _, e := range slices.Backward(edits) {
		text = text[:e.Span.Start] + e.NewText + text[e.Span.End:]
	}
	return text
}

func TestWritingKeepsCommentsAndLayout(t *testing.T) {
	const refused = "refused"
	for _, c := range []struct {
		name   string
		format syntax.Format
		// path ends in "+" to append.
		before, path, value, after string
	}{
		{"parents in YAML", syntax.YAML, "a: 1 # one\n\n# end\n", "h.g", `{"x":{"y":1}}`, "a: 1 # one\nh:\n  g:\n    x: {y: 1}\n\n# end\n"},
		{"the file's indentation", syntax.YAML, "a:\n    b: 1\n    # about b\n", "h.g", `1`, "a:\n    b: 1\n    # about b\nh:\n    g: 1\n"},
		{"an empty parent", syntax.YAML, "h: # later\nb: 2\n", "h.g", `1`, "h: # later\n  g: 1\nb: 2\n"},
		{"an empty list", syntax.YAML, "l: [] # none\n", "l.+", `"a"`, "l: # none\n  - a\n"},
		{"a list at its key's column", syntax.YAML, "l:\n- a\nb: 1\n", "l.+", `{"k":[[1]]}`, "l:\n- a\n- k:\n    - [1]\nb: 1\n"},
		{"after an alias", syntax.YAML, "a: &x 1\nl: [*x # c\n  ]\n", "l.+", `2`, "a: &x 1\nl: [*x, # c\n  2\n  ]\n"},
		{"kept empty lines", syntax.YAML, "p: |+\n  a\n\n\n", "k", `1`, "p: |+\n  a\n\n\nk: 1\n"},
		{"a text at the very end", syntax.YAML, "p: |\n  a", "k", `1`, "p: |-\n  a\nk: 1"},
		{"a scalar", syntax.YAML, "a: 'x' # c\n", "a", `"y"`, "a: 'y' # c\n"},
		{"a block by a scalar", syntax.YAML, "a: # c\n  - 1\nb: 2\n", "a", `3`, "a: 3 # c\nb: 2\n"},
		{"only what differs", syntax.YAML, "l:\n  - a # 1\n  - b # 2\n  - c # 3\n", "l", `["a","x"]`, "l:\n  - a # 1\n  - x # 2\n"},
		{"an anchor in use", syntax.YAML, "a: &x {k: 1}\nb: *x\n", "a.m", `1`, refused},
		{"an anchor inside", syntax.YAML, "a: [&x 1]\nb: *x\n", "a", `2`, refused},
		{"an alias", syntax.YAML, "a: &x {k: 1}\nb: *x\n", "b.k", `2`, refused},
		{"a scalar in the way", syntax.YAML, "a: 1\n", "a.b", `2`, refused},
		{"parents in JSON", syntax.JSON, "{\n\t\"a\": 1\n}\n", "h.g", `[1,2]`, "{\n\t\"a\": 1,\n\t\"h\": {\n\t\t\"g\": [1, 2]\n\t}\n}\n"},
		{"an empty object", syntax.JSON, "{\n  \"h\": {}\n}", "h.g", `1`, "{\n  \"h\": {\n    \"g\": 1\n  }\n}"},
		{"one line", syntax.JSON, `{"a": null}`, "a.b.+", `1`, `{"a": {"b": [1]}}`},
		{"a Lua comment", syntax.Lua, "return {\n  a = 1 -- one\n}", "else", `true`, "return {\n  a = 1, -- one\n  [\"else\"] = true\n}"},
		{"a builder's table", syntax.Lua, "return require('bp_dsl').bp {\n  id = 'x',\n}", "h.g", `"s"`,
			"return require('bp_dsl').bp {\n  id = 'x',\n  h = {\n    g = \"s\",\n  },\n}"},
		{"a Lua table used twice", syntax.Lua, "local t = { k = 1 }\nreturn { a = t, b = t }", "a.m", `1`, refused},
		{"null in Lua", syntax.Lua, "return { a = 1 }", "b", `null`, refused},
	} {
		for _, eol := range []string{"\n", "\r\n"} {
			before, keys := strings.ReplaceAll(c.before, "\n", eol), strings.Split(c.path, ".")
			root, last := read(t, c.format, before), len(keys)-1
			d := edit.From(keys[last], read(t, syntax.JSON, c.value))
			edits, ok := edit.Set(root, keys[:last], d)
			if keys[last] == "+" {
				edits, ok = edit.Append(root, keys[:last], d)
			}
			got := refused
			if ok {
				got = apply(before, edits)
				read(t, c.format, got)
			}
			if want := strings.ReplaceAll(c.after, "\n", eol); got != want {
				t.Errorf("%s: got %q, want %q", c.name, got, want)
			}
		}
	}
}

func randomDraft(r *rand.Rand, key string, depth int) edit.Draft {
	words := []string{"a", "end", "true", "x: y", "# no", "two\nlines", "é", "$.p", "1", "- z", "it's \"so\"", ""}
	d := edit.Draft{Key: key, Inline: r.IntN(4) == 0}
	switch n := r.IntN(5); {
	case depth > 0 && n < 3:
		d.Kind = []syntax.Kind{syntax.Array, syntax.Object, syntax.Object}[n]
		first := r.IntN(3)
		for i := range 1 + r.IntN(4) {
			d.Items = append(d.Items, randomDraft(r, words[first+i], depth-1))
		}
	case n == 3:
		d.Kind, d.Text = syntax.Number, []string{"1", "20", "2.5"}[r.IntN(3)]
	default:
		d.Kind, d.Text = syntax.String, words[r.IntN(len(words))]
	}
	return d
}

func TestWhatIsWrittenReadsBack(t *testing.T) {
	value := func(format syntax.Format, text string) (v any) {
		if err := stdjson.Unmarshal([]byte(syntax.Compact(read(t, format, text))), &v); err != nil {
			t.Fatal(err)
		}
		return v
	}
	r := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		old := edit.Object("", randomDraft(r, "k", 3), edit.Str("z", "z"))
		next := edit.Object("", randomDraft(r, "k", 3), edit.Str("z", "z"), randomDraft(r, "new", 2))
		wanted, _ := edit.Document(syntax.JSON, next)
		for _, format := range []syntax.Format{syntax.JSON, syntax.YAML, syntax.Lua} {
			before, _ := edit.Document(format, old)
			edits, ok := edit.Replace(read(t, format, before), next)
			if after := apply(before, edits); !ok || !reflect.DeepEqual(value(format, after), value(syntax.JSON, wanted)) {
				t.Fatalf("(%t) from\n%s\ngot\n%s\nwant\n%s", ok, before, after, wanted)
			}
		}
	}
}
