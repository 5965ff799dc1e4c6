package dataflow

import (
	"context"
	"slices"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/symbolic"
	"github.com/bpc/bpc/internal/symexec"
)

// scopes is an execution that has visited all of the flow, with its visits by part.
type scopes struct {
	*analysis
	visits map[symexec.Part][]*symexec.Visit
}

func (s *subject) allScopes() *scopes {
	if s.scopes != nil {
		return s.scopes
	}
	// At the effort that decided the faults, a scope agrees with them.
	a := s.analyse(context.Background(), symexec.Options{Effort: s.verdict.effort, Record: true, KeepVisits: true, Unreached: true})
	s.scopes = &scopes{a, make(map[symexec.Part][]*symexec.Visit, len(a.Visits))}
	for i := range a.Visits {
		v := &a.Visits[i]
		switch earlier := s.scopes.visits[v.Part]; {
		case len(earlier) > 0 && v.Unreached:
		case len(earlier) > 0 && earlier[0].Unreached:
			s.scopes.visits[v.Part] = []*symexec.Visit{v}
		default:
			s.scopes.visits[v.Part] = append(earlier, v)
		}
	}
	return s.scopes
}

// A Scope is the ctx at one point of the flow, over all the runs and rounds that get there.
type Scope struct {
	flow     *Flow
	analysis *analysis
	visits   []*symexec.Visit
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

func (f *Flow) scope(p symexec.Part) Scope {
	f.mu.Lock()
	defer f.mu.Unlock()
	s := f.launched.allScopes()
	return Scope{f, s.analysis, s.visits[p]}
}

// Reached reports whether a run may get here. If none does, the scope is what it would be if one did.
func (s Scope) Reached() bool { return len(s.visits) > 0 && !s.visits[0].Unreached }

// Lookup returns what is known of a path.
func (s Scope) Lookup(path blueprint.Path) Fact {
	s.flow.mu.Lock()
	defer s.flow.mu.Unlock()
	return s.lookup(path)
}

func (s Scope) lookup(path blueprint.Path) Fact {
	a := s.analysis
	a.Refuel(max(fuelPerQuestion-a.Fuel(), 0))
	var all []symbolic.Alternative
	lacks := false
	for _, at := range s.visits {
		found := a.Lookup(at.Ctx, path.Keys, at.Path)
		lacks = lacks || a.Meets(at.Path, a.Has(found, symbolic.Unset))
		all = append(all, a.Alternatives(found, at.Path)...)
	}
	all = slices.DeleteFunc(all, func(alt symbolic.Alternative) bool { return !alt.Value.May(symbolic.AnyValue) })
	known := slices.ContainsFunc(all, a.isKnown)
	// What a launch that passes what the flow writes may have put there is no news.
	if known && lacks && a.guessesLaunch() {
		all = slices.DeleteFunc(all, func(alt symbolic.Alternative) bool {
			p := a.placeOf(alt)
			return alt.Unchecked && p != nil && p.isOwn()
		})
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
	for _, at := range s.visits {
		found := a.Lookup(at.Ctx, parent.Keys, at.Path)
		keys, _ := a.Keys(found)
		names = append(names, keys...)
		for _, alt := range a.Alternatives(found, at.Path) {
			if base, isBuilt := alt.Base(); isBuilt {
				names = a.appendPresetKeys(names, a.Alternatives(base, at.Path)...)
			}
			names = a.appendPresetKeys(names, alt)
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

// appendPresetKeys appends the keys of the defaults that some alternatives may be.
func (a *analysis) appendPresetKeys(names []string, alternatives ...symbolic.Alternative) []string {
	for _, alt := range alternatives {
		if p := a.placeOf(alt); p != nil && p.preset.Is(blueprint.ObjectValue) {
			for _, member := range p.preset.Children {
				names = append(names, member.Key)
			}
		}
	}
	return names
}
