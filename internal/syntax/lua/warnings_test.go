package lua_test

import (
	"testing"

	"github.com/bpc/bpc/internal/syntax/lua"
)

func checkWarnings(t *testing.T, prefix string, cases map[string]string) {
	t.Helper()
	for script, want := range cases {
		if got := found(eval(t, prefix+script+" return {}", lua.Options{})); got != want {
			t.Errorf("%s\n got %s\nwant %s", script, got, want)
		}
	}
}

const operands = `local a, b = F.p "$.a", F.p "$.b" local opts = { cond = a, other = b } local function test(c) F.branch { cond = c } end `

func TestLuaOperatorsOnExpressions(t *testing.T) {
	cases := map[string]string{}
	for script, marked := range map[string]string{
		`test(F.p "$.a" == "x")`:                 `F.p "$.a" == "x"`,
		`test(3 ~= a:len())`:                     `3 ~= a:len()`,
		`test(a:eq(1) and b:eq(2))`:              `a:eq(1) and b:eq(2)`,
		`test(a or b)`:                           `a or b`,
		`test(not (a + 1))`:                      `not (a + 1)`,
		`if a == "x" then end`:                   `a == "x"`,
		`local x = a:gt(1) and "big" or "small"`: `a:gt(1) and "big"`,
		`test(opts.cond == "x")`:                 `opts.cond == "x"`,
		`F.lit(not opts.cond)`:                   `not opts.cond`,
		`F.all { opts.cond and opts.other }`:     `opts.cond and opts.other`,
		`for _ = 1, 3 do test(a == b) end`:       `a == b`,
		`local function is(v) return a:eq(v) end test(is(1) or is(2))`:  `is(1) or is(2)`,
		`local function is(e, v) return e == v end test(is(a, 1))`:      `e == v`,
		`local function both(x, y) return x and y end both(a, b):Not()`: `x and y`,
	} {
		cases[script] = "dsl-lua-operator «" + marked + "»"
	}
	checkWarnings(t, operands, cases)
}

func TestOrdinaryIdiomsAreNotOperatorMistakes(t *testing.T) {
	cases := map[string]string{}
	for _, script := range []string{
		`test(opts.cond or F.lit(true))`,
		`test(opts.none or a)`,
		`test(a == nil) test(nil ~= opts.cond) test(F.p "$.a" ~= nil)`,
		`test(opts.flag and a or b) test(true and a or b) test(opts.cond and a or b)`,
		`test(opts.cond and opts.cond:Not() or b) test(opts.cond and opts.cond:Not())`,
		`if not opts.cond then error("x") end`,
		`if opts.cond and opts.other then test(opts.cond) end`,
		`if opts.cond == "always" or opts.cond ~= false or opts.cond == opts.other then test(true) end`,
		`local all for _, e in ipairs { a, b } do all = all and all:And(e) or e end test(all)`,
		`local c = a if opts.flag then c = nil end test(c or b)`,
		`local function f(c) c = c or a test(c) end f(b) f()`,
		`local function maybe(on) if on then return a:Not() end end test(maybe(true) or b)`,
		`local function maybe(on) return on and a:Not() end test(maybe(true) or b)`,
		`F.seq { opts.cond and F.branch { cond = opts.cond } or F.seq {} }`,
		`local cache = {} for _ = 1, 2 do cache.p = cache.p or F.p "$.p" test(cache.p) end`,
		`local function is(e, v) return e == v end is(a, 1) test(is(1, 1))`,
	} {
		cases[script] = ""
	}
	checkWarnings(t, operands, cases)
}

