package lua_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/syntax/lua"
)

const modules = `local F, B = require("flow_dsl"), require("bp_dsl") `

func eval(t testing.TB, script string, opts lua.Options) *syntax.Document {
	return lua.Eval(t.Context(), &diag.File{Name: "x.bp.lua", Text: modules + script}, opts)
}

// found lists a document's problems, each as its rule and the text that it marks.
func found(doc *syntax.Document) string {
	var list []string
	for _, d := range doc.Problems {
		list = append(list, fmt.Sprintf("%s «%s»", d.Rule, d.Span.Text()))
	}
	return strings.Join(list, "; ")
}

func jsonOf(doc *syntax.Document) string {
	text, _ := doc.Root.MarshalJSON()
	return string(text)
}

func TestValues(t *testing.T) {
	for script, want := range map[string]string{
		`return { 3, 3.0, -0.0, 1e300, 2^53, 1/0, 0/0, math.mininteger }`:      `[3,3.0,-0.0,1e300,9007199254740992.0,null,null,-9223372036854775808]`,
		`return { b = 1, a = 2, c = nil, ["d e"] = {} }`:                       `{"b":1,"a":2,"d e":[]}`,
		`local t = { a = 1 } t.a = nil return { t }`:                           `[[]]`,
		`return { [1] = "a", [2.0] = "b", f = print }`:                         `["a","b"]`,
		`local s = { 1 } return { s, s }`:                                      `[[1],[1]]`,
		`return setmetatable({ a = 1 }, { __index = { b = 2 }, __pairs = 1 })`: `{"a":1}`,
		`return { B.from "a", F.obj() }, "more"`:                               `[{"stage_id":"a"},{}]`,

		`return F.unwrap(1 - F.p "$.a" * 2)`:                                                                    `{"op":"sub","lhs":{"op":"lit","value":1},"rhs":{"op":"mul","lhs":{"op":"path","at":"$.a"},"rhs":{"op":"lit","value":2}}}`,
		`return F.unwrap("x" / F.lit(nil))`:                                                                     `{"op":"div","lhs":{"op":"lit","value":"x"},"rhs":{"op":"lit"}}`,
		`return { F.try_ { body = {}, catch = {} }, F.try_ { err_at = false } }`:                                `[{"kind":"try","body":[],"catch":[]},{"kind":"try","err_at":{"op":"lit","value":false}}]`,
		`local s = F.seq { F.step { agent = "a" } } s.children[1].ref = "b" return { s.children[1].ref }`:       `["b"]`,
		`return { F.step(setmetatable({}, { __index = { agent = "a" } })).ref }`:                                `["a"]`,
		`getmetatable(F.p "$").none = function(e) return e:exists():Not() end return { F.p "$":none().ast.op }`: `["not"]`,
		`return { B.stage "a" { agent = "x" }, B.agent { md = "a.md", kind = "lua" } }`:                         `[{"agent":"x","id":"a"},{"$agent_md":"a.md","kind":"lua"}]`,
		`return { B.pipeline { { id = 7, agent = "a" } }.children[1].out.at }`:                                  `["$.7"]`,
		`return B.pipeline { B.stage "a" { agent = "a" }, B.stage "b" { fanout = { agent = "x", items = B.from "a", bind = "$.i", join = "any", lane_out = "$.o" } } }.children[2].children[1]`: `{"kind":"fanout","items":{"op":"path","at":"$.a"},"bind":{"op":"path","at":"$.i"},` +
			`"body":{"kind":"step","ref":"x","in":{"op":"path","at":"$.i"},"out":{"op":"path","at":"$.o"}},"join":"any","out":{"op":"path","at":"$.b"}}`,
		`return B.pipeline { B.stage "a" { agent = "a", halt_on = { "X" }, gate = false, retry = { max = 3, counter = "$.n", fix = B.stage "f" { agent = "f" } } } }.children[2].cond`: `{"op":"and","args":[{"op":"lt","lhs":{"op":"path","at":"$.n"},"rhs":{"op":"lit","value":3}},` +
			`{"op":"eq","lhs":{"op":"path","at":"$.a.parts[\"verdict\"]"},"rhs":{"op":"lit","value":"X"}}]}`,
	} {
		if doc := eval(t, script, lua.Options{}); jsonOf(doc) != want || len(doc.Problems) > 0 {
			t.Errorf("%s\n got %s %s\nwant %s", script, jsonOf(doc), found(doc), want)
		}
	}
}

