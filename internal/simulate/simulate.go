// Package simulate plays a run of a flow as the engine would, with given or made-up
// answers in place of agents. It starts no process and touches no file or network.
//
// A Run says how a run goes, and a Simulator plays it:
//
//	run := &simulate.Run{Answers: map[string][]simulate.Answer{"reviewer": {simulate.Text("BLOCKED")}}}
//	result := simulate.New(b).Play(ctx, run, simulate.Options{})
//
// Lanes are played one after another. A Simulator can also ask an Oracle for
// each choice, and record the Run that comes of it.
package simulate

import (
	"context"
	"sync"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/diag"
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

// Options are ways to watch a run.
type Options struct {
	// NoTrace leaves the trace empty, which is quicker.
	NoTrace bool
	// AnyAgent lets an agent that is not declared answer like any other. Without it, its steps fail.
	AnyAgent bool
	// AnySize lifts MaxCtxSize and MaxCtxDepth, for a caller that never writes a ctx out.
	AnySize bool
	// Enter, if set, sees each node that is about to run.
	Enter func(n blueprint.Node)
	// Observe, if set, sees the ctx as each expression is about to be evaluated.
	Observe func(e blueprint.Expr, ctx *Value)
	// BeforeStep, if set, sees the ctx when a step has its input and is about to be called.
	// If it returns false, the run ends there as Stopped.
	BeforeStep func(step *blueprint.Step, ctx *Value) (goOn bool)
}

// A Result is how a run went.
type Result struct {
	// Ctx is the final ctx, or nil if the run ended in Failure.
	Ctx     *Value
	Failure *Failure
	// Caught has the failures that did not end the run, in order.
	Caught []*Failure
	Trace  []Event
	// Omitted counts the events past MaxTrace.
	Omitted int
	// Order has every call of an agent, failed ones too, and Calls counts them by agent.
	Order []Call
	Calls map[string]int
	// Used says which entries of the Run were used. Only Play sets it.
	Used Usage
}

// A Call is one dispatch of an agent.
type Call struct {
	Step   *blueprint.Step
	Input  *Value
	Answer Answer
	// Output is nil if there is a Failure.
	Output  *Value
	Failure *Failure
}

// Refused reports whether the call failed because the engine does not take the answer that was given.
func (c Call) Refused() bool { return c.Failure != nil && c.Answer.Outcome == Gives }

// A Simulator plays runs of one Blueprint, and keeps what they can share.
// It is not safe for concurrent use.
type Simulator struct {
	blueprint *blueprint.Blueprint
	declared  map[string]*blueprint.Agent
	agents    map[string]*agent
	literals  map[*syntax.Node]*Value
	misfits   map[answerKey][]diag.Diagnostic
	names     func() *Names
	// targets has the flow's first write under each top-level key.
	targets func() map[string]*blueprint.PathExpr
}

// New returns a simulator of b. A run that gets to a part of b that could not be read ends as Unreadable.
func New(b *blueprint.Blueprint) *Simulator {
	return &Simulator{
		blueprint: b, declared: b.AgentsByName(), agents: map[string]*agent{}, literals: map[*syntax.Node]*Value{},
		misfits: map[answerKey][]diag.Diagnostic{},
		names:   sync.OnceValue(func() *Names { return NewNames(b.Flow) }),
		targets: sync.OnceValue(func() map[string]*blueprint.PathExpr { return firstTargets(b.Flow) }),
	}
}

// Names returns the names of the flow's steps.
func (s *Simulator) Names() *Names { return s.names() }

// Play plays a run. Entries that name nothing are passed over: a reader of runs reports them.
func (s *Simulator) Play(ctx context.Context, run *Run, opts Options) *Result {
	script := newScript(s.names(), run)
	result := s.play(ctx, run.Launch, script, opts)
	result.Used = script.usage()
	return result
}

// Eval evaluates an expression on a ctx, outside any run. An extern fails.
func (s *Simulator) Eval(e blueprint.Expr, ctx *Value) (*Value, *Failure) {
	p := &play{Simulator: s, oracle: &script{run: new(Run)}}
	return p.eval(e, ctx)
}

// A play is one run in progress.
type play struct {
	*Simulator
	Options
	Result
	oracle    Oracle
	cancelled <-chan struct{}
	launched  bool
	steps     int
	depth     int
	frames    []Frame
	// writers has the latest target to write under each top-level key, in any lane or try.
	writers map[string]*blueprint.PathExpr
}

func (s *Simulator) play(ctx context.Context, launch *syntax.Node, oracle Oracle, opts Options) *Result {
	p := &play{Simulator: s, Options: opts, oracle: oracle, cancelled: ctx.Done(), launched: launch != nil}
	p.writers, p.Calls = map[string]*blueprint.PathExpr{}, map[string]int{}
	p.Ctx, p.Failure = p.node(s.blueprint.Flow, s.launchCtx(launch))
	return &p.Result
}

var null = scalar(syntax.Null, "")

// value returns the value of a tree, or null for nil.
func (s *Simulator) value(n *syntax.Node) *Value {
	if n == nil {
		return null
	}
	if s.literals[n] == nil {
		s.literals[n] = ValueOf(n)
	}
	return s.literals[n]
}

// launchCtx merges one level deep; a launch that is no object replaces the defaults.
func (s *Simulator) launchCtx(launch *syntax.Node) *Value {
	defaults := s.blueprint.DefaultInitCtx
	switch {
	case launch == nil && defaults == nil:
		return emptyObject
	case launch == nil:
		return s.value(defaults)
	case !defaults.Is(syntax.Object) || !launch.Is(syntax.Object):
		return s.value(launch)
	}
	ctx := s.value(defaults)
	for key, value := range s.value(launch).Members() {
		ctx = ctx.with(key, value)
	}
	return ctx
}

// spend charges the budget of steps for work done at src.
func (p *play) spend(steps int, src *syntax.Node) *Failure {
	select {
	case <-p.cancelled:
		return fail(Cancelled, src, "the simulation was cancelled")
	default:
	}
	p.steps += steps
	if p.steps <= MaxSteps {
		return nil
	}
	return fail(LimitExceeded, src, "the run is still going after a million steps, which is where a simulation stops").
		help("look for a loop that does not end: its `cond` may need another answer, or its `max` is very high")
}
