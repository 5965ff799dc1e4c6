package testfile_test

import (
	"bytes"
	"context"
	stdjson "encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/compiler"
	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/memfs"
	"github.com/bpc/bpc/internal/simulate"
	"github.com/bpc/bpc/internal/source"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/syntax/edit"
	"github.com/bpc/bpc/internal/testfile"
	"github.com/bpc/bpc/schema"
)

const pipeline = `
local F, B = require("flow_dsl"), require("bp_dsl")
local function agent(name) return { name = name, kind = "lua", spec = { fn_id = name } } end
return { id = "fix", agents = { agent "coder", agent "reviewer", agent "committer", agent "idle" },
  flow = F.seq {
    F.assign { at = F.p "$.safe", value = F.call_extern "is_safe" },
    B.pipeline {
      B.stage "draft" { fanout = { agent = "coder", items = { "a", "b" }, join = "any" }, out = "$.winner" },
      B.stage "review" { agent = "reviewer" },
      B.stage "commit" { agent = "committer" },
    },
  } }`

// everyKey uses all of the format.
const everyKey = `
$schema: test.schema.json
blueprint: fix.bp.lua
golden: true
defaults:
  launch: {issue: Login fails}
  externs: {is_safe: [true, {$fail: down}]}
cases:
  - name: rejected
    defaults: false
    launch: {d: {review: {$file: long.md}}}
    answers: {reviewer: [{$fail: timed out}, {$skip: same}], "stage:commit": [[a, b]]}
    first: {$.winner: 2}
    expect:
      fails: {kind: DispatcherError, at: $.review}
      ctx: {$.safe: true}
      unset: [$.commit]
      calls: {reviewer: 1, "*": 3}
      order: [coder, coder, reviewer]
      inputs: {coder: [a, b]}
proofs:
  - name: reviewed
    before: committer
    holds: exists($.review) and $.safe
    most_calls: {coder: 4}
    launch: {}
    may_skip: [reviewer]
`

var files = memfs.FS{"long.md": "\uFEFFone\r\ntwo\r\n", "launch.yaml": "issue: 7\n", "bad.json": "{", "binary": "\xff\xfe\xfd"}

func model(t testing.TB) *blueprint.Blueprint {
	t.Helper()
	result, err := compiler.Compile(context.Background(), "fix.bp.lua", []byte(pipeline), compiler.Options{})
	if err != nil || result.HasErrors() {
		t.Fatal(err, result.Diagnostics)
	}
	return result.Blueprint
}

func read(text string) *testfile.File { return testfile.Read("fix.bptest.yaml", []byte(text), files) }

func dump(diagnostics []diag.Diagnostic) string {
	var out strings.Builder
	for _, d := range diagnostics {
		fmt.Fprintf(&out, "%s[%s] at «%s»: %s; %s\n", d.Severity, d.Rule, d.Span.Text(), d.Message, d.Help)
	}
	return out.String()
}

