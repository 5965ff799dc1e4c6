package simulate

import "github.com/bpc/bpc/blueprint"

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
	// chosen is set if the run said how this step answers.
	chosen bool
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
