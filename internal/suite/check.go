package suite

import (
	"context"
	"slices"
	"sync"

	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/project"
	"github.com/bpc/bpc/internal/vfs"
)

// WithTests returns the targets of a check, and after them the test files beside each Blueprint that
// the caller named. So a hook that passes only the changed file still learns of a test that it breaks.
func WithTests(p *project.Project, targets []project.Target) []project.Target {
	listed := map[string]bool{}
	for _, t := range targets {
		if t.Kind == project.TestFile {
			listed[p.Resolve(t.Path)] = true
		}
	}
	all := slices.Clip(targets)
	for _, t := range targets {
		if t.Kind != project.Blueprint || t.Under != "" || t.Err != nil {
			continue
		}
		for _, path := range Beside(p, t.Path) {
			if key := p.Resolve(path); !listed[key] && !p.Excluded(path) {
				listed[key], all = true, append(all, project.Target{Path: path, Kind: project.TestFile})
			}
		}
	}
	return all
}

// CheckHooks returns the hooks with which Project.Check also checks the test files among its
// targets. It holds each to its Blueprint and runs nothing. A Blueprint that is a target too is compiled once.
func CheckHooks(p *project.Project, targets []project.Target) project.Hooks {
	x := newFinder(p)
	type pending struct {
		*file
		once sync.Once
	}
	check := func(f *pending, compile func() *project.Unit) {
		f.once.Do(func() {
			// Why a Blueprint cannot be compiled is told where that is checked.
			if u := compile(); u.Err != nil {
				f.report.Diagnostics = f.Problems
			} else {
				f.report.Diagnostics = f.Check(u.Result.Blueprint, u.Options.Levels)
			}
		})
	}
	byPath, byBlueprint := map[string]*pending{}, map[string][]*pending{}
	read := sync.OnceFunc(func() {
		for _, t := range targets {
			if t.Kind == project.TestFile && t.Err == nil {
				f := &pending{file: x.read(t.Path)}
				byPath[t.Path] = f
				if f.blueprint != "" {
					byBlueprint[p.Resolve(f.blueprint)] = append(byBlueprint[p.Resolve(f.blueprint)], f)
				}
			}
		}
	})
	return project.Hooks{
		Compiled: func(_ int, u *project.Unit) {
			read()
			if len(byBlueprint) > 0 {
				for _, f := range byBlueprint[p.Resolve(u.Path)] {
					check(f, func() *project.Unit { return u })
				}
			}
		},
		Test: func(ctx context.Context, now *project.Project, path string) ([]diag.Diagnostic, error) {
			read()
			f := byPath[path]
			if now != p || f == nil { // a fix has changed some text
				f = &pending{file: newFinder(now).read(path)}
			}
			if f.blueprint != "" {
				check(f, func() *project.Unit { return now.Compile(ctx, f.blueprint) })
			}
			return f.report.Diagnostics, f.report.Err
		},
	}
}

// CheckText checks src as the test file at path, as CheckHooks would, and adds what it includes to reads.
// It also returns the Blueprint, which is nil if there is none. If that has an Err, the names were not checked.
func CheckText(ctx context.Context, p *project.Project, path string, src []byte, reads *vfs.Reads) ([]diag.Diagnostic, *project.Unit) {
	x := newFinder(p)
	f := x.parse(path, src)
	reads.Add(&x.reads)
	blueprint := x.likelyBlueprint(f)
	if blueprint == "" {
		return f.report.Diagnostics, nil
	}
	u := p.Compile(ctx, blueprint)
	if u.Err != nil || f.blueprint == "" {
		return f.Problems, u
	}
	return f.Check(u.Result.Blueprint, u.Options.Levels), u
}
