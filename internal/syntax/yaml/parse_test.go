package yaml

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/syntax/json"
	"github.com/bpc/bpc/internal/workload"
)

const sample = `--- # 😀 first
id: "é\t😀 \"x\""   # second
'it''s': &shared
  - { op: path, at: $.a.b, n: [1, 2.50, ~,] }
  -   kind: step
      in:
      out: plain text
        that goes on

prompt: |
  one 😀
    # two

  three
folded: >-
  four
  five
flush:
- *shared
- - true
`

const sampleJSON = `{"id":"é\t😀 \"x\"","it's":` + sharedJSON + `,"prompt":"one 😀\n  # two\n\nthree\n","folded":"four five","flush":[` + sharedJSON + `,[true]]}`

const sharedJSON = `[{"op":"path","at":"$.a.b","n":[1,2.5,null]},{"kind":"step","in":null,"out":"plain text that goes on"}]`

// check reads text, and holds the result to what every reader promises.
func check(t *testing.T, text string) *syntax.Document {
	t.Helper()
	doc := parse(text)
	inBounds := func(s diag.Span) {
		if s.Start < 0 || s.Start > s.End || s.End > len(text) || !utf8.ValidString(text[s.Start:s.End]) {
			t.Fatalf("%q: the span %d..%d is out of bounds or splits a character", text, s.Start, s.End)
		}
	}
	syntax.Walk(doc.Root, func(n *syntax.Node) bool {
		inBounds(n.Span)
		inBounds(n.KeySpan)
		inBounds(syntax.Mark(n))
		if n.Parent().Is(syntax.Object) && n.Parent().Get(n.Key) != n {
			t.Fatalf("%q: the key %q is in the tree twice", text, n.Key)
		}
		return true
	})
	for _, p := range doc.Problems {
		inBounds(p.Span)
		for _, fix := range p.Fixes {
			for _, edit := range fix.Edits {
				inBounds(edit.Span)
			}
		}
	}
	for i, c := range doc.Comments {
		if inBounds(c); !strings.HasPrefix(c.Text(), "#") || i > 0 && c.Start < doc.Comments[i-1].End {
			t.Fatalf("%q: %q is not the next comment", text, c.Text())
		}
	}
	if len(doc.Problems) == 0 && (doc.Garbled || !syntax.Whole(doc.Root)) {
		t.Fatalf("%q: something is lost, and no problem says why", text)
	}
	return doc
}

func savedForms(text string) map[string]string {
	return map[string]string{
		"LF":               text,
		"CRLF":             strings.ReplaceAll(text, "\n", "\r\n"),
		"no final newline": strings.TrimSuffix(text, "\n"),
		"trailing spaces":  strings.NewReplacer(":\n", ":  \n", "}\n", "} \n", "step\n", "step  \n", "|\n", "| \n").Replace(text),
		"tab after colon":  strings.ReplaceAll(text, ": ", ":\t"),
	}
}

func TestSpans(t *testing.T) {
	for name, text := range savedForms(sample) {
		doc := check(t, text)
		if got := jsonOf(doc.Root); got != sampleJSON || len(doc.Problems) > 0 {
			t.Fatalf("%s: reads as %s with %v", name, got, doc.Problems)
		}
		syntax.Walk(doc.Root, func(n *syntax.Node) bool {
			if n.Parent().Is(syntax.Object) && parse(n.KeySpan.Text()).Root.Text != n.Key {
				t.Errorf("%s: the key %q is placed on %q", name, n.Key, n.KeySpan.Text())
			}
			if written := n.Span.Text(); len(n.Children) == 0 && jsonOf(parse("k: "+written+"\n").Root.Get("k")) != jsonOf(n) {
				t.Errorf("%s: %s is placed on %q", name, jsonOf(n), written)
			}
			for at, r := range n.Text {
				if place := syntax.Within(n, at, at+utf8.RuneLen(r)).Text(); n.Kind == syntax.String && r > '"' && place != string(r) {
					t.Errorf("%s: %q in %q is placed on %q", name, r, n.Text, place)
				}
			}
			return true
		})
		if got := syntax.Within(doc.Root.Get("id"), 2, 3).Text(); got != `\t` {
			t.Errorf("%s: the tab is placed on %q", name, got)
		}
		var comments []string
		for _, c := range doc.Comments {
			comments = append(comments, c.Text())
		}
		if !slices.Equal(comments, []string{"# 😀 first", "# second"}) {
			t.Errorf("%s: the comments are %q", name, comments)
		}
	}
}

