package lua_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/corpus"
	"github.com/bpc/bpc/internal/memfs"
	"github.com/bpc/bpc/internal/source"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/syntax/edit"
	"github.com/bpc/bpc/internal/syntax/lua"
)

func nodeAt(t *testing.T, doc *syntax.Document, pointer string) (at *syntax.Node) {
	t.Helper()
	syntax.Walk(doc.Root, func(n *syntax.Node) bool {
		if n.Pointer() == pointer {
			at = n
		}
		return at == nil
	})
	if at == nil {
		t.Fatalf("no %s in %s %s", pointer, jsonOf(doc), found(doc))
	}
	return at
}

func TestAStringRemembersWhereItWasWritten(t *testing.T) {
	const helper = `local function step(name) return F.step { agent = name } end `
	files := memfs.FS{"names.lua": `return { first = 'ab' }`, "name.txt": "ab"}
	for script, want := range map[string]string{
		`return step "ab"`:                                                   `literal "ab"`,
		`local a = "ab" local b = a return step(b)`:                          `literal "ab"`,
		`for _, a in ipairs { [[ab]] } do return step(a) end`:                `literal [[ab]]`,
		`for a in pairs { ["ab"] = 1 } do return step(a) end`:                `literal "ab"`,
		`return step(select(2, table.unpack { "x", "ab" }))`:                 `literal "ab"`,
		`local t = { "b", "ab" } table.sort(t) return step(t[1])`:            `literal "ab"`,
		`return step(os.getenv("AGENT") or assert("ab"))`:                    `literal "ab"`,
		`return step(setmetatable({}, { __index = { a = "ab" } }).a)`:        `literal "ab"`,
		`return select(2, pcall(step, "ab"))`:                                `literal "ab"`,
		`return step(require("names").first)`:                                `literal 'ab'`,
		`for a in pairs { ab = 1 } do return step(a) end`:                    `computed ab`,
		`local a = "a" return step(a .. "b")`:                                `computed a .. "b"`,
		`return step(("a%s"):format("b"))`:                                   `computed ("a%s"):format("b")`,
		`return step(("AB"):lower())`:                                        `computed ("AB"):lower()`,
		`return step(table.concat { "a", "b" })`:                             `computed table.concat { "a", "b" }`,
		`for a in ("ab cd"):gmatch("%a+") do return step(a) end`:             `computed ("ab cd"):gmatch("%a+")`,
		`return step(io.open("name.txt"):read("a"))`:                         `computed io.open("name.txt"):read("a")`,
		`return step(load("return 'ab'")())`:                                 `computed load("return 'ab'")`,
		`return B.pipeline { B.stage "s" { agent = "ab" } }.children[1]`:     `literal "ab"`,
		`local s = step("x") s.ref = "ab" return s`:                          `literal "ab"`,
		`local s = {} for k, v in pairs(step "ab") do s[k] = v end return s`: `literal "ab"`,
	} {
		n := nodeAt(t, eval(t, helper+script, lua.Options{Files: files}), "/ref")
		got := map[bool]string{true: "literal ", false: "computed "}[edit.Editable(n)] + n.Span.Text()
		if got != want || n.Text != "ab" {
			t.Errorf("%s\n got %s (%s)\nwant %s", script, got, n.Text, want)
		}
	}
}

func TestAPlaceWithinAStringSkipsItsEscapes(t *testing.T) {
	for literal, want := range map[string]string{
		`"$.é.key"`: "key", `"\36.\u{e9}.key"`: "key", "'$.\\z\r\n  é.k\\x65y'": `k\x65y`, "[==[\r\n$.é.key]==]": "key",
	} {
		n := nodeAt(t, eval(t, "return { "+literal+" }", lua.Options{}), "/0")
		if got := syntax.Within(n, strings.Index(n.Text, "key"), len(n.Text)).Text(); got != want {
			t.Errorf("in %s: %q", literal, got)
		}
	}
}

