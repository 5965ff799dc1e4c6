package dataflow

import (
	"math"
	"slices"

	"github.com/bpc/bpc/blueprint"
)

// A loop is followed round by round as far as it can be afforded. The last pass
// then stands for all later rounds too, with what the body writes made vague.
const (
	// plainRounds show all that a loop of steps does.
	plainRounds = 3
	// countedRounds are followed where the loop reads its counter, or does arithmetic.
	countedRounds = mostAlternatives - 2
	// mostPasses bounds the visits to a node, however many loops enclose it,
	mostPasses = 64
	// and mostVisits those to all nodes of a loop, which gets two passes in any case.
	mostVisits = 4096
)

func (a *analysis) loop(n *blueprint.Loop) {
	outer, shape := a.position, a.outline.loop(n)
	most, passes := int(n.Max), min(shape.settles, countedRounds)
	if n.Unknown("max") {
		a.ctx, most = a.scramble(a.ctx), math.MaxInt32
	}
	if shape.counts || shape.testsCounter {
		passes = countedRounds
	}
	if a.passes == 0 {
		a.passes = min(max(mostVisits/shape.size/(shape.loops+1), 2), mostPasses)
	}
	if shape.loops > 0 {
		passes = min(passes, max(plainRounds, a.passes/8))
	}
	passes = min(passes, a.passes, most)
	a.passes /= max(passes, 1)

	a.write(n.Counter, only(numberAtom(0)))
	if most == 0 {
		a.decide(n, never)
		a.visitUnreached(func() { a.eval(n.Cond); a.run(n.Body) })
	} else {
		a.round(n, 0, passes, most)
	}
	outer.ctx = a.ctx
	a.position = outer
}

// round runs the loop on from the test that follows done rounds.
func (a *analysis) round(n *blueprint.Loop, done, passes, most int) {
	a.rounds++
	c := a.truthy(a.eval(n.Cond))
	if n.Unknown("max") {
		c = a.and(c, a.choose(vague))
	}
	if done == 0 {
		a.decide(n, c)
	}
	if done > 0 && !a.meets(a.runs, c) {
		return
	}
	after := a.arm(c, true, func() {
		if done+1 == passes && passes < most {
			a.lastRounds(n, done, most)
			return
		}
		a.reach(n, done+1)
		a.run(n.Body)
		a.node, a.again = n, true
		a.write(n.Counter, only(numberAtom(float64(done+1))))
		if done+1 < most {
			a.round(n, done+1, passes, most)
		}
	})
	skipped := a.ctx
	if !a.meets(a.runs, c.not()) {
		skipped = nil
	}
	a.ctx = a.join(c, after, skipped)
}

// lastRounds runs the body once for two things: the round after done, and any later one that is the last.
func (a *analysis) lastRounds(n *blueprint.Loop, done, most int) {
	shape := a.outline.loop(n)
	later := a.choose(free)
	goesOn := never
	laterCtx := a.arm(later, true, func() {
		a.again = true
		a.ctx = a.afterSomeRounds(a.ctx, shape)
		a.write(n.Counter, only(wholeNumber(vague, float64(done+1), float64(most-1))))
		goesOn = a.truthy(a.eval(n.Cond))
	})
	a.reach(n, done+1)
	if a.meets(a.and(a.runs, later), goesOn) {
		a.reach(n, most)
	}
	a.ctx = a.join(later, laterCtx, a.ctx)
	// Where the test fails in the vague state, the loop ended in an earlier round, which `later` covers.
	enters := a.or(later.not(), goesOn)
	after := a.arm(enters, true, func() {
		a.run(n.Body)
		a.node, a.again = n, true
		next := only(numberAtom(float64(done + 1)))
		a.write(n.Counter, a.either(later, only(wholeNumber(vague, float64(done+2), float64(most))), next))
		var unfinished cond
		a.arm(always, true, func() {
			// The test after the last round is not made, so only the first kind of run is sure to make it.
			a.runs = a.and(a.runs, a.or(later.not(), a.choose(vague)))
			unfinished = a.and(later.not(), a.truthy(a.eval(n.Cond)))
		})
		// What counts nothing can repeat its last round to the end; anything else may go on to change.
		end := a.ctx
		if shape.counts || done+1 < shape.settles {
			end = a.afterSomeRounds(end, shape)
		}
		if path, ok := destination(n.Counter); ok {
			count := value{{when: always, atom: wholeNumber(vague, float64(done+2), float64(most)), by: n}}
			end = a.put(end, path.Keys, 0, count, a.runs, new(blockage))
		}
		a.ctx = a.either(unfinished, end, a.ctx)
	})
	a.ctx = a.join(enters, after, a.ctx)
}

