package lsp

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"github.com/bpc/bpc/compiler"
	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/ide"
	"github.com/bpc/bpc/internal/project"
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
	p, src := r.state.project, source.Encode(u.Result.File.Text, u.Result.File.BOM)
	contents := map[string][]byte{}
	for name, text := range texts {
		contents[name] = []byte(text)
		if p.Resolve(name) == p.Resolve(u.Path) {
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
