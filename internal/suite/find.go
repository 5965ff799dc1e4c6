package suite

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"sync"

	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/config"
	"github.com/bpc/bpc/internal/project"
	"github.com/bpc/bpc/internal/report"
	"github.com/bpc/bpc/internal/source"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/syntax/edit"
	"github.com/bpc/bpc/internal/testfile"
	"github.com/bpc/bpc/internal/vfs"
)

// A finder reads test files, and pairs them with their Blueprints. It is safe for concurrent use, but for find.
type finder struct {
	project *project.Project
	// listings has a func() ([]fs.DirEntry, error) for each folder, which many test files may share.
	listings sync.Map
	// inRoot has the test files under each root that was searched, by the real path of their Blueprint.
	inRoot map[string]map[string][]string
	reads  vfs.Reads
}

func newFinder(p *project.Project) *finder {
	return &finder{project: p, inRoot: map[string]map[string][]string{}}
}

// ReadDir lists the folder of a test file.
func (x *finder) ReadDir(dir string) ([]fs.DirEntry, error) {
	list, _ := x.listings.LoadOrStore(dir, sync.OnceValues(func() ([]fs.DirEntry, error) { return x.project.FS().ReadDir(dir) }))
	return list.(func() ([]fs.DirEntry, error))()
}

func unread(path string, err error) *file {
	return &file{report: report.TestFile{File: report.File{Name: path, Err: err, NoBlueprint: true}}}
}

// read reads the test file at path.
func (x *finder) read(path string) *file {
	src, err := x.project.Read(path)
	if source.IsOutside(err) {
		f := unread(path, nil)
		f.report.Diagnostics = []diag.Diagnostic{source.OutsideFile(path, err)}
		return f
	} else if err != nil {
		return unread(path, err)
	}
	return x.parse(path, src)
}

func (x *finder) parse(path string, src []byte) *file {
	f := unread(path, nil)
	f.source, f.files = src, x.project.Files(path).Recording(&x.reads)
	f.File = testfile.Read(path, src, f.files)
	if f.Root.Kind != syntax.Object {
		f.report.Diagnostics = f.Problems
		return f
	}
	blueprint, problem := f.BlueprintPath(x)
	// The file must not lead bpc to a Blueprint outside the project, which would then bring a root of its own.
	if f.Blueprint != nil {
		if _, err := f.files.ReadFile(blueprint, 0); err != nil {
			blueprint, problem = "", testfile.Unreadable(f.Blueprint, err)
		}
	}
	f.blueprint = blueprint
	if blueprint == "" {
		f.report.Diagnostics = append([]diag.Diagnostic{problem}, f.Problems...)
	}
	return f
}

// find returns the test files that some paths stand for, each once. With start, a named Blueprint that has none gets a new one.
func (x *finder) find(ctx context.Context, paths []string, start bool) ([]*file, error) {
	targets, err := x.project.Select(ctx, paths, false)
	if err != nil {
		return nil, err
	}
	var loads []func() *file
	listed, named := map[string]bool{}, map[string]bool{}
	for _, path := range paths {
		named[path] = true
	}
	add := func(path string, load func() *file) {
		if key := x.project.Resolve(path); !listed[key] {
			listed[key], loads = true, append(loads, load)
		}
	}
	for _, t := range targets {
		var tests []string
		if t.Err == nil && t.Kind == project.Blueprint && (t.Under == "" || named[t.Path]) {
			_, t.Err = x.project.Read(t.Path)
			if t.Err == nil {
				tests, t.Err = x.testsOf(ctx, t.Path)
			}
		}
		switch {
		case t.Err != nil:
			add(t.Path, func() *file { return unread(t.Path, t.Err) })
		case t.Kind == project.TestFile:
			tests = []string{t.Path}
		case start && tests == nil && t.Kind == project.Blueprint && named[t.Path]:
			path, _ := testfile.PathFor(t.Path)
			if listed[x.project.Resolve(path)] {
				path = t.Path // another Blueprint has that test file, which start reports
			}
			add(path, func() *file { return x.start(t.Path, path == t.Path) })
		}
		for _, path := range tests {
			add(path, func() *file { return x.read(path) })
		}
	}
	files := make([]*file, len(loads))
	return files, project.Each(ctx, len(loads), func(i int) { files[i] = loads[i]() })
}

