package compiler

import (
	"context"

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
