package simulate

import (
	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/syntax"
)

// reach follows keys as far as they lead, and returns the value there and how many it took.
func reach(ctx *Value, keys []string) (*Value, int) {
	for i, key := range keys {
		next := ctx.Get(key)
		if next == nil {
			return ctx, i
		}
		ctx = next
	}
	return ctx, len(keys)
}

func upTo(p blueprint.Path, n int) blueprint.Path {
	return blueprint.Path{Keys: p.Keys[:n], Ctx: p.Ctx}
}

// firstTargets returns the flow's first write under each top-level key.
func firstTargets(flow blueprint.Node) map[string]*blueprint.PathExpr {
	first := map[string]*blueprint.PathExpr{}
	blueprint.Walk(flow, func(n blueprint.Node) bool {
		for _, target := range blueprint.Targets(n) {
			if e, ok := target.(*blueprint.PathExpr); ok && len(e.Path.Keys) > 0 && first[e.Path.Keys[0]] == nil {
				first[e.Path.Keys[0]] = e
			}
		}
		return true
	})
	return first
}

func (p *play) read(e *blueprint.PathExpr, ctx *Value) (*Value, *Failure) {
	keys := e.Path.Keys
	value, n := reach(ctx, keys)
	if n == len(keys) {
		return value, nil
	}
	f := fail(PathNotFound, e.At, "`%s` is not set", e.Path)
	f.Path = e.Path.String()
	if value.Kind != syntax.Object {
		f.Label = "`" + upTo(e.Path, n).String() + "` is " + describe(value) + ", which has no keys"
	} else if n > 0 {
		f.Label = "`" + upTo(e.Path, n).String() + "` has no key " + syntax.Quote(keys[n])
	}
	writer := p.writers[keys[0]]
	if writer == nil {
		launch := "the launch"
		if !p.launched {
			launch += " (`--init-ctx`)"
		}
		if unreached := p.targets()[keys[0]]; unreached != nil && n == 0 {
			f.Related = append(f.Related, diag.Related{Span: syntax.Mark(unreached.At), Message: "this writes it, but has not run"})
			return nil, f.help("write it on this way too, or have `default_init_ctx` or %s give it", launch)
		}
		if p.launched {
			return nil, f.help("no step writes it, so add it to the launch")
		}
		return nil, f.help("if the launch is to pass it, put it in a file and give that with `--init-ctx`")
	}
	note := "`" + writer.Path.String() + "` was last written here"
	if n == 0 {
		note = "it was written here, but not for this part of the run: in a lane, in a `try` that failed, or before `$` was replaced"
	}
	f.Related = append(f.Related, diag.Related{Span: syntax.Mark(writer.At), Message: note})
	return nil, f.blame(value)
}

func (p *play) write(target blueprint.Expr, ctx, value *Value) (*Value, *Failure) {
	after, f := p.store(target, ctx, value)
	return after, f.in(target)
}

func (p *play) store(target blueprint.Expr, ctx, value *Value) (*Value, *Failure) {
	if _, bad := target.(*blueprint.BadExpr); bad {
		return nil, unreadable(target.Source())
	}
	e, ok := target.(*blueprint.PathExpr)
	if !ok {
		return nil, fail(InvalidPath, target.Source(), "only a `path` expression can be written to")
	}
	keys := e.Path.Keys
	if !blueprint.Writable(e) {
		return nil, fail(InvalidPath, e.At, "the engine cannot write to `%s`", e.Path).help("take the quote out of the key")
	}
	if f := p.spend(len(keys), e.At); f != nil {
		return nil, f
	}
	if parent, n := reach(ctx, keys); n < len(keys) && parent.Kind != syntax.Object && parent.Kind != syntax.Null {
		return nil, fail(TypeError, e.At, "`%s` cannot be written, because `%s` is %s", e.Path, upTo(e.Path, n), describe(parent)).
			blame(parent).of("write")
	}
	if len(keys)+value.depth > MaxCtxDepth && !p.AnySize {
		return nil, fail(LimitExceeded, e.At, "this write nests the ctx more than %d deep, which is where a simulation stops", MaxCtxDepth).
			help("look for a value that is copied into itself round after round")
	}
	ctx = put(ctx, keys, value)
	if ctx.size > MaxCtxSize && !p.AnySize {
		return nil, fail(LimitExceeded, e.At,
			"this write makes the ctx larger than %d MiB, which is where a simulation stops", MaxCtxSize>>20).
			help("the result of a fanout holds a whole ctx for each lane, earlier results included: overwrite it once it is used")
	}
	if len(keys) > 0 {
		p.writers[keys[0]] = e
	}
	return ctx, nil
}

// put returns parent with value at keys; a missing or null parent becomes an object.
func put(parent *Value, keys []string, value *Value) *Value {
	if len(keys) == 0 {
		return value
	}
	if parent == nil {
		parent = emptyObject
	}
	return parent.with(keys[0], put(parent.Get(keys[0]), keys[1:], value))
}
