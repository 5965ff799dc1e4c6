package dataflow_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/bpc/bpc/analysis/dataflow"
	"github.com/bpc/bpc/internal/simulate"
)

// A shape is a kind of flow that must be decided at any size: MAX stands for the size, and each part that repeats is between [[ and ]].
type shape struct{ flow, want string }

func (s shape) sized(n int) string {
	text := strings.ReplaceAll(s.flow, "MAX", fmt.Sprint(n))
	for {
		before, rest, found := strings.Cut(text, "[[")
		if !found {
			return text
		}
		part, after, _ := strings.Cut(rest, "]]")
		text = before + repeat(n, part+";") + after
	}
}

func (s shape) check(t *testing.T, name string, n int) {
	t.Helper()
	var rules []string
	for _, d := range raised(compile(t, s.sized(n), ""), flowRules) {
		if rules = append(rules, d.Rule); d.Witness == nil {
			t.Errorf("%s of %d: no witness for %s", name, n, d.Message)
		}
	}
	if got := strings.Join(rules, " "); got != s.want {
		t.Errorf("%s of %d: got %q, want %q", name, n, got, s.want)
	}
}

const unset, misspelt = "maybe-unset-read", "misspelt-read"

func TestLoopsOfAnyLengthAreDecided(t *testing.T) {
	t.Parallel()
	const retry = `v = "BLOCKED"; loop(n, MAX, v == "BLOCKED", func() { v = gate(); if v == "PASS" { result = f() } });`
	for name, s := range map[string]shape{
		"giving up":         {retry + "if n >= MAX { o = f(resutl) }", misspelt},
		"running out":       {retry + "o = f(result)", unset},
		"ending early":      {retry + "if n < MAX { o = f(result) }", ""},
		"a flag":            {`seen = false; loop(n, MAX, true, func() { v = gate(); if v == "PASS" { r = f(); seen = true } }); if seen { o = f(r) }`, ""},
		"counted failures":  {"k = 0; loop(n, MAX, k < 3, func() { try(func() { r = f() }, func() { k = k + 1 }, err) }); if k > 0 { o = f(err) }; if k < n { o = f(r) }", ""},
		"a tally":           {`k = 0; loop(n, MAX, true, func() { v = gate(); if v == "BLOCKED" { k = k + 1 } }); if k < 4 { p = f() }; if k < 5 { o = f(p) }`, unset},
		"the best so far":   {"best = 0; loop(n, MAX, best < 0.9, func() { s = rate(); if s > best { best = s; kept = f() } }); if best > 0 { o = f(kept) }", ""},
		"a launch's limit":  {"loop(n, MAX, n < limit, func() { x = f() }); if limit > 0 { o = f(x) }", ""},
		"until it is alike": {`last = ""; same = false; loop(n, MAX, !same, func() { x = f(); same = x == last; if same { r = g() }; last = x }); if same { o = f(r) }`, ""},
	} {
		for _, n := range []int{5, 50, 1000, 4_000_000_000} {
			// No simulation gets to the end of the longest.
			if n < simulate.MaxSteps || s.want == "" {
				s.check(t, name, n)
			}
		}
	}
}

func TestWideFlowsAreDecided(t *testing.T) {
	t.Parallel()
	for name, s := range map[string]shape{
		"a tally":         {`summary = f(); k = 0; [[v# = gate(); if v# == "BLOCKED" { k = k + 1 }]] if k < 3 { o = f(summray) }`, misspelt},
		"a majority":      {`a = 0; b = 0; [[v# = gate(); if v# == "BLOCKED" { a = a + 1 } else { b = b + 1; p = f() }]] if b > a { o = f(p) }`, ""},
		"a budget":        {`spent = 0; [[if spent < 5 { v = gate(); loop(n, 3, v == "BLOCKED", func() { spent = spent + 1; p = f(); v = gate() }) }]] if spent > 0 { o = f(p) }`, ""},
		"a router":        {`k = f(); [[if k == "k#" { r = gate() }]] if r == "PASS" { o = f() }`, unset},
		"routes that try": {`k = f(); [[if k == "k#" { try(func() { r = g() }, func() {}) }]] if k == "k1" { o = f(r) }`, unset},
		"a looped router": {`loop(n, 20, true, func() { k = f(); [[if k == "k#" { r = g() }]] if k == "k1" { o = f(r) } })`, ""},
		"summed scores":   {"sum = 0; [[s# = rate(); sum = sum + s#]] if sum > 3 { p = f() }; if sum > 2 { o = f(p) }", unset},
		"the best score":  {"best = 0; [[s# = rate(); if s# > best { best = s#; p = f() }]] if best > 0 { o = f(p) }", ""},
		"a second look":   {`[[v# = f(); if v# == "PASS" { x# = g() }]] bad = false; [[if v# == "BLOCKED" || exists(v#.error) { bad = true; p = g() }]] if bad { o = f(p) }`, ""},
		"flags twice":     {`some = false; [[if c# { x# = f() }]] [[v = gate(); if c# && v == "PASS" { some = true; p = f(x#) }]] if some { o = f(p) }`, ""},
		"pairs":           {"[[a# = f(); b# = g(); if a# == b# { p# = f() }; if a# == 1 && b# == 1 { o = f(p#) }]]", ""},
		"joins in a row":  {"[[r# = all(i, `[1, 2, 3]`, func() { x = f(i) })]] if c { p = f() }; o = f(p)", unset},
	} {
		for _, n := range []int{10, 100} {
			s.check(t, name, n)
		}
	}
}

