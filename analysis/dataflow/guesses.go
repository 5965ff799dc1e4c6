package dataflow

import (
	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/symbolic"
	"github.com/bpc/bpc/internal/symexec"
	"github.com/bpc/bpc/internal/witness"
)

// A value of which nothing is declared is trusted to be what the flow takes it for, and not to be null.
// This file withdraws that trust where the flow itself says otherwise.

// doubts finds the trusted failures that no run may get past, so that only those need to be asked about.
type doubts struct {
	// needs has, for each unknown value, the kinds that all operations on it so far take.
	needs map[*symbolic.Symbol]symbolic.Traits
	// probed has the values that `exists` has looked for.
	probed map[*symbolic.Symbol]bool
}

func (d *doubts) conflicts(y *symbolic.Symbol, needs symbolic.Traits) bool {
	if earlier, ok := d.needs[y]; ok {
		needs &= earlier
		if needs&symbolic.AnyValue == 0 {
			return true
		}
	}
	if d.needs == nil {
		d.needs = map[*symbolic.Symbol]symbolic.Traits{}
	}
	d.needs[y] = needs
	return false
}

// A doubt says how a failure may be at odds with what went before it.
type doubt uint8

const (
	noDoubt doubt = iota
	// afterExists is a read of what `exists` has looked for.
	afterExists
	// afterOtherUse needs another kind of value than an earlier operation did.
	afterOtherUse
)

func (d *doubts) about(f *symexec.Failure) (why doubt) {
	for i, operand := range f.Operands {
		y := operand.Symbol()
		switch {
		case y == nil:
		case f.Cause == symexec.Probe:
			if d.probed == nil {
				d.probed = map[*symbolic.Symbol]bool{}
			}
			d.probed[y] = true
		case f.Cause == symexec.Read:
			for ; y.Role == symbolic.Member; y = y.Parent {
				if y.Parent.Type == nil && d.conflicts(y.Parent, symbolic.Object) {
					why = afterOtherUse
				} else if d.probed[y] && f.Path != always {
					why = max(why, afterExists)
				}
			}
		case f.Needs[i] != 0 && y.Type == nil && d.conflicts(y, f.Needs[i]):
			why = afterOtherUse
		}
	}
	return why
}

// isDoomed reports whether runs get to a trusted failure, and all that are likely meet it.
func (a *analysis) isDoomed(f *symexec.Failure, why doubt) bool {
	a.Refuel(fuelPerRead)
	q := witness.Question{At: &f.Point, Goal: f.When.Not(), Likely: true, Lenient: symexec.PastMistakes}
	if why == afterExists {
		q.Lenient = symexec.PastFailures | symexec.Concurrent
	}
	if a.Solve(q).Outcome != witness.NoRun {
		return false
	}
	q.Goal = f.When
	return a.Solve(q).Outcome == witness.SomeRun
}

// expectUnlikely makes likely what the author has written an arm for that no likely run takes:
// a value that is null, or an extern that answers the same question otherwise.
func (a *analysis) expectUnlikely() {
	for _, d := range a.Decisions {
		if d.Yes.Path != never && d.No.Path != never && a.foreseesUnlikely(blueprint.Input(d.Node)) && !a.Spent() {
			a.Expect(d.Yes.Path)
			a.Expect(d.No.Path)
		}
	}
}

func (a *analysis) foreseesUnlikely(condition blueprint.Expr) (found bool) {
	blueprint.WalkExpr(condition, func(e blueprint.Expr) bool {
		switch e := e.(type) {
		case *blueprint.Extern:
			found = true
		case *blueprint.Lit:
			found = found || e.Value.Is(blueprint.NullValue)
		case *blueprint.PathExpr:
			found = found || a.places.at(e.Path.Keys).preset.Is(blueprint.NullValue)
		}
		return !found
	})
	return found
}
