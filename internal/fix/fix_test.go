package fix

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/bpc/bpc/compiler"
	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/condition"
	"github.com/bpc/bpc/internal/project"
	"github.com/bpc/bpc/internal/rules"
	"github.com/bpc/bpc/internal/source"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/vfs"
)

// A folder is an empty one on the disk, with texts laid over it.
type folder struct {
	*project.Project
	t        *testing.T
	dir      string
	compiles *atomic.Int64
}

func newFolder(t *testing.T) folder {
	f := folder{t: t, dir: t.TempDir(), compiles: new(atomic.Int64)}
	f.Project = project.New(vfs.Disk{}, project.Options{
		Compile: func(ctx context.Context, name string, src []byte, opts compiler.Options) (*compiler.Result, error) {
			f.compiles.Add(1)
			return compiler.Compile(ctx, name, src, opts)
		},
	})
	return f
}

func (f folder) path(name string) string { return filepath.Join(f.dir, name) }

func (f folder) with(name, text string) folder {
	f.Project = f.With(map[string][]byte{f.path(name): append([]byte{}, text...)})
	return f
}

func (f folder) compile(name string) *project.Unit { return f.Compile(f.t.Context(), f.path(name)) }

func (f folder) checked(names []string) (all []Checked) {
	for _, name := range names {
		all = append(all, From(f.compile(name)))
	}
	return all
}

// run returns the folder after fixing, and the number of fixes.
func (f folder) run(opts Options, names ...string) (folder, int) {
	f.t.Helper()
	out, err := Run(f.t.Context(), f.Project, f.checked(names), opts)
	if err != nil {
		f.t.Fatal(err)
	}
	for _, change := range out.Changes {
		f = f.with(filepath.Base(change.Real), string(change.After))
	}
	count := 0
	for _, b := range out.Blueprints {
		count += b.Count
	}
	return f, count
}

func (f folder) review(name string) []diag.Diagnostic {
	f.t.Helper()
	reviewed, err := Review(f.t.Context(), f.Project, f.checked([]string{name}), Options{})
	if err != nil {
		f.t.Fatal(err)
	}
	return reviewed[0]
}

func (f folder) text(name string) string {
	data, _ := f.FS().ReadFile(f.path(name), source.MaxSize)
	return string(data)
}

// offers tells the first fix of each diagnostic: safe, unsafe or none.
func offers(diagnostics []diag.Diagnostic) string {
	var words []string
	for _, d := range diagnostics {
		f, ok := Best(d, true)
		words = append(words, map[[2]bool]string{{true, true}: "safe", {true, false}: "unsafe", {}: "none"}[[2]bool{ok, f.Safe}])
	}
	return strings.Join(words, " ")
}

func fixed(t *testing.T, name, text string) string {
	t.Helper()
	f, _ := newFolder(t).with(name, text).run(Options{Unsafe: true}, name)
	return f.text(name)
}

