package dataflow

import (
	"context"
	"slices"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/simulate"
	"github.com/bpc/bpc/internal/symbolic"
	"github.com/bpc/bpc/internal/symexec"
	"github.com/bpc/bpc/internal/witness"
)

// Runs answers questions about the runs of a flow on any launch.
// It shares an execution with its Flow, so the two are not safe for concurrent use.
type Runs struct {
	a *analysis
	gates
}

// An Answer says whether some run does what was asked. With neither a Run nor a Reason, none does.
type Answer struct {
	// Run is such a run, which has been played.
	Run *simulate.Run
	// Reason is a clause that says why the question could not be decided.
	Reason string
}

// Explore prepares for questions about the runs of the flow, which must have no errors.
func (f *Flow) Explore(ctx context.Context) *Runs {
	f.mu.Lock()
	defer f.mu.Unlock()
	a := f.open.thorough
	if a == nil {
		a = f.open.analyse(ctx, recording)
	}
	if ctx.Err() == nil {
		f.open.thorough = a
	}
	return &Runs{a: a}
}

// ask puts a question, and reports whether it has found a run.
func (r *Runs) ask(ctx context.Context, q witness.Question, answer *Answer) bool {
	switch found := r.a.Find(ctx, q); found.Outcome {
	case witness.SomeRun:
		*answer = Answer{Run: found.Run}
	case witness.Undecided:
		answer.Reason = found.Reason
	default:
	}
	return answer.Run != nil
}

// Leaves says whether the flow leaves a path in the ctx at its end: Set, MaybeSet or Unset.
// It is quick, and says MaybeSet even if the runs that would differ all fail.
func (r *Runs) Leaves(path blueprint.Path) Presence {
	r.a.Refuel(fuelPerRead)
	written := r.written(path)
	isLikely := func(c cond) bool {
		q := witness.Question{At: &r.a.End, Goal: c, Likely: true, Lenient: symexec.PastFailures}
		isPlain := !r.a.End.HasAssumptions() && r.a.IsPlainlyMet(r.a.And(q.At.Path, c))
		return c == always || isPlain || r.a.Solve(q).Outcome != witness.NoRun
	}
	switch {
	case !isLikely(written):
		return Unset
	case !isLikely(written.Not()):
		return Set
	}
	return MaybeSet
}

// written returns the runs that end with a value at a path that is not just what a launch may have passed.
func (r *Runs) written(path blueprint.Path) cond {
	found := r.a.Lookup(r.a.End.Ctx, path.Keys, always)
	if !r.a.guessesLaunch() || r.a.places.at(path.Keys).preset != nil {
		return r.a.Has(found, symbolic.Missing).Not()
	}
	return r.a.Has(found, symbolic.Missing|symbolic.Passed).Not()
}

// EndsWithout looks for a run that ends well, and has nothing at a path.
func (r *Runs) EndsWithout(ctx context.Context, path blueprint.Path) (answer Answer) {
	unset := r.a.Has(r.a.Lookup(r.a.End.Ctx, path.Keys, always), symbolic.Unset)
	q := witness.Question{At: &r.a.End, Goal: r.a.And(unset, r.written(path).Not()), Likely: true}
	q.Shows = func(play func(simulate.Options) *simulate.Result) bool {
		result := play(simulate.Options{NoTrace: true})
		return result.Ctx != nil && result.Ctx.Get(path.Keys...) == nil
	}
	r.ask(ctx, q, &answer)
	return answer
}

// Reach says which nodes of a flow a run may get to, on any launch. It is not safe for concurrent use.
type Reach struct {
	a      *analysis
	starts map[symexec.Part][]*symexec.Point
}

// NewReach executes the flow of b, which must have no errors.
func NewReach(ctx context.Context, b *blueprint.Blueprint) *Reach {
	opts := recording
	opts.KeepVisits = true
	r := &Reach{newAnalysis(symexec.Execute(ctx, b, opts)), map[symexec.Part][]*symexec.Point{}}
	for i := range r.a.Visits {
		v := &r.a.Visits[i]
		r.starts[v.Part] = append(r.starts[v.Part], &v.Point)
	}
	return r
}

// MayReach reports whether a run may get to a node. It is false only if none can.
func (r *Reach) MayReach(n blueprint.Node) bool {
	return slices.ContainsFunc(r.starts[n], func(at *symexec.Point) bool {
		return r.a.Solve(witness.Question{At: at, Goal: always}).Outcome != witness.NoRun
	})
}
