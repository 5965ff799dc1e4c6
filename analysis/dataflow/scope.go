package dataflow

import (
	"slices"

	"github.com/bpc/bpc/blueprint"
)

// A part is a blueprint.Node or a blueprint.Expr.
type part interface{ Source() *blueprint.Value }

type snapshot struct {
	ctx       value
	runs      cond
	unreached bool
}

func (a *analysis) record(p part) {
	if a.snapshots == nil {
		return
	}
	taken := a.snapshots[p]
	if len(taken) > 0 && a.unreached {
		return
	}
	if len(taken) > 0 && taken[0].unreached {
		taken = nil
	}
	a.snapshots[p] = append(taken, snapshot{a.ctx, a.live(), a.unreached})
}

// visitUnreached goes through what no run reaches, so that an editor has something to offer there.
func (a *analysis) visitUnreached(visit func()) {
	if a.snapshots != nil {
		outer, failed, notFound := a.position, a.failed, a.notFound
		a.unreached, a.passes = true, 1
		visit()
		a.position, a.failed, a.notFound = outer, failed, notFound
	}
}

// A Scope is the ctx at one point of the flow, over all the runs and rounds that get there.
type Scope struct {
	flow      *Flow
	analysis  *analysis
	snapshots []snapshot
}

// Before returns the scope in which a node of the flow starts.
func (f *Flow) Before(n blueprint.Node) Scope { return f.scope(n) }

// At returns the scope in which an expression of the flow is evaluated, or a target written.
// Guards to its left, and a loop's counter, have had their effect.
func (f *Flow) At(e blueprint.Expr) Scope { return f.scope(e) }

// Writers returns the nodes whose write a read may find.
func (f *Flow) Writers(read *blueprint.PathExpr) []blueprint.Node {
	return f.At(read).Lookup(read.Path).Writers
}

func (f *Flow) scope(p part) Scope {
	a := f.recorded()
	return Scope{f, a, a.snapshots[p]}
}

// Reached reports whether a run may get here. If none does, the scope is what it would be if one did.
func (s Scope) Reached() bool { return len(s.snapshots) > 0 && !s.snapshots[0].unreached }

// Lookup returns what is known of a path.
func (s Scope) Lookup(path blueprint.Path) Fact {
	s.flow.mu.Lock()
	defer s.flow.mu.Unlock()
	return s.lookup(path)
}

func (s Scope) lookup(path blueprint.Path) Fact {
	a := s.analysis
	a.refuel(stepsPerOperation)
	var all value
	lacks, known := false, false
	for _, at := range s.snapshots {
		found, gaps := a.look(at.ctx, at.runs, path.Keys)
		lacks = lacks || len(gaps) > 0
		for _, x := range found {
			runs := a.and(at.runs, x.when)
			if x.unchecked {
				lacks = lacks || a.meets(runs, a.present(x.sym).not())
				runs = a.and(runs, a.present(x.sym))
			}
			if runs == never {
				continue
			}
			known = known || !x.unchecked || x.sym.place != nil && x.sym.place.preset != nil
			all = append(all, x)
		}
	}
	// What an unreadable node, or a launch that passes what the flow writes, may have put there is no news.
	if known && !slices.ContainsFunc(all, func(x alt) bool { return x.unchecked && x.sym.place == nil }) && lacks {
		all = slices.DeleteFunc(all, func(x alt) bool { return x.unchecked && x.sym.place.own })
	}
	fact := a.describe(all)
	fact.Path = path
	switch {
	case len(all) == 0:
	case !lacks:
		fact.Presence = Set
	case known:
		fact.Presence = MaybeSet
	default:
		fact.Presence = Unknown
	}
	return fact
}

// Children returns the paths just under parent that are Set or MaybeSet, in the order of their keys.
// The zero Path gives those at the top of the ctx.
func (s Scope) Children(parent blueprint.Path) []Fact {
	s.flow.mu.Lock()
	defer s.flow.mu.Unlock()
	a := s.analysis
	var names []string
	for _, at := range s.snapshots {
		found, _ := a.look(at.ctx, at.runs, parent.Keys)
		for _, x := range found {
			a.each(x.members, func(k key, _ value) bool { names = append(names, a.names[k]); return true })
			if x.sym == nil {
				continue
			}
			for k := range x.sym.members {
				names = append(names, a.names[k])
			}
			if p := x.sym.place; p != nil && p.preset.Is(blueprint.ObjectValue) {
				for _, member := range p.preset.Children {
					names = append(names, member.Key)
				}
			}
		}
	}
	slices.Sort(names)
	var facts []Fact
	for _, name := range slices.Compact(names) {
		if fact := s.lookup(parent.Child(name)); fact.Presence >= MaybeSet {
			facts = append(facts, fact)
		}
	}
	return facts
}
