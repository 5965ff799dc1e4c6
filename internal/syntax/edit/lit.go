package edit

import (
	"slices"

	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/syntax"
)

// LitToPath turns the expression {op: lit, value: "$.x"} into the path that its string spells.
func LitToPath(lit *syntax.Node) (diag.Edit, bool) {
	op, value := lit.Get("op"), lit.Get("value")
	if !value.Is(syntax.String) || !Editable(value) || op == nil {
		return diag.Edit{}, false
	}
	if syntax.FormatOf(value) == syntax.Lua && syntax.FormatOf(lit) == syntax.Computed {
		return builtLitToPath(lit, value)
	}
	tag, tagOK := String(op, "path")
	key, keyOK := Key(value, "at")
	if !tagOK || !keyOK || !syntax.Covers(lit.Span, tag.Span) || !syntax.Covers(lit.Span, key.Span) {
		return diag.Edit{}, false
	}
	edits := []diag.Edit{tag, key}
	slices.SortFunc(edits, func(a, b diag.Edit) int { return a.Span.Start - b.Span.Start })
	first, second, file := edits[0], edits[1], lit.Span.File
	return diag.Edit{
		Span:    file.Span(first.Span.Start, second.Span.End),
		NewText: first.NewText + file.Text[first.Span.End:second.Span.Start] + second.NewText,
	}, true
}
