package edit

import (
	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/syntax"
)

// Expr puts the expression expr, on one line, in the place of the string n.
func Expr(n, expr *syntax.Node) (diag.Edit, bool) {
	// Whatever can become a path expression can become any other.
	e, ok := PathExpr(n)
	draft := From("", expr).Inlined()
	if !ok || !draft.fits(syntax.FormatOf(n)) {
		return diag.Edit{}, false
	}
	e.NewText = inline(syntax.FormatOf(n), draft)
	return e, true
}

func inline(format syntax.Format, d Draft) string {
	p := Pen{Layout: Layout{Format: format}}
	p.Value(d.Inlined(), "")
	return p.plain.String()
}
