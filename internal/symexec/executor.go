package symexec

import (
	"context"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/symbolic"
	"github.com/bpc/bpc/internal/types"
)

// Effort says how far loops and lanes are followed one by one.
type Effort uint8

// The efforts. Each costs a fixed amount more than a few passes over the flow.
const (
	Quick Effort = iota
	Thorough
	Utmost
)

var efforts = [...]struct {
	// visits are those to nodes and expressions that loops and lanes may share.
	visits int
	// somePasses is the most that are made over a loop that is too long to unroll whole.
	somePasses int
	// fuel bounds the work on conditions, with an allowance for each node on top.
	fuel int
}{
	Quick:    {somePasses: 3, fuel: 500_000},
	Thorough: {visits: 40_000, somePasses: 64, fuel: 2_000_000},
	Utmost:   {visits: 200_000, somePasses: 2048, fuel: 8_000_000},
}

const (
	// leastPasses is how often a node may be visited at any effort: enough for a few retries in a few lanes.
	leastPasses = 12
	fuelPerNode = 256
)

// Options say what to execute, and what to keep.
type Options struct {
	// Launch is merged over `default_init_ctx`. If it is nil, any launch is possible.
	Launch *blueprint.Value
	// MaySkip are the steps whose agents may answer "skip".
	MaySkip map[*blueprint.Step]bool
	// Asks is an expression that the caller will Test, or nil.
	Asks   blueprint.Expr
	Effort Effort
	// AllowsForRounding is unset to take arithmetic on unknown numbers as exact.
	AllowsForRounding bool
	// Record keeps Calls and Frames, which only a witness needs. KeepVisits keeps Visits, which are far more.
	Record, KeepVisits bool
	// Unreached also visits what no run reaches, so that an editor has something to offer there.
	Unreached bool
}

// An executor is an execution in progress.
type executor struct {
	*Execution
	Point
	cancelled <-chan struct{}
	agents    map[string]*blueprint.Agent
	answers   map[*blueprint.Agent]*types.Type
	// wrapped has the contracts of the body verdicts that the flow reads `.out` or `.parts` of.
	wrapped map[*types.Type]bool
	// rewrapped is set when that has grown, so that the flow must be executed again.
	rewrapped bool
	// written has the first keys of the paths that the flow writes, and standIns the values of failed reads.
	written  map[string]bool
	standIns map[string]*symbolic.Value
	// needs remembers the results of passesFor.
	needs map[blueprint.Node]int

	// passes is how often the loops and lanes from here down may visit a node.
	passes int
	// refuted are failures that no run that gets here can meet, since it would have met them before.
	refuted map[Cond]bool
	// notFound is, in the operand of an `exists`, the runs that have missed a path.
	notFound           Cond
	probing, unreached bool
	latestExterns      map[string]*Call
	scrambles          int
}

// Execute runs the flow of b, which may be partly broken. If ctx is cancelled, the result means nothing.
func Execute(ctx context.Context, b *blueprint.Blueprint, opts Options) *Execution {
	agents, answers, wrapped := b.AgentsByName(), map[*blueprint.Agent]*types.Type{}, map[*types.Type]bool{}
	text := surveyOf(b.Flow, opts.Asks)
	for attempt := 0; ; attempt++ {
		x := &executor{
			Execution: &Execution{Space: symbolic.New(efforts[opts.Effort].fuel, text.writes), Blueprint: b, Options: opts},
			cancelled: ctx.Done(), agents: agents, answers: answers, wrapped: wrapped,
			passes: max(leastPasses, efforts[opts.Effort].visits/max(text.repeated, 1)), refuted: map[Cond]bool{},
		}
		x.executor = x
		if opts.KeepVisits {
			x.Visits = make([]Visit, 0, text.size+text.writes+text.repeated)
		}
		x.Rounds = opts.AllowsForRounding
		x.start(text.readsRoot)
		x.run(b.Flow)
		// Wrapping one verdict seldom shows the read of another, and never a third.
		if !x.rewrapped || attempt == 2 {
			x.End, x.refuted, x.OutOfFuel = x.here(), nil, x.Approximations > x.LostValues
			return x.Execution
		}
	}
}

// A survey is what the text of a flow says of it.
type survey struct {
	// size counts the nodes and expressions, repeated those in loops and fanouts, and writes the steps and assignments.
	size, repeated, writes int
	// readsRoot is set if anything reads the whole ctx.
	readsRoot bool
}

