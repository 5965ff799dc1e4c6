package ide

import (
	"slices"
	"strings"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/syntax"
)

// An access is one read or write of the ctx.
type access struct {
	*blueprint.PathExpr
	node   blueprint.Node
	writes bool
}

func (a *access) span() diag.Span { return syntax.Within(a.At, 0, len(a.At.Text)) }

func (x *index) addAccesses(n blueprint.Node) {
	blueprint.WalkExpr(blueprint.Input(n), func(e blueprint.Expr) bool {
		if read, ok := e.(*blueprint.PathExpr); ok {
			x.accesses = append(x.accesses, access{read, n, false})
		}
		return true
	})
	for _, target := range blueprint.Targets(n) {
		if write, ok := target.(*blueprint.PathExpr); ok {
			x.accesses = append(x.accesses, access{write, n, true})
		}
	}
}

// accessAt returns the path under a cursor, or nil. A path that a Lua builder
// made up has no text of its own to be under.
func (x *index) accessAt(f *diag.File, offset int) *access {
	for i := range x.accesses {
		if a := &x.accesses[i]; touches(a.At.Span, f, offset) && syntax.FormatOf(a.At) != syntax.Computed {
			return a
		}
	}
	return nil
}

// keySpans returns where each key of a well-formed path was written.
func keySpans(path *syntax.Node) []diag.Span {
	parsed, _ := blueprint.ParsePath(path.Text)
	var spans []diag.Span
	at := strings.IndexAny(path.Text, ".[")
	for _, key := range parsed.Keys {
		rest, bracketed := strings.CutPrefix(strings.TrimPrefix(path.Text[at:], "."), `["`)
		start := len(path.Text) - len(rest)
		spans = append(spans, syntax.Within(path, start, start+len(key)))
		if at = start + len(key); bracketed {
			at += len(`"]`)
		}
	}
	return spans
}

// pathUpTo returns the part of the path that ends with the key under the cursor.
func (a *access) pathUpTo(offset int) blueprint.Path {
	for i, span := range keySpans(a.At) {
		if offset <= span.End {
			return blueprint.Path{Keys: a.Path.Keys[:i+1], Ctx: a.Path.Ctx}
		}
	}
	return a.Path
}

// writers returns the targets whose write a read may find, and the default that it may.
func (v *View) writers(a *access) []diag.Span {
	if a.writes {
		return []diag.Span{a.span()}
	}
	nodes := v.result.Flow.Writers(a.PathExpr)
	// A read that fails still has a write that it was meant to find.
	for _, fault := range v.result.Flow.Faults {
		if len(nodes) == 0 && fault.Expr == blueprint.Expr(a.PathExpr) {
			nodes = fault.Writers
		}
	}
	var spans []diag.Span
	for _, n := range nodes {
		spans = append(spans, targetSpan(n, a.Path))
	}
	if given := v.defaultAt(a.Path); given != nil && (len(nodes) == 0 || v.result.Flow.At(a.PathExpr).Lookup(a.Path).FromLaunch) {
		spans = append(spans, unquoted(given.KeySpan))
	}
	spans = slices.DeleteFunc(spans, func(s diag.Span) bool { return s.File == nil })
	slices.SortFunc(spans, compareSpans)
	return slices.Compact(spans)
}

// targetSpan returns the place in n that writes a path, or above or below it.
func targetSpan(n blueprint.Node, path blueprint.Path) diag.Span {
	span := syntax.Mark(n.Source())
	for _, target := range blueprint.Targets(n) {
		if write, ok := target.(*blueprint.PathExpr); ok {
			span = syntax.Mark(write.At)
			if path.Overlaps(write.Path) {
				break
			}
		}
	}
	return span
}

// defaultAt returns the member of `default_init_ctx` at a path, or nil.
func (v *View) defaultAt(path blueprint.Path) *syntax.Node {
	if len(path.Keys) == 0 {
		return nil
	}
	n := v.result.Blueprint.DefaultInitCtx
	for _, key := range path.Keys {
		n = n.Get(key)
	}
	return n
}
