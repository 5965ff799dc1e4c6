package dataflow

import "github.com/bpc/bpc/blueprint"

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
		a.visitUnreached(body)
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
