package changes

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/bpc/bpc/analysis/dataflow"
	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/meaning"
	"github.com/bpc/bpc/internal/phrase"
	"github.com/bpc/bpc/internal/report"
	"github.com/bpc/bpc/internal/simulate"
	"github.com/bpc/bpc/internal/syntax"
)

const (
	// mostRuns is how many lost gates of a Blueprint are shown with their run and causes. One lost gate frees every stage behind it.
	mostRuns = 10
	// wholeTrace is how long a run may be to be shown in full.
	wholeTrace = 20
	// mostGatePairs bounds the pairs of an agent and a verdict before it. A pipeline of 1,000 gated stages has half as many.
	mostGatePairs = 4_000_000
)

// A lostGate is a verdict, or the lack of one, that no longer keeps an agent from being called. Names are the new version's.
type lostGate struct {
	agent string
	dataflow.Gate
	dataflow.Answer
}

// gates tells, once for each agent, of a verdict that used to stop it.
func (c *comparison) gates() {
	if c.new.runs.KeepsGatesOf(c.old.runs) {
		return
	}
	told, asked := 0, 0
	for _, n := range c.old.nodes {
		agent := n.agent()
		if n.Kind != meaning.Step || c.old.steps[agent][0] != n || c.new.steps[c.successor(agent)] == nil || c.ctx.Err() != nil {
			continue
		}
		verdicts := c.old.runs.GatesBefore(agent)
		for _, ofJudge := range verdicts {
			asked += len(ofJudge)
		}
		if asked > mostGatePairs {
			c.tell(report.Change{
				Kind: gateRemoved, Breaking: true, Undecided: true, Subject: agent, Span: c.new.steps[c.successor(agent)][0].place(),
				Message: fmt.Sprintf("bpc cannot tell whether %s and the agents after it keep their gates: "+
					"there are too many to compare", syntax.Quote(agent)),
			})
			return
		}
		if lost := c.lostGateOf(agent, verdicts); lost != nil {
			c.gateRemoved(lost, told < mostRuns)
			told++
		}
	}
}

// lostGateOf returns the first gate of an old agent that is shown to be lost, else one that may be, else nil.
func (c *comparison) lostGateOf(agent string, verdicts [][]dataflow.Gate) (undecided *lostGate) {
	for _, ofJudge := range verdicts {
		stops := c.old.stops(agent, ofJudge)
		if stops == nil || c.isReviserGivenMoreWork(agent, stops) {
			continue
		}
		for _, gate := range stops {
			gate.Agent = c.successor(gate.Agent)
			if !c.new.runs.MayCall(c.successor(agent), gate) {
				continue
			}
			lost := &lostGate{agent: c.successor(agent), Gate: gate}
			lost.Answer = c.canCall(lost.agent, gate)
			switch {
			case lost.Run != nil:
				return lost
			case lost.Reason != "":
				undecided = cmp.Or(undecided, lost)
			}
		}
	}
	return undecided
}

// A playedRun is a run of the new version, and the calls that it makes.
type playedRun struct {
	run   *simulate.Run
	calls []simulate.Call
}

// canCall looks for a run that calls an agent at a gate. The last one
// found often serves again, since a run that gets past a lost gate goes on to later stages.
func (c *comparison) canCall(agent string, gate dataflow.Gate) dataflow.Answer {
	if gate.FirstCall(agent, c.lastRun.calls) >= 0 {
		return dataflow.Answer{Run: c.lastRun.run}
	}
	answer := c.new.runs.CanCall(c.ctx, agent, gate)
	if answer.Run != nil {
		c.lastRun = playedRun{answer.Run, c.simulator().Play(c.ctx, answer.Run, simulate.Options{NoTrace: true}).Order}
	}
	return answer
}

