package dataflow

import (
	"context"
	"slices"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/phrase"
	"github.com/bpc/bpc/internal/simulate"
	"github.com/bpc/bpc/internal/symbolic"
	"github.com/bpc/bpc/internal/symexec"
	"github.com/bpc/bpc/internal/witness"
)

// A verdict is what has become of the suspects of one execution.
type verdict struct {
	effort    symexec.Effort
	faults    []Fault
	undecided *Undecided
	// open counts the undecided expressions, and curable those of them that more unrolling may well decide.
	open, curable int
	// unshown counts the faults that a more exact execution might show a run for.
	unshown int
	// lacking has the paths that a fault has found the launch to lack.
	lacking map[string]bool
}

// A site is an expression, with what is known of it over all its visits.
type site struct {
	// visits counts those that some run makes, and failing those at which every run fails.
	visits, failing int
	fault           *Fault
	// first is the index of the suspect that gave the fault, or else the reason.
	first  int
	reason string
	// fallback is a fault with no witness, which stands unless a later visit gives one.
	fallback *suspect
}

func (s *site) isCertain() bool { return s.failing >= s.visits }

type judge struct {
	*analysis
	*verdict
	sites map[symexec.Part]*site
	// order has each site once.
	order []*site
}

// judge looks for a run that meets each suspect. The execution must have been recorded.
func (a *analysis) judge(ctx context.Context) *verdict {
	j := &judge{analysis: a, verdict: &verdict{effort: a.Effort, lacking: map[string]bool{}}, sites: map[symexec.Part]*site{}}
	j.countVisits()
	a.expectUnlikely()
	firstFailing := len(a.suspects)
	for i := range a.suspects {
		if j.show(ctx, i) {
			firstFailing = min(firstFailing, i)
		}
	}
	for i := range a.suspects {
		if site := j.sites[a.suspects[i].Expr]; site.fallback == &a.suspects[i] {
			j.reportUnshown(i, nil)
		} else if i > firstFailing && ctx.Err() == nil {
			j.lookPastMistakes(i)
		}
	}
	slices.SortStableFunc(j.order, func(s, t *site) int { return s.first - t.first })
	for _, site := range j.order {
		switch {
		case site.fault != nil:
			j.faults = append(j.faults, *site.fault)
		case site.reason != "":
			if site.reason != witness.TooLong && site.reason != witness.TooMany {
				j.curable++
			}
			j.open++
			if j.undecided == nil {
				j.undecided = &Undecided{a.suspects[site.first].Expr, site.reason}
			}
		}
	}
	return j.verdict
}

func (j *judge) countVisits() {
	var last *symexec.Failure
	for _, s := range j.suspects {
		if j.sites[s.Expr] == nil {
			j.sites[s.Expr] = new(site)
			j.order = append(j.order, j.sites[s.Expr])
		}
		if s.Failure != last && j.failsEveryRun(&s) {
			j.sites[s.Expr].failing, last = j.sites[s.Expr].failing+1, s.Failure
		}
	}
	for i := range j.Visits {
		if site := j.sites[j.Visits[i].Part]; site != nil && j.Visits[i].Path != never {
			site.visits++
		}
	}
}

func (j *judge) failsEveryRun(s *suspect) bool {
	if s.doubt != noDoubt {
		return true
	}
	if s.Cause == symexec.Read {
		return !j.isSometimesWritten(s.Failure)
	}
	return j.Within(s.Path, s.when)
}

// question returns what to ask of a suspect, or false if it is no mistake even if a run meets it.
func (j *judge) question(s *suspect) (q witness.Question, fault Fault, ok bool) {
	site := j.sites[s.Expr]
	fault.Certain = site.isCertain()
	q = witness.Question{At: &s.Point, Goal: j.And(s.when, j.excused(s).Not()), Likely: true}
	if site.fault != nil || !j.Meets(s.Path, q.Goal) {
		return q, fault, false
	}
catchers:
	for c := s.Catcher; c != nil; c = c.Outer {
		fanout, isLane := c.Node.(*blueprint.Fanout)
		switch {
		case !isLane:
			fault.TakenBy, fault.Doomed = c.Node, fault.TakenBy == nil && isUnconditional(s, c)
			if !fault.Certain || !j.countsInTry(s, fault.Doomed) {
				return q, fault, false
			}
			break catchers
		case fanout.Join == blueprint.JoinAll:
		case fanout.Join == blueprint.JoinAllSettled:
			fault.TakenBy = fanout
			if !fault.Certain {
				return q, fault, false
			}
			break catchers
		case fanout.Join == blueprint.JoinAny && fault.Certain:
			fault.TakenBy, q.Wishes = fanout, append(q.Wishes, c.Fatal)
		default:
			q.Goal = j.And(q.Goal, c.Fatal)
		}
	}
	if !fault.Certain {
		q.Goal = j.Surely(j.And(s.Path, q.Goal))
	}
	return q, fault, true
}

// isUnconditional reports whether every run of a catcher's body that goes on that long gets to a suspect.
func isUnconditional(s *suspect, c *symexec.Catcher) bool {
	for arm := s.Arm; arm != c.Arm; arm = arm.Outer() {
		if _, isBranch := arm.Decision.Node.(*blueprint.Branch); isBranch {
			return false
		}
	}
	return s.Path == c.Entry
}

// countsInTry reports whether what fails whenever it is reached is a mistake, although a try takes it.
// In one arm it may be the way to jump to `catch`, and a missing input is what a try is often for.
func (j *judge) countsInTry(s *suspect, doomed bool) bool {
	fault := Fault{Certain: true}
	j.explain(&fault, s, nil)
	return doomed && fault.Kind != NotPassed || fault.Kind == Misspelt || fault.Kind == LaneOnly || fault.Kind == BadTarget
}

