package lua_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/memfs"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/syntax/lua"
	"github.com/bpc/bpc/internal/syntax/lua/interp"
)

// runaways never end, or outgrow any machine, each in its own way.
var runaways = map[string]string{
	"loop":          `while true do end`,
	"goto":          `::again:: goto again`,
	"tail calls":    `local function f() return f() end f()`,
	"recursion":     `local function f() return 1 + f() end f()`,
	"deep frames":   `local function f() return ` + strings.Repeat("{", 150) + "f()" + strings.Repeat("}", 150) + ` end f()`,
	"pcall":         `local function f() while true do pcall(f) end end f()`,
	"xpcall":        `local function f() xpcall(error, f) end f()`,
	"errors":        `while true do pcall(error) end`,
	"close":         `local function f() local _ <close> = setmetatable({}, { __close = f }) end f()`,
	"deep close":    `local c = setmetatable({}, { __close = type }) local function f(n) local _ <close> = c if n > 0 then f(n - 1) end error() end while true do pcall(f, 15000) end`,
	"index":         `local t = setmetatable({}, { __index = function(t, k) return t[k] end }) local _ = t.x`,
	"call chain":    `local t = {} setmetatable(t, { __call = t }) t()`,
	"doubling":      `local s = "x" while true do s = s .. s end`,
	"rep":           `string.rep("x", 1 << 40)`,
	"gsub":          `local s = ("x"):rep(1e5) s:gsub(".", s)`,
	"backtracking":  `("a"):rep(40):find(("a*"):rep(40) .. "b")`,
	"long set":      `("a"):rep(1e6):find("[" .. ("b"):rep(1e6) .. "]")`,
	"plain find":    `local s = ("a"):rep(1e7) while true do s:find(("a"):rep(60) .. "b", 1, true) end`,
	"long keys":     `local k, t = ("x"):rep(1e7), {} for i = 1, 20 do t[i .. ""] = 1 end while true do local _ = t[k] end`,
	"long compare":  `local a, b = ("x"):rep(1e7), ("x"):rep(1e7) while a == b and a <= b do end`,
	"tables":        `local t = {} while true do t = { t } end`,
	"items":         `local t = {} while true do t[#t + 1] = 1 end`,
	"keys":          `local t = {} for i = 1, math.huge do t[-i] = i end`,
	"churn":         `local t = {} for i = 1, math.huge do t[-i] = 1 t[1000 - i] = nil end`,
	"closures":      `local f while true do local g = f f = function() return g end end`,
	"varargs":       `local function f(...) return f(1, ...) end f()`,
	"unpack":        `local function f(...) f(table.unpack({}, 1, 900000)) end f()`,
	"unpack nested": `local t = {} setmetatable(t, { __index = function(_, i) if i == 900000 then table.unpack(t, 1, i) end end }) table.unpack(t, 1, 900000)`,
	"move":          `table.move({}, 1, 1 << 60, 2)`,
	"insert":        `local t = {} while true do table.insert(t, 1, 1) end`,
	"sort":          `local t = {} for i = 1, 1e5 do t[i] = i * 7919 % 1e5 end while true do table.sort(t) end`,
	"next":          `local t = {} for i = 1, 1e5 do t[i] = 1 end for i = 1, 1e5 do t[i] = nil end while true do next(t) end`,
	"format":        `while true do ("%99.99f"):format(1e308) end`,
	"numerals":      `while true do local _ = tonumber("2.2250738585072011e-308") .. "" end`,
	"literals":      `local code = "return {" .. ("2.2250738585072011e-308,"):rep(1e3) .. "}" while true do load(code) end`,
	"bytes":         `local s = ("x"):rep(9e5) while true do s:byte(1, -1) end`,
	"power":         `while true do local _ = 1.0000001 ^ 123456789 % 1e-300 end`,
	"load":          `local code = ("x = 1 "):rep(1e5) while true do load(code) end`,
	"reader":        `load(function() return "x = 1 " end)`,
	"print":         `while true do print("x") end`,
	"files":         `while true do io.open("missing.txt") end`,
	"require":       `require("again")`,
	"steps":         `while true do F.step { agent = "a", input = 1, out = F.p "$.a" } end`,
	"endless list":  `F.seq(setmetatable({}, { __index = function() return 1 end }))`,
	"stages":        `local s = B.stage "a" { agent = "a", typo = 1, gate = true } while true do B.pipeline { s, s, s } end`,
	"shared tables": `local t = { 1 } for _ = 1, 60 do t = { t, t } end do return t end`,
	"shared text":   `local t = { ("x"):rep(1e6) } for _ = 1, 15 do t = { t, t } end do return t end`,
	"shared keys":   `local t = { 1 } for i = 1, 1e5 do t[-i] = 1 end for _ = 1, 18 do t = { t, t } end do return t end`,
}

func runAway(t testing.TB, script string) {
	doc := eval(t, "return select(2, pcall(function() ;"+script+" end))", lua.Options{Files: memfs.FS{"again.lua": `require("again")`}})
	if len(doc.Problems) == 0 || doc.Problems[0].Rule != "limit-exceeded" || doc.Problems[0].Span.Start == 0 && doc.Problems[0].Span.File == doc.File {
		t.Errorf("got %s", found(doc))
	}
}

func TestRunawayScriptsAreStopped(t *testing.T) {
	// The others take as long again, and BenchmarkRunaway checks them.
	for _, name := range strings.Split("loop,recursion,deep frames,pcall,close,index,doubling,rep,gsub,backtracking,tables,closures,unpack,numerals,require,shared tables,shared text,shared keys", ",") {
		t.Run(name, func(t *testing.T) { runAway(t, runaways[name]) })
	}
}

