package dataflow

import (
	"strconv"
	"strings"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/near"
)

// An analysis runs a flow once for all runs together. Each value is a list of
// alternatives, each under the condition of the runs that hold it.
type analysis struct {
	logic
	tables
	position
	blueprint *blueprint.Blueprint
	agents    map[string]*blueprint.Agent
	outline   *outline
	// launchKnown is set when the launch is a given one.
	launchKnown bool
	// merging is how deep in two objects a join of them is.
	merging int

	keys    map[string]key
	names   []string
	objects map[*blueprint.Value]*atom
	texts   map[*blueprint.Value]string
	derived map[derivation]*atom
	// chaos is what unreadable nodes make of the ctx, in the runs of scrambled.
	chaos     *atom
	scrambled cond

	root         *place
	foundWriters bool
	spellings    *near.Index
	inputs       []*input

	// failed are the runs that have failed in the innermost try or lane that takes failures.
	failed cond
	// notFound are the runs in which the operand of an `exists` has missed a path.
	notFound cond
	assumed  assumptions
	// rounds counts the rounds and lanes begun.
	rounds int

	faults    []*finding
	faultAt   map[blueprint.Expr]*finding
	decisions map[blueprint.Node]*decision
	decided   []*decision
	// pruned is set once a value that the flow assigns has ruled an arm out.
	pruned bool
	// snapshots is nil unless the analysis is run for its scopes.
	snapshots map[part][]snapshot
}

// A position is where the analysis stands.
type position struct {
	ctx value
	// runs are those that get here, had none failed.
	runs cond
	node blueprint.Node
	// way holds the turns that enclose the node.
	way *turn
	// within is the innermost lane whose items are known.
	within *lane
	// catching is set where a failure does not end the run; guarded, where a try takes it.
	catching, guarded bool
	// probing is set in the operand of an `exists`.
	probing bool
	// again is set in all rounds of a loop but the first.
	again bool
	// ghost is set in what no run reaches, which is visited only for its scopes.
	ghost bool
	// passes is how often the loops from here down may multiply a visit; 0 outside loops.
	passes int
}

func (a *analysis) mayFail(runs cond) {
	if a.catching {
		a.failed = a.or(a.failed, runs)
	}
}

func (a *analysis) run(n blueprint.Node) {
	a.node = n
	a.record(n)
	a.credit += creditPerVisit
	if a.passes == 0 {
		a.refuel(64)
	}
	switch n := n.(type) {
	case *blueprint.Seq:
		for _, child := range n.Children {
			a.run(child)
		}
	case *blueprint.Step:
		a.eval(n.In)
		if a.catching {
			a.mayFail(a.and(a.runs, a.choose(free)))
		}
		a.write(n.Out, a.answer(n, free))
	case *blueprint.Assign:
		a.write(n.At, a.eval(n.Value).writtenBy(n))
	case *blueprint.Branch:
		a.branch(n)
	case *blueprint.Try:
		a.try(n)
	case *blueprint.Loop:
		a.loop(n)
	case *blueprint.Fanout:
		a.fanout(n)
	default:
		a.mayFail(a.and(a.runs, a.choose(vague)))
		a.ctx = a.scramble(a.ctx)
	}
}

// arm runs what a node does in the runs of c, and returns the ctx after it, or nil if there are none.
func (a *analysis) arm(c cond, taken bool, body func()) value {
	outer := a.position
	var after value
	if runs := a.and(a.runs, c); runs == never {
		a.haunt(body)
	} else {
		a.runs, a.way = runs, &turn{Turn{a.node, taken}, a.ctx, a.way}
		body()
		after = a.ctx
	}
	a.position = outer
	return after
}

func (a *analysis) join(c cond, yes, no value) value {
	switch {
	case yes == nil && no == nil:
		return a.ctx
	case yes == nil:
		return no
	case no == nil:
		return yes
	}
	return a.either(c, yes, no)
}

func (a *analysis) branch(n *blueprint.Branch) {
	v := a.eval(n.Cond)
	c := a.truthy(v)
	if !a.require(a.ranked(v, rankFalse, rankNumber), NotBoolean, n.Cond, v) {
		c = a.choose(vague)
	}
	a.decide(n, c)
	yes := a.arm(c, true, func() { a.run(n.Then) })
	no := a.arm(c.not(), false, func() { a.run(n.Else) })
	a.ctx = a.join(c, yes, no)
}

func (a *analysis) try(n *blueprint.Try) {
	outer, failedBefore := a.position, a.failed
	a.catching, a.guarded, a.failed = true, true, never
	a.run(n.Body)
	done, failed := a.ctx, a.failed
	a.position, a.failed = outer, failedBefore
	a.decide(n, failed.not())
	caught := a.arm(failed, false, func() {
		if n.ErrAt != nil {
			a.write(n.ErrAt, errorText(free))
		}
		a.run(n.Catch)
	})
	if !a.meets(a.runs, failed.not()) {
		done = nil
	}
	a.ctx = a.join(failed, caught, done)
}

func errorText(c choice) value {
	text := unknownOf(c, rankString, rankArray)
	text.sym.ladder = []rung{{stringAtom("").cut(true), never}}
	return only(text)
}

