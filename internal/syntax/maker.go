package syntax

import "github.com/bpc/bpc/diag"

// A Stage is one `B.stage` of a Lua pipeline. The nodes of a stage share one Stage.
type Stage struct {
	ID string
	// Span is the call that declares the stage, and IDSpan its id.
	Span, IDSpan diag.Span
	// Fixer is the `fix` stage of its `retry`, and Retries the `max` as the author wrote it.
	Fixer   *Stage
	Retries int64
	// Fixes is set on a fixer: it is the stage that is retried.
	Fixes *Stage
	// Gated and Fanout say whether it has a gate, and whether it is a fanout stage.
	Gated, Fanout bool
}

// An Option is the part of a pipeline that generates a node.
type Option string

// The options.
const (
	// OptionNone is the stage itself: its step or fanout, and the seq that holds it and all later stages.
	OptionNone Option = ""
	// OptionGate is the branch of a gate, and the assignment that halts.
	OptionGate Option = "gate"
	// OptionRetry is the loop of a retry. The steps in it are those of their own stages.
	OptionRetry Option = "retry"
	// OptionSkipOn is the branch that skips a stage.
	OptionSkipOn Option = "skip_on"
	// OptionLane is a step in a fanout stage, or a branch that picks it.
	OptionLane Option = "fanout"
	// OptionDone is the assignment at the end of a pipeline, which belongs to no stage.
	OptionDone Option = "done"
)

// A Maker is the stage and the option of a Lua pipeline that generated a flow node.
type Maker struct {
	// Stage is nil only for OptionDone.
	Stage  *Stage
	Option Option
	// Lane is the name of a step's entry in `lanes`, or "".
	Lane string
}

// Is reports whether the maker is present, and is that option.
func (m *Maker) Is(option Option) bool { return m != nil && m.Option == option }

// String names the node for a message, as in `the gate of stage "review"`. It is "" for nil.
func (m *Maker) String() string {
	if m == nil {
		return ""
	}
	if m.Option == OptionDone {
		return "the pipeline's `done`"
	}
	stage := "stage " + Quote(m.Stage.ID)
	switch {
	case m.Option == OptionGate, m.Option == OptionRetry:
		return "the " + string(m.Option) + " of " + stage
	case m.Option == OptionSkipOn:
		return "the `skip_on` of " + stage
	case m.Lane != "":
		return "lane " + Quote(m.Lane) + " of " + stage
	case m.Option == OptionLane:
		return "a lane of " + stage
	}
	return stage
}

// SetMaker records what generated the flow node n.
func SetMaker(n *Node, maker *Maker) { n.ensureRare().maker = maker }

// MakerOf returns what generated the flow node n, or nil if its author wrote it out.
func MakerOf(n *Node) *Maker {
	if n == nil || n.rare == nil {
		return nil
	}
	return n.rare.maker
}

// ConditionMaker returns what generated the nearest branch or loop that holds n, or a
// generated node on the way there. It is nil if the author wrote the condition.
func ConditionMaker(n *Node) *Maker {
	for ; n != nil; n = n.parent {
		if maker := MakerOf(n); maker != nil || n.Get("cond") != nil {
			return maker
		}
	}
	return nil
}
