package dataflow

import (
	"maps"
	"slices"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/near"
)

// A miss is how a read may find nothing.
type miss struct {
	// runs are those in which that is the Blueprint's fault, if it is one.
	runs cond
	// gap is set where all on the way is known, and launch where the launch is not.
	gap    *gap
	launch *place
}

func (a *analysis) read(e *blueprint.PathExpr) value {
	live := a.live()
	found, gaps := a.look(a.ctx, live, e.Path.Keys)
	if len(gaps) == 0 && !slices.ContainsFunc(found, func(x alt) bool { return x.unchecked || x.form == unknown && x.sym.place == a.root }) {
		a.passed(e, MaybeUnset)
		if len(found) == 0 {
			return only(anything(vague))
		}
		return found
	}
	var v value
	var misses []miss
	// In the runs of written, something other than the launch gives the path.
	lacks, written := never, never
	for _, x := range found {
		if x.form != unknown || x.sym.place == nil || !x.unchecked && x.sym.place != a.root {
			written = a.or(written, x.when)
			if x.unchecked {
				lacks = a.or(lacks, a.and(x.when, a.present(x.sym).not()))
			}
		} else {
			absent := a.and(x.when, a.present(x.sym).not())
			lacks = a.or(lacks, absent)
			misses = append(misses, miss{runs: a.and(live, absent), launch: x.sym.place})
			a.noteInput(e, x.sym, a.and(live, absent))
		}
		x.unchecked = false
		v = a.add(v, x)
	}
	for i, g := range gaps {
		lacks = a.or(lacks, g.when)
		misses = append(misses, miss{runs: a.and(live, g.when), gap: &gaps[i]})
		v = a.add(v, alt{when: g.when, atom: a.standIn(e.Path)})
	}
	if a.probing {
		a.notFound = a.or(a.notFound, a.and(a.runs, lacks))
		return v.settled()
	}
	a.mayFail(a.and(live, lacks))
	if a.meets(live, written) {
		a.passed(e, MaybeUnset)
	}
	if f := a.faultAt[e]; f != nil && a.meets(live, lacks.not()) {
		f.Certain = false
	}
	for _, m := range misses {
		a.judge(e, m, a.and(live, written), !a.meets(live, lacks.not()))
	}
	return v.settled()
}

func (a *analysis) standIn(path blueprint.Path) *atom {
	p := a.placeAt(path.Keys)
	if p.standIn == nil {
		p.standIn = anything(free)
		if !p.own {
			p.standIn = anything(vague)
		}
	}
	return p.standIn
}

// judge reports a miss, unless it is only an input that the launch is to pass.
func (a *analysis) judge(e *blueprint.PathExpr, m miss, written cond, certain bool) {
	if m.runs == never || a.unreached || m.launch != nil && m.launch.preset != nil {
		return
	}
	at := a.placeAt(e.Path.Keys)
	fault, from := Fault{Expr: e}, 1
	if m.gap != nil {
		from = m.gap.depth + 1
	}
	// A copy of the ctx, such as a winning lane's, lacks what was not written before it was made.
	source := at
	if m.launch != nil {
		source = m.launch
	}
	fault.Kind, fault.Writers, fault.Barrier = a.blame(source, from)
	refined := fault.Kind == WrittenLater && slices.Contains(fault.Writers, a.node) && refines(a.node, source.written().path())
	// A pass that stands for many rounds sees the writes of earlier ones, but only vaguely.
	sometimes := written != never && (fault.Kind != WrittenLater || len(fault.Writers) == 0 || a.surely(written) != never)
	fromNode := m.gap != nil && m.gap.holder.by != nil

	switch {
	case m.launch != nil && (source.passed || refined && !sometimes || !source.own && (len(source.below) == 0 || fault.Kind == WrittenLater)):
		if source.passed || len(source.writersFrom(1)) > 0 || !a.findNear(&fault, e.Path) {
			source.pass()
			return
		}
	case sometimes:
		fault.Kind = MaybeUnset
		found, _ := a.look(a.ctx, a.live(), e.Path.Keys)
		fault.Writers = a.writersOf(found)
	case fromNode && !a.awaitsWrite(m.gap.holder, &fault):
		fault.Kind, fault.Writers, fault.Barrier = Impossible, nil, nil
		a.findNear(&fault, e.Path)
		fault.Kind = Impossible
	case m.gap != nil && !fromNode && (len(fault.Writers) == 0 || refined || !at.own && fault.Kind == WrittenLater):
		fault.Kind, fault.Writers = NotPassed, nil
		a.findNear(&fault, e.Path)
	}
	if m.gap != nil {
		holder := a.describe(value{m.gap.holder})
		holder.Path = blueprint.Path{Keys: e.Path.Keys[:m.gap.depth], Ctx: e.Path.Ctx}
		fault.Got = []Fact{holder}
	}
	runs := a.and(m.runs, a.or(a.excused(at), a.excused(source)).not())
	if !a.report(fault, runs, certain) {
		return
	}
	f := a.faultAt[e]
	if m.launch != nil && !source.own && fault.Kind != Misspelt {
		f.unless = source
	}
	if m.launch != nil && fault.Kind != Misspelt {
		source.input.Written = true
	}
	switch {
	case a.guarded && fault.Kind != Misspelt && fault.Kind != LaneOnly:
		// The try may turn out to be a guard, which excuses no later read.
	case fault.Kind == Impossible || fault.Kind == NotPassed || fault.Kind == Misspelt:
		a.excuse(at, m.runs)
	default:
		a.excuse(source.written(), m.runs)
	}
}

