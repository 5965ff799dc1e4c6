// Package dataflow works out what a Blueprint's ctx holds at each point of its
// flow, and where a run can fail, without running it.
//
// Agents may answer anything that their verdict contracts allow. A launch that
// is not given may pass anything, but is taken not to pass what the flow writes
// itself. A Fault is reported only with a run that meets it: where the analysis
// has to approximate, and round what could not be read, it reports nothing.
package dataflow

import (
	"slices"
	"sync"

	"github.com/bpc/bpc/blueprint"
)

// A Flow is the analysis of one Blueprint. It is safe for concurrent use.
type Flow struct {
	// Faults are in the order in which a run would meet them.
	Faults []Fault
	// Constants are the conditions that never decide anything.
	Constants []Constant

	// open is for any launch, and launched for the given one, if there is one.
	open, launched *analysis
	// recorded is launched again, with every scope kept, which a clean check never needs.
	recorded func() *analysis
	mu       sync.Mutex
}

// Analyze analyses the flow of b, which may be partly broken. The launch is the
// ctx that is merged over `default_init_ctx`, or nil if that is not known.
func Analyze(b *blueprint.Blueprint, launch *blueprint.Value) *Flow {
	size, readsWhole := 0, false
	blueprint.Walk(b.Flow, func(n blueprint.Node) bool {
		size++
		blueprint.WalkExpr(blueprint.Input(n), func(e blueprint.Expr) bool {
			size++
			read, ok := e.(*blueprint.PathExpr)
			readsWhole = readsWhole || ok && len(read.Path.Keys) == 0
			return true
		})
		return true
	})
	agents := b.AgentsByName()
	run := func(launch *blueprint.Value, snapshots map[part][]snapshot) *analysis {
		a := &analysis{
			logic: newLogic(size), tables: newTables(size), blueprint: b, agents: agents, snapshots: snapshots,
			outline: &outline{flow: b.Flow, loops: map[*blueprint.Loop]*loopShape{}},
			keys:    make(map[string]key, size/3), names: make([]string, 0, size/3), chaos: anything(vague), root: new(place),
			objects: map[*blueprint.Value]*atom{}, texts: map[*blueprint.Value]string{}, derived: map[derivation]*atom{},
			faultAt: map[blueprint.Expr]*finding{}, decisions: make(map[blueprint.Node]*decision, size/8),
		}
		a.start(launch, readsWhole)
		a.run(b.Flow)
		return a
	}
	f := &Flow{open: run(nil, nil)}
	f.launched, f.Faults, f.Constants = f.open, f.open.result(), f.open.constants()
	if launch != nil {
		f.launched = run(launch, nil)
		// A try may be there for just such a launch.
		f.Faults = slices.DeleteFunc(f.launched.result(), func(fault Fault) bool { return fault.Caught && f.open.faultAt[fault.Expr] == nil })
	}
	f.recorded = sync.OnceValue(func() *analysis { return run(launch, make(map[part][]snapshot, size)) })
	return f
}
