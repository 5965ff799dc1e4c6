package compiler

import (
	"bytes"
	"context"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/link"
	"github.com/bpc/bpc/internal/rules"
	"github.com/bpc/bpc/internal/source"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/syntax/json"
	"github.com/bpc/bpc/internal/syntax/lua"
	"github.com/bpc/bpc/internal/syntax/yaml"
)

// ReadValue reads a JSON or YAML file that is no Blueprint, such as a launch ctx.
// The value is nil if there are problems, all of which are errors.
func ReadValue(name string, src []byte) (*blueprint.Value, []diag.Diagnostic) {
	format := formatOf(name, src)
	if format == syntax.Lua {
		format = syntax.JSON
	}
	doc := readAs(format, name, src, nil)
	var problems []diag.Diagnostic
	for _, d := range doc.Problems {
		if rules.Hides(d) > rules.HidesNothing {
			d.Severity = diag.Error
			problems = append(problems, d)
		}
	}
	if len(problems) > 0 {
		return nil, problems
	}
	return doc.Root, nil
}

// Expand returns the Value that Compile would give, at the cost of reading alone. It checks nothing.
func Expand(ctx context.Context, name string, src []byte, opts Options) *blueprint.Value {
	doc := read(ctx, name, src, opts)
	link.Expand(doc, link.Options{Files: opts.Files, Includes: opts.Includes})
	return doc.Root
}

func read(ctx context.Context, name string, src []byte, opts Options) *syntax.Document {
	return readAs(formatOf(name, src), name, src, func(f *diag.File) *syntax.Document { return readLua(ctx, f, opts) })
}

// formatOf goes by the name. A nameless text, as on standard input, is JSON if it opens like it.
func formatOf(name string, src []byte) syntax.Format {
	if format, ok := syntax.FormatOfName(name); ok {
		return format
	}
	if bytes.HasPrefix(bytes.TrimLeft(src, " \t\r\n\uFEFF"), []byte("{")) {
		return syntax.JSON
	}
	return syntax.YAML
}

func readAs(format syntax.Format, name string, src []byte, lua func(*diag.File) *syntax.Document) *syntax.Document {
	f, problems, ok := source.Decode(name, src, format)
	if !ok {
		return syntax.Unreadable(f, problems[0])
	}
	var doc *syntax.Document
	switch format {
	case syntax.JSON:
		doc = json.Parse(f)
	case syntax.Lua:
		doc = lua(f)
	default:
		doc = yaml.Parse(f)
	}
	doc.Problems = append(problems, doc.Problems...)
	return doc
}

func readLua(ctx context.Context, f *diag.File, opts Options) *syntax.Document {
	return lua.Eval(ctx, f, lua.Options{
		Files:    opts.Files,
		Includes: opts.Includes,
		Getenv:   opts.Getenv,
		Print:    opts.Print,
		Let:      opts.Engine.Has(blueprint.FeatureLet),
		IsPath: func(text string) bool {
			_, err := blueprint.ParsePath(text)
			return err == nil
		},
	})
}