// afterSomeRounds is ctx with each write of a loop's body made, or not made.
func (a *analysis) afterSomeRounds(ctx value, shape *loopShape) value {
	for _, w := range shape.writes {
		if a.credit < -mostDebt {
			return only(anything(vague))
		}
		var v value
		switch n := w.node.(type) {
		case *blueprint.Step:
			v = a.answer(n, vague)
		case *blueprint.Try:
			v = errorText(vague)
		case *blueprint.Loop:
			v = only(unknownOf(vague, rankNumber, rankString))
		case *blueprint.Assign:
			if lit, ok := n.Value.(*blueprint.Lit); ok {
				v = only(a.literal(lit.Value))
			}
		}
		if v == nil {
			v = only(anything(vague))
		}
		ctx = a.either(a.choose(vague), a.put(ctx, w.path.Keys, 0, v.writtenBy(w.node), a.runs, new(blockage)), ctx)
	}
	if shape.broken || len(shape.writes) > mostLoopWrites {
		return a.scramble(ctx)
	}
	return ctx
}

// mostLoopWrites is how many writes of a body are made vague one by one; beyond it, all of the ctx is.
const mostLoopWrites = 256

// A loopShape is what the text of a loop says of it.
type loopShape struct {
	// size counts its nodes and expressions, and loops the loops among them.
	size, loops int
	// settles is the round by which a loop that does not count has shown all that it does.
	settles int
	// writes are those that outlast a round, parents first.
	writes []nodeWrite
	// counts is set if the body reads the counter, or does arithmetic.
	counts, testsCounter, broken bool
}

type nodeWrite struct {
	node blueprint.Node
	path blueprint.Path
}

func (o *outline) loop(n *blueprint.Loop) *loopShape {
	if shape := o.loops[n]; shape != nil {
		return shape
	}
	shape := &loopShape{settles: plainRounds}
	o.loops[n] = shape
	counter, _ := destination(n.Counter)
	counts := func(e blueprint.Expr) (found bool) {
		blueprint.WalkExpr(e, func(e blueprint.Expr) bool {
			shape.size++
			switch e := e.(type) {
			case *blueprint.PathExpr:
				found = found || e.Path.Overlaps(counter)
			case *blueprint.Binary:
				found = found || slices.Contains([]blueprint.Op{blueprint.OpAdd, blueprint.OpSub, blueprint.OpMul, blueprint.OpDiv, blueprint.OpMod}, e.Op)
			}
			return true
		})
		return found
	}
	shape.testsCounter = counts(n.Cond)
	blueprint.Walk(n.Body, func(inner blueprint.Node) bool {
		shape.size++
		// What an agent is told does not decide what the analysis lets it answer.
		if _, isStep := inner.(*blueprint.Step); counts(blueprint.Input(inner)) && !isStep {
			shape.counts = true
		}
		switch inner.(type) {
		case *blueprint.Loop:
			shape.loops++
		case *blueprint.Assign:
			shape.settles++ // each may pass a value on to the next round
		}
		return true
	})
	blueprint.Walk(n.Body, shape.addWrites)
	slices.SortStableFunc(shape.writes, func(v, w nodeWrite) int { return len(v.path.Keys) - len(w.path.Keys) })
	return shape
}

func (s *loopShape) addWrites(n blueprint.Node) bool {
	targets := blueprint.Targets(n)
	_, isFanout := n.(*blueprint.Fanout)
	if isFanout {
		targets = targets[1:]
	}
	if _, bad := n.(*blueprint.BadNode); bad {
		s.broken = true
	}
	for _, target := range targets {
		if path, ok := destination(target); !ok {
			s.broken = true
		} else if len(s.writes) <= mostLoopWrites {
			s.writes = append(s.writes, nodeWrite{n, path})
		}
	}
	return !isFanout
}
