package json_test

import (
	"bytes"
	stdjson "encoding/json"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/syntax/json"
	"github.com/bpc/bpc/internal/workload"
)

func parse(text string) *syntax.Document { return json.Parse(&diag.File{Text: text}) }

func decode(t *testing.T, text string) any {
	t.Helper()
	var v any
	decoder := stdjson.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	if err := decoder.Decode(&v); err != nil {
		t.Fatalf("%q: %v", text, err)
	}
	return v
}

// check holds the reader to encoding/json's verdict and values, and its spans to the text.
func check(t *testing.T, text string) {
	t.Helper()
	doc := parse(text)
	errors := slices.DeleteFunc(slices.Clone(doc.Problems), func(d diag.Diagnostic) bool { return d.Rule == "duplicate-key" })
	inBounds := func(s diag.Span) {
		if s.Start < 0 || s.Start > s.End || s.End > len(text) || !utf8.ValidString(s.Text()) {
			t.Fatalf("%q: bad span %d..%d", text, s.Start, s.End)
		}
	}
	for _, d := range doc.Problems {
		inBounds(d.Span)
		for _, fix := range d.Fixes {
			inBounds(fix.Edits[0].Span)
		}
	}
	syntax.Walk(doc.Root, func(n *syntax.Node) bool { inBounds(n.Span); inBounds(n.KeySpan); return true })
	if len(errors) > 0 {
		// The engine is stricter than encoding/json about these.
		stricter := func(d diag.Diagnostic) bool {
			return d.Rule == "nesting-too-deep" || strings.Contains(d.Message, "surrogate") || strings.Contains(d.Message, "too large")
		}
		if stdjson.Valid([]byte(text)) && !stricter(errors[0]) {
			t.Fatalf("%q is valid, but: %s", text, errors[0].Message)
		}
		return
	}
	if !stdjson.Valid([]byte(text)) || !syntax.Whole(doc.Root) {
		t.Fatalf("%q was read without complaint", text)
	}
	var unmarshalled syntax.Node
	if err := stdjson.Unmarshal([]byte(text), &unmarshalled); err != nil || syntax.Compact(&unmarshalled) != syntax.Compact(doc.Root) {
		t.Fatalf("%q unmarshals as %s, %v", text, syntax.Compact(&unmarshalled), err)
	}
	syntax.Walk(doc.Root, func(n *syntax.Node) bool {
		if written, _ := n.MarshalJSON(); !reflect.DeepEqual(decode(t, string(written)), decode(t, n.Span.Text())) {
			t.Fatalf("%q was read as %s", n.Span.Text(), written)
		}
		if n.Parent().Is(syntax.Object) && decode(t, n.KeySpan.Text()) != n.Key {
			t.Fatalf("key %q is placed at %q", n.Key, n.KeySpan.Text())
		}
		for at, r := range n.Text {
			if part := syntax.Within(n, at, at+utf8.RuneLen(r)).Text(); n.Kind == syntax.String && decode(t, `"`+part+`"`) != string(r) {
				t.Fatalf("%q of %q is placed at %q", r, n.Text, part)
			}
		}
		return true
	})
}

const sample = "{\r\n\t\"a\\n\": [1, -0.5e+3, true, null, {}],\r\n\t\"é🚀\": {\r\n\t\t\"b\": \"x\\u00e9\\ud83d\\ude80\\\"y\"\r\n\t}\r\n}\r\n"

func TestMutatedTextsAgreeWithEncodingJSON(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	pieces := append(strings.Split("{}[],:\"'\\/*#=\n\t 0e.-“\u00a0", ""), "", "", "", `"k":`)
	for range 20_000 {
		parts := strings.Split(sample, "")
		for range rng.IntN(3) {
			parts[rng.IntN(len(parts))] = pieces[rng.IntN(len(pieces))]
		}
		check(t, strings.Join(parts, ""))
	}
}

func TestATruncatedTextHasOneProblem(t *testing.T) {
	for end := range strings.TrimSpace(sample) {
		if problems := parse(sample[:end]).Problems; len(problems) != 1 {
			t.Errorf("%q has %d problems: %v", sample[:end], len(problems), problems)
		}
	}
}

func TestLimits(t *testing.T) {
	nest := func(n int) string { return strings.Repeat("[", n) + strings.Repeat("]", n) }
	values := func(n int) string { return "[" + strings.Repeat("0,", n-2) + "0]" }
	for i, c := range []struct{ text, want string }{
		{nest(syntax.MaxDepth), ""},
		{nest(syntax.MaxDepth + 1), "nesting-too-deep"},
		{strings.Repeat(`{"a":`, 100_000), "nesting-too-deep"},
		{values(syntax.MaxNodes), ""},
		{values(syntax.MaxNodes + 1), "limit-exceeded"},
	} {
		var got []string
		for _, d := range parse(c.text).Problems {
			got = append(got, d.Rule)
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("case %d: problems %q, want %q", i, got, c.want)
		}
	}
}

func TestProblemsShown(t *testing.T) {
	for item, most := range map[string]int{"[1,],": 50, `{"a": 1, "a": 2},`: 50} {
		for n := most - 1; n <= most+1; n++ {
			if got := len(parse("[" + strings.Repeat(item, n) + "0]").Problems); got != min(n, most) {
				t.Errorf("%d times %s: %d are shown", n, item, got)
			}
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(sample)
	f.Add("{\n  a: 'b' // c\n  \"d\": [\n    1,\n}")
	f.Fuzz(func(t *testing.T, text string) {
		if utf8.ValidString(text) && !strings.Contains(text, "\x00") { // source.Decode sees to that
			check(t, text)
		}
	})
}

func BenchmarkParse(b *testing.B) {
	data := workload.Blueprint(workload.Options{Steps: 10_000}).JSON()
	b.Run("bpc", func(b *testing.B) {
		for b.Loop() {
			parse(string(data))
		}
	})
	b.Run("encoding-json", func(b *testing.B) {
		for b.Loop() {
			var v any
			if err := stdjson.NewDecoder(bytes.NewReader(data)).Decode(&v); err != nil {
				b.Fatal(err)
			}
		}
	})
}
