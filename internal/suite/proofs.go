package suite

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/bpc/bpc/analysis/dataflow"
	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/condition"
	"github.com/bpc/bpc/internal/phrase"
	"github.com/bpc/bpc/internal/report"
	"github.com/bpc/bpc/internal/simulate"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/syntax/edit"
	"github.com/bpc/bpc/internal/testfile"
)

// stepsOf returns the steps of some names, each once, or nil for no names.
func (s *subject) stepsOf(names ...*testfile.Mention) (steps []*blueprint.Step) {
	listed := map[*blueprint.Step]bool{}
	for _, name := range names {
		for _, step := range s.simulator.Names().Steps(name.Text) {
			if !listed[step] {
				listed[step], steps = true, append(steps, step)
			}
		}
	}
	return steps
}

func (s *subject) claimOf(p *testfile.Proof) dataflow.Claim {
	claim := dataflow.Claim{Launch: p.Launch, Holds: p.Holds, Before: s.stepsOf(p.Before...), MaySkip: s.stepsOf(p.MaySkip...)}
	for _, bound := range p.MostCalls {
		limit := dataflow.CallLimit{Most: int64(bound.N)}
		if bound.Steps != nil {
			limit.Steps = s.stepsOf(bound.Steps)
		}
		claim.MostCalls = append(claim.MostCalls, limit)
	}
	return claim
}

var proofStatuses = map[dataflow.Status]report.TestStatus{
	dataflow.Proved: report.Proved, dataflow.Vacuous: report.Vacuous, dataflow.Unproved: report.Undecided, dataflow.Refuted: report.Refuted,
}

func (s *subject) prove(ctx context.Context, f *file, p *testfile.Proof, result *report.TestResult) {
	if p.Launch != nil {
		result.Failures = s.simulator.LaunchMisfits(p.Launch, nameOf(p.Src))
		if result.Failures != nil {
			return
		}
	}
	claim := s.claimOf(p)
	proof := dataflow.Prove(ctx, s.unit.Result.Blueprint, claim)
	var d diag.Diagnostic
	result.Status = proofStatuses[proof.Status]
	switch proof.Status {
	case dataflow.Proved:
		return
	case dataflow.Vacuous:
		d = syntax.Problem(nameOf(p.Src), "vacuous", "no run ends well, so the claim is about nothing")
		if p.Before != nil {
			d = syntax.Problem(p.Src.Get("before"), "vacuous", "no run gets to %s, so the claim is about nothing", quoteNames(p.Before))
		}
		d.Help = "see what `bpc check` says of the Blueprint, and whether the proof's `launch` lacks an input; " +
			"to claim that a step is never called, bound it by 0 in `most_calls`"
	case dataflow.Unproved:
		d = syntax.Problem(nameOf(p.Src), "undecided", "the claim could be neither proved nor refuted: %s", proof.Reason)
		d.Help = "narrow it with a `launch`, or declare what the launch and the agents give; or test the runs that matter with cases"
	default:
		result.Witness, result.Paste = proof.Witness, s.asCase(ctx, f, p, proof.Witness)
		d, result.Trace = s.refutation(ctx, p, claim, proof)
	}
	d.Severity = diag.Error
	result.Failures = []diag.Diagnostic{d}
}

func quoteNames(names []*testfile.Mention) string {
	var texts []string
	for _, name := range names {
		texts = append(texts, name.Text)
	}
	return syntax.QuoteList(texts, "or")
}

