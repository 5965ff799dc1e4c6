package dataflow

import (
	"math"
	"slices"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/bdd"
	"github.com/bpc/bpc/internal/symexec"
)

// A Bound is the most agent calls that a run can make. In a flow that is too large for
// that to be worked out, it is a number that no run exceeds.
type Bound struct {
	// Most counts each fanout of PerItemOf as one lane. It stops at the largest int64.
	Most int64
	// PerItemOf are the fanouts of unknown width that multiply some of the calls.
	PerItemOf []*blueprint.Fanout
}

// Calls bounds the agent calls of a run, on the given launch if there is one: in all, and by agent.
// Audits are not counted.
func (f *Flow) Calls() (total Bound, byAgent map[string]Bound) {
	f.mu.Lock()
	defer f.mu.Unlock()
	c := newCounter(f.launched.recorded(), 1)
	return c.bound(c.Calls), c.byAgent()
}

// CallsByAgent is Calls without the total, which is the harder part to work out.
func (f *Flow) CallsByAgent() map[string]Bound {
	f.mu.Lock()
	defer f.mu.Unlock()
	return newCounter(f.launched.recorded(), 1).byAgent()
}

func (c *counter) byAgent() map[string]Bound {
	callsOf := map[string][]*symexec.Call{}
	var agents []string
	for _, call := range c.Calls {
		name := agentOf(call)
		if call.Made == never {
			continue
		}
		if callsOf[name] == nil {
			agents = append(agents, name)
		}
		callsOf[name] = append(callsOf[name], call)
	}
	byAgent := make(map[string]Bound, len(agents))
	for _, name := range agents {
		byAgent[name] = c.bound(callsOf[name])
	}
	return byAgent
}

// unbounded is the number of lanes of a fanout over a list of any length.
const unbounded = math.MaxInt64

// A counter counts calls.
type counter struct {
	*analysis
	// anyWidth is how many lanes a fanout over a list of any length counts as.
	anyWidth int64
	// times has the most rounds or lanes of each summary.
	times map[*symexec.Frame]int64
	// perItemOf are the fanouts of any width that the calls at hand are in.
	perItemOf []*blueprint.Fanout
	// costliest wishes for the costliest round or lane of each summary among them.
	costliest []cond
	// work is what is left of the steps that exact counts may take.
	work int
}

func newCounter(a *analysis, anyWidth int64) *counter {
	const baseWork, workPerCall = 1_000_000, 256
	return &counter{analysis: a, anyWidth: anyWidth, times: map[*symexec.Frame]int64{}, work: baseWork + workPerCall*len(a.Calls)}
}

func (c *counter) bound(calls []*symexec.Call) Bound {
	c.perItemOf, c.costliest = nil, nil
	b := Bound{Most: c.most(c.charges(calls, nil))}
	seen := map[*blueprint.Fanout]bool{}
	for _, fanout := range c.perItemOf {
		if !seen[fanout] {
			seen[fanout], b.PerItemOf = true, append(b.PerItemOf, fanout)
		}
	}
	return b
}

// A charge is some calls that the runs of a condition make.
type charge struct {
	when  cond
	count int64
	at    *symexec.Point
}

func product(x, y int64) int64 {
	if y != 0 && x > math.MaxInt64/y {
		return math.MaxInt64
	}
	return x * y
}

// outermostSummary returns the outermost summary that holds a call and lies within a frame, or nil.
func outermostSummary(call *symexec.Call, within *symexec.Frame) (summary *symexec.Frame) {
	for frame := call.Frame; frame != within; frame = frame.Outer {
		if frame.Count != nil {
			summary = frame
		}
	}
	return summary
}

// charges turns calls within a frame into charges. All those of a summary make one: its most passes times the most in one.
func (c *counter) charges(calls []*symexec.Call, within *symexec.Frame) (all []charge) {
	for len(calls) > 0 {
		first, summary := calls[0], outermostSummary(calls[0], within)
		if summary == nil {
			if first.Made != never {
				all = append(all, charge{first.Made, 1, &first.Point})
			}
			calls = calls[1:]
			continue
		}
		n := 1
		for n < len(calls) && outermostSummary(calls[n], within) == summary {
			n++
		}
		times := c.mostTimes(summary, first)
		if times == unbounded {
			times, c.perItemOf = c.anyWidth, append(c.perItemOf, summary.Node.(*blueprint.Fanout))
		}
		if inner := c.charges(calls[:n], summary); times == 1 {
			all = append(all, inner...)
		} else if len(inner) > 0 {
			all = append(all, charge{summary.Start.Path, product(times, c.most(inner)), &summary.Start})
		}
		calls = calls[n:]
	}
	return all
}

// mostTimes returns the most rounds or lanes that a summary stands for.
func (c *counter) mostTimes(summary *symexec.Frame, inside *symexec.Call) int64 {
	if times, known := c.times[summary]; known {
		return times
	}
	canBe := func(n int64) bool {
		c.Refuel(fuelPerRead)
		return c.isPossible(&inside.Point, c.And(summary.Start.Path, c.Less(c.Number(float64(n-1)), summary.Count)))
	}
	const anyLength = 1 << 40
	_, bound := summary.Count.Bounds()
	least, most := int64(1), int64(min(bound, anyLength))
	if canBe(most) {
		least = most
	}
	for least < most {
		if middle := least + (most-least+1)/2; canBe(middle) {
			least = middle
		} else {
			most = middle - 1
		}
	}
	if most == anyLength {
		most = unbounded
	}
	c.times[summary] = most
	return most
}

// upperBound returns the most that a run is charged if the tests of unknown values are free, and wishes for such a run.
func (c *counter) upperBound(charges []charge) (int64, []cond) {
	terms := make([]bdd.Term, len(charges))
	for i, ch := range charges {
		terms[i] = bdd.Term{When: ch.when, Weight: ch.count}
	}
	return c.Maximize(terms, &c.work)
}

// mostSolved is the most charges for which comparisons of two unknown values are taken into account.
const mostSolved = 64

// most returns the most that one run is charged.
func (c *counter) most(charges []charge) int64 {
	if len(charges) == 1 {
		c.costliest = append(c.costliest, charges[0].when)
		return charges[0].count
	}
	upper, wishes := c.upperBound(charges)
	c.costliest = append(c.costliest, wishes...)
	if !c.HasTheory() || len(charges) > mostSolved {
		return upper
	}
	t := c.newTally(charges, 0)
	for _, ch := range charges {
		if !t.add(ch) {
			return upper
		}
	}
	for _, share := range slices.Backward(t.shares) {
		if c.isPossible(new(symexec.Point), share.runs) {
			return share.count
		}
	}
	return 0
}