func TestIgnoredKeys(t *testing.T) {
	const rule = "dsl-unknown-key "
	checkWarnings(t, "", map[string]string{
		`F.step { id = "a", agent = "a" } B.agent { anything = 1 } B.bp { more = 1 }`: "",
		`local s = B.stage "a" { agent = "a" } B.pipeline { s } B.pipeline { s }`:     "",

		`F.step { ref = "a" }`:                                          rule + "«ref»",
		`F.step { "a" }`:                                                rule + `«"a"»`,
		`F.branch { ["then"] = {} }`:                                    rule + `«"then"»`,
		`local t = {} t.erro_at = 1 F.try_(t)`:                          rule + "«erro_at»",
		`for _ = 1, 3 do F.loop_ { maxx = 1 } end`:                      rule + "«maxx»",
		`F.seq { name = "x" }`:                                          rule + "«name»",
		`F.seq(F.step {})`:                                              rule + "«F.step {}»",
		`F.all({ 1 }, 2)`:                                               rule + "«2»",
		`B.pipeline { halt_onn = { "X" } }`:                             rule + "«halt_onn»",
		`B.pipeline { chain = 1 }`:                                      rule + "«chain»",
		`B.pipeline { B.stage "a" { halt_on = "X" } }`:                  rule + "«halt_on»",
		`B.pipeline { B.stage "a" { gaet = true }, halt_on = { "X" } }`: rule + "«gaet»",
		`B.pipeline { B.stage "a" { retry = { max = 1, fix = B.stage "f" { gate = true } } } }`:   rule + "«gate»",
		`B.pipeline { B.stage "a" { retry = { max = 1, fix = B.stage "f" {}, count = "$.n" } } }`: rule + "«count»",
		`B.pipeline { B.stage "a" { fanout = { lanes = { { lane = "x", inptu = "$.a" } } } } }`:   rule + "«inptu»",
		`B.pipeline { B.stage "a" { fanout = { lanes = { "x" }, lane_out = "$.a" } } }`:           rule + "«lane_out»",
	})
}

func TestHoles(t *testing.T) {
	checkWarnings(t, "local s, none = F.seq {} ", map[string]string{
		`F.seq { s, s, none } F.seq { none }`:         "",
		`F.seq { s, none, s }`:                        "dsl-nil-hole «none»",
		`F.seq { none, s, none, none }`:               "dsl-nil-hole «none»",
		`F.any { 1, false and 2 or nil, 3 }`:          "dsl-nil-hole «false and 2 or nil»",
		`F.call_extern("f", { nil, 1 })`:              "dsl-nil-hole «nil»",
		`local t = { s } t[3] = s F.seq(t)`:           "dsl-nil-hole «{ s }»",
		`B.pipeline { none, B.stage "a" {} }`:         "dsl-nil-hole «none»",
		`do return { agents = { {}, none, {} } } end`: "dsl-nil-hole «none»",
	})
}

func TestExpressionsInLiterals(t *testing.T) {
	const rule = "dsl-expr-in-literal "
	for input, want := range map[string]string{
		`{ task = F.p "$.a" }`:                   rule + `«F.p "$.a"»`,
		`F.lit { { 1, a:len() } }`:               rule + `«a:len()»`,
		`F.lit(a)`:                               rule + `«F.p "$.a"»`,
		`a:eq { a, a }`:                          rule + `«F.p "$.a"»`,
		`B.from "plan"`:                          rule + `«B.from "plan"»`,
		`{ ast = 1, op = "lit", value = { 2 } }`: "",
		`{ cond = F.unwrap(a) }`:                 "",
		`F.all { a, F.lit { 1 }, a }`:            "",
	} {
		script := `local a = F.p "$.a" F.lit { unused = a } return { flow = F.step { input = ` + input + ` } }`
		if got := found(eval(t, script, lua.Options{})); got != want {
			t.Errorf("%s\n got %s\nwant %s", input, got, want)
		}
	}
}

func TestGateWarnings(t *testing.T) {
	checkWarnings(t, `local lanes = { agent = "a" } `, map[string]string{
		`B.pipeline { B.stage "a" {}, halt_on = { "X" } }`:                                        "dsl-halt-without-gate «halt_on»",
		`B.pipeline { B.stage "a" { fanout = lanes }, halt_on = { "X" }, gate_default = "auto" }`: "dsl-halt-without-gate «halt_on»",
		`B.pipeline { B.stage "a" {}, halt_on = { "X" }, gate_default = "auto" }`:                 "",
		`B.pipeline { B.stage "a" {}, halt_on = {}, halted_at = "$.h" }`:                          "",
		`B.pipeline { B.stage "a" { fanout = lanes, gate = true } }`:                              "dsl-gate-on-fanout «gate»",
		`B.pipeline { B.stage "a" { fanout = lanes, halt_on = { "X" } } }`:                        "dsl-gate-on-fanout «halt_on»",
		`B.pipeline { B.stage "a" { fanout = lanes, halt_on = { "X" }, gate = false } }`:          "",
	})
}

func TestDuplicateKeys(t *testing.T) {
	checkWarnings(t, "local k = 'a' ", map[string]string{
		`local t = { a = 1, b = { a = 2 }, ["a"] = 3 }`:    `duplicate-key «"a"»`,
		`local t = { [1] = 1, ["1"] = 2, [k] = 3, k = 4 }`: "",
	})
}
