package ide

import (
	"slices"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/symbols"
	"github.com/bpc/bpc/internal/syntax"
)

// accessesAt returns the reads and writes that the path under a cursor stands for. An alias, a retry or
// a helper makes many of one text. A path that a Lua builder made up has no text of its own to be under.
func (v *View) accessesAt(f *diag.File, offset int) (found []symbols.Access) {
	for _, a := range v.places().Accesses {
		if touches(a.At.Span, f, offset) && syntax.FormatOf(a.At) != syntax.Computed {
			found = append(found, a)
		}
	}
	return found
}

// keyNear moves a cursor on a path's root or punctuation to the key that follows, or else to the last.
func keyNear(a symbols.Access, offset int) int {
	near := offset
	for _, key := range keyRanges(a.At.Text) {
		span := syntax.Within(a.At, key.Start, key.End)
		near = max(span.Start, min(offset, span.End))
		if offset <= span.End {
			break
		}
	}
	return near
}

// sources returns the targets whose write some reads may find, and the default that they may.
func (v *View) sources(accesses []symbols.Access) []diag.Span {
	var spans []diag.Span
	for _, a := range accesses {
		if a.Writes {
			spans = append(spans, textSpan(a.At))
			continue
		}
		fact := v.result.Flow.At(a.PathExpr).Lookup(a.Path)
		nodes := fact.Writers
		// A read that fails still has a write that it was meant to find.
		for _, fault := range v.result.Flow.Faults {
			if len(nodes) == 0 && fault.Expr == blueprint.Expr(a.PathExpr) {
				nodes = fault.Writers
			}
		}
		for _, n := range nodes {
			spans = append(spans, targetSpan(n, a.Path))
		}
		if given := v.defaultAt(a.Path); given != nil && (len(nodes) == 0 || fact.FromLaunch) {
			spans = append(spans, unquoted(given.KeySpan))
		}
	}
	spans = slices.DeleteFunc(spans, func(s diag.Span) bool { return s.File == nil })
	slices.SortFunc(spans, compareSpans)
	return spans
}

// overwritten reports whether all of some accesses are reads that find only what the flow wrote, and no schema covers that.
func (v *View) overwritten(accesses []symbols.Access) bool {
	return len(accesses) > 0 && !slices.ContainsFunc(accesses, func(a symbols.Access) bool {
		fact := v.result.Flow.At(a.PathExpr).Lookup(a.Path)
		return a.Writes || fact.FromLaunch || fact.Declared != nil || len(fact.Writers) == 0
	})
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