// written returns the nearest place at or above p that a node writes, or else p.
func (p *place) written() *place {
	for q := p; q != nil; q = q.parent {
		if len(q.writers) > 0 {
			return q
		}
	}
	return p
}

// pass notes that the launch is taken to give p, and so its parents.
func (p *place) pass() {
	for ; p != nil && !p.passed; p = p.parent {
		p.passed = !p.own
	}
}

// blame finds the writers that a read of p may mean, and what keeps them from it.
func (a *analysis) blame(p *place, from int) (kind FaultKind, writers []blueprint.Node, barrier blueprint.Node) {
	order := []FaultKind{WrittenLater, LaneOnly, RolledBack, MaybeUnset}
	kind = WrittenLater
	for _, w := range p.writersFrom(from) {
		k, b := a.outline.obstacle(w, a.node, p.path())
		if slices.Index(order, k) > slices.Index(order, kind) {
			kind, writers, barrier = k, nil, b
		}
		if k == kind && !slices.Contains(writers, w) {
			writers = append(writers, w)
		}
	}
	return kind, writers, barrier
}

// awaitsWrite reports whether a holder lacks a key only because the fault's writers have not added it.
func (a *analysis) awaitsWrite(holder alt, fault *Fault) bool {
	if len(fault.Writers) == 0 || holder.form != object && holder.atom != nullAtom {
		return false
	}
	made := a.outline.spot(holder.by).first
	return fault.Kind != MaybeUnset || slices.ContainsFunc(fault.Writers, func(w blueprint.Node) bool { return a.outline.spot(w).first > made })
}

// findNear makes the fault a misspelling if a path that is one slip away is readable.
func (a *analysis) findNear(fault *Fault, path blueprint.Path) bool {
	const mostKeys = 8
	if a.spellings == nil {
		names := map[string]bool{}
		a.root.addNames(names)
		a.spellings = near.NewIndex(slices.Sorted(maps.Keys(names)))
	}
	for i, name := range path.Keys[:min(len(path.Keys), mostKeys)] {
		typos := a.spellings.Typos(name)
		if len(typos) == 0 || a.readable(path.Keys[:i+1]) != nil {
			continue
		}
		for _, meant := range typos {
			keys := slices.Clone(path.Keys)
			keys[i] = meant
			known := a.readable(keys[:i+1])
			if rest, _ := a.look(a.ctx, a.live(), keys); known != nil && len(rest) > 0 {
				fault.Kind, fault.Near, fault.Writers = Misspelt, &blueprint.Path{Keys: keys, Ctx: path.Ctx}, a.writersOf(known)
				return true
			}
		}
	}
	return false
}

// readable returns what a node or a default has put at keys, on some way here.
func (a *analysis) readable(keys []string) value {
	var known value
	found, _ := a.look(a.ctx, a.live(), keys)
	for _, x := range found {
		if !x.unchecked || x.sym.place != nil && x.sym.place.preset != nil {
			known = append(known, x)
		}
	}
	return known
}

func (p *place) addNames(names map[string]bool) {
	for name, c := range p.under {
		if c.preset != nil || len(c.writers)+len(c.below) > 0 {
			names[name] = true
			c.addNames(names)
		}
	}
}
