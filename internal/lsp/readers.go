package lsp

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bpc/bpc/internal/ide"
	"github.com/bpc/bpc/internal/project"
	"github.com/bpc/bpc/internal/source"
	"github.com/bpc/bpc/internal/syntax"
)

// known returns the catalog that the request's reach calls for.
func (r *request) known() (*catalog, error) {
	if r.reach == nearby {
		return new(catalog), nil
	}
	return r.wholeProject()
}

// readersIn returns the Blueprints that read a file: those of a catalog, and the open ones that a search passes over.
func (r *request) readersIn(known *catalog, resolved string) (paths []string) {
	for _, e := range known.readers[resolved] {
		paths = append(paths, e.path)
	}
	for _, path := range slices.Sorted(maps.Keys(r.compiled)) {
		if r.compiled[path].Reads.Has(resolved) && !slices.Contains(paths, path) && !r.state.project.Excluded(path) {
			paths = append(paths, path)
		}
	}
	return paths
}

// compileAll returns the Blueprints at some paths.
func (r *request) compileAll(paths []string) ([]*project.Unit, error) {
	units, ctx := make([]*project.Unit, len(paths)), withUrgency(r.ctx, false)
	if err := project.Each(ctx, len(paths), func(i int) {
		units[i] = r.compiled[paths[i]]
		if units[i] == nil {
			units[i] = r.state.project.Compile(ctx, paths[i])
		}
	}); err != nil {
		return nil, err
	}
	return units, nil
}

// readersOf is ide.Host.Readers. With an error, it still returns the readers that it has.
func (r *request) readersOf(file string) (views []*ide.View, doubt error) {
	known, err := r.known()
	if err != nil {
		return nil, err
	}
	paths := r.readersIn(known, r.state.project.Resolve(file))
	units, err := r.compileAll(paths)
	if err != nil {
		return nil, err
	}
	for _, u := range units {
		if u.Result != nil {
			r.compiled[u.Path], views = u, append(views, r.viewOf(u))
		}
		if u.Err != nil && doubt == nil {
			doubt = fmt.Errorf("%s could not be checked: %w", r.shortName(u.Path), u.Err)
		}
	}
	if doubt == nil && r.reach == surelyEverywhere {
		doubt = r.hiddenReader(known, file, paths)
	}
	return views, doubt
}

// hiddenReader returns an error if a Blueprint might read a file, were it not for a mistake that stops it early.
func (r *request) hiddenReader(known *catalog, file string, readers []string) error {
	p := r.state.project
	if slices.ContainsFunc(readers, func(path string) bool { return p.Resolve(path) == p.Resolve(file) }) {
		return nil // it is a Blueprint itself
	}
	if unread := known.unread; len(unread) > 0 {
		return fmt.Errorf("cannot tell which Blueprints read %s: %w", r.shortName(file), unread[0])
	}
	mention := filepath.Base(file)
	if syntax.NamedAsLua(file) {
		mention = project.Stem(mention) // as `require` names it
	}
	var suspects []string
	for _, e := range known.blueprints {
		if e.reads.Has(p.Resolve(file)) {
			continue
		}
		if src, _ := p.Files(e.path).ReadFile(e.path, source.MaxSize); strings.Contains(source.Lenient(src), mention) {
			suspects = append(suspects, e.path)
		}
	}
	units, err := r.compileAll(suspects)
	for _, u := range units {
		why := u.Err
		if why == nil {
			if d := ide.FirstUnreadable(u.Result); d != nil {
				why = errors.New(d.Message)
			}
		}
		if why != nil {
			return fmt.Errorf("mend %s first, which may also read %s: %w", r.shortName(u.Path), r.shortName(file), why)
		}
	}
	return err
}

// readersToFix is fix.Options.Readers. Fixing a Blueprint or a test file, as a save does, never waits for the index.
func (r *request) readersToFix(_ context.Context, file string) (paths []string, err error) {
	resolved, known := r.state.project.Resolve(file), r.workspace.index.latest()
	if r.buffer.role == otherFile || resolved != r.state.project.Resolve(r.buffer.name) {
		if known, err = r.wholeProject(); err != nil {
			return nil, err
		}
	}
	return slices.DeleteFunc(r.readersIn(known, resolved), func(path string) bool { return r.state.project.Resolve(path) == resolved }), nil
}