func TestFixesThatTouchGoInSeparateBatches(t *testing.T) {
	file := &diag.File{Name: "f", Text: "abcdefgh"}
	replace := func(start, end int, text string) *candidate {
		return &candidate{Fix: diag.Fix{Edits: []diag.Edit{{Span: file.Span(start, end), NewText: text}}}, of: &diag.Diagnostic{}}
	}
	f := newFixer(newFolder(t).Project, nil, Options{})
	var got []string
	for batch := range f.batches([]*candidate{replace(4, 6, "E"), replace(0, 1, "A"), replace(5, 7, "F"), replace(4, 4, "+"), replace(8, 8, "?")}) {
		got = append(got, f.newPlan(batch).changes()[0].Text)
	}
	if want := []string{"AbcdEgh?", "abcd+eFh"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAFixKeepsAnEncodingThatIsAllowed(t *testing.T) {
	const text = `{"id": "é", "metadata": {"lints": {"file-encoding": "allow"}}, "flow": {"kind": "seq", "children": []}%}`
	saved := func(comma string) string {
		return string(source.Encode(strings.Replace(text, "%", comma, 1), "\xFE\xFF"))
	}
	if got := fixed(t, "a.bp.json", saved(",")); got != saved("") {
		t.Errorf("got %q", got)
	}
}

const (
	assign      = `{kind = "assign", at = {op = "path", at = "$.a"}, value = {op = "lit", value = 1}}`
	usesModule  = `return {id = "%s", flow = require("common")}`
	emptyFlow   = "flow: {kind: seq, children: []}\n"
	includesBOM = "id: a\n" + emptyFlow + "metadata: {description: {$file: x.md}}\n"
)

func TestWhatIsOffered(t *testing.T) {
	module := func(b string, more ...string) []string {
		return append([]string{"a.bp.lua", fmt.Sprintf(usesModule, "a"), "common.lua", "return " + assign, "b.bp.lua", b}, more...)
	}
	same := fmt.Sprintf(usesModule, "b")
	const agent = "id: a\n" + emptyFlow + "default_agent_kind: rust_fn\nmetadata: {lints: {all: allow, file-encoding: warn}}\nagents: [{$agent_md: x.md, spec: {fn_id: f}}]\n"
	for name, c := range map[string]struct {
		files []string
		want  string
	}{
		"a helper that is called many times": {[]string{"a.bp.lua", `local function set() return ` + assign + ` end
			return {id = "a", metadata = {lints = {all = "allow", ["flow-node-renamed"] = "warn"}}, flow = {kind = "seq", children = {set(), set(), set(), set(), set()}}}`}, "safe"},
		"a reader with the same finding":      {module(same), "safe"},
		"a reader that takes it for data":     {module(`return {id = "b", flow = {kind = "seq", children = {}}, default_init_ctx = require("common")}`), "unsafe"},
		"a reader that takes it for text":     {module(`return {id = "b", flow = {kind = "seq", children = {}}, default_init_ctx = {["$file"] = "common.lua"}}`), "unsafe"},
		"a reader that would fail":            {module(`assert(require("common").at.op) ` + same), "none"},
		"a reader for an older engine":        {module(same, "bpc.yaml", `overrides: [{files: [b.bp.lua], engine: "0.26"}]`), "none"},
		"an excluded reader that would fail":  {module(`assert(require("common").at.op) `+same, "bpc.yaml", `exclude: [b.bp.lua]`), "none"},
		"an ignored reader that would fail":   {module(`assert(require("common").at.op) `+same, ".gitignore", "b.bp.lua"), "none"},
		"an excluded reader that agrees":      {module(same, "bpc.yaml", `exclude: [b.bp.lua]`), "safe"},
		"an excluded module":                  {module(same, "bpc.yaml", `exclude: [common.lua]`), "none"},
		"the mark of an included text":        {[]string{"a.bp.yaml", includesBOM, "x.md", "\uFEFFx"}, "unsafe"},
		"the mark of an agent file":           {[]string{"a.bp.yaml", agent, "x.md", "\uFEFF---\nname: x\n---\nx"}, "safe"},
		"the mark of one that is a text, too": {[]string{"a.bp.yaml", agent, "b.bp.yaml", includesBOM, "x.md", "\uFEFF---\nname: x\n---\nx"}, "unsafe"},
		"a write that would collide": {[]string{"a.bp.yaml", `id: a
metadata: {lints: {all: allow, write-target-not-path: warn, step-naming-ambiguous: deny}}
flow: {kind: seq, children: [{kind: step, ref: x, in: {op: lit, value: 1}, out: {op: lit, value: $.y}}, {kind: step, ref: y, in: {op: lit, value: 1}, out: {op: path, at: $.z}}]}
agents: [{name: x, kind: rust_fn, spec: {fn_id: f}}, {name: y, kind: rust_fn, spec: {fn_id: f}}]`}, "unsafe"},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFolder(t)
			for pair := range slices.Chunk(c.files, 2) {
				if err := os.WriteFile(f.path(pair[0]), []byte(pair[1]), 0o644); err != nil {
					t.Fatal(err)
				}
			}
			if found := f.review(c.files[0]); offers(found) != c.want {
				t.Errorf("got %s, want %s, of %v", offers(found), c.want, found)
			}
			_, safeCount := f.run(Options{}, c.files[0])
			_, unsafeCount := f.run(Options{Unsafe: true}, c.files[0])
			if (safeCount > 0) != (c.want == "safe") || (unsafeCount > 0) != (c.want != "none") {
				t.Errorf("%d safe fixes were made, and %d with the unsafe ones", safeCount, unsafeCount)
			}
		})
	}
}

// A rule whose safe fix fails its trial even in the rule's own example would never be of use.
func TestTheSafeFixesOfTheRulesPass(t *testing.T) {
	tried := 0
	for _, rule := range rules.All() {
		bad, _ := rule.Examples()
		name := "a.bp." + strings.ToLower(cmp.Or(bad.Format, syntax.YAML).String())
		f := newFolder(t).with(name, bad.Text)
		for file, text := range bad.Files {
			f = f.with(file, text)
		}
		claimed := offers(f.compile(name).Result.Diagnostics)
		if slices.Contains(strings.Fields(claimed), "safe") {
			if tried++; offers(f.review(name)) != claimed {
				t.Errorf("%s offers %s, but its trial leaves %s", rule.Name, claimed, offers(f.review(name)))
			}
		}
	}
	if tried == 0 {
		t.Error("no example has a safe fix")
	}
}

