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
	callsOf map[string]agentCalls
	// judges has, for each variable that stands for a verdict, the gates of its agent, and the index of that agent's first call.
	judges map[bdd.Var]*judgeGates
	// verdicts has those of each agent, in order.
	verdicts map[string][]string
	states   map[Gate]*gateStates
	routers  map[string]*router
	// sample is the run that routeOf tries.
	sample *bdd.Assignment
}

// agentCalls are the calls of one agent.
type agentCalls struct {
	indexes []int
	// called is the runs that make any of them.
	called cond
}

// gateStates are the runs that are at a gate.
type gateStates struct {
	// calls are those of its agent. After has the runs before the first of them, and after each.
	calls []int
	after []cond
	// settled is some runs of which, once those calls are over, all are at the gate (if isAt) or none.
	settled cond
	isAt    bool
}

type judgeGates struct {
	gates []Gate
	first int
}

func agentOf(call *symexec.Call) string { return call.Node.(*blueprint.Step).Ref.String() }

func (r *Runs) calls(agent string) agentCalls {
	if r.callsOf == nil {
		r.callsOf, r.states = map[string]agentCalls{}, map[Gate]*gateStates{}
		for i, call := range r.a.Calls {
			r.a.Refuel(fuelPerRead)
			c := r.callsOf[agentOf(call)]
			r.callsOf[agentOf(call)] = agentCalls{append(c.indexes, i), r.a.Or(c.called, call.Made)}
		}
	}
	return r.callsOf[agent]
}

