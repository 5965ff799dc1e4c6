package dataflow

import (
	"slices"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/near"
	"github.com/bpc/bpc/internal/symbolic"
	"github.com/bpc/bpc/internal/symexec"
	"github.com/bpc/bpc/internal/witness"
)

// An analysis is an execution, with its failures sorted into suspects and trusted ones.
type analysis struct {
	*witness.Finder
	outline outline
	places  places
	// launchReads are the reads that go to the launch in some runs, in the order of a run.
	launchReads []launchRead
	suspects    []suspect
	spellings   *near.Index
}

// A launchRead is a read that looks for a member of the launch.
type launchRead struct {
	*symexec.Failure
	symbolic.Input
	// source is the path of that member. It is nil for a member of a list's item.
	source *place
}

// A suspect is a failure that is the Blueprint's mistake, if any run meets it.
type suspect struct {
	*symexec.Failure
	// when is the runs of its Path that are meant.
	when cond
	// source is the path that the launch is not taken to pass. It is nil if the value is known to be wrong.
	source *place
	// misspelt is set if the read was one slip away from a path that is set.
	misspelt *Fault
	// doubt is set if the value is only a guess, which the way here rules out.
	doubt doubt
}

func newAnalysis(x *symexec.Execution) *analysis {
	a := &analysis{Finder: witness.New(x), outline: outline{flow: x.Blueprint.Flow}, places: newPlaces(x.Blueprint, x.Launch)}
	var inputs []symbolic.Input
	for _, f := range x.Failures {
		if f.Cause == symexec.Read || f.Cause == symexec.Probe {
			inputs = x.Inputs(inputs[:0], f.Operands[0])
			for _, in := range inputs {
				a.noteLaunchRead(f, in)
			}
		}
	}
	reads := a.launchReads
	var doubts doubts
	for _, f := range x.Failures {
		suspects := len(a.suspects)
		for ; len(reads) > 0 && reads[0].Failure == f; reads = reads[1:] {
			a.suspectLaunch(reads[0])
		}
		if f.Known != never && f.Cause != symexec.Probe {
			a.suspects = append(a.suspects, suspect{Failure: f, when: f.Known})
		}
		if why := doubts.about(f); why != noDoubt && len(a.suspects) == suspects && a.isDoomed(f, why) {
			a.suspects = append(a.suspects, suspect{Failure: f, when: f.When, doubt: why})
		}
	}
	// A later read may have shown that the launch passes an object of which the flow writes only a part.
	a.suspects = slices.DeleteFunc(a.suspects, func(s suspect) bool { return s.source != nil && s.misspelt == nil && s.source.passed })
	for _, s := range a.suspects {
		s.Mistake = a.Or(s.Mistake, s.when)
	}
	return a
}

// isApproximate reports whether more effort might give a more exact execution.
func (a *analysis) isApproximate() bool { return a.Summarized || a.Approximations > 0 }

// isImprovable reports whether the next effort is worth its cost. Once conditions have grown
// too large, unrolling further only makes them larger.
func (a *analysis) isImprovable() bool {
	return a.isApproximate() && (a.Effort == symexec.Quick || a.Effort == symexec.Thorough && (!a.Summarized || !a.OutOfFuel))
}

// guessesLaunch reports whether nothing is given or declared of the launch.
func (a *analysis) guessesLaunch() bool { return a.Launch == nil && !a.Blueprint.LaunchSchema.Usable() }

func (a *analysis) noteLaunchRead(f *symexec.Failure, in symbolic.Input) {
	if !a.Meets(f.Path, in.When) {
		return
	}
	r := launchRead{f, in, a.places.ofSymbol(in.Symbol)}
	a.launchReads = append(a.launchReads, r)
	// A node that is the first to write a path, and makes it from what the launch gave there, refines an input.
	if _, isLoop := f.Node.(*blueprint.Loop); r.source != nil && !isLoop && r.source.isOwn() {
		written := r.source.written()
		written.refined = written.isWrittenBy(f.Node) && !a.Meets(f.Path, a.Surely(a.whereFound(f)))
	}
}

func (a *analysis) isSometimesWritten(read *symexec.Failure) bool {
	return a.Meets(read.Path, a.whereFound(read))
}

// whereFound returns the runs in which a read finds what the flow wrote, or what the launch is known to pass.
func (a *analysis) whereFound(read *symexec.Failure) cond {
	found := read.Operands[0]
	gives := a.Has(found, symbolic.Unset).Not()
	if a.guessesLaunch() {
		gives = a.And(gives, a.Has(found, symbolic.Passed).Not())
	}
	return gives
}

// suspectLaunch decides whether a read that goes to a launch of which nothing is known is an input, or a suspect.
func (a *analysis) suspectLaunch(r launchRead) {
	p := r.source
	if p == nil || !a.guessesLaunch() || p.preset != nil || p.passed {
		return
	}
	for y, q := r.Symbol, p; q.isOwn(); y, q = y.Parent, q.parent {
		a.Discourage(y)
	}
	if r.Cause == symexec.Probe {
		return
	}
	s := suspect{Failure: r.Failure, source: p}
	if !p.isOwn() {
		if len(p.below) == 0 && p.written().writers == nil {
			s.misspelt = a.misspelling(r.Failure)
		}
		if kind, _, _ := a.obstacles(p, 1, r.Node); s.misspelt == nil && (len(p.below) == 0 || kind == WrittenLater) {
			p.pass()
			return
		}
	}
	s.when = a.And(r.Input.When, a.There(r.Symbol).Not())
	if a.Meets(r.Path, s.when) {
		a.suspects = append(a.suspects, s)
	}
}
