package symexec

import (
	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/symbolic"
)

func (x *executor) run(n blueprint.Node) {
	select {
	case <-x.cancelled:
		return
	default:
	}
	x.Node = n
	x.visit(n)
	x.Refuel(fuelPerNode)
	switch n := n.(type) {
	case *blueprint.Seq:
		for _, child := range n.Children {
			x.run(child)
		}
	case *blueprint.Step:
		x.eval(n.In)
		x.write(n.Out, x.call(n))
	case *blueprint.Assign:
		x.write(n.At, x.eval(n.Value))
	case *blueprint.Branch:
		x.branch(n)
	case *blueprint.Try:
		x.try(n)
	case *blueprint.Loop:
		x.loop(n)
	case *blueprint.Fanout:
		x.fanout(n)
	default:
		x.mayFail(x.Ambiguous)
		x.scramble()
	}
}

// mayFail lets a callee fail, by a new choice. Where that would end the run, it needs no choice: nothing follows.
func (x *executor) mayFail(choose func() Cond) Cond {
	if x.Catcher == nil {
		return never
	}
	fails := choose()
	x.fail(Failure{Cause: Callee, When: fails})
	return fails
}

// decide records that the current node goes one way in the runs of taken.
func (x *executor) decide(taken Cond) *Decision {
	d := &Decision{Point: x.here(), Taken: taken}
	d.Yes, d.No = Arm{d, x.And(x.Path, taken)}, Arm{d, x.And(x.Path, taken.Not())}
	x.Decisions = append(x.Decisions, d)
	return d
}

// take runs body in an arm, and returns the ctx after it; or nil if no run takes the arm.
func (x *executor) take(arm *Arm, body func()) *symbolic.Value {
	if arm.Path == never {
		x.skip(body)
		return nil
	}
	outer := x.Point
	x.Arm = arm
	x.restrict(arm.Path)
	body()
	after := x.Ctx
	x.returnTo(&outer)
	x.Ctx = outer.Ctx
	return after
}

// join sets the ctx after the arms of a decision.
func (x *executor) join(d *Decision, yes, no *symbolic.Value) {
	switch {
	case d.No.Path == never && yes != nil:
		x.Ctx = yes
	case d.Yes.Path == never && no != nil:
		x.Ctx = no
	case yes != nil && no != nil:
		x.Ctx = x.Choose(d.Taken, yes, no)
	}
}

func (x *executor) branch(n *blueprint.Branch) {
	v := x.eval(n.Cond)
	wrong := x.demand(Failure{Cause: NotBoolean, Expr: n.Cond}, v, symbolic.Bool)
	taken := x.Has(v, symbolic.True)
	if wrong != never {
		taken = x.Ite(wrong, x.Ambiguous(), taken)
	}
	d := x.decide(taken)
	yes := x.take(&d.Yes, func() { x.run(n.Then) })
	no := x.take(&d.No, func() { x.run(n.Else) })
	x.join(d, yes, no)
}

func (x *executor) try(n *blueprint.Try) {
	before := x.Ctx
	failed := x.catching(n, func() { x.run(n.Body) }).Failed
	done := x.Ctx
	x.Ctx = before
	d := x.decide(failed.Not())
	caught := x.take(&d.No, func() {
		if n.ErrAt != nil {
			x.write(n.ErrAt, x.ErrorText())
		}
		x.run(n.Catch)
	})
	x.join(d, done, caught)
}
