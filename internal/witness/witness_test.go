package witness_test

import (
	"fmt"
	"testing"

	"github.com/bpc/bpc/compiler"
	"github.com/bpc/bpc/internal/condition"
	"github.com/bpc/bpc/internal/simulate"
	"github.com/bpc/bpc/internal/symexec"
	"github.com/bpc/bpc/internal/witness"
)

const racingPolls = `
id: polls
flow:
  kind: fanout
  join: race
  items: {op: lit, value: [eu, us]}
  bind: {op: path, at: $.region}
  out: {op: path, at: $.won}
  body:
    kind: loop
    counter: {op: path, at: $.n}
    max: %d
    cond: {op: or, args: [{op: eq, lhs: {op: path, at: $.n}, rhs: {op: lit, value: 0}}, {op: eq, lhs: {op: path, at: $.v}, rhs: {op: lit, value: WAIT}}]}
    body: {kind: step, ref: poll, in: {op: path, at: $.job}, out: {op: path, at: $.v}}
agents: [{name: poll, kind: rust_fn, spec: {fn_id: identity}, verdict: {channel: body, values: [DONE, WAIT]}}]
`

func TestFindHasThreeAnswers(t *testing.T) {
	for _, c := range []struct {
		most       int
		goal, want string
	}{
		{9, `$.won.n == 0`, "no run"},
		{9, `$.won.n == 2 and $.won.region == "us"`, `{"launch":{"job":"<job>"},"answers":{"poll":["DONE","WAIT","DONE"]},"first":{"$.won":2}}`},
		// The rounds that the summary passes over go as the one before them.
		{1000, `$.won.n == 6`, `{"launch":{"job":"<job>"},"answers":{"poll":["WAIT","WAIT","WAIT","WAIT","WAIT","DONE"]}}`},
		{1000, `$.won.n < 1000 and $.won.v == "WAIT"`, "no run"},
		{9_000_000, `$.won.n == 8000000`, witness.TooLong},
	} {
		result, err := compiler.Compile(t.Context(), "polls.bp.yaml", fmt.Appendf(nil, racingPolls, c.most), compiler.Options{})
		if err != nil {
			t.Fatal(err)
		}
		goal, err := condition.Parse(c.goal)
		if err != nil {
			t.Fatal(err)
		}
		f := witness.New(symexec.Execute(t.Context(), result.Blueprint, symexec.Options{Record: true}))
		answer := f.Find(t.Context(), witness.Question{At: &f.End, Goal: f.Test(goal.Expr, &f.End), Shows: func(play func(simulate.Options) *simulate.Result) bool {
			end := play(simulate.Options{}).Ctx
			if end == nil {
				return false
			}
			value, failure := f.Simulator.Eval(goal.Expr, end)
			return failure == nil && value.Text == "true"
		}})
		got := answer.Reason
		switch answer.Outcome {
		case witness.NoRun:
			got = "no run"
		case witness.SomeRun:
			text, _ := answer.Run.MarshalJSON()
			got = string(text)
		default:
		}
		if got != c.want {
			t.Errorf("%s: got %s, want %s", c.goal, got, c.want)
		}
	}
}
