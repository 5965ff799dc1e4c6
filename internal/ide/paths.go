package ide

import (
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