func TestSameTreeAsJSON(t *testing.T) {
	for seed := range uint64(5) {
		bp := workload.Blueprint(workload.Options{Steps: 30, Seed: seed})
		want := jsonOf(json.Parse(&diag.File{Text: string(bp.JSON())}).Root)
		for _, text := range [][]byte{bp.YAML(), bp.JSON(), bp.Minified()} {
			if got := jsonOf(check(t, string(text)).Root); got != want {
				t.Errorf("seed %d: %s\nreads as %s", seed, text, got)
			}
		}
	}
}

// The structure and the text in these are libyaml 0.2.5's.
func TestAgreesWithLibyaml(t *testing.T) {
	for text, want := range map[string]string{
		"a:\n-\nb: 1\n":                          `{"a":[null],"b":1}`,
		"a: b\tc\n":                              `{"a":"b\tc"}`,
		"a: |-\n  b  \n":                         `{"a":"b  "}`,
		"a: >+\n  b\n\n  c\n\nd: 1\n":            `{"a":"b\nc\n\n","d":1}`,
		"a: |2\n    b\n  c\n":                    `{"a":"  b\nc\n"}`,
		"a:\n|\n b\n":                            `{"a":"b\n"}`,
		"a: \"b\nc\"\n":                          `{"a":"b c"}`,
		"a: \"b\\\n  c\"\n":                      `{"a":"bc"}`,
		"a: [b,\nc]\n":                           `{"a":["b","c"]}`,
		"a: b\n  - c\n":                          `{"a":"b - c"}`,
		"{a:b, c, d: }":                          `{"a:b":null,"c":null,"d":null}`,
		"[a: b, \"c\":d]":                        `[{"a":"b"},{"c":"d"}]`,
		"? a\n: b\n":                             `{"a":"b"}`,
		"&k a: *k\n":                             `{"a":"a"}`,
		"a: &n\nb: *n\n":                         `{"a":null,"b":null}`,
		"a<<: b\n":                               `{"a<<":"b"}`,
		"a: 1\u0085b: 2\n":                       `{"a":1,"b":2}`,
		"a: 1\rb: 2\r":                           `{"a":1,"b":2}`,
		"a: 1\n\uFEFF":                           `{"a":1}`,
		"%YAML 1.2\n---\na: 1\n...\n":            `{"a":1}`,
		"%YAML 1.2\n\t\n---\na: 1\n":             `{"a":1}`,
		"%YAML 1.2 # b\r\n \t# c\r\n---\na: 1\n": `{"a":1}`,
		"a: 'b'#c\n":                             `{"a":"b"}`,
		"%TAG !e! !x-\n---\na: !e!y b\n":         `{"a":{"!x-y":"b"}}`,
	} {
		if doc := check(t, text); jsonOf(doc.Root) != want || len(doc.Problems) > 0 {
			t.Errorf("%q reads as %s with %v, want %s", text, jsonOf(doc.Root), doc.Problems, want)
		}
	}
	for _, text := range []string{
		"a: \"\\uD83D\\uDE00\"", "a: \"\\xZZ\"", "a: &é b", "a: &b.c d", "-\ta", "a: \x01", "a: [b:]", "a: [:b]",
		"a: |\n\tb\n", "%YAML 1.3\n---\na: 1", "%OTHER\n---\na: 1", "%YAML 1.2\n\n\t\n---\na: 1",
		"a: ,b", strings.Repeat("k", 1025) + ": 1",
	} {
		if doc := check(t, text); len(doc.Problems) != 1 {
			t.Errorf("%q has the problems %v, want one", text, doc.Problems)
		}
	}
}

