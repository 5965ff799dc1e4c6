package simulate

import (
	"fmt"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/phrase"
)

// EventKind says what happened.
type EventKind string

// The kinds of event.
const (
	EventStep       EventKind = "step"
	EventAssign     EventKind = "assign"
	EventBranch     EventKind = "branch"
	EventRound      EventKind = "round"
	EventLoopEnd    EventKind = "loop_end"
	EventLane       EventKind = "lane"
	EventLaneFailed EventKind = "lane_failed"
	EventJoin       EventKind = "join"
	EventTry        EventKind = "try"
	EventRollback   EventKind = "rollback"
)

// An Event is one line of a trace.
type Event struct {
	Kind EventKind
	Node blueprint.Node
	// Depth is how many arms, rounds, lanes and tries hold it.
	Depth int
	// Count is the number of a round or a lane, or how many there were.
	Count int
	// Winner is the lane that an `any` or a `race` took, counted from 1.
	Winner int
	// Input is a step's input. Value is what was written, decided or bound.
	Input, Value *Value
	// Failure is that of a step, a lane or a try's body.
	Failure *Failure
}

func (p *play) note(e Event) {
	if p.NoTrace {
		return
	}
	if len(p.Trace) == MaxTrace {
		p.Omitted++
		return
	}
	e.Depth = p.depth
	p.Trace = append(p.Trace, e)
}

// String tells the event in one line.
func (e Event) String() string {
	switch n := e.Node.(type) {
	case *blueprint.Step:
		if e.Failure != nil {
			return fmt.Sprintf("step %s(%s) fails", n.Ref, e.Input.Brief())
		}
		return fmt.Sprintf("step %s(%s): %s = %s", n.Ref, e.Input.Brief(), phrase.Expr(n.Out), e.Value.Brief())
	case *blueprint.Assign:
		return fmt.Sprintf("let %s = %s", phrase.Expr(n.At), e.Value.Brief())
	case *blueprint.Branch:
		if e.Value.truthy() {
			return fmt.Sprintf("branch %s is true: then", phrase.Expr(n.Cond))
		}
		return fmt.Sprintf("branch %s is false: else", phrase.Expr(n.Cond))
	case *blueprint.Loop:
		return e.ofLoop(n)
	case *blueprint.Fanout:
		return e.ofFanout(n)
	}
	if e.Kind == EventRollback {
		return fmt.Sprintf("catch: %s, so the writes of the try are undone", e.Failure.Message)
	}
	return "try"
}

func (e Event) ofLoop(n *blueprint.Loop) string {
	switch {
	case e.Kind == EventRound:
		return fmt.Sprintf("loop round %d of at most %d: %s", e.Count, n.Max, phrase.Expr(n.Cond))
	case e.Value == nil:
		return fmt.Sprintf("loop ends at its max of %s", phrase.Count(e.Count, "round"))
	}
	return fmt.Sprintf("loop ends after %s: %s is %s", phrase.Count(e.Count, "round"), phrase.Expr(n.Cond), e.Value.Brief())
}

func (e Event) ofFanout(n *blueprint.Fanout) string {
	switch e.Kind {
	case EventLane:
		return fmt.Sprintf("lane %d: %s = %s", e.Count, phrase.Expr(n.Bind), e.Value.Brief())
	case EventLaneFailed:
		return fmt.Sprintf("lane %d fails: %s", e.Count, e.Failure.Message)
	default:
		return fmt.Sprintf("join %s of %s into %s", n.Join, phrase.Count(e.Count, "lane"), phrase.Expr(n.Out))
	}
}
