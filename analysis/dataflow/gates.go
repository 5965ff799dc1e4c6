package dataflow

import (
	"cmp"
	"context"
	"slices"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/bdd"
	"github.com/bpc/bpc/internal/simulate"
	"github.com/bpc/bpc/internal/symbolic"
	"github.com/bpc/bpc/internal/symexec"
	"github.com/bpc/bpc/internal/witness"
)

// A Gate is the state in which the latest answer of an agent is a verdict.
// With no Verdict, the agent has not answered yet, or its latest call has failed.
type Gate struct{ Agent, Verdict string }

// gates is what has been worked out of a flow's gates.
type gates struct {
	// callsOf has each agent's calls as indexes.
	callsOf map[string][]int
	// judges has, for each variable that stands for a verdict, the gates of its agent, and the index of that agent's first call.
	judges map[bdd.Var]*judgeGates
	// states has the runs that are at a gate, before the first call of its agent and after each.
	states map[Gate][]cond
}

type judgeGates struct {
	gates []Gate
	first int
}

func (r *Runs) calls(agent string) []int {
	if r.callsOf == nil {
		r.callsOf, r.states = map[string][]int{}, map[Gate][]cond{}
		for i, call := range r.a.Calls {
			name := call.Node.(*blueprint.Step).Ref.String()
			r.callsOf[name] = append(r.callsOf[name], i)
		}
	}
	return r.callsOf[agent]
}

// GatesBefore returns the gates of each agent on whose verdict it may depend whether another is called.
// An agent's verdicts are those of its contract, or else the strings that its answer is compared with.
func (r *Runs) GatesBefore(agent string) (byJudge [][]Gate) {
	var made []cond
	for _, i := range r.calls(agent) {
		made = append(made, r.a.Calls[i].Made)
	}
	if r.judges == nil {
		r.findJudges()
	}
	var found []*judgeGates
	for _, v := range r.a.Support(made...) {
		if j := r.judges[v]; j != nil {
			found = append(found, j)
		}
	}
	slices.SortFunc(found, func(j, k *judgeGates) int { return j.first - k.first })
	for _, j := range slices.Compact(found) {
		byJudge = append(byJudge, j.gates)
	}
	return byJudge
}

func (r *Runs) findJudges() {
	r.judges = map[bdd.Var]*judgeGates{}
	for i, first := range r.a.Calls {
		agent := first.Node.(*blueprint.Step).Ref.String()
		if r.calls(agent)[0] != i {
			continue
		}
		var texts []string
		var tests []cond
		for _, i := range r.calls(agent) {
			if call := r.a.Calls[i]; r.a.IsTested(call.Answer) {
				r.a.Refuel(fuelPerRead)
				verdict := r.verdictOf(call)
				for _, text := range r.a.Strings(verdict) {
					texts, tests = append(texts, text), append(tests, r.a.Equal(verdict, r.a.String(text)))
				}
			}
		}
		j := &judgeGates{first: i}
		slices.Sort(texts)
		for _, text := range slices.Compact(texts) {
			if text != "" {
				j.gates = append(j.gates, Gate{agent, text})
			}
		}
		for _, v := range r.a.Support(tests...) {
			r.judges[v] = j
		}
	}
}

// verdictOf returns the verdict in a call's answer: a part, if it has one or the flow looks for one.
func (r *Runs) verdictOf(call *symexec.Call) *symbolic.Value {
	for _, alt := range r.a.Alternatives(call.Answer, always) {
		y := alt.Symbol
		looked := slices.ContainsFunc(y.Members(), func(m *symbolic.Symbol) bool { return m.Key == blueprint.PartsKey })
		if y.Type == nil && looked || y.Type != nil && r.a.Verdicts[y.Type.At(blueprint.PartsKey, blueprint.VerdictKey).Type] {
			return r.a.Present(r.a.Lookup(call.Answer, []string{blueprint.PartsKey, blueprint.VerdictKey}, always))
		}
	}
	return call.Answer
}

// state returns the runs that are at a gate just before a call.
func (r *Runs) state(gate Gate, call int) cond {
	a, own := r.a, r.calls(gate.Agent)
	after := r.states[gate]
	if after == nil {
		after = []cond{bdd.Of(gate.Verdict == "")}
		for _, i := range own {
			a.Refuel(fuelPerRead)
			now := a.Calls[i].Fails
			if gate.Verdict != "" {
				now = a.And(now.Not(), a.Equal(r.verdictOf(a.Calls[i]), a.String(gate.Verdict)))
			}
			after = append(after, a.Ite(a.Calls[i].Made, now, after[len(after)-1]))
		}
		r.states[gate] = after
	}
	earlier, _ := slices.BinarySearch(own, call)
	return after[earlier]
}

// MayCall reports whether a run may call an agent at a gate. It is quick, and false only if none can.
func (r *Runs) MayCall(agent string, gate Gate) bool {
	return slices.ContainsFunc(r.calls(agent), func(i int) bool {
		r.a.Refuel(fuelPerRead)
		return r.a.Meets(r.a.Calls[i].Made, r.state(gate, i))
	})
}

// CanCall looks for a run that calls an agent at a gate.
func (r *Runs) CanCall(ctx context.Context, agent string, gate Gate) (answer Answer) {
	for _, i := range r.calls(agent) {
		r.a.Refuel(fuelPerRead)
		q := witness.Question{At: &r.a.Calls[i].Point, Goal: r.state(gate, i), Likely: true}
		q.Shows = func(play func(simulate.Options) *simulate.Result) bool {
			return gate.FirstCall(agent, play(simulate.Options{NoTrace: true}).Order) >= 0
		}
		if r.ask(ctx, q, &answer) {
			break
		}
	}
	return answer
}

// FirstCall returns the index of the first call of an agent that a run has made at the gate, or -1.
func (g Gate) FirstCall(agent string, calls []simulate.Call) int {
	at := g.Verdict == ""
	for i, call := range calls {
		if call.Step.Ref.Text == agent && at {
			return i
		}
		if call.Step.Ref.Text == g.Agent {
			if at = call.Output == nil && g.Verdict == ""; call.Output != nil && g.Verdict != "" {
				at = cmp.Or(call.Output.Get(blueprint.PartsKey, blueprint.VerdictKey), call.Output).Text == g.Verdict
			}
		}
	}
	return -1
}
