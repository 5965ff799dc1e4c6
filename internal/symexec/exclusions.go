package symexec

import (
	"slices"

	"github.com/bpc/bpc/internal/symbolic"
)

// Leniency names the runs that are let get to a point, although the simulator would not take them there.
type Leniency uint8

// The leniencies, which can be combined.
const (
	// PastMistakes lets a run go on after a Failure.Mistake.
	PastMistakes Leniency = 1 << iota
	// Concurrent lets a lane run whatever becomes of the others, as it may in the engine.
	Concurrent
	// PastFailures lets a run go on after any failure.
	PastFailures
)

// Exclusions returns the runs of a point's Path that do not get there.
func (x *Execution) Exclusions(p *Point, lenient Leniency) []symbolic.Exclusion {
	var all []symbolic.Exclusion
	if lenient&PastFailures == 0 {
		all = x.failuresBefore(p, lenient)
	}
	for frame := p.Frame; frame != nil && lenient&Concurrent == 0; frame = frame.Outer {
		if frame.Played != always {
			all = append(all, symbolic.Exclusion{Where: always, When: frame.Played.Not()})
		}
	}
	return append(all, x.assumptions[:p.assumed]...)
}

// HasAssumptions reports whether the Path holds runs of a summary that stand for no real one.
func (p *Point) HasAssumptions() bool { return p.assumed > 0 }

func (x *Execution) failuresBefore(p *Point, lenient Leniency) []symbolic.Exclusion {
	var all []symbolic.Exclusion
	lane := p.Frame
	for f := p.survived; ; f = f.survived {
		for lenient&Concurrent != 0 && lane != nil && (lane.entry == lane.start || lane.entry == f) {
			if lane.entry == f {
				f = lane.start
			}
			lane = lane.Outer
		}
		if f == nil {
			break
		}
		when := f.When
		if lenient&PastMistakes != 0 {
			if slices.ContainsFunc(f.Inner, func(inner *Failure) bool { return inner.Mistake != never }) {
				continue
			}
			when = x.And(when, f.Mistake.Not())
		}
		all = append(all, symbolic.Exclusion{Where: f.Path, When: when})
	}
	slices.Reverse(all)
	return all
}

// assume leaves out the runs of c, which stand for no real one, from here on.
func (x *executor) assume(c Cond) {
	x.assumptions = append(x.assumptions, symbolic.Exclusion{Where: x.alive(), When: c})
}

// alive returns the runs of the path that no catcher around has taken.
func (x *executor) alive() Cond {
	runs := x.Path
	for c := x.Catcher; c != nil; c = c.Outer {
		runs = x.And(runs, c.Failed.Not())
	}
	return runs
}