// stops returns the verdicts of one judge that keep an agent from being called, and then the lack of a verdict if that does too.
// If the agent follows all of them or none, it is the order of the steps that decides, and not the verdict.
func (s *side) stops(agent string, verdicts []dataflow.Gate) []dataflow.Gate {
	lets := func(gate dataflow.Gate) bool { return s.runs.MayCall(agent, gate) }
	stops := slices.DeleteFunc(slices.Clone(verdicts), lets)
	if len(stops) == 0 || len(stops) == len(verdicts) || verdicts[0].Agent == agent {
		return nil
	}
	if none := (dataflow.Gate{Agent: verdicts[0].Agent}); !lets(none) {
		stops = append(stops, none)
	}
	return stops
}

// isReviserGivenMoreWork reports whether an agent needs no verdict to be called, is retried in a loop with its judge, and has a new step.
// A pass ends that loop, but was never meant to bar the agent from a later stage.
func (c *comparison) isReviserGivenMoreWork(agent string, stops []dataflow.Gate) bool {
	last := stops[len(stops)-1]
	if last.Verdict == "" || len(c.new.steps[c.successor(agent)]) <= len(c.old.steps[agent]) {
		return false
	}
	for _, step := range c.old.steps[agent] {
		for n := step.parent; n != nil; n = n.parent {
			if n.Kind == meaning.Loop && c.old.holds(n, last.Agent) {
				return true
			}
		}
	}
	return false
}

// holds reports whether n, which may be nil, has a step of the agent in it.
func (s *side) holds(n *node, agent string) bool {
	return n != nil && slices.ContainsFunc(s.steps[agent], func(step *node) bool { return n.index < step.index && step.index < n.end })
}

func (c *comparison) gateRemoved(lost *lostGate, inFull bool) {
	agent, judge := syntax.Quote(lost.agent), syntax.Quote(lost.Agent)
	when := fmt.Sprintf("after %s answers %s", judge, syntax.Quote(lost.Verdict))
	switch {
	case c.new.steps[lost.Agent] == nil:
		when = "with no verdict from " + judge
	case lost.Verdict == "":
		when = "before " + judge + " has given its verdict"
	}
	change := report.Change{
		Kind: gateRemoved, Breaking: true, Subject: lost.agent, Message: fmt.Sprintf("%s can now be called %s", agent, when),
	}
	step := c.new.steps[lost.agent][0]
	switch {
	case lost.Run == nil:
		change.Undecided = true
		change.Message = fmt.Sprintf("bpc cannot tell whether %s can now be called %s: %s",
			agent, when, lost.Reason)
	case inFull:
		change.Witness = lost.Run
		step, change.Trace = c.play(lost)
	}
	change.Span = step.place()
	var causes []*edit
	if inFull {
		causes = c.editsBetween(lost.agent, lost.Agent)
	}
	c.tell(change, causes...)
}

// play plays the run of the gate that was last found lost, up to the call that the gate used to stop, and returns that step.
func (c *comparison) play(lost *lostGate) (*node, []string) {
	steps, calls := c.new.steps[lost.agent], c.lastRun.calls
	at := lost.FirstCall(lost.agent, calls)
	if at < 0 { // the comparison was cancelled
		return steps[0], nil
	}
	made := 0
	played := c.simulator().Play(c.ctx, lost.Run, simulate.Options{BeforeStep: func(*blueprint.Step, *simulate.Value) bool {
		made++
		return made <= at
	}})
	step := steps[slices.IndexFunc(steps, func(n *node) bool { return n.Src == calls[at].Step })]
	return step, append(played.TraceWithin(wholeTrace), "next: "+phrase.Step(calls[at].Step))
}

// editsBetween returns the edits that can free an agent from a judge: those that add or move a step of either,
// and those of a branch or a loop that holds the agent in either version.
func (c *comparison) editsBetween(agent, judge string) (edits []*edit) {
	for _, e := range c.edits {
		switch n := cmp.Or(e.new, e.old); {
		case n == nil:
		case n.Kind == meaning.Step && e.field == "" && (n.agent() == agent || n.agent() == judge),
			(e.field == "" || e.field == "cond") && (c.old.holds(e.old, agent) || c.new.holds(e.new, agent)):
			edits = append(edits, e)
		}
	}
	return edits
}
