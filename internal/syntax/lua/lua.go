// Package lua reads a Blueprint written in Lua: it runs the script in a sandbox,
// and turns the table that it returns into a tree placed on the author's text.
//
// The packages below it, each importing only from those before it:
//
//	token, builders  tokens; the modules' functions and keys (editors use these too)
//	ast, parse       the parsed script
//	interp           values, tables and the evaluator, with its budgets
//	pattern, stdlib  the standard library
//	sandbox          files, modules, the environment and printing
//	dsl              flow_dsl and bp_dsl
package lua

import (
	"context"
	"io"
	"path/filepath"
	"slices"

	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/source"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/syntax/lua/ast"
	"github.com/bpc/bpc/internal/syntax/lua/builders"
	"github.com/bpc/bpc/internal/syntax/lua/dsl"
	"github.com/bpc/bpc/internal/syntax/lua/interp"
	"github.com/bpc/bpc/internal/syntax/lua/parse"
	"github.com/bpc/bpc/internal/syntax/lua/sandbox"
	"github.com/bpc/bpc/internal/syntax/lua/stdlib"
)

// Options say what a script can reach, and which engine it is for.
type Options struct {
	// Files reads modules and what io.open opens; if nil, there are no files.
	Files source.FS
	// Includes are the folders that may be read besides the script's own, in order.
	Includes []string
	// Getenv answers os.getenv; if nil, no variable is set.
	Getenv func(string) (string, bool)
	// Print receives what the script prints; if nil, that is discarded.
	Print io.Writer
	// Let makes assignments `let` nodes, for an engine that has them.
	Let bool
	// IsPath tells well-formed paths, so that a pipeline does not spread a malformed one; it may be nil.
	IsPath func(string) bool
}

// A run is one evaluation of a script.
type run struct {
	file    *diag.File
	in      *interp.Interp
	sandbox *sandbox.Sandbox
	modules *dsl.Modules
	main    *ast.Chunk
}

// Eval runs the script in f. If it fails, the document's root is Invalid and it is Garbled.
func Eval(ctx context.Context, f *diag.File, opts Options) *syntax.Document {
	r := &run{file: f, in: interp.New(ctx)}
	var doc *syntax.Document
	if err := r.in.Run(func() { doc = r.evaluate(opts) }); err != nil {
		doc = syntax.Unreadable(f, r.failure(err))
	}
	doc.Comments = parse.Comments(f)
	if r.main == nil {
		return doc
	}
	for _, module := range r.sandbox.Modules {
		doc.Comments = append(doc.Comments, parse.Comments(module)...)
	}
	warnings := slices.Concat(r.sandbox.Problems, r.repeats(), r.modules.Problems)
	addPointers(doc.Root, warnings)
	doc.Problems = append(doc.Problems, warnings...)
	return doc
}

func (r *run) evaluate(opts Options) *syntax.Document {
	stdlib.Open(r.in)
	folders := append([]string{filepath.Dir(r.file.Name)}, opts.Includes...)
	r.sandbox = sandbox.Open(r.in, sandbox.Options{Files: opts.Files, Folders: folders, Getenv: opts.Getenv, Print: opts.Print})
	r.modules = dsl.New(r.in, dsl.Options{Let: opts.Let, IsPath: opts.IsPath})
	r.sandbox.Preload(builders.FlowModule, r.modules.Flow)
	r.sandbox.Preload(builders.BlueprintModule, r.modules.Blueprint)

	var err *parse.Error
	tick := func(effort int) { r.in.Spend(1 + effort) } // to notice cancellation
	if r.main, err = parseScript(r.file, tick); err != nil {
		return syntax.Unreadable(r.file, err.Problem)
	}
	r.in.Renew()
	result := r.in.Call1(r.in.Load(r.main, filepath.Base(r.file.Name), r.in.Globals.Value()))
	if result.AsTable() == nil {
		return syntax.Unreadable(r.file, r.noTable(result))
	}
	r.in.Renew()
	doc := r.document(result)
	// A flow in place of a Blueprint is a mistake of the `return`, not of the stage that made its first node.
	if body := r.main.Main.Body.Stmts; doc.Root.Get("kind") != nil && doc.Root.Get("flow") == nil {
		doc.Root.Span = firstLine(body[len(body)-1].At().Span)
		syntax.SetFormat(doc.Root, syntax.Computed)
	}
	return doc
}

// parseScript reads a script as the engine does: as an expression if it is one, else as statements.
func parseScript(f *diag.File, tick func(effort int)) (*ast.Chunk, *parse.Error) {
	chunk, asExpression := parse.Parse(f, parse.Options{Expression: true, Tick: tick})
	if asExpression == nil {
		return chunk, nil
	}
	chunk, err := parse.Parse(f, parse.Options{Tick: tick})
	if err != nil && asExpression.Problem.Span.Start > err.Problem.Span.Start {
		err = asExpression
	}
	return chunk, err
}

// SyntaxError returns why the engine cannot parse some code, or nil. Its spans are offsets into the code.
func SyntaxError(code string) *diag.Diagnostic {
	if _, err := parseScript(&diag.File{Text: code}, nil); err != nil {
		return &err.Problem
	}
	return nil
}

func (r *run) chunks() []*ast.Chunk { return append([]*ast.Chunk{r.main}, r.sandbox.Chunks...) }
