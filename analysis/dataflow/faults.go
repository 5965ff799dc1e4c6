package dataflow

import (
	"slices"

	"github.com/bpc/bpc/blueprint"
)

// FaultKind says why a run fails.
type FaultKind uint8

// The kinds of fault. Up to Impossible, a read finds nothing.
const (
	// WrittenLater is a read whose writers all run after it.
	WrittenLater FaultKind = iota + 1
	// MaybeUnset is a read of what is written on other ways through the flow.
	MaybeUnset
	// LaneOnly is a read of what is written only in the lanes of Barrier.
	LaneOnly
	// RolledBack is a read in the catch of Barrier, of what only its body writes.
	RolledBack
	// Misspelt is a read of what nothing writes, one slip away from Near.
	Misspelt
	// NotPassed is a read of what neither the given launch nor a node gives.
	NotPassed
	// Impossible is a read of a key that the value Got cannot have.
	Impossible
	// WrongType is an operation on operands that it does not take.
	WrongType
	// ZeroDivisor is a division by zero.
	ZeroDivisor
	// Overflow is arithmetic whose result is too large.
	Overflow
	// NotBoolean is a branch's condition that is neither true nor false.
	NotBoolean
	// NotList is a fanout's items that are not a list.
	NotList
	// NoItems is an empty list under a join that needs a winner.
	NoItems
	// BlockedWrite is a write under the value Got, which is not an object.
	BlockedWrite
	// BadTarget is a write to what is not a path that the engine can write.
	BadTarget
)

// A Fault is an expression at which some run fails.
type Fault struct {
	Kind FaultKind
	// Expr is the expression or write target that fails, and Node holds it.
	Expr blueprint.Expr
	Node blueprint.Node
	// Certain is set if it fails whenever it is reached, whatever else the launch passes.
	Certain bool
	// Caught is set if a try takes the failure.
	Caught bool
	// Writers are the nodes whose write a read was presumably meant to find.
	Writers []blueprint.Node
	// Skips are the turns by which one failing run misses the writers.
	Skips []Turn
	// Way holds the turns by which that run comes to Node, outermost first.
	Way []Turn
	// Barrier is the fanout or the try of LaneOnly and RolledBack.
	Barrier blueprint.Node
	// Near is a readable path that is one slip away, or nil.
	Near *blueprint.Path
	// Got holds the operands, or the value that a path cannot go through.
	Got []Fact
}

// A Turn is the way that a run takes at a node.
type Turn struct {
	Node blueprint.Node
	// Taken is set if a branch runs `then`, a loop or a fanout runs its body at all, or a try's body succeeds.
	Taken bool
}

// A turn is a link in the chain of those that enclose a position.
type turn struct {
	Turn
	ctx   value
	outer *turn
}

type finding struct {
	Fault
	// everyTime is cleared once the expression is seen to succeed on what the flow wrote.
	everyTime bool
	// unless is a parent of written paths, which may yet turn out to be a launch input.
	unless *place
}

// report records a fault if one of the runs is sure to happen.
func (a *analysis) report(fault Fault, runs cond, certain bool) bool {
	if a.unreached {
		return false
	}
	if known := a.faultAt[fault.Expr]; known != nil {
		return true
	}
	sure := a.witness(runs)
	if sure == never {
		return false
	}
	fault.Node, fault.Caught, fault.Certain = a.node, a.guarded, certain && !a.again
	for t := a.way; t != nil; t = t.outer {
		if t.Node != a.node && (len(fault.Way) == 0 || fault.Way[0].Node != t.Node) {
			fault.Way = slices.Insert(fault.Way, 0, t.Turn)
		}
	}
	if fault.Kind == MaybeUnset {
		fault.Skips = a.skips(fault.Writers, a.example(sure))
	}
	f := &finding{Fault: fault, everyTime: fault.Kind != MaybeUnset && !a.again}
	a.faults, a.faultAt[fault.Expr] = append(a.faults, f), f
	return true
}

// passed notes that e gets past a check on some run.
func (a *analysis) passed(e blueprint.Expr, check FaultKind) {
	if len(a.faultAt) == 0 || a.unreached {
		return
	}
	if f := a.faultAt[e]; f != nil && (f.Kind == check || check == MaybeUnset && f.Kind <= Impossible) {
		f.Certain, f.everyTime = false, false
	}
}

// result returns the faults that stand. A try round what fails only at times is a guard.
func (a *analysis) result() []Fault {
	var faults []Fault
	for _, f := range a.faults {
		if (f.unless == nil || !f.unless.passed) && (!f.Caught || f.everyTime && f.Kind != NotPassed) {
			faults = append(faults, f.Fault)
		}
	}
	return faults
}

// assumptions say of unknown values that they had the types which the run needed to get this far.
type assumptions struct {
	fresh      []cond
	seen       map[cond]bool
	byVariable map[int32][]cond
}

func (s *assumptions) add(c cond) { s.fresh = append(s.fresh, c) }

// witness returns those of the runs that are sure to be possible.
func (a *analysis) witness(runs cond) cond {
	a.refuel(256)
	if a.surely(runs) == never {
		return never
	}
	s := &a.assumed
	if s.seen == nil {
		s.seen, s.byVariable = map[cond]bool{}, map[int32][]cond{}
	}
	for _, c := range s.fresh {
		// One that rests on what is vague rules nothing out for sure.
		if c = a.surely(c.not()).not(); !s.seen[c] {
			s.seen[c] = true
			variables, _ := a.variables(c)
			for _, v := range variables {
				s.byVariable[v] = append(s.byVariable[v], c)
			}
		}
	}
	s.fresh = nil
	variables, ok := a.variables(runs)
	for _, v := range variables {
		if a.fuel -= len(s.byVariable[v]); a.fuel < 0 && len(s.byVariable[v]) > 0 {
			return never
		}
		for _, c := range s.byVariable[v] {
			runs = a.and(runs, c)
		}
	}
	if !ok {
		return never
	}
	return a.surely(runs)
}

// skips finds, for each writer, the outermost turn at which a run passes it by.
func (a *analysis) skips(writers []blueprint.Node, run example) []Turn {
	var turns []Turn
	for _, writer := range writers {
		var found *Turn
		w := a.outline.spot(writer)
		for s := w; s != nil; s = s.parent {
			needed := true
			switch n := s.node.(type) {
			case *blueprint.Branch:
				needed = a.outline.spot(n.Then).holds(w)
			case *blueprint.Try:
				needed = a.outline.spot(n.Body).holds(w)
			case *blueprint.Loop:
				if s == w {
					continue
				}
			default:
				continue
			}
			if taken, ok := a.took(s.node, run); ok && taken != needed {
				found = &Turn{s.node, taken}
			}
		}
		if found != nil && !slices.Contains(turns, *found) {
			turns = append(turns, *found)
		}
	}
	return turns
}
