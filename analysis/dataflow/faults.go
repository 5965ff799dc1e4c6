package dataflow

import (
	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/diag"
)

// FaultKind says why a run fails.
type FaultKind uint8

// The kinds of fault. Up to Impossible, a read finds nothing.
const (
	// WrittenLater is a read whose writers all run after it.
	WrittenLater FaultKind = iota + 1
	// MaybeUnset is a read of what is written on other ways through the flow, or is declared as optional.
	MaybeUnset
	// LaneOnly is a read of what is written only in the lanes of Barrier.
	LaneOnly
	// RolledBack is a read in the catch of Barrier, of what only its body writes.
	RolledBack
	// Misspelt is a read of what nothing writes, one slip away from Near.
	Misspelt
	// NotPassed is a read of what neither the given launch nor a node gives.
	NotPassed
	// Undeclared is a read of what no node writes, no default gives, and the `launch_schema` lacks.
	Undeclared
	// FoundMissing is a read that is made only where `exists` has not found the path.
	FoundMissing
	// UsedOtherwise is a read or a write under an unknown value that every run has used as something else than an object.
	UsedOtherwise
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
	// Witness is such a run. It is nil only if the fault is Certain, or if an earlier one keeps every run from it.
	Witness *diag.Witness
	// Certain is set if it fails whenever it is reached, unless the launch passes the very path.
	Certain bool
	// TakenBy is the try or the fanout that takes the failure, or nil if it ends the run.
	TakenBy blueprint.Node
	// Doomed is set if no run of that try's body gets past the fault.
	Doomed bool
	// Writers are the nodes whose write a read was presumably meant to find.
	Writers []blueprint.Node
	// Skips are the turns by which the failing run misses the writers.
	Skips []Turn
	// Routed is what the path that the first of Skips tests holds in that run, if that is a known value.
	Routed *blueprint.Value
	// Way holds the turns by which that run comes to Node, outermost first.
	Way []Turn
	// Barrier is the fanout or the try of LaneOnly and RolledBack.
	Barrier blueprint.Node
	// Near is a readable path that was probably meant, or nil.
	Near *blueprint.Path
	// Got holds the operands, or the value that a path cannot go through, as they are in failing runs.
	Got []Fact
}

func (f Fault) isInTry() bool {
	_, ok := f.TakenBy.(*blueprint.Try)
	return ok
}

// A Turn is the way that a run takes at a node.
type Turn struct {
	Node blueprint.Node
	// Taken is set if a branch runs `then`, a loop or a fanout runs its body at all, or a try's body succeeds.
	Taken bool
}
