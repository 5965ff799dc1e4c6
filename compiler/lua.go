package compiler

import (
	"context"
	"fmt"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/syntax/lua"
)

func readLua(ctx context.Context, f *diag.File, opts Options) *syntax.Document {
	return lua.Eval(ctx, f, lua.Options{
		Files:    opts.Files,
		Includes: opts.Includes,
		Getenv:   opts.Getenv,
		Print:    opts.Print,
		Let:      opts.Engine.HasLet(),
		IsPath: func(text string) bool {
			_, err := blueprint.ParsePath(text)
			return err == nil
		},
	})
}

// foldRepeats keeps one of the many findings that a script's loop can make of one expression.
// The diagnostics are in order.
func foldRepeats(diagnostics []diag.Diagnostic) []diag.Diagnostic {
	const most = 3
	folded := diagnostics[:0]
	for rest := diagnostics; len(rest) > 0; {
		first, count := rest[0], 1
		for count < len(rest) && rest[count].Span == first.Span && rest[count].Rule == first.Rule && rest[count].Severity == first.Severity {
			count++
		}
		if format, _ := syntax.FormatOfName(first.Span.File.Name); count > most && format == syntax.Lua {
			first.Message += fmt.Sprintf(" (and %d more like it here)", count-1)
			folded = append(folded, first)
		} else {
			folded = append(folded, rest[:count]...)
		}
		rest = rest[count:]
	}
	return folded
}