// refutation plays a witness up to where it breaks the claim, and tells what is so there.
func (s *subject) refutation(
	ctx context.Context, p *testfile.Proof, claim dataflow.Claim, proof dataflow.Proof,
) (d diag.Diagnostic, trace []string) {
	var brokenAt *blueprint.Step
	var there *simulate.Value
	played := s.simulator.Play(ctx, proof.Witness, simulate.Options{BeforeStep: func(step *blueprint.Step, ctx *simulate.Value) bool {
		if slices.Contains(claim.Before, step) && !s.holds(p.Holds, ctx) {
			brokenAt, there = step, ctx
		}
		return brokenAt == nil
	}})
	trace = played.TraceWithin(wholeTrace)
	switch holds := p.Src.Get("holds"); {
	case brokenAt != nil:
		d = syntax.Problem(holds, "holds", "%s can be called while %s", phrase.Step(brokenAt), s.state(p.Holds, there))
		d.Related = append(d.Related, diag.Related{Span: syntax.Mark(brokenAt.Ref.Src), Message: "called here"})
		return d, append(trace, "next: "+phrase.Step(brokenAt))
	case p.Holds != nil && p.Before == nil && played.Ctx != nil && !s.holds(p.Holds, played.Ctx):
		return syntax.Problem(holds, "holds", "a run can end well while %s", s.state(p.Holds, played.Ctx)), trace
	}
	for _, bound := range p.MostCalls {
		if calls := callsOf(played, s.simulator.Names(), bound.Steps); len(calls) > bound.N {
			d = syntax.Problem(bound.Src, "most_calls", "wanted at most %s, but a run makes %d",
				callCount(bound.N, bound.Steps), len(calls))
			return atCall(d, calls[bound.N], fmt.Sprint("call ", bound.N+1, " is made here")), trace
		}
	}
	// The run is longer than the simulator plays.
	return syntax.Problem(nameOf(p.Src), "refuted", "some run breaks the claim: %s", proof.Reason), nil
}

func (s *subject) holds(cond blueprint.Expr, ctx *simulate.Value) bool {
	value, failure := s.simulator.Eval(cond, ctx)
	return failure == nil && value.Kind == syntax.Bool && value.Text == "true"
}

// state tells what the paths of a condition hold, as in "`$.review` is not set".
func (s *subject) state(cond blueprint.Expr, ctx *simulate.Value) string {
	const mostPaths = 4
	var facts []string
	blueprint.WalkExpr(cond, func(e blueprint.Expr) bool {
		if read, ok := e.(*blueprint.PathExpr); ok && len(facts) < mostPaths {
			fact := "`" + condition.PathText(read.Path) + "` is not set"
			if value := ctx.Get(read.Path.Keys...); value != nil {
				fact = "`" + condition.PathText(read.Path) + "` is " + value.Brief()
			}
			if !slices.Contains(facts, fact) {
				facts = append(facts, fact)
			}
		}
		return true
	})
	told := strings.Join(facts, " and ")
	switch value, failure := s.simulator.Eval(cond, ctx); {
	case facts == nil:
		return phrase.Expr(cond) + " does not hold"
	case failure != nil && failure.Kind != simulate.PathNotFound:
		return told + ", and the condition then fails: " + failure.Message
	case failure == nil && value.Kind != syntax.Bool:
		return told + ", and only `true` holds"
	}
	return told
}

// asCase writes a witness as an entry of `cases` that plays it, and passes as it stands.
func (s *subject) asCase(ctx context.Context, f *file, p *testfile.Proof, witness *simulate.Run) []string {
	c := edit.Object("", edit.Str("name", "breaks "+p.Name))
	if f.Root.Get("defaults") != nil || s.unit.Options.Launch != nil {
		c.Items = append(c.Items, edit.Draft{Key: "defaults", Kind: syntax.Bool, Text: "false"})
	}
	c.Items = append(c.Items, witness.Draft().Items...)
	if failure := s.simulator.Play(ctx, witness, simulate.Options{NoTrace: true}).Failure; failure != nil && !failure.Aborted() {
		c.Items = append(c.Items, edit.Object("expect", edit.Str("fails", string(failure.Kind))).Inlined())
	}
	format := syntax.FormatOf(f.Root)
	if format == syntax.YAML {
		c = edit.List("", c)
	}
	text, _ := edit.Document(format, c) // only Lua cannot write some values, and no test file is Lua
	lines := strings.Split(strings.TrimSuffix(text, "\n"), "\n")
	if len(lines) > mostDiffLines {
		return []string{"# It is too long to show here. `--format json` gives it as `witness`."}
	}
	return lines
}