func TestOnlyOneFileIsChanged(t *testing.T) {
	f := newFolder(t).with("common.lua", "return "+assign).with("a.bp.lua", fmt.Sprintf(usesModule, "a")+" -- bpc:ignore unused-agent")
	after, count := f.run(Options{Only: f.path("common.lua")}, "a.bp.lua")
	if count != 1 || after.text("a.bp.lua") != f.text("a.bp.lua") || !strings.Contains(after.text("common.lua"), `"let"`) {
		t.Errorf("%d fixes give %s and %s", count, after.text("a.bp.lua"), after.text("common.lua"))
	}
}

func TestConditionsWrittenAsText(t *testing.T) {
	const text = `not ($.n + 1 >= len($.l) or $.s in ['a', 'b']) and exists($.x)`
	shapes := map[string]string{
		"a.bp.json": `{"id": "a", "flow": {"kind": "branch", "cond": "%s", "then": {"kind": "seq", "children": []}, "else": {"kind": "seq", "children": []}}}`,
		"a.bp.yaml": "id: a\nflow:\n  kind: branch\n  cond: %s\n  then: {kind: seq, children: []}\n  else: {kind: seq, children: []}\n",
		"a.bp.lua":  `return {id = "a", flow = {kind = "branch", cond = "%s", ["then"] = {kind = "seq", children = {}}, ["else"] = {kind = "seq", children = {}}}}`,
		"b.bp.lua":  `local F = require "flow_dsl" return {id = "a", flow = F.branch {cond = "%s", on_true = F.seq {}, on_false = F.seq {}}}`,
		"b.bp.yaml": "id: a\nflow: {kind: branch, cond: {op: lit, value: \"%s\"}, then: {kind: seq, children: []}, else: {kind: seq, children: []}}\n",
	}
	for name, shape := range shapes {
		for _, written := range []string{text, `$.review == 'PASS'`, `$.a*2 != 1.5`} {
			meant, _ := condition.Meant(written)
			// A string that a builder or a `lit` takes is a valid Blueprint, so mending that is a guess.
			f, _ := newFolder(t).with(name, fmt.Sprintf(shape, written)).run(Options{Unsafe: name[0] == 'b'}, name)
			if got := syntax.Find(f.compile(name).Result.Value, "/flow/cond"); !reflect.DeepEqual(plain(t, got), plain(t, meant.Source())) {
				t.Errorf("%s became %s", written, f.text(name))
			}
		}
		for _, written := range []string{`$.a == PASS`, `$.a && $.b`, `$.a is done`, `size($.a) > 1`} {
			if got := fixed(t, name, fmt.Sprintf(shape, written)); got != fmt.Sprintf(shape, written) {
				t.Errorf("%s became %s", written, got)
			}
		}
	}
}

func TestTextIsNeverMadeAPathToWrite(t *testing.T) {
	for _, out := range []string{`"$.a == 1"`, `{op: lit, value: "$.a == 1"}`, `{op: path, at: "a==1"}`} {
		text := "id: a\nflow: {kind: step, ref: r, in: {op: lit, value: 1}, out: " + out + "}\nagents: [{name: r, kind: rust_fn, spec: {fn_id: f}}]"
		if got := fixed(t, "a.bp.yaml", text); got != text {
			t.Errorf("%s became %s", out, got)
		}
	}
}

func TestManyFixesTakeFewCompiles(t *testing.T) {
	const count = 1000
	var anchored, aliases strings.Builder
	for i := range count {
		fmt.Fprintf(&anchored, "  - &a%d {kind: assign, at: {op: path, at: $.a%[1]d}, value: {op: lit, value: 1}}\n", i)
		if i%2 == 0 {
			fmt.Fprintf(&aliases, "*a%d, ", i)
		}
	}
	for name, c := range map[string]struct {
		text        string
		fixes, most int
	}{
		"a.bp.json": {`{"id": "a", "flow": {"kind": "seq", "children": []}, "default_init_ctx": [` + strings.Repeat("[1,],", count) + "0]}", 50, 2},
		"a.bp.yaml": {"id: a\nflow:\n  kind: seq\n  children:\n" + anchored.String(), count, 2},
		"b.bp.yaml": {"id: a\nflow:\n  kind: seq\n  children:\n" + anchored.String() + "default_init_ctx: [" + aliases.String() + "]", count / 2, 10},
	} {
		f, fixes := newFolder(t).with(name, c.text).run(Options{}, name)
		if compiles := int(f.compiles.Load()); fixes != c.fixes || compiles > c.most || strings.Contains(f.text(name), ",]") {
			t.Errorf("%s: %d fixes in %d compiles, want %d in %d at most", name, fixes, compiles, c.fixes, c.most)
		}
	}
}

