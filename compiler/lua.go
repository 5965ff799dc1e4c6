package compiler

import (
	"context"

	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/syntax"
)

func readLua(_ context.Context, f *diag.File, _ Options) *syntax.Document {
	return syntax.Unreadable(f, diag.Diagnostic{Rule: "lua-error", Span: f.Span(0, 0), Message: "Lua is not read yet"})
}
