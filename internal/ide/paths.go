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

// keySpan returns where key i of a well-formed path was written.
func keySpan(path *syntax.Node, i int) diag.Span {
	parsed, _ := blueprint.ParsePath(path.Text)
	start, end := 0, strings.IndexAny(path.Text, ".[")
	for _, key := range parsed.Keys[:i+1] {
		rest := strings.TrimPrefix(strings.TrimPrefix(path.Text[end:], "."), `["`)
		if strings.HasPrefix(path.Text[end:], `"]`) {
			rest = strings.TrimPrefix(strings.TrimPrefix(path.Text[end+2:], "."), `["`)
		}
		start = len(path.Text) - len(rest)
		end = start + len(key)
	}
	return syntax.Within(path, start, end)
}

// pathUpTo returns the part of the path that ends with the key under the cursor.
func (a *access) pathUpTo(offset int) blueprint.Path {
	for i := range a.Path.Keys {
		if offset <= keySpan(a.At, i).End {
			return blueprint.Path{Keys: a.Path.Keys[:i+1], Ctx: a.Path.Ctx}
		}
	}
	return a.Path
}