func TestTrialsAreBounded(t *testing.T) {
	// Each of these fixes changes a value that has no text of its own, so that only halving finds it.
	text := "local flow, kinds = {}, {}\n" + strings.Repeat("flow[#flow + 1] = "+assign+" kinds[#kinds + 1] = #flow[#flow].kind\n", 4*maxTrials) +
		`return {id = "a", metadata = {lints = {all = "allow", ["flow-node-renamed"] = "warn"}}, flow = {kind = "seq", children = flow}, default_init_ctx = kinds}`
	f := newFolder(t).with("a.bp.lua", text)
	if got := offers(f.review("a.bp.lua")); slices.Contains(strings.Fields(got), "safe") || f.compiles.Load() > maxTrials+2 {
		t.Errorf("%d compiles give %s", f.compiles.Load(), got)
	}
}

func parses(r *compiler.Result) bool {
	return !slices.ContainsFunc(r.Diagnostics, func(d diag.Diagnostic) bool { return d.Rule == "syntax-error" })
}

func TestGuessesThatUndoEachOtherAreNotTaken(t *testing.T) {
	const text = `local B = require("bp_dsl")
local function judge(name, stop)
  return { name = name, kind = "rust_fn", spec = { fn_id = "f" }, verdict = { channel = "part", values = { "PASS", stop } } }
end
return { id = "t", agents = { judge("a", "BLOCKED"), judge("b", "BLOCKER") }, flow = B.pipeline {
  B.stage "a" { agent = "a", gate = true }, B.stage "b" { agent = "b", gate = true }, halt_on = { "BLOCKED" } } }`
	f, count := newFolder(t).with("a.bp.lua", text).run(Options{Unsafe: true}, "a.bp.lua")
	if left := offers(f.review("a.bp.lua")); count != 0 || !strings.Contains(left, "unsafe") || f.text("a.bp.lua") != text {
		t.Errorf("%d fixes, with %s left, give\n%s", count, left, f.text("a.bp.lua"))
	}
}

func TestAFixIsSetOffFromAKeyword(t *testing.T) {
	const head = `local F = require("flow_dsl") return { id = "t", flow = F.assign { value = 1, at = nil or`
	if got := fixed(t, "a.bp.lua", head+`"$.a" } }`); got != head+` F.p("$.a") } }` {
		t.Errorf("got %s", got)
	}
}

func TestNothingIsAddedToAnUnclosedString(t *testing.T) {
	for _, text := range []string{"{\n \"a\": {\"b\": \"c\n}", "{\n \"a\": [\"b \n}", "{\n \"a\": {\"\n}"} {
		if got := fixed(t, "a.bp.json", text); got != text {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func TestAStringWithAnAnchorOrATagStaysAString(t *testing.T) {
	for value, want := range map[string]string{
		"$.a":                                  "{op: path, at: $.a}",
		"{op: and, args: [$.a, $.b]}":          "{op: and, args: [{op: path, at: $.a}, {op: path, at: $.b}]}",
		"!!str $.a":                            "",
		"&p $.a\ndefault_init_ctx: {text: *p}": "",
		"{op: and, args: [&p $.a]}\ndefault_init_ctx: {text: *p}": "",
	} {
		const head = "id: a\nflow:\n  kind: let\n  at: $.x\n  value: "
		if got := fixed(t, "a.bp.yaml", head+value); got != head+cmp.Or(want, value) {
			t.Errorf("%q became %q", value, strings.TrimPrefix(got, head))
		}
	}
}

// FuzzFix asks that fixes converge, and that no round makes a readable Blueprint unreadable.
// Its seeds are every rule's bad example, also with CRLF.
func FuzzFix(f *testing.F) {
	names := []string{"a.bp.yaml", "a.bp.json", "a.bp.lua"}
	for _, rule := range rules.All() {
		bad, _ := rule.Examples()
		format := map[syntax.Format]uint8{syntax.JSON: 1, syntax.Lua: 2}[bad.Format]
		f.Add(bad.Text, format, true)
		f.Add(strings.ReplaceAll(bad.Text, "\n", "\r\n"), format, false)
	}
	f.Fuzz(func(t *testing.T, text string, format uint8, guess bool) {
		name := names[int(format)%len(names)]
		before := newFolder(t).with(name, text)
		once, _ := before.run(Options{Unsafe: guess}, name)
		if twice, _ := once.run(Options{Unsafe: guess}, name); twice.text(name) != once.text(name) {
			t.Fatalf("a second run makes\n%s\ninto\n%s", once.text(name), twice.text(name))
		}
		if parses(before.compile(name).Result) && !parses(once.compile(name).Result) {
			t.Fatalf("this no longer parses:\n%s", once.text(name))
		}
		if crlfOnly := func(s string) bool { return strings.Count(s, "\n") == strings.Count(s, "\r\n") }; strings.Contains(text, "\r\n") && crlfOnly(text) && !crlfOnly(once.text(name)) {
			t.Fatalf("a fix added a bare line feed: %q", once.text(name))
		}
	})
}