// testsOf returns the test files of a Blueprint: those of its name, and any under its root that name it.
func (x *finder) testsOf(ctx context.Context, blueprint string) ([]string, error) {
	root, resolved := x.project.Root(blueprint), x.project.Resolve(blueprint)
	if x.inRoot[root] == nil {
		found, err := x.project.Search(ctx, root)
		if err != nil {
			return nil, err
		}
		x.inRoot[root] = ByBlueprint(x.project, found.Tests)
	}
	// One of its name counts even if a search passes over it, or if it is too broken to say what it tests.
	tests := slices.DeleteFunc(Beside(x.project, blueprint), func(path string) bool {
		tested := x.read(path).blueprint
		return tested != "" && x.project.Resolve(tested) != resolved
	})
	for _, path := range x.inRoot[root][resolved] {
		// It is shown by the way from the Blueprint, which the caller spelt.
		if rel, err := filepath.Rel(filepath.Dir(resolved), path); err == nil {
			if spelt := filepath.Join(filepath.Dir(blueprint), rel); x.project.Resolve(spelt) == x.project.Resolve(path) {
				path = spelt
			}
		}
		tests = append(tests, path)
	}
	return tests, nil
}

// ByBlueprint groups test files by the real path of the Blueprint that each tests.
func ByBlueprint(p *project.Project, tests []string) map[string][]string {
	x, groups := newFinder(p), map[string][]string{}
	for _, path := range tests {
		if tested := x.likelyBlueprint(x.read(path)); tested != "" {
			key := p.Resolve(tested)
			groups[key] = append(groups[key], path)
		}
	}
	return groups
}

// likelyBlueprint returns what a file tests, or "". One that is too broken to say goes by its name.
func (x *finder) likelyBlueprint(f *file) string {
	if f.File == nil || f.Root.Kind == syntax.Object {
		return f.blueprint
	}
	path, _ := f.BlueprintPath(x)
	return path
}

// Beside returns the test files that have a Blueprint's name.
func Beside(p *project.Project, blueprint string) (tests []string) {
	path, _ := testfile.PathFor(blueprint)
	stem := path[:len(path)-len(filepath.Ext(path))]
	for _, ext := range []string{".yaml", ".yml", ".json"} {
		if _, err := p.FS().Stat(stem + ext); err == nil && !vfs.IsDir(p.FS(), stem+ext) {
			tests = append(tests, stem+ext)
		}
	}
	return tests
}

// start makes the first test file of a Blueprint.
func (x *finder) start(blueprint string, nameTaken bool) *file {
	path, _ := testfile.PathFor(blueprint)
	if _, err := x.project.FS().Stat(path); nameTaken || !errors.Is(err, fs.ErrNotExist) {
		return unread(blueprint,
			fmt.Errorf("%s gets no test file, because %s tests another Blueprint; write one of another name, with the key `blueprint`",
				blueprint, path))
	}
	if src, err := x.project.Read(blueprint); err != nil || !project.IsBlueprint(blueprint, src) && !syntax.NamedAsLua(blueprint) {
		return unread(blueprint, &config.ReadError{Path: blueprint, Err: errors.New("it is no Blueprint")})
	}
	text := "# Tests for `bpc test`. Add `cases` and `proofs` here; `bpc schema test` describes them.\ngolden: true\n"
	f := x.parse(path, []byte(text))
	if filepath.Base(f.blueprint) != filepath.Base(blueprint) {
		text += "blueprint: " + edit.Quote(syntax.YAML, filepath.Base(blueprint), "") + "\n"
		f = x.parse(path, []byte(text))
	}
	f.updates = []Update{{Owner: path, Path: path, After: f.source}}
	return f
}