// BenchmarkRunaway shows how evenly the budgets price different kinds of work.
func BenchmarkRunaway(b *testing.B) {
	for name, script := range runaways {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				runAway(b, script)
			}
		})
	}
}

func TestBothSidesOfTheLimits(t *testing.T) {
	for _, c := range []struct {
		script        string
		within, above int
		rule          string
	}{
		{`for _ = 1, %d do end`, interp.MaxSteps - 1000, interp.MaxSteps, "limit-exceeded"},
		{`local s = ("x"):rep(%d)`, interp.MaxMemory - 100_000, interp.MaxMemory, "limit-exceeded"},
		{`local function f(n) if n > 1 then f(n - 1) end end f(%d)`, interp.MaxCalls, interp.MaxCalls + 1, "limit-exceeded"},
		{`local function f(n) if n > 1 then pcall(f, n - 1) end end f(%d)`, interp.MaxHostCalls, interp.MaxHostCalls + 1, "limit-exceeded"},
		{`load("return 1" .. ("+1"):rep(%d))()`, interp.MaxNesting - 10, interp.MaxNesting, "limit-exceeded"},
		{`local t = {} for _ = 2, %d do t = { t } end do return t end`, syntax.MaxDepth, syntax.MaxDepth + 1, "nesting-too-deep"},
		{`local t = {} for i = 2, %d do t[i - 1] = true end do return t end`, syntax.MaxNodes, syntax.MaxNodes + 1, "limit-exceeded"},
		{`do return { ("x"):rep(%d) } end`, 64 << 20, 64<<20 + 1, "limit-exceeded"},
	} {
		if got := found(eval(t, fmt.Sprintf(c.script, c.within)+" return {}", lua.Options{})); got != "" {
			t.Errorf("%s, within the limit: %.200s", c.script, got)
		}
		if got := found(eval(t, fmt.Sprintf(c.script, c.above)+" return {}", lua.Options{})); !strings.HasPrefix(got, c.rule) {
			t.Errorf("%s, past the limit: %.200q", c.script, got)
		}
	}
}

func TestPipelineTooDeepIsToldAtItsStage(t *testing.T) {
	pipeline := func(stages int, options string) string {
		var script strings.Builder
		for i := range stages {
			fmt.Fprintf(&script, "B.stage \"s%d\" {\n agent = \"a\"%s },\n", i+1, options)
		}
		return found(eval(t, "return { flow = B.pipeline {"+script.String()+"} }", lua.Options{}))
	}
	for options, most := range map[string]int{"": 62, `, halt_on = { "X" }`: 41} {
		if got := pipeline(most, options); got != "" {
			t.Errorf("%d stages%s: %s", most, options, got)
		}
		for _, stages := range []int{most + 1, 5000} {
			if got, want := pipeline(stages, options), fmt.Sprintf(`nesting-too-deep «B.stage "s%d" {»`, most+1); got != want {
				t.Errorf("%d stages%s: got %s, want %s", stages, options, got, want)
			}
		}
	}
}

func TestDeepSourceIsRefused(t *testing.T) {
	for _, piece := range []string{"(", "{", "-  ", "not ", "function() return ", "1 .. ", "a[", "f(", "1 + ", "a.", "a()."} {
		if doc := eval(t, "return "+strings.Repeat(piece, 300_000)+"a", lua.Options{}); len(doc.Problems) != 1 || !doc.Garbled {
			t.Errorf("%q: %.200s", piece, found(doc))
		}
	}
}

func TestAppendingToAStringCostsItsLengthOnce(t *testing.T) {
	doc := eval(t, `local a, b = "", "" for i = 1, 100000 do a = a .. "line " .. i .. "\n" b = b .. "x" end return { #a, #b }`, lua.Options{})
	if got := jsonOf(doc); got != "[1088895,100000]" {
		t.Errorf("got %s %s", got, found(doc))
	}
}

type cancelOnWrite struct {
	cancel func()
	writes int
}

func (c *cancelOnWrite) Write(p []byte) (int, error) {
	c.writes++
	c.cancel()
	return len(p), nil
}

func TestCancellingStopsAScriptAtOnce(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	out := &cancelOnWrite{cancel: cancel}
	f := &diag.File{Text: `while true do pcall(function() print() for _ = 1, 20000 do end end) end`}
	if doc := lua.Eval(ctx, f, lua.Options{Print: out}); !doc.Garbled || out.writes != 1 {
		t.Errorf("it ran %d rounds, and ended with %s", out.writes, found(doc))
	}
}

func manySteps(steps int, spelt bool) string {
	if !spelt {
		return fmt.Sprintf(`local list = {} for i = 1, %d do
			list[i] = F.step { agent = "a" .. i, input = F.p("$.s" .. i - 1), out = F.p("$.s" .. i) } end return F.seq(list)`, steps)
	}
	var script strings.Builder
	for i := range steps {
		fmt.Fprintf(&script, "F.step { agent = \"a%d\", input = F.p \"$.s%[1]d\", out = F.p \"$.s%d\" },\n", i, i+1)
	}
	return "return F.seq {" + script.String() + "}"
}

func TestFiftyThousandStepsFitTheBudgets(t *testing.T) {
	if doc := eval(t, manySteps(50_000, false), lua.Options{}); len(doc.Problems) > 0 || len(doc.Root.Get("children").Children) != 50_000 {
		t.Error(found(doc))
	}
}

func BenchmarkSteps(b *testing.B) {
	for _, steps := range []int{1, 1000, 10_000} {
		for _, spelt := range []bool{false, true} {
			script := manySteps(steps, spelt)
			b.Run(fmt.Sprintf("steps=%d/spelt=%v", steps, spelt), func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					eval(b, script, lua.Options{})
				}
			})
		}
	}
}
