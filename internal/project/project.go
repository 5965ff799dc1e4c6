// Package project is what every front door asks about a folder of Blueprints: which
// there are, how each is compiled, who reads a file, and what may be read and changed.
//
// A Project is a snapshot: the caller's options over one vfs.FS. The caller names the
// paths in Options and those that it passes to a method. Every other path is named by
// the project, which may be a stranger's, and is held to its root (see Root).
package project

import (
	"context"
	"io"
	"path/filepath"
	"sync"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/compiler"
	"github.com/bpc/bpc/internal/config"
	"github.com/bpc/bpc/internal/source"
	"github.com/bpc/bpc/internal/vfs"
)

// Options are what the caller says.
type Options struct {
	config.Flags
	// Folders are the working folder, or an editor's workspace folders.
	Folders []string
	// Named are the files and folders that the caller asked for. Even outside
	// a Blueprint's root, what they hold may be read and fixed.
	Named []string
	// Within, if set, are the real paths of the only folders in which anything is read, whoever names it.
	Within []string
	// WorkDir and ProjectRoot are a launch's folders, if they are known.
	WorkDir, ProjectRoot *string
	// AllowEnv are the environment variables that Lua scripts may read.
	AllowEnv []string
	// Compile is compiler.Compile, unless a test wants to stall it or make it panic.
	Compile func(ctx context.Context, name string, src []byte, opts compiler.Options) (*compiler.Result, error)
	// Print receives what Lua scripts print. If it is nil, each Unit keeps its own in Printed.
	Print io.Writer
}

// A Project reads its settings once, and so does not see later changes to them; see
// SettingsReads. Blueprints are read at each compile. It is safe for concurrent use.
type Project struct {
	files  vfs.FS
	opts   Options
	loader *config.Loader
	// folders are Options.Folders by their real paths.
	folders []string
	grants  func() grants
	// committed is set for a git revision, in which no file is ignored.
	committed bool

	// inputs are all the files that were read, also by the projects that this one came from.
	inputs *vfs.Reads
	texts  *source.Texts

	roots     *memo[string]
	manifests *memo[manifest]
	// compiled has the *vfs.Reads of each Blueprint that Compile has seen, by its absolute path.
	compiled sync.Map
	// readers and hiddenReaders have an index for each root.
	readers, hiddenReaders memo[*readerIndex]
}

// New returns the project that opts describe in files. It reads nothing yet.
func New(files vfs.FS, opts Options) *Project {
	if opts.Within != nil {
		files = vfs.Confine(files, opts.Within...)
	}
	return newOver(files, opts)
}

// newOver is New for files that are already held to opts.Within.
func newOver(files vfs.FS, opts Options) *Project {
	p := &Project{
		files: files, opts: opts, inputs: new(vfs.Reads), texts: new(source.Texts),
		roots: new(memo[string]), manifests: new(memo[manifest]),
	}
	for _, folder := range opts.Folders {
		p.folders = append(p.folders, vfs.Resolve(files, folder))
	}
	p.loader = config.NewLoader(files, opts.Flags, p.reachOfConfig)
	p.grants = sync.OnceValue(p.findGrants)
	return p
}

// With returns the project with other contents for some files, such as an editor's buffers or pending
// fixes; a nil content takes back an earlier one. It keeps the settings, unless a text could change them.
func (p *Project) With(texts map[string][]byte) *Project {
	next := p.derive(vfs.Overlay(p.files, texts), p.opts)
	// Copy first and ask the copy, since a compile under way may read more of p's settings at any time.
	next.loader.Inherit(p.loader)
	for path := range texts {
		if config.IsConfig(path) || next.loader.Reads.Has(p.Resolve(path)) {
			return p.derive(next.files, p.opts)
		}
	}
	next.grants, next.roots, next.manifests = p.grants, p.roots, p.manifests
	return next
}

// Launched returns the project with a launch for every Blueprint, which beats that of any bpc.yaml.
func (p *Project) Launched(launch *blueprint.Value) *Project {
	opts := p.opts
	opts.Launch = launch
	return p.derive(p.files, opts)
}

func (p *Project) derive(files vfs.FS, opts Options) *Project {
	next := newOver(files, opts)
	next.committed, next.inputs, next.texts = p.committed, p.inputs, p.texts
	return next
}

// SettingsReads are the configuration and launch files that p has read or looked for
// so far. Once one of them changes, p is out of date and a new Project is needed.
func (p *Project) SettingsReads() *vfs.Reads { return p.loader.Reads }

// FS returns the files under the project, with no root enforced. To read what a Blueprint names, use Files.
func (p *Project) FS() vfs.FS { return p.files }

// Resolve returns the real path that a file has or would have.
func (p *Project) Resolve(path string) string { return vfs.Resolve(p.files, path) }

// Excluded reports whether an `exclude` in or above its folder covers path.
func (p *Project) Excluded(path string) bool { return p.loader.Excludes(path) }

// ConfigOf returns the path of the configuration file that governs a Blueprint, or "".
func (p *Project) ConfigOf(path string) string { return p.loader.Governing(filepath.Dir(path)) }

// A memo keeps one value for each key.
type memo[T any] struct {
	mu     sync.Mutex
	values map[string]func() T
}

// get returns the value of key, which work gives the first time.
func (m *memo[T]) get(key string, work func() T) T {
	m.mu.Lock()
	if m.values == nil {
		m.values = map[string]func() T{}
	}
	value := m.values[key]
	if value == nil {
		value = sync.OnceValue(work)
		m.values[key] = value
	}
	m.mu.Unlock()
	return value()
}