// GatesBefore returns the gates of each agent on whose verdict it may depend whether another is called.
// An agent's verdicts are those of its contract, or else the strings that its answer is compared with.
func (r *Runs) GatesBefore(agent string) (byJudge [][]Gate) {
	var made []cond
	for _, i := range r.calls(agent).indexes {
		made = append(made, r.a.Calls[i].Made)
	}
	r.findJudges()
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
	if r.judges != nil {
		return
	}
	r.judges, r.verdicts = map[bdd.Var]*judgeGates{}, map[string][]string{}
	r.routers, r.sample = map[string]*router{}, r.a.NewAssignment()
	for i, first := range r.a.Calls {
		agent := agentOf(first)
		if r.calls(agent).indexes[0] != i {
			continue
		}
		var texts []string
		var tests []cond
		for _, i := range r.calls(agent).indexes {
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
				j.gates, r.verdicts[agent] = append(j.gates, Gate{agent, text}), append(r.verdicts[agent], text)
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

// gives returns the runs in which the answer of a call is a verdict.
func (r *Runs) gives(call *symexec.Call, verdict string) cond {
	r.a.Refuel(fuelPerRead)
	return r.a.Equal(r.verdictOf(call), r.a.String(verdict))
}

func (r *Runs) statesOf(gate Gate) *gateStates {
	if s := r.states[gate]; s != nil {
		return s
	}
	a, s := r.a, &gateStates{calls: r.calls(gate.Agent).indexes, after: []cond{bdd.Of(gate.Verdict == "")}}
	for _, i := range s.calls {
		a.Refuel(fuelPerRead)
		now := a.Calls[i].Fails
		if gate.Verdict != "" {
			now = a.And(now.Not(), r.gives(a.Calls[i], gate.Verdict))
		}
		s.after = append(s.after, a.Ite(a.Calls[i].Made, now, s.after[len(s.after)-1]))
	}
	r.states[gate] = s
	return s
}

// before returns the runs that are at the gate just before a call.
func (s *gateStates) before(call int) cond {
	earlier, _ := slices.BinarySearch(s.calls, call)
	return s.after[earlier]
}

// atLast returns the runs that are at the gate once all the calls of its agent are over.
func (s *gateStates) atLast() cond { return s.after[len(s.after)-1] }

// A router is a judge with many verdicts.
type router struct {
	// ends has, for each verdict, the runs in which it is the last.
	ends []cond
	// verdict is the last one in all of runs, or "" if they differ in it.
	runs    cond
	verdict string
}

// routeOf returns the last verdict that a router has given in all of some runs, if there is one.
// It tries that of one run, which spares a flow of n routes n questions about each.
func (r *Runs) routeOf(runs cond, judge string) (verdict string, found bool) {
	const few = 8
	r.findJudges()
	verdicts := r.verdicts[judge]
	if len(verdicts) <= few {
		return "", false
	}
	rt := r.routers[judge]
	if rt == nil {
		rt = new(router)
		for _, verdict := range verdicts {
			rt.ends = append(rt.ends, r.statesOf(Gate{judge, verdict}).atLast())
		}
		r.routers[judge] = rt
	}
	if rt.runs != runs {
		rt.runs, rt.verdict = runs, ""
		r.sample.Reset()
		r.sample.Satisfy(runs)
		r.a.Refuel(fuelPerRead)
		if i := slices.IndexFunc(rt.ends, r.sample.Decide); i >= 0 && !r.a.Meets(runs, rt.ends[i].Not()) {
			rt.verdict = verdicts[i]
		}
	}
	return rt.verdict, rt.verdict != ""
}

// MayCall reports whether a run may call an agent at a gate. It is quick, and false only if none can.
func (r *Runs) MayCall(agent string, gate Gate) bool {
	a, own, judged := r.a, r.calls(agent), r.calls(gate.Agent).indexes
	if own.called == never {
		return false
	}
	if len(judged) > 0 && judged[len(judged)-1] >= own.indexes[0] {
		return slices.ContainsFunc(own.indexes, func(i int) bool {
			a.Refuel(fuelPerRead)
			return a.Meets(a.Calls[i].Made, r.statesOf(gate).before(i))
		})
	}
	if verdict, isRoute := r.routeOf(own.called, gate.Agent); isRoute {
		return gate.Verdict == verdict
	}
	// In a pipeline, the runs that call an agent are among those that called the one before, and so inherit
	// its answer. That inclusion is the same question for every gate, which the diagrams then have cached.
	s := r.statesOf(gate)
	a.Refuel(fuelPerRead)
	if a.Meets(own.called, s.settled.Not()) {
		at := a.And(own.called, s.atLast())
		if at != never && at != own.called {
			return true
		}
		s.isAt = at != never
	}
	s.settled = own.called
	return s.isAt
}

// KeepsGatesOf reports whether the flow makes the calls of an older one in the same order and on the same
// conditions, so that no gate can be lost. Calls of other agents do not count. It takes linear time.
func (r *Runs) KeepsGatesOf(old *Runs) bool {
	calls := slices.DeleteFunc(slices.Clone(r.a.Calls), func(call *symexec.Call) bool { return old.calls(agentOf(call)).indexes == nil })
	old.findJudges()
	same := bdd.NewRenaming(old.a.Manager, r.a.Manager)
	return slices.EqualFunc(old.a.Calls, calls, func(was, now *symexec.Call) bool {
		if agentOf(was) != agentOf(now) || !same.Matches(was.Made, now.Made) || !same.Matches(was.Fails, now.Fails) {
			return false
		}
		return !slices.ContainsFunc(old.verdicts[agentOf(was)], func(verdict string) bool {
			return !same.Matches(old.gives(was, verdict), r.gives(now, verdict))
		})
	})
}

// CanCall looks for a run that calls an agent at a gate.
func (r *Runs) CanCall(ctx context.Context, agent string, gate Gate) (answer Answer) {
	for _, i := range r.calls(agent).indexes {
		r.a.Refuel(fuelPerRead)
		q := witness.Question{At: &r.a.Calls[i].Point, Goal: r.statesOf(gate).before(i), Likely: true}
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
			at = call.Output == nil && g.Verdict == ""
			if call.Output != nil && g.Verdict != "" {
				at = cmp.Or(call.Output.Get(blueprint.PartsKey, blueprint.VerdictKey), call.Output).Text == g.Verdict
			}
		}
	}
	return -1
}