// answer is what a step's agent may give.
func (a *analysis) answer(n *blueprint.Step, c choice) value {
	agent := a.agents[n.Ref.String()]
	switch {
	case n.Ref == nil || agent == nil || agent.Unknown("verdict"):
		return only(anything(vague))
	case agent.Verdict == nil:
		return only(anything(c))
	}
	contract := agent.Verdict
	if len(contract.Values) == 0 || contract.Unknown("channel", "values") {
		return only(anything(vague))
	}
	channel := inPart
	if contract.Channel == blueprint.ChannelBody {
		channel = inBody
	}
	verdict := a.oneOf(len(contract.Values), c, func(i int) value {
		text := contract.Values[i].Text
		x := stringAtom(text)
		x.verdict = channel
		if parsed := asJSON(text); parsed != nil {
			return a.either(a.choose(vague), only(parsed), only(x))
		}
		return only(x)
	})
	if channel == inBody {
		return verdict
	}
	parts := &atom{form: object, rank: rankObject, sym: unknownOf(c, rankObject, rankEnd).sym, members: a.with(0, a.key("verdict"), verdict)}
	members := a.with(a.with(0, a.key("out"), only(anything(c))), a.key("parts"), only(parts))
	return only(&atom{form: object, rank: rankObject, verdict: channel, members: members})
}

// asJSON returns the other value that a verdict's text may arrive as, or nil.
func asJSON(text string) *atom {
	switch {
	case text == "":
		return nil
	case text == "true":
		return trueAtom
	case text == "false":
		return falseAtom
	case text == "null":
		return nullAtom
	case text[0] == '{' || text[0] == '[':
		return anything(vague)
	case strings.IndexByte("-0123456789", text[0]) >= 0:
		if n, err := strconv.ParseFloat(text, 64); err == nil {
			return numberAtom(n)
		}
	}
	return nil
}

// oneOf is any of count values, which must be at least one.
// Each but the first has a variable, and they are made in a row: the last that is true picks its value.
func (a *analysis) oneOf(count int, c choice, nth func(int) value) value {
	if count > mostAlternatives {
		return only(anything(vague))
	}
	first := len(a.plain)
	for range count - 1 {
		a.choose(c)
	}
	v := nth(0)
	for i := 1; i < count; i++ {
		v = a.either(a.plain[first+i-1], nth(i), v)
	}
	return v
}

func (a *analysis) fanout(n *blueprint.Fanout) {
	items := a.eval(n.Items)
	picksOne := n.Join == blueprint.JoinAny || n.Join == blueprint.JoinRace
	isList := a.require(a.ranked(items, rankArray, rankObject), NotList, n.Items, items)
	if !isList {
		items = only(anything(vague))
	}
	width := a.length(items)
	filled := a.filled(width)
	if picksOne {
		if isList && !a.require(filled, NoItems, n.Items, items) {
			items = only(anything(vague))
		}
		filled = always
	}
	a.decide(n, filled).widen(items)
	end := a.arm(filled, true, func() { a.runLane(n, items) })
	switch {
	case n.Join == "":
		a.write(n.Out, only(anything(vague)))
	case picksOne:
		a.write(n.Out, end.orNone().writtenBy(n))
	default:
		list := unknownOf(vague, rankArray, rankObject)
		list.sym.length, list.sym.outcomes = width, n.Join == blueprint.JoinAllSettled
		a.write(n.Out, only(list))
	}
}

// runLane runs one lane, which stands for each.
func (a *analysis) runLane(n *blueprint.Fanout, items value) {
	a.rounds++
	// Where lanes may fail, an item that makes its lane fail is no mistake.
	forgiving, c := n.Join != blueprint.JoinAll && n.Join != blueprint.JoinRace, free
	if forgiving {
		c = vague
	}
	var item value
	for _, list := range items {
		var each value
		switch {
		case list.form == unknown && list.sym.outcomes:
			each = a.laneOutcome()
		case list.form == unknown:
			each = only(anything(list.sym.choice))
		case list.rank == rankArray && len(list.src.Children) > 0:
			first, count := len(a.plain), len(list.src.Children)
			each = a.oneOf(count, c, func(i int) value { return only(a.literal(list.src.Children[i])) })
			if len(items) == 1 && count <= mostAlternatives {
				a.within = &lane{n, first, count, a.within}
			}
		}
		for _, x := range each {
			x.when = a.and(x.when, list.when)
			item = a.add(item, x)
		}
	}
	a.write(n.Bind, item.settled())
	failed := a.failed
	a.catching = a.catching || forgiving
	a.run(n.Body)
	if n.Join == blueprint.JoinAllSettled {
		a.failed = failed
	}
}

// laneOutcome is an item of what `all_settled` gives. Which of its keys go together is not followed.
func (a *analysis) laneOutcome() value {
	members := a.with(0, a.key("status"), errorText(vague))
	for _, name := range []string{"value", "reason"} {
		x := anything(vague)
		x.sym.parent, x.sym.presence, x.sym.hasPresence = a.chaos.sym, a.choose(vague), true
		members = a.with(members, a.key(name), value{{when: always, unchecked: true, atom: x}})
	}
	return only(&atom{form: object, rank: rankObject, members: members})
}
