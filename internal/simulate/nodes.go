package simulate

import (
	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/syntax"
)

// node runs n, and returns the ctx after it.
func (p *play) node(n blueprint.Node, ctx *Value) (*Value, *Failure) {
	var after *Value
	f := p.spend(1, n.Source())
	if f == nil {
		after, f = p.enter(n, ctx)
	}
	if f == nil {
		return after, nil
	}
	if f.Node == nil {
		f.Node, f.Ctx = n, ctx
	}
	if _, leavesLane := n.(*blueprint.Fanout); leavesLane {
		f.Ctx = ctx
	}
	return nil, f
}

func (p *play) enter(n blueprint.Node, ctx *Value) (*Value, *Failure) {
	if p.Enter != nil {
		p.Enter(n)
	}
	switch n := n.(type) {
	case *blueprint.Step:
		return p.step(n, ctx)
	case *blueprint.Seq:
		var f *Failure
		for i := 0; i < len(n.Children) && f == nil; i++ {
			ctx, f = p.node(n.Children[i], ctx)
		}
		return ctx, f
	case *blueprint.Branch:
		return p.branch(n, ctx)
	case *blueprint.Loop:
		return p.loop(n, ctx)
	case *blueprint.Fanout:
		return p.fanout(n, ctx)
	case *blueprint.Try:
		return p.try(n, ctx)
	case *blueprint.Assign:
		value, f := p.eval(n.Value, ctx)
		if f != nil {
			return nil, f
		}
		p.note(Event{Kind: EventAssign, Node: n, Value: value})
		return p.write(n.At, ctx, value)
	}
	return nil, unreadable(n.Source())
}

// nested runs n one level further into the trace.
func (p *play) nested(n blueprint.Node, ctx *Value) (*Value, *Failure) {
	p.depth++
	defer func() { p.depth-- }()
	return p.node(n, ctx)
}

func (p *play) step(n *blueprint.Step, ctx *Value) (*Value, *Failure) {
	input, f := p.eval(n.In, ctx)
	if f != nil {
		return nil, f
	}
	if p.BeforeStep != nil && !p.BeforeStep(n, ctx) {
		return nil, fail(Stopped, n.Src, "the run was stopped before this step")
	}
	output, f := p.dispatch(n, input)
	chosen := f != nil || p.Order[len(p.Order)-1].Answer != Answer{}
	p.note(Event{Kind: EventStep, Node: n, Input: input, Value: output, Failure: f, chosen: chosen})
	if f != nil {
		return nil, f
	}
	return p.write(n.Out, ctx, output)
}

func (p *play) branch(n *blueprint.Branch, ctx *Value) (*Value, *Failure) {
	cond, f := p.eval(n.Cond, ctx)
	if f != nil {
		return nil, f
	}
	if cond.Kind != syntax.Bool {
		return nil, fail(NonBoolCond, n.Cond.Source(), "a branch needs true or false, and this is %s", describe(cond)).
			help("compare it with something, or test it with `exists`").blame(cond).in(n.Cond).of(cond.Brief())
	}
	arm := n.Else
	if cond.truthy() {
		arm = n.Then
	}
	// The author of a pipeline sees a list of stages, and none of the nesting that it is built with.
	if maker := syntax.MakerOf(n.Src); maker != nil {
		if !maker.Is(syntax.OptionLane) {
			p.note(Event{Kind: EventBranch, Node: n, Value: cond})
		}
		return p.node(arm, ctx)
	}
	p.note(Event{Kind: EventBranch, Node: n, Value: cond})
	return p.nested(arm, ctx)
}

// framed runs the body of a loop or a fanout as one round or lane.
func (p *play) framed(frame Frame, body blueprint.Node, ctx *Value) (*Value, *Failure) {
	p.frames = append(p.frames, frame)
	defer func() { p.frames = p.frames[:len(p.frames)-1] }()
	return p.nested(body, ctx)
}

func (p *play) loop(n *blueprint.Loop, ctx *Value) (*Value, *Failure) {
	if n.Unknown("max") {
		return nil, unreadable(n.Src)
	}
	for rounds := 0; ; rounds++ {
		var f *Failure
		ctx, f = p.write(n.Counter, ctx, integer(rounds))
		if f != nil {
			return nil, f
		}
		var cond *Value
		if int64(rounds) < int64(n.Max) {
			// The condition counts as a part of the round that it may start.
			p.frames = append(p.frames, Frame{n, rounds})
			cond, f = p.eval(n.Cond, ctx)
			p.frames = p.frames[:len(p.frames)-1]
		}
		if f != nil {
			return nil, f
		}
		if cond == nil || !cond.truthy() {
			p.note(Event{Kind: EventLoopEnd, Node: n, Count: rounds, Value: cond})
			return ctx, nil
		}
		p.note(Event{Kind: EventRound, Node: n, Count: rounds + 1})
		ctx, f = p.framed(Frame{n, rounds}, n.Body, ctx)
		if f != nil {
			return nil, f
		}
	}
}

func (p *play) try(n *blueprint.Try, ctx *Value) (*Value, *Failure) {
	p.note(Event{Kind: EventTry, Node: n})
	after, f := p.nested(n.Body, ctx)
	if f == nil || f.Aborted() {
		return after, f
	}
	p.Caught = append(p.Caught, f)
	p.note(Event{Kind: EventRollback, Node: n, Failure: f})
	if n.ErrAt != nil {
		ctx, f = p.write(n.ErrAt, ctx, text(f.Error()))
		if f != nil {
			return nil, f
		}
	}
	return p.nested(n.Catch, ctx)
}
