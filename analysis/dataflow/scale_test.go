package dataflow_test

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/bpc/bpc/analysis/dataflow"
	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/compiler"
	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/workload"
)

// repeat writes text n times, with # as the number of each.
func repeat(n int, text string) string {
	var out strings.Builder
	for i := range n {
		out.WriteString(strings.ReplaceAll(text, "#", strconv.Itoa(i)))
	}
	return out.String()
}

// hardShapes are sound flows, of about n nodes, that a naive analysis would take too long on.
var hardShapes = map[string]func(n int) string{
	"nested loops": func(n int) string {
		return repeat(50, "loop(n#, 3, true, func() {") + repeat(n/10, "x# = f(n0);") + repeat(50, "})") + "; o = f(n0)"
	},
	"nested long loops": func(n int) string {
		return "v = f();" + repeat(12, "loop(n#, 1000, v != n#, func() { v = f();") + repeat(n/10, "x# = f(v);") + repeat(12, "})")
	},
	"many long loops": func(n int) string {
		return repeat(n/10, "v = gate(); loop(n#, 100, n# < 50 && v == \"BLOCKED\", func() { v = gate(n#) });")
	},
	"one long loop": func(n int) string { return "loop(n, 100, true, func() {" + repeat(n, "x# = f(n);") + "}); o = f(x0)" },
	"one long try":  func(n int) string { return "try(func() {" + repeat(n, "x# = f(issue);") + "}, func() {})" },
	"one flag":      func(n int) string { return repeat(n/2, "if flag { x# = f() }; if flag { y = f(x#) };") },
	"many flags":    func(n int) string { return "x = 0;" + repeat(n/2, "if flag# { x = f(x, issue) };") },
	"many cases": func(n int) string {
		return repeat(n/2, "if kind == # { x# = f(issue) };") + "if kind == 0 { y = f(x0) }"
	},
	"many results": func(n int) string { return repeat(n/2, "if flag# { r.x# = f(issue) };") + "o = f(ctx)" },
	"many inputs":  func(n int) string { return repeat(n, "result# = f(d.input#);") },
	"many witnesses": func(n int) string {
		return repeat(n/2, "if c# { x = f() };") + repeat(n/2, "if exists(x) { y = f(x) };")
	},
	"a router": func(n int) string { return "kind = f(task);" + repeat(n/2, `if kind == "k#" { routed.r# = f(task) };`) },
	"a tally": func(n int) string {
		return "s = 0;" + repeat(n/3, `v# = gate(); if v# == "PASS" { s = s + 1 };`) + "if s > 2 { p = f() }; if s > 3 { q = f(p) }"
	},
	"gated stages": func(n int) string {
		return repeat(n/6, `if !exists(halted) { v# = review(task); loop(n#, 3, v#.parts.verdict == "BLOCKED", func() { v# = review(v#) })
			if v#.parts.verdict == "BLOCKED" { halted = # } };`)
	},
	"parity": func(n int) string {
		return "p = true;" + repeat(n/2, "p = p != (a# == b#);") + repeat(n/2, "q# = a# == b# && p;")
	},
	"a sum":         func(n int) string { return "s = 0;" + repeat(n/2, "if c# { s = s + # };") },
	"copies of ctx": func(n int) string { return repeat(n/3, "if c# { a = ctx } else { b = ctx };") },
	"winners":       func(n int) string { return repeat(n/3, "if c# { w = any(item, list, func() { x# = f(item) }) };") },
	"broken nodes":  func(n int) string { return repeat(n/4, "x# = f(x); broken();") },
	"a deep path":   func(n int) string { return "if c { a" + repeat(n/20, ".k#") + " = f(b" + repeat(n/20, ".k#") + ") }" },
}

func TestHardShapesStaySilent(t *testing.T) {
	t.Parallel()
	for name, shape := range hardShapes {
		if got := raised(compile(t, shape(240), ""), flowRules); len(got) > 0 {
			t.Errorf("%s: %s", name, summary(got))
		}
	}
}

func TestAFaultIsFoundAfterALongFlow(t *testing.T) {
	for _, name := range []string{"many long loops", "many cases", "one flag", "many flags", "many inputs", "one long try"} {
		got := raised(compile(t, hardShapes[name](1000)+"\nif last { p = f() }; q = f(p)", ""), flowRules)
		if len(got) != 1 || got[0].Rule != "maybe-unset-read" {
			t.Errorf("%s: %s", name, summary(got))
		}
	}
}

// Each shape should take about four times as long at four times the size.
func BenchmarkHardShapes(b *testing.B) {
	for name, shape := range hardShapes {
		for _, n := range []int{500, 2000} {
			b.Run(fmt.Sprint(name, "/", n), func(b *testing.B) {
				model := compile(b, shape(n), "").Blueprint
				for b.Loop() {
					dataflow.Analyze(model, nil)
				}
			})
		}
	}
}

func BenchmarkBranches(b *testing.B) {
	for _, n := range []int{1000, 10_000} {
		b.Run(strconv.Itoa(n), func(b *testing.B) {
			model := compileJSON(b, workload.Branches(n).Minified(), "", blueprint.Engine{}).Blueprint
			b.ReportAllocs()
			for b.Loop() {
				dataflow.Analyze(model, nil)
			}
		})
	}
}

func BenchmarkTenThousandSteps(b *testing.B) {
	text := workload.Blueprint(workload.Options{Steps: 10_000, Seed: 1}).Minified()
	result, err := compiler.Compile(b.Context(), "big.bp.json", text, compiler.Options{})
	if err != nil {
		b.Fatal(err)
	}
	b.Run("Analyze", func(b *testing.B) {
		b.ReportAllocs()
		for b.Loop() {
			dataflow.Analyze(result.Blueprint, nil)
		}
	})
	b.Run("Children", func(b *testing.B) {
		nodes := result.Blueprint.Flow.(*blueprint.Seq).Children
		scope := result.Flow.Before(nodes[len(nodes)-1])
		for b.Loop() {
			scope.Children(blueprint.Path{})
		}
	})
}

func TestAFaultIsFoundInDeeplyNestedLoops(t *testing.T) {
	for _, depth := range []int{3, 10} {
		flow := "v = gate();" + repeat(depth, `loop(n#, 5, v == "BLOCKED", func() {`) + "p = f(notes); notes = g(); v = gate()" + repeat(depth, "})") + "; o = f(p)"
		got := raised(compile(t, flow, ""), flowRules)
		if !slices.EqualFunc(got, []string{"read-before-write", unset}, func(d diag.Diagnostic, rule string) bool { return d.Rule == rule }) {
			t.Errorf("at depth %d: %s", depth, summary(got))
		}
	}
}
