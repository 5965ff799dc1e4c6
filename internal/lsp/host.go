package lsp

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bpc/bpc/compiler"
	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/ide"
	"github.com/bpc/bpc/internal/project"
	"github.com/bpc/bpc/internal/rules"
	"github.com/bpc/bpc/internal/source"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/vfs"
)

// viewOf gives the editor's features a Blueprint, and their way from it to the project.
func (r *request) viewOf(u *project.Unit) *ide.View {
	p := r.state.project
	return ide.New(u.Result, ide.Host{
		Engine:    u.Options.Engine,
		Includes:  u.Options.Includes,
		Recompile: func(texts map[string]string) *compiler.Result { return r.recompile(u, texts) },
		List:      func(dir string) []string { return list(p.Files(u.Path), dir) },
		Read: func(name string) *diag.File {
			f, _ := readText(p.Files(u.Path), name) // nil if it cannot be read
			return f
		},
		Readers:  r.readersOf,
		Real:     p.Resolve,
		Tests:    func() ([]*diag.File, error) { return r.testsOf(u) },
		Writable: func(name string) error { return r.writable(u.Path, name) },
		Review:   func() []diag.Diagnostic { return r.reviewed(u) },
		Fixed:    r.fixed,
	})
}

func (r *request) recompile(u *project.Unit, texts map[string]string) *compiler.Result {
	p, src := r.state.project, u.Source
	contents := map[string][]byte{}
	for name, text := range texts {
		if contents[name] = []byte(text); p.Resolve(name) == p.Resolve(u.Path) {
			src = contents[name]
		}
	}
	return p.With(contents).CompileText(r.ctx, u.Path, src).Result
}

// list returns the names in a folder, those of folders ending in a slash.
func list(files vfs.FS, dir string) []string {
	entries, _ := files.ReadDir(dir) // a half-typed folder has none
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = entry.Name()
		if entry.IsDir() || entry.Type() == fs.ModeSymlink && vfs.IsDir(files, filepath.Join(dir, names[i])) {
			names[i] += "/"
		}
	}
	return names
}

func readText(files vfs.FS, name string) (*diag.File, error) {
	src, err := files.ReadFile(name, source.MaxSize)
	if err != nil {
		return nil, err
	}
	f, problems, ok := source.Decode(name, src, syntax.Text)
	if !ok {
		return nil, errors.New(problems[0].Message)
	}
	return f, nil
}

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
		if units[i] = r.compiled[paths[i]]; units[i] == nil {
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
	if isScript(file) {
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
			why = firstUnreadable(u.Result)
		}
		if why != nil {
			return fmt.Errorf("mend %s first, which may also read %s: %w", r.shortName(u.Path), r.shortName(file), why)
		}
	}
	return err
}

func firstUnreadable(result *compiler.Result) error {
	for _, d := range result.Diagnostics {
		if rules.Hides(d) == rules.HidesText {
			return errors.New(d.Message)
		}
	}
	return nil
}

// testsOf is ide.Host.Tests.
func (r *request) testsOf(u *project.Unit) (tests []*diag.File, err error) {
	known := r.workspace.index.latest()
	if r.reach != nearby {
		if known, err = r.wholeProject(); err != nil {
			return nil, err
		}
	}
	p := r.state.project
	for _, path := range known.tests[p.Resolve(u.Path)] {
		f, err := readText(p.Files(path), path)
		if err != nil {
			return tests, fmt.Errorf("cannot read %s: %s", r.shortName(path), source.Reason(err))
		}
		tests = append(tests, f)
	}
	return tests, nil
}

// shortName names a file from the root of the document's project.
func (r *request) shortName(path string) string {
	p := r.state.project
	if rel, inside := vfs.Below(p.Root(r.buffer.name), p.Resolve(path)); inside {
		return rel
	}
	return path
}