// show looks for a run that meets a suspect, and reports whether there may be one.
func (j *judge) show(ctx context.Context, i int) bool {
	s, site := &j.suspects[i], j.sites[j.suspects[i].Expr]
	q, fault, ok := j.question(s)
	// One summary of a loop is much like the next, and each try may be a long simulation.
	if !ok || site.reason == witness.TooLong || ctx.Err() != nil {
		return false
	}
	var met *simulate.Failure
	q.Shows = func(play func(simulate.Options) *simulate.Result) bool {
		met = failureAt(play(simulate.Options{}), s, fault.TakenBy != nil)
		return met != nil
	}
	answer := j.Find(ctx, q)
	if answer.Outcome == witness.NoRun && s.misspelt != nil {
		q.Likely = false
		answer = j.Find(ctx, q)
	}
	if answer.Outcome == witness.SomeRun {
		if coarse := j.explain(&fault, s, answer.Model); !coarse {
			if met == answer.Result.Failure {
				fault.TakenBy = nil
			}
			fault.Witness = witnessOf(answer, met)
			j.report(i, fault)
			return true
		}
		answer = witness.Answer{Outcome: witness.Undecided, Reason: witness.Summarized}
	}
	switch {
	case answer.Outcome == witness.NoRun:
		return false
	case (fault.Certain || answer.Unreadable) && site.fallback == nil:
		site.fallback = s
	}
	if site.reason == "" || answer.Reason == witness.TooLong {
		site.reason, site.first = answer.Reason, i
	}
	return true
}

// failureAt returns the failure of a run that a suspect foresaw, or nil.
func failureAt(r *simulate.Result, s *suspect, mayBeTaken bool) *simulate.Failure {
	foreseen := func(f *simulate.Failure) bool {
		return f != nil && !f.Aborted() && f.Expr == s.Expr && f.Kind == simulate.PathNotFound == (s.Cause == symexec.Read)
	}
	if foreseen(r.Failure) {
		return r.Failure
	}
	for _, caught := range r.Caught {
		if mayBeTaken && foreseen(caught) {
			return caught
		}
	}
	return nil
}

func witnessOf(answer witness.Answer, met *simulate.Failure) *diag.Witness {
	played := *answer.Result
	if i := slices.IndexFunc(played.Trace, func(e simulate.Event) bool { return e.Failure == met }); i >= 0 {
		played.Trace, played.Omitted = played.Trace[:i+1], 0
	}
	run, _ := answer.Run.MarshalJSON() // a tree always encodes
	trace := played.ShortTrace()
	if launch := answer.Run.Launch; launch != nil {
		trace = slices.Insert(trace, 0, "launch: "+phrase.Expr(&blueprint.Lit{Value: launch}))
	}
	return &diag.Witness{Run: run, Trace: trace}
}

// lookPastMistakes reports a suspect that only an earlier mistake keeps a run from, since mending that would bring it out.
func (j *judge) lookPastMistakes(i int) {
	q, fault, ok := j.question(&j.suspects[i])
	if !ok {
		return
	}
	q.Lenient = symexec.PastMistakes | symexec.Concurrent
	switch answer := j.Solve(q); {
	case answer.Outcome == witness.NoRun:
	case fault.Certain:
		j.reportUnshown(i, answer.Model)
	case answer.Outcome == witness.SomeRun && !j.isApproximate() && j.sites[j.suspects[i].Expr].reason == "":
		j.reportUnshown(i, answer.Model)
	default:
		j.unshown++
	}
}

// reportUnshown reports a fault with no witness. The model may be nil.
func (j *judge) reportUnshown(i int, model *symbolic.Model) {
	if _, fault, ok := j.question(&j.suspects[i]); ok {
		if model == nil {
			j.unshown++
		}
		j.explain(&fault, &j.suspects[i], model)
		j.report(i, fault)
	} else {
		j.sites[j.suspects[i].Expr].reason = ""
	}
}

// report records a fault, and takes its path as set from there on, so that one mistake is reported once.
func (j *judge) report(i int, fault Fault) {
	s, site := &j.suspects[i], j.sites[fault.Expr]
	site.fault, site.first = &fault, i
	if s.source != nil && fault.Kind != Misspelt {
		j.lacking[s.source.path().String()] = true
	}
	path, isPath := fault.Expr.(*blueprint.PathExpr)
	if !isPath || fault.isInTry() && fault.Kind != Misspelt && fault.Kind != LaneOnly {
		return
	}
	p := j.places.at(path.Path.Keys)
	switch {
	case s.Cause != symexec.Read && s.Cause != symexec.BlockedWrite:
		return
	case fault.Kind < Misspelt && s.source != nil:
		p = s.source.written()
	case fault.Kind < Misspelt && (len(fault.Got) == 0 || fault.Got[0].Declared == nil):
		p = p.written()
	}
	runs := j.And(s.Path, s.when)
	if s.Cause == symexec.BlockedWrite {
		runs = s.Path
	}
	p.excused = j.Or(p.excused, runs)
}

// excused returns the runs in which a suspect's path has been reported already.
func (j *judge) excused(s *suspect) cond {
	runs := never
	if read, ok := s.Expr.(*blueprint.PathExpr); ok && s.Cause == symexec.Read {
		for _, p := range []*place{j.places.at(read.Path.Keys), s.source} {
			for ; p != nil; p = p.parent {
				runs = j.Or(runs, p.excused)
			}
		}
	}
	return runs
}