func TestGeneratedNodesStandAtTheirCause(t *testing.T) {
	doc := eval(t, `return B.pipeline {
		B.stage "a" { agent = "x", skip_on = { "SKIP" } },
		B.stage "b" { agent = "y", gate = true, retry = { max = 2, fix = B.stage "f" { agent = "z", input = B.from "a" } } },
		B.stage "c" { fanout = { lanes = { "l", "m" } } },
		halt_on = { "NO" }, done = "$.done",
	}`, lua.Options{})
	const a, b, c = "/children/0", "/children/1", "/children/1/children/2/else"
	for pointer, want := range map[string]string{
		a:                                       "skip_on",
		a + "/cond/haystack/value/0":            `"SKIP"`,
		a + "/else/children/0/in/at":            `"a"`,
		b + "/children/1":                       "retry",
		b + "/children/1/max":                   "2",
		b + "/children/1/counter/at":            "retry",
		b + "/children/1/body/children/0/ref":   `"z"`,
		b + "/children/1/body/children/0/in/at": `B.from "a"`,
		b + "/children/2":                       "gate",
		b + "/children/2/cond/lhs/at":           "gate",
		b + "/children/2/cond/rhs/value":        `"NO"`,
		c + "/children/0":                       `B.stage "c" { fanout = { lanes = { "l", "m" } } }`,
		c + "/children/0/bind/at":               "fanout",
		c + "/children/0/body/else/out/at":      `"m"`,
		c + "/children/1":                       "done",
		c + "/children/1/at/at":                 `"$.done"`,
	} {
		if got := nodeAt(t, doc, pointer).Span.Text(); got != want {
			t.Errorf("%s is at «%s», want «%s»", pointer, got, want)
		}
	}
}

func corpusScripts(t testing.TB) []string {
	t.Helper()
	paths, err := filepath.Glob(corpus.Path(t, "testdata", "corpus", "lua", "*.bp.lua"))
	if err != nil || len(paths) == 0 {
		t.Fatalf("no scripts: %v", err)
	}
	return paths
}

func TestEveryNodeOfTheCorpusIsPlacedInItsScript(t *testing.T) {
	for _, path := range corpusScripts(t) {
		f := &diag.File{Name: path, Text: readText(t, path)}
		doc := lua.Eval(t.Context(), f, lua.Options{Files: source.Disk{}})
		checkPlaces(t, doc)
		syntax.Walk(doc.Root, func(n *syntax.Node) bool {
			if text := n.Span.Text(); !doc.Garbled && (text == "" || strings.Contains(text, "require")) {
				t.Errorf("%s: %s is at «%s»", path, n.Pointer(), text)
			}
			return true
		})
	}
}

// checkPlaces asserts that every span is in a file, and that each editable string is spelt at its span.
func checkPlaces(t testing.TB, doc *syntax.Document) {
	t.Helper()
	check := func(what string, s diag.Span) {
		if s.File == nil || s.File.Name == "" || s.Start < 0 || s.Start > s.End || s.End > len(s.File.Text) {
			t.Fatalf("%s has the span %d to %d", what, s.Start, s.End)
		}
	}
	for _, d := range doc.Problems {
		check(d.Message, d.Span)
		for _, related := range d.Related {
			check(related.Message, related.Span)
		}
	}
	spelt := map[diag.Span]bool{}
	syntax.Walk(doc.Root, func(n *syntax.Node) bool {
		check("a value", n.Span)
		if n.Kind == syntax.String && edit.Editable(n) && !spelt[n.Span] {
			spelt[n.Span] = true
			again := lua.Eval(t.Context(), &diag.File{Text: "{ " + n.Span.Text() + " }"}, lua.Options{}).Root
			if len(again.Children) != 1 || again.Children[0].Text != n.Text {
				t.Errorf("%q is said to be spelt %s", n.Text, n.Span.Text())
			}
		}
		return true
	})
}
