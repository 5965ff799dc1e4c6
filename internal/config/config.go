// Package config reads bpc.yaml, and works out the settings of each Blueprint.
package config

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/compiler"
	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/source"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/vfs"
)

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
	// Reads are the files that its answers rest on.
	Reads *vfs.Reads

	flags Flags
	files vfs.FS
	reach Reach
	cwd   string

	mu sync.Mutex
	// nearest has the path of the file that governs each folder, or "".
	nearest  map[string]string
	parsed   map[string]loaded[*file]
	launches map[string]loaded[*blueprint.Value]
}

// A Reach gives the files that may be read for the configuration file at a path, itself included.
type Reach func(path string) (*vfs.Confined, error)

type loaded[T any] struct {
	value T
	err   error
}

// NewLoader returns a Loader that looks for configuration in files, and reads it through reach.
func NewLoader(files vfs.FS, flags Flags, reach Reach) *Loader {
	return &Loader{
		Reads: new(vfs.Reads), flags: flags, files: files, reach: reach, cwd: filepath.Clean(vfs.Absolute(".")),
		nearest: map[string]string{}, parsed: map[string]loaded[*file]{}, launches: map[string]loaded[*blueprint.Value]{},
	}
}

// Inherit takes over what another Loader has read, which must be the same in l's files.
func (l *Loader) Inherit(other *Loader) {
	other.mu.Lock()
	defer other.mu.Unlock()
	l.Reads.Add(other.Reads)
	l.nearest, l.parsed, l.launches = maps.Clone(other.nearest), maps.Clone(other.parsed), maps.Clone(other.launches)
}

// For returns the options of the Blueprint at path, from the nearest configuration file
// in its folder or above. With an error they are those of no file. They give no access to files.
func (l *Loader) For(path string) (compiler.Options, error) {
	f, err := l.load(l.Governing(filepath.Dir(path)))
	if f != nil {
		var opts compiler.Options
		if opts, err = l.apply(f, path); err == nil {
			return opts, nil
		}
	}
	return l.flagOptions(), err
}

// Excludes reports whether `exclude` covers path, in its own configuration file or in one above that.
// A file with mistakes excludes nothing, so that it is reported for the Blueprints that it governs.
func (l *Loader) Excludes(path string) bool {
	for name := l.Governing(filepath.Dir(path)); name != ""; name = l.above(name) {
		if f, _ := l.load(name); f != nil && len(f.exclude) > 0 {
			if rel, inside := l.within(f, path); inside && f.exclude.cover(rel) {
				return true
			}
		}
	}
	return false
}

// IncludeFolders returns the caller's include folders: those of MSE_BLUEPRINT_INCLUDES, then those of the flags.
func (f Flags) IncludeFolders() []string {
	fromEnv := slices.DeleteFunc(filepath.SplitList(os.Getenv("MSE_BLUEPRINT_INCLUDES")), func(dir string) bool { return dir == "" })
	return append(fromEnv, f.Includes...)
}

func (l *Loader) flagOptions() compiler.Options {
	opts := compiler.Options{Includes: l.flags.IncludeFolders(), Launch: l.flags.Launch, Pedantic: l.flags.Pedantic}
	if l.flags.Engine != nil {
		opts.Engine = *l.flags.Engine
	}
	if len(l.flags.Levels) > 0 {
		opts.Levels = append(opts.Levels, l.flags.Levels)
	}
	return opts
}

// apply lays the sections that match path under the flags, the last section strongest.
func (l *Loader) apply(f *file, path string) (compiler.Options, error) {
	rel, inside := l.within(f, path)
	opts := l.flagOptions()
	engine := l.flags.Engine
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
			opts.Includes = append(opts.Includes, f.path(dir.Text))
		}
	}
	if engine != nil {
		opts.Engine = *engine
	}
	opts.Pedantic = opts.Pedantic || pedantic != nil && *pedantic
	var err error
	if opts.Launch == nil && launch != nil {
		opts.Launch, err = l.launch(f, launch)
	}
	return opts, err
}

// within returns the path that f's globs are matched against, and whether it lies in f's folder.
func (l *Loader) within(f *file, path string) (rel string, inside bool) {
	rel, inside = vfs.Below(f.abs, l.abs(path))
	if inside {
		return rel, true
	}
	// One of the two may be named through a link.
	root, rootErr := l.files.RealPath(f.abs)
	dir, err := l.files.RealPath(filepath.Dir(path))
	rel, inside = vfs.Below(root, filepath.Join(dir, filepath.Base(path)))
	return rel, inside && rootErr == nil && err == nil
}

func (l *Loader) launch(f *file, named *syntax.Node) (*blueprint.Value, error) {
	path := f.path(named.Text)
	return once(l, l.launches, f.name+"\x00"+path, func() (*blueprint.Value, error) {
		var value *blueprint.Value
		var problems []diag.Diagnostic
		switch src, err := l.read(f.name, path, source.MaxSize); {
		case source.IsOutside(err):
			problems = append(problems, source.Outside(syntax.Mark(named), named.Text, err))
		case err != nil:
			problems = append(problems,
				syntax.Problem(named, "unresolved-file-ref", "cannot read the launch file %s: %s", syntax.Quote(path), source.Reason(err)))
		default:
			value, problems = compiler.ReadValue(path, src)
		}
		if len(problems) > 0 {
			return nil, &Error{asErrors(problems)}
		}
		return value, nil
	})
}

// once returns what is cached under key, or else loads it. The lock is not held
// meanwhile, as a Reach asks the Loader in turn; of two results the first stays.
func once[T any](l *Loader, cache map[string]loaded[T], key string, load func() (T, error)) (T, error) {
	l.mu.Lock()
	got, ok := cache[key]
	l.mu.Unlock()
	if ok {
		return got.value, got.err
	}
	got.value, got.err = load()
	l.mu.Lock()
	defer l.mu.Unlock()
	if first, ok := cache[key]; ok {
		got = first
	}
	cache[key] = got
	return got.value, got.err
}

func (l *Loader) abs(path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(l.cwd, path)
}
