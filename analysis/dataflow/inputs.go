package dataflow

import (
	"context"
	"slices"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/symexec"
	"github.com/bpc/bpc/internal/witness"
)

// Need says how much a flow depends on an input.
type Need uint8

// The needs.
const (
	// Required is read on every way through the flow.
	Required Need = iota
	// Conditional is read on some ways.
	Conditional
	// Defaulted has a value in `default_init_ctx`.
	Defaulted
	// Optional is read only behind `exists` or in a try, or is the whole ctx.
	Optional
)

// An Input is a path that a flow reads from its launch.
type Input struct {
	Path blueprint.Path
	Need Need
	// Default is the value of a Defaulted input.
	Default *blueprint.Value
	// Readers are in the order of a run.
	Readers []Reader
	// Written is set if a node writes the path too, but not in time: it is an input only through a Fault.
	Written bool
}

// A Reader is a read, and the node that makes it.
type Reader struct {
	Node blueprint.Node
	Expr *blueprint.PathExpr
}

// Inputs returns what the flow reads from a launch, in the order of first reading.
// It speaks of any launch, even if one was given.
func (f *Flow) Inputs() []Input {
	f.mu.Lock()
	defer f.mu.Unlock()
	return slices.Clone(f.open.allInputs())
}

// InputsAreWhole reports whether Inputs has left nothing out. It may have, if a value was lost track of in a very long loop.
func (f *Flow) InputsAreWhole() bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.open.exact().LostValues == 0
}

// A demand is all the reads of one path of the launch.
type demand struct {
	Input
	place *place
	seen  map[Reader]bool
	// absent is the runs whose launch lacks it, and needed those that read it with nothing to take the failure.
	absent, needed cond
	// alone has, for each read, whether it can never find anything but the launch's value.
	alone map[*blueprint.PathExpr]bool
	at    *symexec.Point
}

func (s *subject) allInputs() []Input {
	if s.inputs != nil {
		return s.inputs
	}
	a, lacking := s.exact(), s.judge(context.Background()).lacking
	s.inputs = []Input{}
	for _, d := range a.demands() {
		p := d.place
		d.Path = p.path()
		d.Written = lacking[d.Path.String()] && !p.passed
		switch {
		case p.isOwn() && a.guessesLaunch() && !d.Written && !d.isTestedFor():
			continue
		case p.preset != nil && p.parent != nil:
			d.Need, d.Default = Defaulted, p.preset
		case !a.isPossible(d.at, a.And(d.needed, d.absent)):
			d.Need = Optional
		case a.isPossible(&a.End, a.And(d.needed.Not(), d.absent)):
			d.Need = Conditional
		}
		s.inputs = append(s.inputs, d.Input)
	}
	return s.inputs
}

// isTestedFor reports whether the flow looks if the launch has passed a path, before it writes that itself.
func (d *demand) isTestedFor() bool { return d.alone[d.Readers[0].Expr] }

// isPossible reports whether some run of c may exist, whatever fails in it.
func (a *analysis) isPossible(at *symexec.Point, c cond) bool {
	p := *at
	p.Path = always
	return a.Solve(witness.Question{At: &p, Goal: c, Lenient: symexec.PastFailures | symexec.Concurrent}).Outcome != witness.NoRun
}

func (a *analysis) demands() []*demand {
	var all []*demand
	byPlace := map[*place]*demand{}
	note := func(p *place, f *symexec.Failure) *demand {
		d := byPlace[p]
		if d == nil {
			d = &demand{place: p, seen: map[Reader]bool{}, alone: map[*blueprint.PathExpr]bool{}, at: &f.Point}
			byPlace[p], all = d, append(all, d)
		}
		r := Reader{f.Node, f.Expr.(*blueprint.PathExpr)}
		if !d.seen[r] {
			d.seen[r], d.Readers, d.alone[r.Expr] = true, append(d.Readers, r), f.Cause == symexec.Probe
		}
		return d
	}
	reads := a.launchReads
	for _, f := range a.Failures {
		a.Refuel(fuelPerRead)
		read, isRead := f.Expr.(*blueprint.PathExpr)
		isRead = isRead && (f.Cause == symexec.Read || f.Cause == symexec.Probe)
		if isRead && len(read.Path.Keys) == 0 {
			note(a.places.root, f)
		}
		// What the schema lacks is not looked for in the launch, but the flow needs it all the same.
		if isRead && f.Known != never && a.Blueprint.LaunchSchema.Usable() && a.isUndeclared(read.Path) {
			d := note(a.places.at(read.Path.Keys), f)
			d.absent = always
			a.addNeed(d, f, always)
		}
		for ; len(reads) > 0 && reads[0].Failure == f; reads = reads[1:] {
			if r := reads[0]; r.source != nil {
				d := note(r.source, f)
				d.absent = a.lacks(r)
				a.addNeed(d, f, a.Or(r.Input.When, f.Known))
			}
		}
		if isRead && f.Cause == symexec.Probe {
			if d := byPlace[a.places.at(read.Path.Keys)]; d != nil && d.alone[read] {
				d.alone[read] = !a.isSometimesWritten(f)
			}
		}
	}
	return all
}

const fuelPerRead = 256

func (a *analysis) isUndeclared(path blueprint.Path) bool {
	p := a.places.at(path.Keys)
	return len(p.writersFrom(1)) == 0 && p.preset == nil && !a.Blueprint.LaunchSchema.Type().Has(path.Keys...)
}

// lacks returns the runs in which a launch lacks what a read looks for. If it is declared as required, that is
// no run; but what is asked is whether the flow could do without, so it is then taken as every run.
func (a *analysis) lacks(r launchRead) cond {
	if absent := a.There(r.Symbol).Not(); absent != never {
		return absent
	}
	return always
}

func (a *analysis) addNeed(d *demand, f *symexec.Failure, when cond) {
	if f.Cause == symexec.Read && !isGuarded(f) && d.needed != always {
		d.needed = a.Or(d.needed, a.And(f.Path, when))
	}
}

// isGuarded reports whether a try takes a failure.
func isGuarded(f *symexec.Failure) bool {
	for c := f.Catcher; c != nil; c = c.Outer {
		if _, isTry := c.Node.(*blueprint.Try); isTry {
			return true
		}
	}
	return false
}
