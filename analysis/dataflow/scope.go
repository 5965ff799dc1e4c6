package dataflow

import (
	"slices"
	"strconv"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/syntax"
)

// Presence says whether a path can be read.
type Presence uint8

// The presences.
const (
	// Unset is there in no run.
	Unset Presence = iota
	// Unknown is there if the launch, or an agent's output, has it.
	Unknown
	// MaybeSet is written on some ways here, or has a default that a launch may drop.
	MaybeSet
	// Set is there in every run.
	Set
)

// A Fact is what is known of a path at some point of the flow.
type Fact struct {
	Path     blueprint.Path
	Presence Presence
	// Kinds are the types that it can have, or nil for any.
	Kinds []blueprint.ValueKind
	// Values are all the values that it can have, or nil if they are not all known.
	Values []*blueprint.Value
	// Verdict is set if a verdict contract gives it some of its values.
	Verdict bool
	// Writers are the nodes whose write it may hold; for an object that writes under it built, the first of those.
	Writers []blueprint.Node
	// FromLaunch is set if it may hold what the launch, or a default, gave.
	FromLaunch bool
}

// A part is a blueprint.Node or a blueprint.Expr.
type part interface{ Source() *blueprint.Value }

type snapshot struct {
	ctx   value
	runs  cond
	ghost bool
}

func (a *analysis) record(p part) {
	if a.snapshots == nil {
		return
	}
	taken := a.snapshots[p]
	if len(taken) > 0 && a.ghost {
		return
	}
	if len(taken) > 0 && taken[0].ghost {
		taken = nil
	}
	a.snapshots[p] = append(taken, snapshot{a.ctx, a.live(), a.ghost})
}

// haunt visits what no run reaches, so that an editor has something to offer there.
func (a *analysis) haunt(visit func()) {
	if a.snapshots != nil {
		outer, failed, notFound := a.position, a.failed, a.notFound
		a.ghost, a.passes = true, 1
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
func (s Scope) Reached() bool { return len(s.snapshots) > 0 && !s.snapshots[0].ghost }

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

// describe fills in what a value says of itself: all but the path and the presence.
func (a *analysis) describe(v value) Fact {
	fact := Fact{Writers: a.writersOf(v)}
	var ranks [rankEnd]bool
	allKnown := true
	var seen []identity
	for _, x := range v {
		for r, to := x.ranks(); r < to; r++ {
			ranks[r] = true
		}
		fact.Verdict = fact.Verdict || x.verdict != noVerdict && x.form == constant
		fact.FromLaunch = fact.FromLaunch || x.form == unknown && x.sym.place != nil ||
			a.launchKnown && x.by == nil && (x.form == constant || x.src != nil)
		if known := x.known(); known == nil {
			allKnown = false
		} else if id := a.identity(x.atom); len(seen) > mostItems {
			allKnown = false
		} else if !slices.Contains(seen, id) {
			seen, fact.Values = append(seen, id), append(fact.Values, known)
		}
	}
	if !allKnown {
		fact.Values = nil
	}
	if slices.Contains(ranks[:], false) {
		for r, possible := range ranks {
			if possible {
				fact.Kinds = append(fact.Kinds, kindOfRank[r])
			}
		}
		fact.Kinds = slices.Compact(fact.Kinds)
	}
	return fact
}

// known returns x as a JSON value, or nil.
func (x *atom) known() *blueprint.Value {
	if x.form != constant || x.src != nil {
		return x.src
	}
	v := &blueprint.Value{Kind: kindOfRank[x.rank], Text: x.text}
	switch x.rank {
	case rankFalse, rankTrue:
		v.Text = strconv.FormatBool(x.rank == rankTrue)
	case rankNumber:
		if v.Text = syntax.FloatText(x.number); x.number == float64(int32(x.number)) {
			v.Text = strconv.Itoa(int(x.number))
		}
	}
	return v
}

func (a *analysis) writersOf(v value) []blueprint.Node {
	var writers []blueprint.Node
	budget := 16 * mostWriters
	var visit func(key, value) bool
	visit = func(_ key, v value) bool {
		for _, x := range v {
			switch budget--; {
			case x.by != nil && !x.unchecked || x.by != nil && x.sym.place == nil:
				if budget > 0 && !slices.Contains(writers, x.by) {
					writers = append(writers, x.by)
				}
			case x.form == object && x.src == nil && budget > 0:
				a.each(x.members, visit)
			}
		}
		return budget > 0
	}
	visit(0, v)
	if len(writers) > 1 {
		slices.SortFunc(writers, func(m, n blueprint.Node) int { return a.outline.spot(m).first - a.outline.spot(n).first })
	}
	return writers
}
