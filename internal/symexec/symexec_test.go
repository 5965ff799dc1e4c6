package symexec_test

import (
	"context"
	"fmt"
	"testing"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/compiler"
	"github.com/bpc/bpc/internal/symbolic"
	"github.com/bpc/bpc/internal/symexec"
)

// retry asks a judge until it passes, and writes $.done if it does.
func retry(t *testing.T, most int) *blueprint.Blueprint {
	t.Helper()
	text := fmt.Sprintf(`
id: retry
flow:
  kind: seq
  children:
    - {kind: let, at: $.v, value: {op: lit, value: BLOCKED}}
    - kind: loop
      counter: {op: path, at: $.n}
      max: %d
      cond: {op: eq, lhs: {op: path, at: $.v}, rhs: {op: lit, value: BLOCKED}}
      body:
        kind: seq
        children:
          - {kind: step, ref: judge, in: {op: lit, value: 1}, out: {op: path, at: $.v}}
          - kind: branch
            cond: {op: eq, lhs: {op: path, at: $.v}, rhs: {op: lit, value: PASS}}
            then: {kind: let, at: $.done, value: {op: lit, value: true}}
            else: {kind: seq, children: []}
    - {kind: let, at: $.result, value: {op: path, at: $.done}}
agents: [{name: judge, kind: rust_fn, spec: {fn_id: identity}, verdict: {channel: body, values: [PASS, BLOCKED]}}]
`, most)
	result, err := compiler.Compile(t.Context(), "retry.bp.yaml", []byte(text), compiler.Options{})
	if err != nil || result.HasErrors() {
		t.Fatal(err, result.Diagnostics)
	}
	return result.Blueprint
}

func TestOnlyARunThatUsesUpItsRoundsFails(t *testing.T) {
	for _, c := range []struct {
		most, calls int
		effort      symexec.Effort
	}{{3, 3, symexec.Quick}, {100, 3, symexec.Quick}, {100, 100, symexec.Thorough}, {4_000_000_000, 64, symexec.Thorough}} {
		x := symexec.Execute(t.Context(), retry(t, c.most), symexec.Options{Launch: &blueprint.Value{Kind: blueprint.ObjectValue}, Effort: c.effort, Record: true})
		if len(x.Calls) != c.calls || x.Summarized != (c.calls < c.most) || len(x.Failures) != 1 {
			t.Fatalf("%+v: %d calls and %d failures, summarized: %v", c, len(x.Calls), len(x.Failures), x.Summarized)
		}
		f := x.Failures[0]
		early := x.Less(x.Member(f.Ctx, "n"), x.Number(float64(c.most)))
		for goal, want := range map[symexec.Cond]symbolic.Answer{x.And(f.When, early): symbolic.None, x.And(f.When, early.Not()): symbolic.Found} {
			if _, got := x.Solve(symbolic.Query{Goal: goal, Exclusions: x.Exclusions(&f.Point, 0)}); got != want {
				t.Errorf("%+v: got %d, want %d", c, got, want)
			}
		}
		// A run that has ended well has not met the failure.
		if _, got := x.Solve(symbolic.Query{Goal: f.When, Exclusions: x.Exclusions(&x.End, 0)}); got != symbolic.None {
			t.Errorf("%+v: a failed run gets to the end", c)
		}
	}
}

func TestACancelledExecutionStops(t *testing.T) {
	b := retry(t, 100)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if x := symexec.Execute(ctx, b, symexec.Options{Effort: symexec.Utmost, Record: true}); len(x.Visits) > 0 {
		t.Errorf("%d visits", len(x.Visits))
	}
}
