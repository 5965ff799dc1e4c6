package symexec

import (
	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/symbolic"
)

// A Cond is a set of runs.
type Cond = symbolic.Cond

const never, always = symbolic.Never, symbolic.Always

// An Execution is what running a flow on symbols has found. It is not safe for concurrent use.
type Execution struct {
	*symbolic.Space
	Blueprint *blueprint.Blueprint
	Options
	// LaunchSymbol is what the launch passes, or nil if that is given.
	LaunchSymbol *symbolic.Symbol

	// Failures and Decisions are in the order of a run.
	Failures  []*Failure
	Decisions []*Decision
	// Calls and Visits are too, and are kept only if the Options ask for them.
	Calls  []*Call
	Visits []Visit
	// Size counts the visits, kept or not.
	Size int
	// End is where a run that ends well has got to.
	End Point
	// Summaries are the frames that stand for several rounds or lanes.
	Summaries []*Frame
	// Summarized is set if a pass stands for several rounds or lanes that more effort could tell apart.
	Summarized bool

	// OutOfFuel is set if a condition has grown too large, so that a free choice stands in for it.
	OutOfFuel bool

	// assumptions are runs of a summary that stand for no real one.
	assumptions []symbolic.Exclusion
	externs     []*Call
	frames      map[frameKey][]*Frame
	outcomes    map[*symbolic.Value]bool
	executor    *executor
}

// A Point is a place in the flow, in one round and lane, and the state there.
type Point struct {
	Node blueprint.Node
	Ctx  *symbolic.Value
	// Path is the path condition: the runs that get here if nothing fails.
	Path Cond
	// Decided counts the Decisions before the point, and assumed the assumptions.
	Decided, assumed int32
	// Arm, Frame and Catcher are the innermost that hold the point, or nil.
	Arm     *Arm
	Frame   *Frame
	Catcher *Catcher
	// survived is the latest failure that a run must not meet to get here.
	survived *Failure
}

// Cause says what fails.
type Cause uint8

// The causes.
const (
	// Read is a path that is not set, and Probe one under `exists`, which fails nothing.
	Read Cause = iota + 1
	Probe
	WrongType
	ZeroDivisor
	Overflow
	NotBoolean
	NotList
	NoItems
	BlockedWrite
	BadTarget
	// Callee is an agent, an extern, or a part that could not be read.
	Callee
	// Lanes is an `any` or a `race` that fails with one of its lanes.
	Lanes
)

// A Failure is an expression, or a target, at which some runs may fail.
type Failure struct {
	Point
	Cause Cause
	Expr  blueprint.Expr
	// When is the runs of the Path that fail. Known is those of them that do so on a value that is
	// known to be wrong; the others merely find that an unknown value is not what the flow takes it for.
	When, Known Cond
	// Operands are the values that were found. Needs has the kinds that each may be, where that is certain.
	Operands [2]*symbolic.Value
	Needs    [2]symbolic.Traits
	// Depth is how many keys of a blocked write lead to its operand.
	Depth int
	// Inner are the failures in the lanes of a Lanes.
	Inner []*Failure
	// Mistake is the part of When that the caller blames on the Blueprint; see Execution.Exclusions.
	Mistake Cond
}

// A Decision is one test of a branch or a loop, the outcome of a try, or whether a fanout has a lane.
type Decision struct {
	Point
	// Taken is when a branch runs `then`, a round or a lane runs, or the body of a try succeeds.
	Taken Cond
	// Round is how many rounds of a loop have gone before.
	Round int
	// Yes and No are the ways on. One that no run takes has the Path Never.
	Yes, No Arm
}

// An Arm is one way on from a Decision.
type Arm struct {
	Decision *Decision
	Path     Cond
}

// IsTaken reports whether the arm is the Yes of its decision.
func (a *Arm) IsTaken() bool { return a == &a.Decision.Yes }

// Outer returns the arm that holds this one, or nil.
func (a *Arm) Outer() *Arm { return a.Decision.Arm }

// A Catcher is the body of a try, or a lane, whose failure need not end the run.
type Catcher struct {
	// Node is the try or the fanout.
	Node  blueprint.Node
	Outer *Catcher
	// Arm is the one that holds Node, or the lane itself.
	Arm *Arm
	// Entry is the runs that enter it, and Failed those of them that fail in it.
	Entry, Failed Cond
	// Fatal is, for a lane of an `any` or a `race`, when the fanout fails with this lane's failure.
	Fatal Cond
}

// A Call is one call of an agent or an extern.
type Call struct {
	// Point is where a step has its input, and is about to be called.
	Point
	// Extern is nil for an agent.
	Extern *blueprint.Extern
	// Made is the runs that make the call, unless they have ended before.
	Made Cond
	// Fails and Skips are when it ends that way. Otherwise it gives Answer. Skipped is the value of a skip.
	Fails, Skips    Cond
	Answer, Skipped *symbolic.Value

	// args are those of an extern, and previous is the call of it before this one.
	args     []*symbolic.Value
	previous *Call
}

// A Part is a blueprint.Node or a blueprint.Expr.
type Part interface{ Source() *blueprint.Value }

// A Visit is the start of a node, an expression or a write.
type Visit struct {
	Point
	Part Part
	// Unreached is set for a visit that only Options.Unreached has made.
	Unreached bool
}
