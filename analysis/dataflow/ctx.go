package dataflow

import (
	"slices"
	"strings"

	"github.com/bpc/bpc/blueprint"
)

// A gap is a set of runs in which a path leads nowhere, although all on the way is known.
type gap struct {
	when cond
	// holder is the value that lacks the key at this depth.
	holder alt
	depth  int
}

// look follows keys from ctx in the given runs. It returns what is there, and the gaps.
func (a *analysis) look(ctx value, runs cond, keys []string) (value, []gap) {
	var gaps []gap
	v := ctx
	for depth, name := range keys {
		k := a.key(name)
		var next value
		for _, holder := range v {
			members := a.under(holder.atom, k)
			if len(v) == 1 && holder.when == always && holder.by == nil && len(members) == 1 && members[0].form != unwritten {
				next = members
				break
			}
			for _, x := range members {
				if x.when = a.and(x.when, holder.when); x.when != always && !a.meets(x.when, runs) {
					continue
				}
				if x.by == nil {
					x.by = holder.by
				}
				if x.form == unwritten && !a.inherit(&x, holder.atom, k) {
					gaps = append(gaps, gap{x.when, holder, depth})
					continue
				}
				next = a.add(next, x)
			}
		}
		v = next
	}
	return v, gaps
}

func (a *analysis) under(holder *atom, k key) value {
	if holder.form == object {
		return a.get(holder.members, k).orNone()
	}
	return noValue
}

// inherit makes x what an unknown part of holder may have under a key that nothing wrote.
func (a *analysis) inherit(x *alt, holder *atom, k key) bool {
	switch {
	case holder.verdict == inBody && (a.names[k] == "out" || a.names[k] == "parts"):
		// The agent may submit parts as well, and is then wrapped.
		x.atom = anything(vague)
		x.sym.parent, x.sym.presence, x.sym.hasPresence = a.chaos.sym, a.choose(unlikely), true
	case holder.sym != nil && holder.sym.canBe(rankObject):
		x.atom = a.member(holder.sym, k)
	default:
		return false
	}
	x.unchecked = true
	return true
}

// A blockage is what a write cannot go through.
type blockage struct {
	when  cond
	in    value
	depth int
	// possible is set if an unknown value is on the way.
	possible bool
}

// put returns v with written at keys[depth:]. runs are those in which the write comes through v.
func (a *analysis) put(v value, keys []string, depth int, written value, runs cond, blocked *blockage) value {
	if depth == len(keys) {
		return written
	}
	k := a.key(keys[depth])
	var result value
	for _, x := range v {
		here := a.and(runs, x.when)
		if here == never {
			continue
		}
		holder := &atom{form: object, rank: rankObject}
		switch {
		case x.form == object:
			holder.members, holder.sym, holder.verdict = x.members, x.sym, x.verdict
		case x.form == unknown && x.sym.canBe(rankObject):
			holder.sym = x.sym
			blocked.possible = blocked.possible || x.sym.place == nil || depth > 0
		case x.form == unwritten || x.atom == nullAtom:
			x.by = nil
		case x.form == unknown && x.sym.canBe(rankNull):
			blocked.possible = true
		default:
			blocked.when, blocked.in, blocked.depth = a.or(blocked.when, here), append(blocked.in, x), depth
			result = a.add(result, x)
			continue
		}
		var old value
		if depth+1 < len(keys) {
			for _, y := range a.under(holder, k) {
				if y.form == unwritten {
					a.inherit(&y, holder, k)
				}
				old = append(old, y)
			}
		}
		holder.members = a.with(holder.members, k, a.put(old, keys, depth+1, written, here, blocked))
		x.atom, x.unchecked = holder, false
		result = a.add(result, x)
	}
	return result.settled()
}

// destination returns the path that a target writes, or was meant to.
func destination(target blueprint.Expr) (blueprint.Path, bool) {
	switch e := target.(type) {
	case *blueprint.PathExpr:
		return e.Path, true
	case *blueprint.Lit:
		const likely = 32 // no limit on paths has been applied to a literal
		path, err := blueprint.ParsePath(e.Value.Text)
		return path, err == nil && len(path.Keys) <= likely
	}
	return blueprint.Path{}, false
}

// writable reports whether the engine, which prints a target and parses it again, can write to it.
func writable(target blueprint.Expr) bool {
	e, ok := target.(*blueprint.PathExpr)
	if !ok {
		_, ok = target.(*blueprint.BadExpr)
		return ok
	}
	if !slices.ContainsFunc(e.Path.Keys, func(name string) bool { return strings.Contains(name, `"`) }) {
		return true
	}
	_, err := blueprint.ParsePath(e.Path.String())
	return err == nil
}

// write runs the current node's write of v, which it must own.
func (a *analysis) write(target blueprint.Expr, v value) {
	a.record(target)
	if !writable(target) {
		a.mayFail(a.runs)
		a.report(Fault{Kind: BadTarget, Expr: target}, a.runs, true)
	}
	path, ok := destination(target)
	if !ok {
		a.ctx = a.scramble(a.ctx)
		return
	}
	for i := range v {
		v[i].by = a.node
	}
	var blocked blockage
	a.ctx = a.put(a.ctx, path.Keys, 0, v, a.runs, &blocked)
	if blocked.possible && a.catching {
		a.mayFail(a.and(a.runs, a.choose(vague)))
	}
	a.mayFail(blocked.when)
	if blocked.when == never || a.meets(a.runs, blocked.when.not()) {
		a.passed(target, BlockedWrite)
		return
	}
	holder := a.describe(blocked.in)
	holder.Path = blueprint.Path{Keys: path.Keys[:blocked.depth], Ctx: path.Ctx}
	if a.report(Fault{Kind: BlockedWrite, Expr: target, Got: []Fact{holder}}, a.runs, true) && !a.guarded {
		a.excuse(a.placeAt(path.Keys), a.runs)
	}
}

// scramble is the ctx after something that could not be read: it may be
// anything, or as it was, which keeps its paths on offer to an editor.
func (a *analysis) scramble(ctx value) value {
	if a.scrambled == never {
		a.scrambled = a.choose(vague)
	}
	return a.either(a.scrambled, only(a.chaos), ctx)
}
