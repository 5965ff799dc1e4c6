package symexec

import (
	"slices"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/symbolic"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/types"
)

var anyObject = types.Of(types.Object)

// start sets the ctx that a run begins with.
func (x *executor) start(readsRoot bool) {
	b, launch := x.Blueprint, x.Launch
	x.restrict(always)
	var defaults []*blueprint.Value
	if b.DefaultInitCtx.Is(syntax.Object) {
		defaults = b.DefaultInitCtx.Children
	}
	if launch != nil {
		x.Ctx = x.Literal(launch)
		for _, member := range defaults {
			if launch.Is(syntax.Object) && x.Member(x.Ctx, member.Key) == nil {
				x.Ctx = x.With(x.Ctx, member.Key, x.Literal(member))
			}
		}
	} else {
		x.startAny(defaults, readsRoot)
	}
	brokenSchema := launch == nil && b.LaunchSchema != nil && !b.LaunchSchema.Usable()
	if brokenSchema || b.Unknown("default_init_ctx") || slices.ContainsFunc([]*blueprint.Value{b.DefaultInitCtx, launch}, isBroken) {
		x.scramble()
	}
}

func isBroken(v *blueprint.Value) bool { return v != nil && !syntax.Whole(v) }

func (x *executor) startAny(defaults []*blueprint.Value, readsRoot bool) {
	t, declared := x.Blueprint.LaunchSchema.Type(), x.Blueprint.LaunchSchema.Usable()
	// Only a read of `$` can tell a launch that is no object from one that passes nothing.
	if t == nil && !readsRoot {
		t = anyObject
	}
	x.LaunchSymbol = x.NewLaunch(t)
	passed := x.LaunchSymbol.Value()
	x.Ctx = passed
	for _, member := range defaults {
		x.Ctx = x.With(x.Ctx, member.Key, x.Defaulted(x.LaunchSymbol, member.Key, x.Literal(member), declared))
	}
	if x.Ctx != passed {
		x.Ctx = x.Choose(x.Has(passed, symbolic.Object), x.Ctx, passed)
	}
}

// mostScrambles bounds the earlier ctxs that a read must look through.
const mostScrambles = 16

// scramble makes the ctx what it is after something that could not be read:
// anything, or as it was, which keeps its paths on offer to an editor.
func (x *executor) scramble() {
	keeps := never
	x.scrambles++
	if x.scrambles <= mostScrambles {
		keeps = x.Ambiguous().Not()
	}
	x.Ctx = x.Choose(keeps, x.Ctx, x.Unreadable())
}

func (x *executor) read(e *blueprint.PathExpr) *symbolic.Value {
	found := x.Lookup(x.Ctx, e.Path.Keys, x.Path)
	if !found.May(symbolic.Unset|symbolic.FromLaunch) && len(e.Path.Keys) > 0 {
		return found
	}
	f := Failure{Cause: Read, Expr: e, When: x.Has(found, symbolic.Unset), Operands: [2]*symbolic.Value{found}}
	if missing := x.Has(found, symbolic.Missing); x.Meets(x.Path, missing) {
		f.Known = missing
		x.noteWrapped(e.Path.Keys)
	}
	if x.probing {
		f.Cause, f.Point = Probe, x.here()
		if !x.unreached {
			x.Failures = append(x.Failures, new(f))
		}
		x.notFound = x.Or(x.notFound, x.And(x.Path, f.When))
		f.Known = never
	} else {
		x.fail(f)
	}
	v := x.Present(found)
	if f.Known == never && v != nil {
		return v
	}
	return x.either(f.Known, x.standIn(e.Path), v)
}

// standIn returns what a read gives after it has failed. Once that is mended, a path that the flow writes
// may hold anything. Any other was probably meant to be another path, so no warning rests on it.
func (x *executor) standIn(path blueprint.Path) *symbolic.Value {
	if x.written == nil {
		x.written, x.standIns = map[string]bool{}, map[string]*symbolic.Value{}
		blueprint.Walk(x.Blueprint.Flow, func(n blueprint.Node) bool {
			for _, target := range blueprint.Targets(n) {
				if at, ok := Destination(target); ok && len(at.Keys) > 0 {
					x.written[at.Keys[0]] = true
				}
			}
			return true
		})
	}
	name := blueprint.Path{Keys: path.Keys}.String()
	if x.standIns[name] == nil {
		x.standIns[name] = x.Unreadable()
		if len(path.Keys) > 0 && x.written[path.Keys[0]] {
			x.standIns[name] = x.NewSymbol(nil).Value()
		}
	}
	return x.standIns[name]
}

// unless returns v, but in the runs of wrong a value on which no warning will rest.
func (x *executor) unless(wrong Cond, v *symbolic.Value) *symbolic.Value {
	switch {
	case v == nil:
		return x.Unreadable()
	case wrong == never:
		return v
	}
	return x.Choose(wrong, x.Unreadable(), v)
}

// Destination returns the path that a target writes, or was meant to.
func Destination(target blueprint.Expr) (blueprint.Path, bool) {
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

// holdsKeys are the values that a write can go through.
const holdsKeys = symbolic.Object | symbolic.Null | symbolic.Unset

// write runs the current node's write of v.
func (x *executor) write(target blueprint.Expr, v *symbolic.Value) {
	x.visit(target)
	if _, broken := target.(*blueprint.BadExpr); !broken && !blueprint.Writable(target) {
		x.fail(Failure{Cause: BadTarget, Expr: target, When: always, Known: always})
	}
	path, ok := Destination(target)
	if !ok {
		x.scramble()
		return
	}
	blocked := never
	after := x.Store(x.Ctx, path.Keys, x.Written(v, x.Node), func(holder *symbolic.Value, depth int) {
		blocked = x.Or(blocked, x.demand(Failure{Cause: BlockedWrite, Expr: target, Depth: depth}, holder, holdsKeys))
	})
	x.Ctx = x.Choose(blocked, x.Ctx, after)
}