func TestLetDialect(t *testing.T) {
	doc := eval(t, `return { F.assign { at = F.p "$.a", value = 1 }, F.assign { at = "$.a", value = 1 }.at, B.pipeline { done = "$.d" },
		B.pipeline { B.stage "s" { agent = "a", halt_on = { "X" } } }.children[2]["then"] }`, lua.Options{Let: true})
	want := `[{"kind":"let","at":"$.a","value":{"op":"lit","value":1}},{"op":"lit","value":"$.a"},` +
		`{"kind":"let","at":"$.d","value":{"op":"lit","value":true}},{"kind":"let","at":"$.halted_at","value":{"op":"lit","value":"s"}}]`
	if got := jsonOf(doc); got != want {
		t.Errorf("got %s", got)
	}
}

func TestAScriptMayBeAnExpression(t *testing.T) {
	for _, text := range []string{`{ id = "x" }`, "-- no return\nrequire('bp_dsl').bp { id = 'x' }"} {
		if doc := lua.Eval(t.Context(), &diag.File{Text: text}, lua.Options{}); jsonOf(doc) != `{"id":"x"}` {
			t.Errorf("%s gives %s %s", text, jsonOf(doc), found(doc))
		}
	}
}

func TestAuthoringWarningsAreTakenOnce(t *testing.T) {
	doc := eval(t, `B.pipeline { halt_on = { "X" } } return { #B.take_authoring_warnings(), #B.take_authoring_warnings() }`, lua.Options{})
	if jsonOf(doc) != "[1,0]" || found(doc) != "dsl-halt-without-gate «halt_on»" {
		t.Errorf("got %s, %s", jsonOf(doc), found(doc))
	}
}

func TestFailuresLeaveNoTree(t *testing.T) {
	for script, want := range map[string]string{
		`return {`:                       "syntax-error «{»",
		`return "x"`:                     `lua-error «"x"»`,
		`local bp = {}`:                  "lua-error «local bp»",
		`error({})`:                      "lua-error «error({})»",
		`pcall(coroutine.wrap, print)`:   "lua-error «pcall(coroutine.wrap, print)»",
		`string.pack("i", 1)`:            `lua-error «string.pack("i", 1)»`,
		`load("return nil + 1")()`:       `lua-error «load("return nil + 1")»`,
		`F.seq()`:                        "lua-error «F.seq()»",
		`F.step "a"`:                     `lua-error «F.step "a"»`,
		`B.pipeline { B.stage "a" }`:     `lua-error «B.stage "a"»`,
		`B.pipeline { { agent = "a" } }`: `lua-error «{ agent = "a" }»`,

		`B.pipeline { B.stage "a" { retry = { max = 1 } } }`:                       "lua-error «retry»",
		`B.pipeline { B.stage "a" { retry = { fix = B.stage "f" {} } } }`:          "lua-error «retry»",
		`B.pipeline { B.stage "a" { retry = false } }`:                             "lua-error «false»",
		`B.pipeline { B.stage "a" { skip_on = true } }`:                            "lua-error «true»",
		`B.pipeline { B.stage "a" { fanout = { agent = "a" }, retry = {} } }`:      "lua-error «retry»",
		`B.pipeline { B.stage "a" { fanout = {} } }`:                               "lua-error «fanout»",
		`B.pipeline { B.stage "a" { fanout = { agent = "a", lanes = { "a" } } } }`: "lua-error «fanout»",
		`B.pipeline { B.stage "a" { fanout = { lanes = {} } } }`:                   "lua-error «{}»",
		`B.pipeline { B.stage "a" { fanout = { lanes = { { out = "$.a" } } } } }`:  `lua-error «{ out = "$.a" }»`,
	} {
		if doc := eval(t, script, lua.Options{}); found(doc) != want || !doc.Garbled || doc.Root.Kind != syntax.Invalid {
			t.Errorf("%s\n got %s\nwant %s", script, found(doc), want)
		}
	}
}

func TestWhatCannotBecomeJSON(t *testing.T) {
	for script, want := range map[string]string{
		`local f = function() end return { a = { f, f } }`: "lua-error «function()» /a/0",
		`local t = {} t.a = { t } return t`:                "lua-error «{}» /a/0",
		`return { a = ("é"):sub(1, 1) }`:                   `lua-error «("é"):sub(1, 1)» /a`,
		`return { a = { ["\xff"] = 1 } }`:                  `lua-error «"\xff"» /a`,
		`return { a = { [2] = 1 } }`:                       "lua-error «2» /a",
		`return { a = { [true] = 1 } }`:                    "lua-error «true» /a",
		`return { a = io.stdout }`:                         "lua-error «io.stdout» /a",
	} {
		doc := eval(t, script, lua.Options{})
		if len(doc.Problems) == 0 || found(doc)+" "+doc.Problems[0].Pointer != want || syntax.Whole(doc.Root) {
			t.Errorf("%s\n got %s\nwant %s", script, found(doc), want)
		}
	}
}
