package dataflow

import (
	"context"
	"slices"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/simulate"
	"github.com/bpc/bpc/internal/symexec"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/witness"
)

// A Claim is about every run of a flow.
type Claim struct {
	// Launch is the one launch that is meant, or nil for any.
	Launch *blueprint.Value
	// MaySkip are the steps whose agents may answer "skip".
	MaySkip []*blueprint.Step
	// Holds, unless it is nil, must be true whenever a step of Before is about to be called;
	// with no such steps, at the end of each run that ends well.
	Holds     blueprint.Expr
	Before    []*blueprint.Step
	MostCalls []CallLimit
}

// A CallLimit bounds the calls of some steps together, or with none of all steps.
type CallLimit struct {
	Steps []*blueprint.Step
	Most  int64
}

// Status says what has become of a claim.
type Status uint8

// The statuses. Where a claim has several parts, the greatest counts.
const (
	Proved Status = iota
	// Vacuous is a claim whose place no run gets to.
	Vacuous
	Unproved
	Refuted
)

// A Proof is the outcome of Prove.
type Proof struct {
	Status Status
	// Witness is a run that breaks a Refuted claim. It has been played.
	Witness *simulate.Run
	// Reason is a clause that says why a claim is Unproved.
	Reason string
}

// Prove decides a claim about b, which must have no errors. Proved never rests on an approximation that leaves out a run.
func Prove(ctx context.Context, b *blueprint.Blueprint, claim Claim) Proof {
	opts := symexec.Options{Launch: claim.Launch, MaySkip: setOf(claim.MaySkip), Asks: claim.Holds, AllowsForRounding: true, Record: true}
	for ; ; opts.Effort++ {
		p := &prover{analysis: newAnalysis(symexec.Execute(ctx, b, opts))}
		if claim.Holds != nil {
			p.proveHolds(ctx, claim.Holds, setOf(claim.Before))
		}
		for _, limit := range claim.MostCalls {
			if p.Status != Refuted {
				p.proveLimit(ctx, setOf(limit.Steps), limit.Most)
			}
		}
		if ctx.Err() != nil {
			return Proof{Status: Unproved, Reason: "the search was stopped"}
		}
		if p.Status != Unproved || !p.isImprovable() || opts.Effort > symexec.Quick && p.Reason == witness.TooLong {
			return p.Proof
		}
	}
}

func setOf(steps []*blueprint.Step) map[*blueprint.Step]bool {
	set := make(map[*blueprint.Step]bool, len(steps))
	for _, step := range steps {
		set[step] = true
	}
	return set
}

type prover struct {
	*analysis
	Proof
}

func (p *prover) note(proof Proof) {
	if proof.Status > p.Status {
		p.Proof = proof
	}
}

// concurrentOnly is why a claim is not decided if only the engine's order of lanes can break it.
const concurrentOnly = "it may be broken in one lane while another fails or ends, which a simulation cannot play"

// find looks for a run, and prefers a likely one. NoRun also holds of the engine, whose lanes run at the same time.
func (a *analysis) find(ctx context.Context, q witness.Question) witness.Answer {
	concurrent := q
	concurrent.Lenient, concurrent.Likely = symexec.Concurrent, false
	if a.Solve(concurrent).Outcome == witness.NoRun {
		return witness.Answer{}
	}
	var answer witness.Answer
	for _, q.Likely = range []bool{true, false} {
		answer = a.Find(ctx, q)
		if answer.Outcome == witness.SomeRun || answer.Reason == witness.TooLong {
			return answer
		}
	}
	if answer.Outcome == witness.NoRun {
		return witness.Answer{Outcome: witness.Undecided, Reason: concurrentOnly}
	}
	return answer
}

// refute looks for a run that breaks the claim, and reports whether the search is over.
func (p *prover) refute(ctx context.Context, q witness.Question) bool {
	switch answer := p.find(ctx, q); answer.Outcome {
	case witness.SomeRun:
		p.note(Proof{Status: Refuted, Witness: answer.Run})
	case witness.Undecided:
		p.note(Proof{Status: Unproved, Reason: answer.Reason})
		return p.Spent()
	}
	return p.Status == Refuted || ctx.Err() != nil
}

