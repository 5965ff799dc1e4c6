// Package config finds the Blueprints in a folder and the settings for each: the
// one reading of bpc.yaml that bpc and bp-lsp share.
package config

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/compiler"
	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/source"
	"github.com/bpc/bpc/internal/syntax"
)

// Settings are how one Blueprint is to be checked.
type Settings struct {
	Options compiler.Options
	// Excluded is set when the configuration's `exclude` covers the file.
	Excluded bool
}

// Flags are what the command line says, which beats any file.
type Flags struct {
	// Config is the one configuration file to use. With NoConfig none is.
	Config   string
	NoConfig bool

	Engine   *blueprint.Engine
	Includes []string
	Levels   compiler.Levels
	Launch   *blueprint.Value
	Pedantic bool
}

// A Loader reads each file once, and so does not see later changes. It is safe for concurrent use.
type Loader struct {
	// Flags must not change once the Loader is in use.
	Flags Flags

	files source.FS
	cwd   string

	mu       sync.Mutex
	byFolder map[string]loaded[*file]
	launches map[string]loaded[*blueprint.Value]
}

type loaded[T any] struct {
	value T
	err   error
}

// NewLoader returns a Loader that reads through files, as the Options that it gives do.
func NewLoader(files source.FS) *Loader {
	// To the system, `..` is the real parent, whatever link led here. Without a folder, relative paths fail where they are read.
	cwd, _ := source.Disk{}.RealPath(".")
	return &Loader{files: files, cwd: cwd, byFolder: map[string]loaded[*file]{}, launches: map[string]loaded[*blueprint.Value]{}}
}

// For returns the settings of the Blueprint at path, from the nearest
// configuration file in its folder or above. With an error they are those of no file.
func (l *Loader) For(path string) (Settings, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	f, err := l.fileFor(filepath.Dir(path))
	if err == nil && f != nil {
		var s Settings
		if s, err = l.apply(f, path); err == nil {
			return s, nil
		}
	}
	return Settings{Options: l.flagOptions()}, err
}

func (l *Loader) flagOptions() compiler.Options {
	fromEnv := slices.DeleteFunc(filepath.SplitList(os.Getenv("MSE_BLUEPRINT_INCLUDES")), func(dir string) bool { return dir == "" })
	opts := compiler.Options{Files: l.files, Includes: append(fromEnv, l.Flags.Includes...), Launch: l.Flags.Launch, Pedantic: l.Flags.Pedantic}
	if l.Flags.Engine != nil {
		opts.Engine = *l.Flags.Engine
	}
	if len(l.Flags.Levels) > 0 {
		opts.Levels = append(opts.Levels, l.Flags.Levels)
	}
	return opts
}

// apply lays the sections that match path under the flags, the last section strongest.
func (l *Loader) apply(f *file, path string) (Settings, error) {
	rel, inside := l.within(f, path)
	s := Settings{Options: l.flagOptions(), Excluded: inside && f.exclude.cover(rel)}
	opts := &s.Options
	engine := l.Flags.Engine
	var launch *syntax.Node
	var pedantic *bool
	for _, section := range slices.Backward(f.sections) {
		if section.files != nil && (!inside || !section.files.cover(rel)) {
			continue
		}
		engine, launch = cmp.Or(engine, section.engine), cmp.Or(launch, section.initCtx)
		pedantic = cmp.Or(pedantic, section.pedantic)
		if section.fnIDs != nil {
			opts.FnIDs = append(slices.Clone(section.fnIDs), opts.FnIDs...)
		}
		if section.lints != nil {
			opts.Levels = append(opts.Levels, section.lints)
		}
		for _, dir := range section.include {
			// A pull request can edit the file, so it must not open the whole disk to scripts.
			if dir = f.path(dir); l.inProject(f, dir) {
				opts.Includes = append(opts.Includes, dir)
			} else {
				opts.ReferenceIncludes = append(opts.ReferenceIncludes, dir)
			}
		}
	}
	if engine != nil {
		opts.Engine = *engine
	}
	opts.Pedantic = opts.Pedantic || pedantic != nil && *pedantic
	var err error
	if opts.Launch == nil && launch != nil {
		opts.Launch, err = l.launch(f.path(launch.Text), launch)
	}
	return s, err
}

// within returns the path that f's globs are matched against, and whether it lies in f's folder.
func (l *Loader) within(f *file, path string) (rel string, inside bool) {
	if rel, inside = Below(f.abs, l.abs(path)); inside {
		return rel, true
	}
	// One of the two may be named through a link.
	root, rootErr := l.files.RealPath(f.abs)
	dir, err := l.files.RealPath(filepath.Dir(path))
	rel, inside = Below(root, filepath.Join(dir, filepath.Base(path)))
	return rel, inside && rootErr == nil && err == nil
}

func (l *Loader) inProject(f *file, dir string) bool {
	root, rootErr := l.files.RealPath(cmp.Or(RepositoryOf(l.files, f.abs), f.abs))
	target, err := l.files.RealPath(dir)
	_, inside := Below(root, target)
	return rootErr == nil && err == nil && inside
}

func (l *Loader) launch(path string, named *syntax.Node) (*blueprint.Value, error) {
	got, ok := l.launches[path]
	if ok {
		return got.value, got.err
	}
	var problems []diag.Diagnostic
	if src, err := l.files.ReadFile(path, source.MaxSize); err == nil {
		got.value, problems = compiler.ReadValue(path, src)
	} else {
		problems = append(problems, syntax.Problem(named, "unresolved-file-ref", "cannot read the launch file %s: %s", syntax.Quote(path), source.Reason(err)))
	}
	if len(problems) > 0 {
		got.err = &Error{asErrors(problems)}
	}
	l.launches[path] = got
	return got.value, got.err
}

func (l *Loader) abs(path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(l.cwd, path)
}
