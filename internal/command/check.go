// Package command holds the steps of commands that the terminal and the MCP server share. It reads no flags and writes nothing.
package command

import (
	"context"
	"slices"

	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/fix"
	"github.com/bpc/bpc/internal/project"
	"github.com/bpc/bpc/internal/suite"
)

// A Fixer takes part in a check, to review its fixes or to apply them.
type Fixer struct {
	project *project.Project
	targets []project.Target
	hooks   project.Hooks
	// compiled has, for each target that is a Blueprint, what its compile gave.
	compiled []fix.Checked
}

// NewFixer returns the Fixer for a check of some targets, test files included.
func NewFixer(p *project.Project, targets []project.Target) *Fixer {
	return &Fixer{p, targets, suite.CheckHooks(p, targets), make([]fix.Checked, len(targets))}
}

// Hooks returns those that the check must be made with.
func (f *Fixer) Hooks() project.Hooks {
	hooks := f.hooks
	hooks.Compiled = func(i int, u *project.Unit) {
		f.hooks.Compiled(i, u)
		f.compiled[i] = fix.From(u)
		if len(f.targets) > 1 {
			f.compiled[i].Value = nil // there may be too many to hold
		}
	}
	return hooks
}

func (f *Fixer) fixable(checked []*project.Checked) []fix.Checked {
	all := slices.Clone(f.compiled)
	for i, file := range checked {
		all[i].Path, all[i].Diagnostics = file.Path, file.Diagnostics
		if file.Kind == project.Blueprint {
			continue
		}
		all[i].Check = func(ctx context.Context, p *project.Project) ([]diag.Diagnostic, error) {
			again, err := p.Check(ctx, []project.Target{file.Target}, f.hooks)
			if err != nil {
				return nil, err
			}
			return again[0].Diagnostics, again[0].Err
		}
	}
	return all
}

// Review leaves in the diagnostics only the fixes that may be offered, and calls safe only those that are.
func (f *Fixer) Review(ctx context.Context, checked []*project.Checked) error {
	return f.review(ctx, f.project, checked)
}

func (f *Fixer) review(ctx context.Context, p *project.Project, checked []*project.Checked) error {
	reviewed, err := fix.Review(ctx, p, f.fixable(checked), fix.Options{})
	for i := range reviewed {
		checked[i].Diagnostics = reviewed[i]
	}
	return err
}

// A SaveFunc saves or shows changes, and returns the real paths of the files that it could not save.
type SaveFunc func([]fix.Change) (unsaved map[string]bool)

// Fix saves the fixes and counts them. It leaves in each file's diagnostics what is still wrong.
func (f *Fixer) Fix(ctx context.Context, checked []*project.Checked, opts fix.Options, save SaveFunc) (count int, err error) {
	fixable := f.fixable(checked)
	fixed, err := fix.Run(ctx, f.project, fixable, opts)
	if err != nil {
		return count, err
	}
	unsaved := save(fixed.Changes)
	texts, failed := map[string][]byte{}, map[string]bool{}
	for _, change := range fixed.Changes {
		if unsaved[change.Real] {
			failed[change.Owner] = true
		} else {
			texts[change.Real] = change.After
		}
	}
	for i, b := range fixed.Blueprints {
		if !failed[checked[i].Path] { // a Blueprint's fixes count only if all were saved
			count += b.Count
		}
	}
	// Some findings are made of several files together, and only a whole check gives those.
	alone := len(checked) == 1 && len(checked[0].Diagnostics) == len(f.compiled[0].Diagnostics) && len(failed) == 0
	if len(fixed.Changes) == 0 || alone {
		for i, b := range fixed.Blueprints {
			checked[i].Diagnostics = b.Left
		}
		return count, nil
	}
	after := f.project.With(texts)
	again, err := after.Check(ctx, f.targets, f.Hooks())
	if err != nil {
		return count, err
	}
	copy(checked, again)
	return count, f.review(ctx, after, checked)
}