func surveyOf(flow blueprint.Node, asks blueprint.Expr) (s survey) {
	expr := func(e blueprint.Expr) bool {
		read, ok := e.(*blueprint.PathExpr)
		s.size, s.readsRoot = s.size+1, s.readsRoot || ok && len(read.Path.Keys) == 0
		return true
	}
	node := func(n blueprint.Node) bool {
		switch s.size++; n.(type) {
		case *blueprint.Step, *blueprint.Assign:
			s.writes++
		}
		blueprint.WalkExpr(blueprint.Input(n), expr)
		return true
	}
	blueprint.WalkExpr(asks, expr)
	blueprint.Walk(flow, func(n blueprint.Node) bool {
		switch n.(type) {
		case *blueprint.Loop, *blueprint.Fanout:
			before := s.size
			blueprint.Walk(n, node)
			s.repeated += s.size - before
			return false
		}
		return node(n)
	})
	return s
}

// here returns the point at which the executor stands.
func (x *executor) here() Point {
	p := x.Point
	p.Decided, p.assumed = int32(len(x.Decisions)), int32(len(x.assumptions))
	if x.probing {
		p.Path = x.And(p.Path, x.notFound.Not())
	}
	return p
}

// restrict sets the path condition.
func (x *executor) restrict(path Cond) { x.Path, x.Near = path, path }

// returnTo goes back to the place of p, but keeps the ctx and what has been survived.
func (x *executor) returnTo(p *Point) {
	x.Node, x.Arm, x.Frame, x.Catcher = p.Node, p.Arm, p.Frame, p.Catcher
	x.restrict(p.Path)
}

func (x *executor) visit(part Part) {
	x.Size++
	if x.KeepVisits {
		x.Visits = append(x.Visits, Visit{x.here(), part, x.unreached})
	}
}

// fail records a failure at the current point. What follows is for the runs that do not meet it.
func (x *executor) fail(f Failure) {
	repeats := f.When == never || f.Known == never && x.refuted[f.When]
	if x.unreached || repeats && f.Cause != Read {
		return
	}
	f.Point = x.here()
	recorded := new(f)
	x.Failures = append(x.Failures, recorded)
	if repeats {
		return
	}
	x.survived = recorded
	if c := x.Catcher; c != nil {
		if f.Path != c.Entry {
			f.When = x.And(f.Path, f.When)
		}
		c.Failed = x.Or(c.Failed, f.When)
	} else if f.Path == always && x.Frame == nil && x.refuted != nil {
		x.refuted[f.When] = true
	}
}

// catching runs body as what n takes the failures of, and then forgets that it has survived them.
func (x *executor) catching(n blueprint.Node, body func()) *Catcher {
	outer := x.Point
	c := &Catcher{Node: n, Outer: x.Catcher, Arm: x.Arm, Entry: x.Path}
	x.Catcher = c
	body()
	x.returnTo(&outer)
	x.survived = outer.survived
	return c
}

// skip goes through what no run reaches, if that is wanted.
func (x *executor) skip(body func()) {
	if x.Unreached {
		outer, passes, unreached, notFound, decided := x.Point, x.passes, x.unreached, x.notFound, len(x.Decisions)
		x.unreached, x.passes = true, 1
		body()
		x.Point, x.passes, x.unreached, x.notFound, x.Decisions = outer, passes, unreached, notFound, x.Decisions[:decided]
	}
}

// attempt evaluates e and records nothing. It returns the runs in which that gives a value with one of the traits.
func (x *executor) attempt(e blueprint.Expr, traits symbolic.Traits) Cond {
	failures, visits, externs, latest := len(x.Failures), len(x.Visits), len(x.externs), x.latestExterns
	x.latestExterns = nil
	var has Cond
	c := x.catching(x.Node, func() { has = x.Has(x.eval(e), traits) })
	x.Failures, x.Visits, x.externs, x.latestExterns = x.Failures[:failures], x.Visits[:visits], x.externs[:externs], latest
	return x.And(has, c.Failed.Not())
}

// Test returns the runs in which e is true at a point.
func (x *Execution) Test(e blueprint.Expr, p *Point) Cond {
	x.executor.Point, x.Near = *p, p.Path
	x.Refuel(16 * fuelPerNode)
	return x.executor.attempt(e, symbolic.True)
}
