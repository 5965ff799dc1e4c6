package dataflow

import (
	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/near"
	"github.com/bpc/bpc/internal/syntax"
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
	// unreached is set where no run gets to, which is visited only for its scopes.
	unreached bool
	// passes is how often the loops from here down may multiply a visit; 0 outside loops.
	passes int
}

func (a *analysis) mayFail(runs cond) {
	if a.catching {
		a.failed = a.or(a.failed, runs)
	}
}

// start sets the ctx that a run begins with.
func (a *analysis) start(launch *blueprint.Value, readsWhole bool) {
	defaults := a.blueprint.DefaultInitCtx
	a.runs, a.launchKnown = always, launch != nil
	a.root.setPreset(defaults)
	switch {
	case launch == nil:
		a.ctx = only(anything(free))
		a.ctx[0].sym.place = a.root
		if !readsWhole {
			// Only a read of `$` can tell a launch that is no object, and the runs that have written nothing need not be kept apart.
			a.ctx = only(&atom{form: object, rank: rankObject, sym: a.ctx[0].sym})
		}
	case launch.Is(blueprint.ObjectValue) && defaults.Is(blueprint.ObjectValue):
		a.ctx = only(&atom{form: object, rank: rankObject, members: a.withMembers(a.withMembers(0, defaults), launch)})
	default:
		a.ctx = only(a.literal(launch))
	}
	if launch != nil {
		a.root.setPreset(launch)
	}
	if a.blueprint.Unknown("default_init_ctx") || defaults != nil && !syntax.Whole(defaults) || launch != nil && !syntax.Whole(launch) {
		a.ctx = a.scramble(a.ctx)
	}
}