func (p *prover) proveHolds(ctx context.Context, holds blueprint.Expr, before map[*blueprint.Step]bool) {
	var places []*symexec.Point
	for _, call := range p.Calls {
		if before[call.Node.(*blueprint.Step)] {
			places = append(places, &call.Point)
		}
	}
	if len(before) == 0 {
		places = append(places, &p.End)
	}
	// getsThere plays a run up to the first of the places at which the ctx is as wanted.
	getsThere := func(wanted func(*simulate.Value) bool) func(func(simulate.Options) *simulate.Result) bool {
		return func(play func(simulate.Options) *simulate.Result) bool {
			stop := func(step *blueprint.Step, ctx *simulate.Value) bool { return !before[step] || !wanted(ctx) }
			result := play(simulate.Options{NoTrace: true, BeforeStep: stop})
			if len(before) == 0 {
				return result.Ctx != nil && wanted(result.Ctx)
			}
			return result.Failure != nil && result.Failure.Kind == simulate.Stopped
		}
	}
	breaks := getsThere(func(ctx *simulate.Value) bool {
		value, failure := p.Simulator.Eval(holds, ctx)
		return failure != nil && !failure.Aborted() || failure == nil && (value.Kind != syntax.Bool || value.Text != "true")
	})
	for _, at := range places {
		if p.refute(ctx, witness.Question{At: at, Goal: p.Test(holds, at).Not(), Shows: breaks}) {
			return
		}
	}
	reached := Proof{Status: Vacuous}
	for _, at := range places {
		switch answer := p.find(ctx,
			witness.Question{At: at, Goal: always, Shows: getsThere(func(*simulate.Value) bool { return true })}); answer.Outcome {
		case witness.SomeRun:
			return
		case witness.Undecided:
			reached = Proof{Status: Unproved, Reason: "no run breaks it, but none was found that gets there either: " + answer.Reason}
		}
	}
	p.note(reached)
}

func (p *prover) proveLimit(ctx context.Context, steps map[*blueprint.Step]bool, limit int64) {
	counts := func(step *blueprint.Step) bool { return len(steps) == 0 || steps[step] }
	calls := slices.DeleteFunc(slices.Clone(p.Calls), func(call *symexec.Call) bool { return !counts(call.Node.(*blueprint.Step)) })
	c := newCounter(p.analysis, unbounded)
	charges := c.charges(calls, nil)
	upper, costliest := c.upperBound(charges)
	if upper <= limit {
		return
	}
	q := witness.Question{At: &p.End, Goal: always, AllLanes: true, Likely: true}
	q.Shows = func(play func(simulate.Options) *simulate.Result) bool {
		made := slices.Clone(play(simulate.Options{NoTrace: true}).Order)
		return int64(len(slices.DeleteFunc(made, func(call simulate.Call) bool { return !counts(call.Step) }))) > limit
	}
	// The costliest run may rest on a lane's failure, after which the simulator plays no more lanes.
	var succeed []cond
	for _, call := range calls {
		if outermostSummary(call, nil) != nil {
			succeed = append(succeed, call.Fails.Not())
		}
	}
	many := c.manyTimes(calls, limit)
	for _, q.Wishes = range [][]cond{slices.Concat(many, c.costliest, succeed, costliest), slices.Concat(many, c.costliest, costliest)} {
		if answer := p.Find(ctx, q); answer.Outcome == witness.SomeRun {
			p.note(Proof{Status: Refuted, Witness: answer.Run})
			return
		}
	}
	t := c.newTally(charges, limit)
	for _, ch := range charges {
		if !t.add(ch) {
			p.note(Proof{Status: Unproved, Reason: witness.TooHard})
			return
		}
		q.At, q.Goal = ch.at, t.takeAbove()
		if p.refute(ctx, q) {
			return
		}
	}
}

// manyTimes wishes for a run in which every lane of some calls is played, and each summary stands for all that it can.
func (c *counter) manyTimes(calls []*symexec.Call, limit int64) (wishes []cond) {
	seen := map[*symexec.Frame]bool{}
	for _, call := range calls {
		for frame := call.Frame; frame != nil && !seen[frame]; frame = frame.Outer {
			seen[frame], wishes = true, append(wishes, frame.Played)
			if frame.Count != nil {
				enough := min(c.mostTimes(frame, call)-1, limit)
				many := c.And(frame.Start.Path, c.Less(c.Number(float64(enough)), frame.Count))
				wishes = append(wishes, c.And(many, c.Less(frame.Count, c.Number(float64(enough)+2))), many)
			}
		}
	}
	return wishes
}
