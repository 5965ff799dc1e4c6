package symexec

import (
	"math"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/symbolic"
)

func (x *executor) loop(n *blueprint.Loop) {
	outer, most := x.Point, int64(n.Max)
	if n.Unknown("max") {
		x.scramble()
		most = math.MaxUint32
	}
	x.write(n.Counter, x.Number(0))
	if most == 0 {
		x.decide(never)
		x.skip(func() { x.eval(n.Cond); x.run(n.Body) })
		return
	}
	passes, done := x.affordable(int(min(most, math.MaxInt32)), n.Body)
	defer done()
	summarizes := int64(passes) < most
	if summarizes {
		passes = min(passes, efforts[x.Effort].somePasses)
	}
	// x.Ctx is that of the runs that are still in the loop, and after that of all.
	after, running := x.Ctx, always
	for round := range passes {
		frame := x.enter(outer.Frame, round)
		d := x.decide(x.goesOn(n))
		d.Round = round
		if d.Yes.Path == never {
			if round == 0 {
				x.skip(func() { x.run(n.Body) })
			}
			break
		}
		if d.No.Path != never {
			running = x.And(running, d.Taken)
		}
		x.Arm = &d.Yes
		x.restrict(d.Yes.Path)
		frame.Start = x.here()
		if round+1 == passes && summarizes {
			x.remainingRounds(n, most)
		} else {
			x.run(n.Body)
			x.Node = n
			x.write(n.Counter, x.Number(float64(round+1)))
		}
		after, x.Arm = x.Choose(running, x.Ctx, after), outer.Arm
	}
	x.returnTo(&outer)
	x.Ctx = after
}

func (x *executor) goesOn(n *blueprint.Loop) Cond {
	holds := x.Has(x.eval(n.Cond), symbolic.Truthy)
	if n.Unknown("max") {
		return x.And(holds, x.Ambiguous())
	}
	return holds
}

// remainingRounds runs the body once for the last round of any run that is still in the loop.
// That is the current round, or one that comes after some more, which are not followed.
func (x *executor) remainingRounds(n *blueprint.Loop, most int64) {
	x.Summarized = true
	frame, before := x.Frame, x.Ctx
	first := x.Number(float64(frame.Index))
	skipped := x.NumberBetween(1, float64(most-1-int64(frame.Index)))
	later, skips := x.Arithmetic(blueprint.OpAdd, skipped, first), x.Choice()

	path := x.Path
	x.restrict(x.And(path, skips))
	x.havoc(n.Body, skipped)
	if counter, ok := Destination(n.Counter); ok {
		x.overwrite(always, counter, x.Written(later, n))
	}
	skips = x.And(skips, x.attempt(n.Cond, symbolic.Truthy))
	x.restrict(path)
	x.Ctx = x.Choose(skips, x.Ctx, before)
	frame.Count = x.Choose(skips, x.Arithmetic(blueprint.OpAdd, skipped, x.Number(1)), x.Number(1))
	x.Summaries = append(x.Summaries, frame)

	x.run(n.Body)
	x.Node = n
	rounds := x.Arithmetic(blueprint.OpAdd, frame.Count, first)
	x.write(n.Counter, rounds)

	// The round was the last only if no other follows it.
	x.enter(frame.Outer, frame.Index+1)
	x.restrict(x.And(path, x.Less(rounds, x.Number(float64(most)))))
	if x.Path != never {
		x.assume(x.goesOn(n))
	}
}
