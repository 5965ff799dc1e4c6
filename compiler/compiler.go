// Package compiler is the driver behind bpc and bp-lsp: a Blueprint's source
// goes in, and its model, step names, placement and diagnostics come out.
//
// It does no I/O of its own. Other files reach it through Options.Files, so an
// editor can serve unsaved buffers.
package compiler

import (
	"context"
	"errors"
	"io"

	"github.com/bpc/bpc/analysis/claims"
	"github.com/bpc/bpc/analysis/dataflow"
	"github.com/bpc/bpc/analysis/placement"
	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/decode"
	"github.com/bpc/bpc/internal/link"
	"github.com/bpc/bpc/internal/rules"
)

// Levels is one layer of lint levels, keyed by rule name, "category:<c>" or "all".
type Levels = map[string]blueprint.Level

// Options say how to compile. The zero value is the newest engine, the default
// levels, an unknown launch, and no access to other files.
type Options struct {
	Engine blueprint.Engine
	// Files reads referenced files and Lua modules. Use Disk for the real ones.
	Files FileSystem
	// Includes are the folders to search after the Blueprint's own, in order.
	Includes []string
	// Levels are the caller's layers, the strongest first. They beat the Blueprint's `lints`.
	Levels []Levels
	// Pedantic switches on the rules that mark what is usually a slip but can be meant.
	Pedantic bool
	// FnIDs are the functions and externs that the host has besides the stock ones.
	// Any list but nil, an empty one too, switches on unknown-fn-id.
	FnIDs []string
	// Launch is the ctx that a launch passes, if it is known. See ReadValue.
	Launch *blueprint.Value
	// WorkDir and ProjectRoot are a launch's folders, if they are known.
	WorkDir, ProjectRoot *string
	// IDTaken says that another, different Blueprint has the id of this one, and so raises duplicate-blueprint-id.
	IDTaken bool
	// Getenv answers a Lua script's os.getenv; if nil, no variable is set.
	Getenv func(name string) (string, bool)
	// Print receives what a Lua script prints; if nil, that is discarded.
	Print io.Writer
}

// A Result is all that is known about one Blueprint. Its pointers are never nil,
// however broken the source is.
type Result struct {
	File *diag.File
	// Value is the Blueprint as JSON with its file references expanded. If there
	// are no errors, it is what the engine registers.
	Value     *blueprint.Value
	Blueprint *blueprint.Blueprint
	Names     *claims.StepNaming
	Placement placement.ProjectionPlacement
	// Flow says what the ctx holds at each point of the flow, given Options.Launch.
	Flow *dataflow.Flow
	// References are the files that `$file` and `$agent_md` brought in.
	References []Reference
	// Diagnostics are in order of place, those in File first.
	Diagnostics []diag.Diagnostic
}

// A Reference is the path of a `$file` or `$agent_md`, and the file that it names.
type Reference struct {
	Path diag.Span
	File *diag.File
}

// HasErrors reports whether any diagnostic is an error.
func (r *Result) HasErrors() bool {
	return diag.HasErrors(r.Diagnostics)
}

// Compile reads and checks the Blueprint in src. The extension of name picks
// JSON, YAML or Lua, and its folder is where references are looked for first.
// Mistakes in the source are diagnostics: the only error is ctx's.
func Compile(ctx context.Context, name string, src []byte, opts Options) (*Result, error) {
	doc := read(ctx, name, src, opts)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	facts := rules.Facts{
		Engine: opts.Engine, Launch: opts.Launch, WorkDir: opts.WorkDir, ProjectRoot: opts.ProjectRoot, IDTaken: opts.IDTaken,
	}
	facts.File, facts.Files, facts.Includes = doc.File, opts.Files, opts.Includes
	facts.References = link.Expand(doc, link.Options{Files: opts.Files, Includes: opts.Includes})
	var misfits []diag.Diagnostic
	facts.Blueprint, misfits = decode.Blueprint(doc.Root, opts.Engine)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	result := &Result{File: doc.File, Value: doc.Root, Blueprint: facts.Blueprint}
	analyse(ctx, &facts, result, opts)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	facts.Levels = rules.NewLevels(facts.Blueprint, opts.Levels)
	facts.Levels.Pedantic, facts.Levels.FnIDsListed, facts.FnIDs = opts.Pedantic, opts.FnIDs != nil, opts.FnIDs
	// What is found in a garbled tree could be a false alarm.
	var findings []*rules.Finding
	if !doc.Garbled {
		doc.Problems = append(doc.Problems, misfits...)
		facts.Problems = doc.Problems
		findings = rules.Run(facts)
	}
	result.Diagnostics = judge(doc, &facts, findings)
	return result, nil
}

// analyse works out the facts about the model, for the rules and for the caller.
func analyse(ctx context.Context, facts *rules.Facts, result *Result, opts Options) {
	var err error
	facts.Names, facts.NamingWarnings, err = claims.FromBlueprint(facts.Blueprint)
	facts.NamingErrors, _ = errors.AsType[claims.StepNamingErrors](err)
	facts.Flow = dataflow.AnalyzeContext(ctx, facts.Blueprint, opts.Launch)
	result.Names, result.Flow = facts.Names, facts.Flow

	result.Placement, err = placement.FromSpec(facts.Blueprint.ProjectionPlacement)
	facts.PlacementErrors, _ = errors.AsType[placement.Errors](err)

	for _, ref := range facts.References {
		if ref.File != nil {
			result.References = append(result.References, Reference{ref.Name.Span, ref.File})
		}
	}
}
