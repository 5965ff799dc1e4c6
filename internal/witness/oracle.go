package witness

import (
	"slices"
	"strconv"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/simulate"
	"github.com/bpc/bpc/internal/symbolic"
	"github.com/bpc/bpc/internal/symexec"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/types"
)

// An oracle makes the choices of a simulation as a model does.
type oracle struct {
	*Finder
	model *symbolic.Model
	// The model leaves two things open: how the rounds go that a summary has passed over, and what a failing agent says.
	// otherwise plays those rounds as the last one, and gives each failure its own text. guessed is set once either came up.
	otherwise, guessed bool
	allLanes           bool
	// answers keeps one value for all the rounds and lanes that a call stands for.
	answers map[*symexec.Call]simulate.Answer
}

// A callKey names a call by its step or its extern.
type callKey struct {
	part  symexec.Part
	frame *symexec.Frame
}

func (o *oracle) launch() *syntax.Node {
	if y := o.LaunchSymbol; y == nil || y.Type == nil && !y.Tested() {
		return o.Launch
	}
	launch := o.model.Node(o.LaunchSymbol, "launch")
	if launch.Is(syntax.Object) && len(launch.Children) == 0 &&
		(o.Blueprint.DefaultInitCtx == nil || o.Blueprint.DefaultInitCtx.Is(syntax.Object)) {
		return nil
	}
	return launch
}

// frame finds the frame of the execution that stands for a round or lane of the simulation.
func (o *oracle) frame(in []simulate.Frame) (frame *symexec.Frame, ok bool) {
	for _, real := range in {
		frames := o.Frames(frame, real.Node)
		i, exact := slices.BinarySearchFunc(frames, real.Index, func(f *symexec.Frame, index int) int { return f.Index - index })
		if summary := slices.IndexFunc(frames[max(len(frames)-2, 0):], isSummary); summary >= 0 {
			summary += max(len(frames)-2, 0)
			if real.Index >= frames[summary].Index {
				i, exact = o.within(frames, summary, real.Index), true
			}
		}
		if !exact {
			return nil, false
		}
		frame = frames[i]
	}
	return frame, true
}

func isSummary(f *symexec.Frame) bool { return f.Count != nil }

// within returns which of the frames to play for a round or lane that the summary among them stands for.
func (o *oracle) within(frames []*symexec.Frame, summary, index int) int {
	if _, isLoop := frames[summary].Node.(*blueprint.Loop); !isLoop {
		return summary
	}
	switch last := frames[summary].Index + int(o.model.Number(frames[summary].Count)) - 1; {
	case index > last:
		return len(frames) - 1 // the test that ends the loop
	case index < last && summary > 0 && !o.otherwise:
		o.guessed = true
		return summary - 1
	}
	return summary
}

func (o *oracle) call(part symexec.Part, in []simulate.Frame) *symexec.Call {
	if o.calls == nil {
		o.calls = make(map[callKey]*symexec.Call, len(o.Calls))
		for _, c := range o.Calls {
			o.calls[callKey{c.Node, c.Frame}] = c
		}
		for _, c := range o.Externs() {
			o.calls[callKey{c.Extern, c.Frame}] = c
		}
	}
	if frame, ok := o.frame(in); ok {
		return o.calls[callKey{part, frame}]
	}
	return nil
}

func (o *oracle) Answer(step *blueprint.Step, in []simulate.Frame) simulate.Answer {
	return o.answer(o.call(step, in), "output of "+step.Ref.Text)
}

func (o *oracle) Extern(call *blueprint.Extern, in []simulate.Frame) simulate.Answer {
	return o.answer(o.call(call, in), call.Ref.Text)
}

func (o *oracle) answer(c *symexec.Call, name string) simulate.Answer {
	answer, known := o.answers[c]
	if c == nil || known {
		return answer
	}
	switch y := o.model.Symbol(c.Answer); {
	case o.model.Holds(c.Fails):
		answer.Outcome, o.guessed = simulate.Fails, o.guessed || o.HasTheory()
		if o.otherwise && o.HasTheory() {
			answer.Value = types.StringValue("failure " + strconv.Itoa(len(o.answers)+1))
		}
	case o.model.Holds(c.Skips):
		answer = simulate.Answer{Outcome: simulate.Skips, Value: o.model.Node(o.model.Symbol(c.Skipped), "reason")}
	case y.Tested() || c.Extern != nil || y.Value() != c.Answer:
		answer.Value = o.model.Node(o.bareVerdict(y), name)
	}
	if o.answers == nil {
		o.answers = map[*symexec.Call]simulate.Answer{}
	}
	o.answers[c] = answer
	return answer
}

// bareVerdict returns the verdict of an answer if nothing else of it matters, since a run may give just that.
func (o *oracle) bareVerdict(answer *symbolic.Symbol) *symbolic.Symbol {
	y := answer
	for _, key := range []string{blueprint.PartsKey, blueprint.VerdictKey} {
		members := slices.DeleteFunc(y.Members(), func(m *symbolic.Symbol) bool {
			return m.Key == blueprint.OutKey && y == answer && !m.Tested()
		})
		if len(members) != 1 || members[0].Key != key || y.Measured() {
			return answer
		}
		y = members[0]
	}
	if !o.Verdicts[y.Type] {
		return answer
	}
	return y
}

func (o *oracle) First(fanout *blueprint.Fanout, lanes int, in []simulate.Frame) int {
	outer, ok := o.frame(in)
	if !ok {
		return 1
	}
	for _, lane := range o.Frames(outer, fanout) {
		switch {
		case lane.Item != nil && o.allLanes:
			return lanes
		case lane.Position != nil:
			return int(o.model.Number(lane.Position)) + 1
		case lane.Item != nil:
			return o.model.Position(lane.Item) + 1
		case o.model.Holds(lane.First):
			return lane.Index + 1
		}
	}
	return 1
}
