// Package simulate runs a flow as the engine would, with made-up answers in place
// of agents. It starts no process and touches no file or network.
package simulate

import (
	"fmt"
	"sync"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/syntax"
)

// The budgets, which no `try` can catch.
const (
	// MaxSteps bounds the nodes and expressions that a run evaluates. Comparing or
	// measuring a large value counts for more than one.
	MaxSteps = 1_000_000
	// MaxCtxSize bounds the ctx as JSON, in bytes.
	MaxCtxSize = 16 << 20
	// MaxCtxDepth bounds the nesting of the ctx.
	MaxCtxDepth = 500
	// MaxTrace is how many events are kept.
	MaxTrace = 50_000
)

// Options describe one run.
type Options struct {
	// Launch is merged over `default_init_ctx`; nil passes nothing.
	Launch *syntax.Node
	// Answers are each agent's outputs, call by call; the last one stays. A nil
	// answer is a failure. An agent with none gives its first verdict value, or a placeholder.
	Answers map[string][]*syntax.Node
	// Observe, if set, sees the ctx as each expression is about to be evaluated.
	Observe func(e blueprint.Expr, ctx *Value)
}

// A Result is how a run went.
type Result struct {
	// Ctx is the final ctx, or nil if the run ended in Failure.
	Ctx     *Value
	Failure *Failure
	Trace   []Event
	// Omitted counts the events past MaxTrace.
	Omitted int
	// Calls counts the dispatches of each agent.
	Calls map[string]int
}

type run struct {
	Options
	Result
	agents   map[string]*blueprint.Agent
	literals map[*syntax.Node]*Value
	steps    int
	depth    int
	// writers has the latest target to write under each top-level key, in any lane or try.
	writers map[string]*blueprint.PathExpr
	// targets has the first in the flow, whether or not it has run.
	targets func() map[string]*blueprint.PathExpr
}

// Run runs the flow of b, which must have compiled without errors.
func Run(b *blueprint.Blueprint, opts Options) *Result {
	r := &run{Options: opts, agents: b.AgentsByName(), literals: map[*syntax.Node]*Value{}, writers: map[string]*blueprint.PathExpr{}}
	r.targets = sync.OnceValue(func() map[string]*blueprint.PathExpr { return firstTargets(b.Flow) })
	r.Calls = map[string]int{}
	r.Ctx, r.Failure = r.node(b.Flow, launchCtx(b.DefaultInitCtx, opts.Launch))
	return &r.Result
}

// launchCtx merges one level deep; a launch that is no object replaces the defaults.
func launchCtx(defaults, launch *syntax.Node) *Value {
	switch {
	case launch == nil && defaults == nil:
		return emptyObject
	case launch == nil:
		return fromTree(defaults)
	case !defaults.Is(syntax.Object) || !launch.Is(syntax.Object):
		return fromTree(launch)
	}
	ctx := fromTree(defaults)
	for _, member := range launch.Children {
		ctx = ctx.with(member.Key, fromTree(member))
	}
	return ctx
}

// spend charges the budget of steps for work done at src.
func (r *run) spend(steps int, src *syntax.Node) *Failure {
	if r.steps += steps; r.steps <= MaxSteps {
		return nil
	}
	return fail(LimitExceeded, src, "the run is still going after a million steps, which is where a simulation stops").
		help("look for a loop that does not end: its `cond` may need another `--answer`, or its `max` is very high")
}

func (r *run) node(n blueprint.Node, ctx *Value) (*Value, *Failure) {
	if f := r.spend(1, n.Source()); f != nil {
		return nil, f
	}
	switch n := n.(type) {
	case *blueprint.Step:
		return r.step(n, ctx)
	case *blueprint.Seq:
		var f *Failure
		for i := 0; i < len(n.Children) && f == nil; i++ {
			ctx, f = r.node(n.Children[i], ctx)
		}
		return ctx, f
	case *blueprint.Branch:
		return r.branch(n, ctx)
	case *blueprint.Loop:
		return r.loop(n, ctx)
	case *blueprint.Fanout:
		return r.fanout(n, ctx)
	case *blueprint.Try:
		return r.try(n, ctx)
	case *blueprint.Assign:
		value, f := r.eval(n.Value, ctx)
		if f != nil {
			return nil, f
		}
		r.note(Event{Kind: EventAssign, Node: n, Value: value})
		return r.write(n.At, ctx, value)
	}
	panic(fmt.Sprintf("simulate: %T in a Blueprint that compiled", n))
}

// nested runs n one level further into the trace.
func (r *run) nested(n blueprint.Node, ctx *Value) (*Value, *Failure) {
	r.depth++
	defer func() { r.depth-- }()
	return r.node(n, ctx)
}

