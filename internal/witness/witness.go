// Package witness answers the one question that warnings, proofs, coverage and `bpc diff` all ask:
// can a run get to this point under this condition?
//
// There are three answers. No run can, if the conditions have no model. This run can, if a model
// of them, written out as a launch and answers, does what was asked when the simulator plays it.
// Otherwise the question is undecided, with a reason. So a mistake in the analysis, or a summary
// of a loop that is too coarse, can cost an answer but cannot give a run that does not exist.
package witness

import (
	"context"
	"slices"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/simulate"
	"github.com/bpc/bpc/internal/symbolic"
	"github.com/bpc/bpc/internal/symexec"
	"github.com/bpc/bpc/internal/syntax"
)

// Outcome says whether there is a run.
type Outcome uint8

// The outcomes.
const (
	NoRun Outcome = iota
	SomeRun
	Undecided
)

// A Question asks for a run that gets to a point, and is one of Goal.
type Question struct {
	At      *symexec.Point
	Goal    symexec.Cond
	Lenient symexec.Leniency
	// Likely leaves out the runs that rest on something unlikely.
	Likely bool
	// Wishes are met where they can be.
	Wishes []symexec.Cond
	// AllLanes lets the last of lanes that are all alike end first, so that the simulator plays each.
	AllLanes bool
	// Shows plays a candidate, with the options that it needs, and reports whether that does what was asked.
	Shows func(play func(simulate.Options) *simulate.Result) bool
}

// An Answer is the answer to a Question.
type Answer struct {
	Outcome Outcome
	// Run and Result are set for SomeRun.
	Run    *simulate.Run
	Result *simulate.Result
	// Model is the last candidate, or nil. It is good until the next question.
	Model *symbolic.Model
	// Reason says why the question is Undecided, as a clause.
	Reason string
	// Unreadable is set if a candidate got to a part of the Blueprint that has an error.
	Unreadable bool
}

// The reasons that a question is undecided.
const (
	TooHard    = "its conditions are too hard to solve"
	TooMany    = "finding runs for the other warnings has taken all the work that one check may do"
	TooLong    = "a run that gets there is longer than a simulation may be"
	Summarized = "it depends on more rounds or lanes than are followed one by one"
	Misfit     = "the runs that were tried do not fit the schemas, in keywords that the analysis does not follow"
	NotShown   = "no run that was tried does so in a simulation"
)

const (
	// mostCandidates is how many models are played for one question.
	mostCandidates = 4
	// The questions about one execution share a sum of work, and an allowance for each of its visits.
	baseWork, workPerVisit = 5_000_000, 256
	// workPerNode is what playing a node counts for.
	workPerNode = 16
)

// A Finder answers questions about one execution, which must have been recorded.
type Finder struct {
	*symexec.Execution
	Simulator *simulate.Simulator
	calls     map[callKey]*symexec.Call
	// unmet has, for each schema, the keywords that not even its plain sample meets.
	unmet  map[*blueprint.Schema]map[*syntax.Node]bool
	agents map[string]*blueprint.Agent
	played int
}

// New returns a finder for an execution.
func New(x *symexec.Execution) *Finder {
	return &Finder{Execution: x, Simulator: simulate.New(x.Blueprint)}
}

// Spent reports whether the questions so far have taken all the work that is allowed.
func (f *Finder) Spent() bool {
	return f.Work()+workPerNode*f.played > baseWork+workPerVisit*f.Size
}

// Solve answers a question with a model, and plays nothing. So SomeRun is only a candidate.
func (f *Finder) Solve(q Question) Answer {
	q.Goal = f.And(q.At.Path, q.Goal)
	switch {
	case q.Goal == symbolic.Never:
		return Answer{}
	case f.Spent():
		return Answer{Outcome: Undecided, Reason: TooMany}
	}
	model, answer := f.Space.Solve(symbolic.Query{
		Goal: q.Goal, Exclusions: f.Exclusions(q.At, q.Lenient), Wishes: q.Wishes, Likely: q.Likely,
	})
	switch answer {
	case symbolic.Found:
		return Answer{Outcome: SomeRun, Model: model}
	case symbolic.Unknown:
		return Answer{Outcome: Undecided, Reason: TooHard}
	}
	return Answer{}
}

// Find answers a question with a run that has been played.
func (f *Finder) Find(ctx context.Context, q Question) Answer {
	if !f.Meets(q.At.Path, q.Goal) {
		return Answer{}
	}
	q.Wishes = slices.Concat(q.Wishes, f.brevity(q.At))
	var last Answer
	for range mostCandidates {
		next := f.Solve(q)
		if next.Outcome != SomeRun {
			// Models that were ruled out stood for other runs too, so their lack proves nothing.
			if last.Outcome == NoRun {
				return next
			}
			break
		}
		last = f.play(ctx, q, next.Model)
		if last.Outcome == SomeRun || last.Unreadable || last.Reason == TooLong || ctx.Err() != nil {
			return last
		}
		q.Goal = f.And(q.Goal, next.Model.Others())
	}
	last.Model = nil
	return last
}

// brevity wishes for a short run: a launch that is an object, and loops that end at once.
func (f *Finder) brevity(at *symexec.Point) (wishes []symexec.Cond) {
	if f.LaunchSymbol != nil {
		wishes = append(wishes, f.Has(f.LaunchSymbol.Value(), symbolic.Object))
	}
	for _, d := range f.Decisions[:at.Decided] {
		if _, isLoop := d.Node.(*blueprint.Loop); isLoop && d.No.Path != symbolic.Never {
			wishes = append(wishes, d.Taken.Not())
		}
	}
	return wishes
}

// isEndless reports whether a run has so many rounds or lanes before a point that there is no use in playing it.
func (f *Finder) isEndless(at *symexec.Point, model *symbolic.Model) bool {
	const leastStepsInARound = 4
	return slices.ContainsFunc(f.Summaries, func(frame *symexec.Frame) bool {
		return frame.Start.Decided <= at.Decided && model.Holds(frame.Start.Path) &&
			model.Number(frame.Count) > simulate.MaxSteps/leastStepsInARound
	})
}

// play plays a model, in both ways if it leaves something open.
func (f *Finder) play(ctx context.Context, q Question, model *symbolic.Model) Answer {
	answer := Answer{Outcome: Undecided, Model: model, Reason: NotShown}
	if f.Summarized {
		answer.Reason = Summarized
	}
	if f.isEndless(q.At, model) {
		answer.Reason = TooLong
		return answer
	}
	for _, otherwise := range []bool{false, true} {
		o := &oracle{Finder: f, model: model, otherwise: otherwise, allLanes: q.AllLanes}
		var run *simulate.Run
		var result *simulate.Result
		shown := q.Shows(func(opts simulate.Options) *simulate.Result {
			opts.AnyAgent, opts.AnySize, opts.Enter = true, true, func(blueprint.Node) { f.played++ }
			run, result = f.Simulator.Record(ctx, o.launch(), o, opts)
			return result
		})
		if shown && !f.fits(run, result) {
			answer.Reason = Misfit
			break
		}
		if shown {
			return Answer{Outcome: SomeRun, Run: run, Result: result, Model: model}
		}
		if failure := result.Failure; failure != nil {
			answer.Unreadable = failure.Kind == simulate.Unreadable
			if failure.Kind == simulate.LimitExceeded {
				answer.Reason = TooLong
			}
		}
		if !o.guessed {
			break
		}
	}
	return answer
}