func TestEveryNameKeepsItsPlace(t *testing.T) {
	want := []string{
		"is_safe", "reviewer", "stage:commit", "$.winner", "$.review", "$.safe", "$.commit", "reviewer", "coder", "coder", "reviewer",
		"coder", "committer", "$.review", "$.safe", "coder", "reviewer",
	}
	for name, text := range map[string]string{"plain": everyKey, "Windows": "\uFEFF" + strings.ReplaceAll(everyKey, "\n", "\r\n")} {
		f := read(text)
		if found := f.Check(model(t), nil); len(found) > 0 {
			t.Fatalf("%s: %s", name, dump(found))
		}
		var got []string
		for _, m := range f.Mentions {
			if got = append(got, m.Span().Text()); m.Span().Text() != m.Text {
				t.Errorf("%s: %q is placed at %q", name, m.Text, m.Span().Text())
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

func TestEachMistakeIsToldOnceAtItsPlace(t *testing.T) {
	b := model(t)
	for text, want := range map[string]string{
		"":                                     "the file is empty",
		"golden: false":                        "tests nothing",
		"[1]":                                  "the file must be an object, but is a list",
		"goldn: true":                          `«goldn»: a test file has no key "goldn"; did you mean "golden"?`,
		"golden: yes":                          "«yes»: `golden` must be a boolean",
		"answers: {}":                          "put it in an entry of `cases`",
		"cases: {name: a}":                     "`cases` must be a list",
		"cases: [a]":                           "an entry of `cases` must be an object",
		"cases: [{calls: {}}]":                 "put it under `expect`",
		"cases: [{answers: {reviwer: x}}]":     `[test-step-unknown] at «reviwer»: no step of Blueprint "fix" is named "reviwer"; did you mean "reviewer"?`,
		"cases: [{answers: {commit: x}}]":      `did you mean "stage:commit"?`,
		"cases: [{answers: {idle: x}}]":        "if its step was removed on purpose",
		"cases: [{answers: {'stage:zzz': x}}]": `«stage:zzz»: no step of Blueprint "fix" is named "stage:zzz"; the stages of its steps are`,
		"cases: [{answers: {coder: []}}]":      "`[[]]`",
		"cases: [{answers: {coder: {$fial: x}}}]":            `did you mean "$fail"?`,
		"cases: [{answers: {coder: {$fail: x, a: 1}}}]":      "`$fail` must be the only key",
		"cases: [{answers: {coder: {$file: none.md}}}]":      `«none.md»: cannot read "none.md": it does not exist`,
		"cases: [{answers: {coder: {$file: binary}}}]":       `cannot read "binary"`,
		"cases: [{answers: {$.review: a, ctx.review: b}}]":   "are one name",
		"cases: [{launch: {$file: bad.json}}]":               `the launch in "bad.json" cannot be read`,
		"cases: [{externs: {is_save: 1}}]":                   `did you mean "is_safe"?`,
		"cases: [{externs: {is_safe: {$skip: 1}}}]":          "an extern cannot skip",
		"cases: [{first: {$.review: 1}}]":                    "no `any` or `race` fanout",
		"cases: [{first: {$.winner: 0}}]":                    "a whole number from 1",
		"cases: [{first: {$.winner: [2, 3]}}]":               `«3»: "$.winner" has no lane 3`,
		"cases: [{expect: {fails: true}}]":                   "true is not a kind of error",
		"cases: [{expect: {fails: typeerror}}]":              `did you mean "TypeError"?`,
		"cases: [{expect: {fails: {at: coder}}}]":            "needs a `kind`",
		"cases: [{expect: {ctx: {review: 1}}}]":              `did you mean "$.review"?`,
		"cases: [{expect: {unset: [$.comit]}}]":              `warning[test-path-misspelt] at «$.comit»`,
		"cases: [{expect: {calls: {coder: 1.5}}}]":           "a whole number from 0",
		"cases: [&a {expect: {order: [codr]}}, *a]":          `did you mean "coder"?`,
		"proofs: [{name: a}]":                                "claims nothing",
		"proofs: [{hold: $.a}]":                              `did you mean "holds"?`,
		"proofs: [{before: coder, most_calls: {coder: 1}}]":  "has no `holds`",
		"proofs: [{before: [], holds: $.safe}]":              "names no step",
		"proofs: [{holds: exist($.safe)}]":                   `«exist»: there is no function "exist"; did you mean "exists"?`,
		"proofs: [{holds: $.safe = 1}]":                      "[syntax-error] at «=»",
		"proofs: [{holds: not exists($.comit) and $.safe}]":  "«$.comit»",
		"proofs: [{holds: $.safe, answers: {reviewer: no}}]": "a proof is about every run",
	} {
		if got := dump(read(text).Check(b, nil)); !strings.Contains(got, want) || strings.Count(got, "\n") != 1 {
			t.Errorf("%s\ngot  %swant %s", text, got, want)
		}
	}
}

func TestFilesAreReadAndValuesUnwrapped(t *testing.T) {
	const text = "launch: {$file: launch.yaml}\nanswers:\n  coder: [{$file: long.md}, {out: {$file: long.md}}, {$value: {$file: kept}}]\n"
	f := testfile.ReadRun("run.yaml", []byte(text), files)
	want := `{"launch":{"issue":7},"answers":{"coder":["one\ntwo\n",{"out":"one\ntwo\n"},{"$value":{"$file":"kept"}}]}}`
	if got := syntax.Compact(f.Run.Playable().Tree()); got != want || len(f.Problems) > 0 {
		t.Errorf("got %s, want %s\n%s", got, want, dump(f.Problems))
	}
	if got := syntax.Compact(syntax.Find(f.Root, "/answers/coder/1")); got != `{"out":{"$file":"long.md"}}` {
		t.Errorf("the tree was changed to %s", got)
	}
}

func TestLimits(t *testing.T) {
	list := func(key, item string, n int) string {
		return key + ": [" + strings.Repeat(item+",\n ", n-1) + item + "]"
	}
	large := memfs.FS{"most": strings.Repeat("x", source.MaxSize), "more": strings.Repeat("x", source.MaxSize+1)}
	const use = "{answers: {a: {$file: most}}}"
	for _, c := range []struct {
		text     string
		problems int
	}{
		{list("cases", "{}", testfile.MaxCases), 0},
		{list("cases", "{}", testfile.MaxCases+1), 1},
		{list("proofs", "{holds: true}", testfile.MaxProofs), 0},
		{list("proofs", "{holds: true}", testfile.MaxProofs+1), 1},
		{list("cases", "{zzz: 1}", testfile.MaxProblems+1), testfile.MaxProblems},
		{list("cases", use, syntax.MaxText/source.MaxSize), 0},
		{list("cases", use, syntax.MaxText/source.MaxSize+3), 1},
		{"cases: [{answers: {a: {$file: more}}}]", 1},
	} {
		if f := testfile.Read("a.bptest.yaml", []byte(c.text), large); len(f.Problems) != c.problems {
			t.Errorf("%.40q of %d bytes: want %d problems, got %.300s", c.text, len(c.text), c.problems, dump(f.Problems))
		}
	}
}

func randomValue(rng *rand.Rand, depth int) *syntax.Node {
	texts := []string{"", "PASS", "no", "null", "1", "1e3", "a: b", "- x", "two\nlines\n", " #", "日本語", "\x1b[0m", "\u2028", "$file", "$fail", "$fial", "$value", "*", "<<"}
	n := &syntax.Node{Kind: syntax.Null + syntax.Kind(rng.IntN(4+2*min(depth, 1)))}
	var children []*syntax.Node
	switch n.Kind {
	case syntax.Bool:
		n.Text = "true"
	case syntax.Number:
		n.Text = []string{"1", "1.0", "-2.5", "1e21", "18446744073709551615"}[rng.IntN(5)]
	case syntax.String:
		n.Text = texts[rng.IntN(len(texts))]
	case syntax.Array, syntax.Object:
		for _, i := range rng.Perm(len(texts))[:rng.IntN(4)] {
			if children = append(children, randomValue(rng, depth-1)); n.Kind == syntax.Object {
				children[len(children)-1].Key = texts[i]
			}
		}
	}
	syntax.Adopt(n, children)
	return n
}

func TestAWrittenRunReadsBackTheSame(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		run := simulate.Run{Launch: randomValue(rng, 3), Answers: map[string][]simulate.Answer{}, First: map[string][]int{"$.a": {2, 1}}}
		if run.Launch.Kind == syntax.Null {
			run.Launch = nil
		}
		for _, name := range []string{"a", "stage:b", `$["c.d"]`} {
			for range 1 + rng.IntN(2) {
				run.Answers[name] = append(run.Answers[name], simulate.Answer{Outcome: simulate.Outcome(rng.IntN(3)), Value: randomValue(rng, 3)})
			}
		}
		want := syntax.Compact(run.Tree())
		pasted, _ := edit.Document(syntax.YAML, run.Draft())
		for name, text := range map[string]string{"run.json": want, "pasted.yaml": pasted} {
			f := testfile.ReadRun(name, []byte(text), nil)
			if got := syntax.Compact(f.Run.Playable().Tree()); got != want || len(f.Problems) > 0 {
				t.Fatalf("%s\ngot  %s\nwant %s\n%s", text, got, want, dump(f.Problems))
			}
		}
	}
}

func validator(t *testing.T, text []byte) func(*syntax.Node) bool {
	t.Helper()
	compiled, err := jsonschema.CompileString("schema.json", string(text))
	if err != nil {
		t.Fatal(err)
	}
	return func(n *syntax.Node) bool {
		var value any
		if err := stdjson.Unmarshal([]byte(syntax.Compact(n)), &value); err != nil {
			t.Fatal(err)
		}
		return compiled.Validate(value) == nil
	}
}

// The schema may pass what the reader refuses, such as a malformed path, but an editor must not mark a sound file.
func TestTheSchemaAgreesWithTheReader(t *testing.T) {
	valid, rng := validator(t, schema.Test()), rand.New(rand.NewPCG(3, 4))
	whole := read(everyKey).Root
	for range 1500 {
		root := syntax.Clone(whole)
		var nodes []*syntax.Node
		syntax.Walk(root, func(n *syntax.Node) bool { nodes = append(nodes, n); return true })
		n, renamed := nodes[1+rng.IntN(len(nodes)-1)], rng.IntN(3) == 0
		if renamed {
			n.Key += "x"
		} else {
			syntax.Replace(n, randomValue(rng, 1))
		}
		f := testfile.Read("a.bptest.json", []byte(syntax.Compact(root)), files)
		badKey := slices.ContainsFunc(f.Problems, func(d diag.Diagnostic) bool { return strings.Contains(d.Message, "has no key") })
		if ok := valid(root); len(f.Problems) == 0 && !ok || badKey && ok {
			t.Fatalf("the schema says %v of %s\n%s", ok, syntax.Compact(root), dump(f.Problems))
		}
	}
	var run, test struct {
		Properties  map[string]stdjson.RawMessage
		Definitions struct {
			Run struct{ Properties map[string]stdjson.RawMessage }
		}
	}
	if stdjson.Unmarshal(schema.Run(), &run) != nil || stdjson.Unmarshal(schema.Test(), &test) != nil || !validator(t, schema.Run())(whole.Get("defaults")) {
		t.Fatal("the schema of a run refuses a run")
	}
	for key, property := range test.Definitions.Run.Properties {
		if !slices.EqualFunc(bytes.Fields(property), bytes.Fields(run.Properties[key]), bytes.Equal) {
			t.Errorf("the two schemas differ on %s", key)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(everyKey)
	f.Add(`{"launch": {"a": 1}, "answers": {"coder": [{"$fail": "x"}]}}`)
	b := model(f)
	f.Fuzz(func(t *testing.T, text string) {
		run := testfile.ReadRun("run.json", []byte(text), files)
		for _, d := range slices.Concat(read(text).Check(b, nil), run.Check(b, nil)) {
			if d.Span.File == nil || d.Span.Start > d.Span.End || d.Span.End > len(d.Span.File.Text) || d.Severity == "" {
				t.Errorf("%+v has no place or no severity", d)
			}
		}
		simulate.New(b).Play(context.Background(), run.Run.Playable(), simulate.Options{})
	})
}