func (r *run) step(n *blueprint.Step, ctx *Value) (*Value, *Failure) {
	input, f := r.eval(n.In, ctx)
	if f != nil {
		return nil, f
	}
	output, f := r.dispatch(n)
	r.note(Event{Kind: EventStep, Node: n, Input: input, Value: output, Failure: f})
	if f != nil {
		return nil, f
	}
	return r.write(n.Out, ctx, output)
}

func (r *run) branch(n *blueprint.Branch, ctx *Value) (*Value, *Failure) {
	cond, f := r.eval(n.Cond, ctx)
	if f != nil {
		return nil, f
	}
	if cond.Kind != syntax.Bool {
		return nil, fail(NonBoolCond, n.Cond.Source(), "a branch needs true or false, and this is %s", describe(cond)).
			help("compare it with something, or test it with `exists`").blame(cond)
	}
	r.note(Event{Kind: EventBranch, Node: n, Value: cond})
	if cond.truthy() {
		return r.nested(n.Then, ctx)
	}
	return r.nested(n.Else, ctx)
}

func (r *run) loop(n *blueprint.Loop, ctx *Value) (*Value, *Failure) {
	for rounds := 0; ; rounds++ {
		var f *Failure
		if ctx, f = r.write(n.Counter, ctx, integer(rounds)); f != nil {
			return nil, f
		}
		var cond *Value
		if rounds < int(n.Max) {
			if cond, f = r.eval(n.Cond, ctx); f != nil {
				return nil, f
			}
		}
		if cond == nil || !cond.truthy() {
			r.note(Event{Kind: EventLoopEnd, Node: n, Count: rounds, Value: cond})
			return ctx, nil
		}
		r.note(Event{Kind: EventRound, Node: n, Count: rounds + 1})
		if ctx, f = r.nested(n.Body, ctx); f != nil {
			return nil, f
		}
	}
}

func (r *run) try(n *blueprint.Try, ctx *Value) (*Value, *Failure) {
	r.note(Event{Kind: EventTry, Node: n})
	after, f := r.nested(n.Body, ctx)
	if f == nil || f.Kind == LimitExceeded {
		return after, f
	}
	r.note(Event{Kind: EventRollback, Node: n, Failure: f})
	if n.ErrAt != nil {
		if ctx, f = r.write(n.ErrAt, ctx, text(f.Error())); f != nil {
			return nil, f
		}
	}
	return r.nested(n.Catch, ctx)
}

func (r *run) fanout(n *blueprint.Fanout, ctx *Value) (*Value, *Failure) {
	items, f := r.eval(n.Items, ctx)
	if f != nil {
		return nil, f
	}
	if items.Kind != syntax.Array {
		return nil, fail(TypeError, n.Items.Source(), "a fanout needs a list of items, and this is %s", describe(items)).blame(items)
	}
	joined, f := r.lanes(n, ctx, items.Items)
	if f != nil {
		return nil, f
	}
	r.note(Event{Kind: EventJoin, Node: n, Count: len(items.Items), Value: joined})
	return r.write(n.Out, ctx, joined)
}

// lanes runs the lanes in order, and no more of them than the join needs.
func (r *run) lanes(n *blueprint.Fanout, ctx *Value, items []*Value) (*Value, *Failure) {
	picksOne := n.Join == blueprint.JoinAny || n.Join == blueprint.JoinRace
	if picksOne && len(items) == 0 {
		return nil, fail(TypeError, n.Items.Source(), "the join `%s` needs at least one item, and this list is empty", n.Join)
	}
	var results []*Value
	for i, item := range items {
		lane, f := r.write(n.Bind, ctx, item)
		if f != nil {
			return nil, f
		}
		r.note(Event{Kind: EventLane, Node: n, Count: i + 1, Value: item})
		lane, f = r.nested(n.Body, lane)
		goesOn := n.Join == blueprint.JoinAllSettled || n.Join == blueprint.JoinAny && i < len(items)-1
		switch {
		case f != nil && (f.Kind == LimitExceeded || !goesOn):
			return nil, f
		case f != nil:
			r.note(Event{Kind: EventLaneFailed, Node: n, Count: i + 1, Failure: f})
			lane = emptyObject.with("status", text("rejected")).with("reason", text(f.Error()))
		case picksOne:
			return lane, nil
		case n.Join == blueprint.JoinAllSettled:
			lane = emptyObject.with("status", text("fulfilled")).with("value", lane)
		}
		results = append(results, lane)
	}
	return list(results), nil
}