func TestAliases(t *testing.T) {
	root := check(t, "a: &x {k: v}\nb: *x\n").Root
	own, copied := root.Get("a").Get("k"), root.Get("b").Get("k")
	if own.Span != copied.Span || syntax.Shared(own) || !syntax.Shared(copied) || copied.Pointer() != "/b/k" || syntax.ViaOf(root.Get("b")).Span.Text() != "*x" {
		t.Errorf("the copy is at %s, shared: %v", copied.Pointer(), syntax.Shared(copied))
	}
	if got := jsonOf(check(t, "[&x 1, *x, &x 2, *x]").Root); got != "[1,1,2,2]" {
		t.Errorf("a redefined anchor gives %s", got)
	}
	if doc := check(t, "a: &x [1, *x]\nb: 2\n"); len(doc.Problems) != 1 || doc.Problems[0].Span.Text() != "*x" || doc.Root.Get("b") == nil {
		t.Errorf("a recursive alias gives %s with %v", jsonOf(doc.Root), doc.Problems)
	}
}

func TestRecovery(t *testing.T) {
	for _, line := range []string{
		"re", "ref a", `ref: "a`, "ref: 'a", "ref: [a, ", "ref: {a: b", "ref: {task_id}/x", "ref: a: b", "ref:a", "ref: *nope", "ref: @a", `ref: "\q"`, " ref: a", "kind: b",
	} {
		doc := check(t, "steps:\n  - kind: step\n    "+line+"\n    out: \"x\"\n  - kind: let\nid: t\n")
		steps := doc.Root.Get("steps").Children
		if len(doc.Problems) != 1 || len(steps) != 2 || jsonOf(steps[0].Get("out")) != `"x"` || jsonOf(steps[1]) != `{"kind":"let"}` || doc.Root.Get("id") == nil {
			t.Errorf("%q leaves %s with %v", line, jsonOf(doc.Root), doc.Problems)
		}
	}
	if ref := check(t, "ref:\nid: t\n").Root.Get("ref"); ref.Kind != syntax.Null || ref.Span.Start != len("ref:") {
		t.Errorf("an empty value is %v at %d", ref.Kind, ref.Span.Start)
	}
}

// Each line in turn is cut short, loses a character, or is indented wrongly.
func TestOneSlipOneProblem(t *testing.T) {
	lines := strings.SplitAfter(string(workload.Blueprint(workload.Options{Steps: 1}).YAML()), "\n")
	for i, line := range lines[:len(lines)-1] {
		slips := []string{" " + line, "  " + line, "\t" + strings.TrimLeft(line, " ")}
		for at, r := range strings.TrimSuffix(line, "\n") {
			slips = append(slips, line[:at]+"\n", line[:at]+line[at+utf8.RuneLen(r):])
		}
		for _, slip := range slips {
			if doc := check(t, strings.Join(lines[:i], "")+slip+strings.Join(lines[i+1:], "")); len(doc.Problems) > 1 {
				t.Fatalf("line %d as %q gives %v", i+1, slip, doc.Problems)
			}
		}
	}
}

func TestFrontMatter(t *testing.T) {
	for _, c := range []struct{ matter, want, rule string }{
		{"", "null", ""},
		{"name: a # b\r\n", `{"name":"a"}`, ""},
		{"~: a\n0x1: b\n", `{"~":"a","0x1":"b"}`, ""},
		{"a: 1\na: 2\n", `{"a":2}`, "duplicate-key"},
		{"a: \"b\n", `{"a":null}`, "syntax-error"},
		{"a: !b c\n", `{"a":null}`, "syntax-error"},
	} {
		doc := ParseRange(&diag.File{Text: "---\n" + c.matter + "---\nSay: \"hello\n"}, 4, 4+len(c.matter))
		rule := ""
		for _, p := range doc.Problems {
			rule += p.Rule
		}
		if span := doc.Root.Span; jsonOf(doc.Root) != c.want || rule != c.rule || span.Start != 4 || span.End > 4+len(c.matter) {
			t.Errorf("%q reads as %s at %d..%d with %v", c.matter, jsonOf(doc.Root), span.Start, span.End, doc.Problems)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(sample)
	f.Add("a: [b, {c: \"d\n\t- e: f: g\n? !t &x h\n: *x\n---\n")
	f.Fuzz(func(t *testing.T, text string) {
		if utf8.ValidString(text) && !strings.Contains(text, "\x00") { // source.Decode sees to that
			check(t, text)
			Skim(&diag.File{Text: text})
		}
	})
}