func TestWhatIsNotDecidedIsSaidOnce(t *testing.T) {
	got := raised(compile(t, "x = rate(); if x*x != 0.5 { p = f(); q = f() }; if c { o = f(p) } else { o = f(q) }", ""), flowRules)
	if len(got) != 1 || got[0].Rule != "analysis-incomplete" || !strings.Contains(got[0].Message, "`$.p`") {
		t.Error(summary(got))
	}
}

func TestAProofNoticesEachWayToLoseAGate(t *testing.T) {
	const sound = `v = gate(); loop(n, 2, v == "BLOCKED", func() { p = fix(); v = gate() }); if v == "PASS" { c = commit() }`
	for _, c := range []struct {
		old, mistake string
		holds, calls dataflow.Status
	}{
		{"", "", dataflow.Proved, dataflow.Proved},
		{`if v == "PASS" { c = commit() }`, "c = commit()", dataflow.Refuted, dataflow.Proved},
		{`v == "PASS"`, `v != "PASS"`, dataflow.Refuted, dataflow.Proved},
		{"n, 2,", "n, 3,", dataflow.Proved, dataflow.Refuted},
		{`v == "PASS"`, `v == "PASS" && n > 2`, dataflow.Vacuous, dataflow.Proved},
		{"p = fix();", "p = all(i, list, func() { x = fix() });", dataflow.Proved, dataflow.Refuted},
		{"p = fix();", "p = race(i, list, func() { x = fix() });", dataflow.Proved, dataflow.Refuted},
	} {
		b := compile(t, strings.Replace(sound, c.old, c.mistake, 1), "").Blueprint
		steps := simulate.NewNames(b.Flow).Steps
		holds := dataflow.Prove(t.Context(), b, dataflow.Claim{Before: steps("commit"), Holds: conditionOf(t, `v == "PASS"`)})
		calls := dataflow.Prove(t.Context(), b, dataflow.Claim{MostCalls: []dataflow.CallLimit{{Steps: steps("fix"), Most: 2}}})
		if holds.Status != c.holds || calls.Status != c.calls {
			t.Errorf("%s: got %+v and %+v", c.mistake, holds, calls)
		}
	}
}

func TestAProofMakesNoGuess(t *testing.T) {
	for _, c := range []struct{ why, flow, holds, skips string }{
		{"a launch may pass what the flow writes", `if exists(ok) { c = commit() }; ok = gate()`, "false", ""},
		{"an answer may be null", "x = f(); c = commit()", "exists(x)", ""},
		{"an extern may change its mind", "a = host(1); if host(1) == true { c = commit() }", "a == true", ""},
		{"an agent may skip", `v = gate(); if v != "BLOCKED" { c = commit() }`, `v == "PASS"`, "gate"},
	} {
		b := compile(t, c.flow, "").Blueprint
		steps := simulate.NewNames(b.Flow).Steps
		claim := dataflow.Claim{Before: steps("commit"), Holds: conditionOf(t, c.holds), MaySkip: steps(c.skips)}
		if proof := dataflow.Prove(t.Context(), b, claim); proof.Status != dataflow.Refuted {
			t.Errorf("%s: got %+v", c.why, proof)
		}
	}
	for flow, holds := range map[string]string{
		"x = rate(); y = x + 0.2; if y > 0.3 { c = commit() }":                                                 "x > 0.1",
		"r = all(i, l, func() { x = f(i) }); s = all(j, l, func() { t = all(q, r, func() { c = commit() }) })": "j == q.i",
	} {
		b := compile(t, flow, "").Blueprint
		claim := dataflow.Claim{Before: simulate.NewNames(b.Flow).Steps("commit"), Holds: conditionOf(t, holds)}
		if proof := dataflow.Prove(t.Context(), b, claim); proof.Status < dataflow.Unproved {
			t.Errorf("%s: got %+v", holds, proof)
		}
	}
	for _, flow := range []string{"x = f(); if x == nil { c = commit() }", "if exists(halted) { c = commit() }; halted = true"} {
		b := compile(t, flow, "").Blueprint
		claim := dataflow.Claim{MostCalls: []dataflow.CallLimit{{Steps: simulate.NewNames(b.Flow).Steps("commit")}}}
		if proof := dataflow.Prove(t.Context(), b, claim); proof.Status != dataflow.Refuted {
			t.Errorf("%s: got %+v", flow, proof)
		}
	}
	// In the engine the second lane commits while the first is still to fail. The simulator never gets that far.
	b := compile(t, "launch(`{\"properties\": {\"ok\": {}}}`); r = all(i, `[1, 2]`, func() { if i == 1 { x = f(); y = ok } else { c = commit() } })", "").Blueprint
	claim := dataflow.Claim{Before: simulate.NewNames(b.Flow).Steps("commit"), Holds: conditionOf(t, "exists(ok) || ok == nil")}
	if proof := dataflow.Prove(t.Context(), b, claim); proof.Status != dataflow.Unproved {
		t.Errorf("got %+v", proof)
	}
}
