// Package fix checks the fixes that diagnostics offer, and applies them in memory. The
// terminal and the editor share its one loop.
//
// A rule sees one Blueprint and one use of a text, so its word that a fix is safe is only
// a claim. Here the fix is tried: every Blueprint that reads the edited file is compiled
// again. It is safe if each one's built value changes only at the place of the finding, and
// none has a new error but one that the finding was hiding. Fixes are tried in batches, and
// a batch that fails is halved until the culprits are found.
package fix

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/project"
	"github.com/bpc/bpc/internal/vfs"
)

// Options say which fixes count.
type Options struct {
	// Unsafe lets Run take the guesses too.
	Unsafe bool
	// Only is the one file that Run may change, if it is set.
	Only string
	// Readers replaces the project's search, for a caller that knows who reads each file.
	Readers func(ctx context.Context, path string) ([]string, error)
}

// Checked is a Blueprint and what compiling it gave.
type Checked struct {
	Path        string
	Diagnostics []diag.Diagnostic
	Reads       *vfs.Reads
	// Value may be left out to save memory, at the cost of a compile if it is needed.
	Value *blueprint.Value
	// Check is set for a file that is no Blueprint and builds no value, such as a test file. It checks the file again in p.
	Check func(ctx context.Context, p *project.Project) ([]diag.Diagnostic, error)
}

// again checks b anew in p. If that cannot be done, the result has no Value.
func (b Checked) again(ctx context.Context, p *project.Project) Checked {
	if b.Check == nil {
		return From(p.Compile(ctx, b.Path))
	}
	next := Checked{Path: b.Path, Check: b.Check}
	if diagnostics, err := b.Check(ctx, p); err == nil {
		next.Diagnostics, next.Value = diagnostics, new(blueprint.Value)
	}
	return next
}

// From returns what fixing needs of a unit. One that was not checked has nothing to fix.
func From(u *project.Unit) Checked {
	if u.Err != nil {
		return Checked{Path: u.Path, Reads: u.Reads}
	}
	return Checked{Path: u.Path, Diagnostics: u.Result.Diagnostics, Reads: u.Reads, Value: u.Result.Value}
}

// Best returns the fix to apply for d: its first safe one, or if guesses are allowed, its first.
func Best(d diag.Diagnostic, guess bool) (diag.Fix, bool) {
	if i := best(d, guess); i >= 0 {
		return d.Fixes[i], true
	}
	return diag.Fix{}, false
}

func best(d diag.Diagnostic, guess bool) int {
	i := slices.IndexFunc(d.Fixes, func(f diag.Fix) bool { return f.Safe })
	if i < 0 && guess && len(d.Fixes) > 0 {
		return 0
	}
	return i
}

func hasFixes(b Checked) bool {
	return slices.ContainsFunc(b.Diagnostics, func(d diag.Diagnostic) bool { return len(d.Fixes) > 0 })
}

// Apply returns text after edits, which are in order of place. Where two overlap, both their texts go in.
func Apply(text string, edits []diag.Edit) string {
	var out strings.Builder
	out.Grow(len(text))
	done := 0
	for _, e := range edits {
		out.WriteString(text[done:max(done, e.Span.Start)])
		out.WriteString(e.NewText)
		done = max(done, e.Span.End)
	}
	out.WriteString(text[done:])
	return out.String()
}

// A fixer is one call of Run or Review.
type fixer struct {
	Options
	// project has the fixes so far.
	project *project.Project
	// hiddenReaders asks the project as it was before any fix, which has indexed them once.
	hiddenReaders func(ctx context.Context, path string) ([]string, error)
	// given has, by each file's real path, those of the caller's Blueprints that read it. A search may not find them.
	given map[string][]string

	// resolved has the real path of each name.
	resolved sync.Map
	// verdicts has, by verdictKey, whether a fix in a shared file passed, so that not each of its readers tries it on all others.
	verdicts sync.Map
}

func newFixer(p *project.Project, blueprints []Checked, opts Options) *fixer {
	if opts.Readers == nil {
		opts.Readers = p.Readers
	}
	f := &fixer{Options: opts, project: p, hiddenReaders: p.HiddenReaders, given: map[string][]string{}}
	for _, b := range blueprints {
		f.noteReads(b)
	}
	return f
}

func (f *fixer) noteReads(b Checked) {
	if b.Reads != nil {
		for file := range b.Reads.All() {
			f.given[file] = append(f.given[file], b.Path)
		}
	}
}

func (f *fixer) resolve(name string) string {
	if resolved, ok := f.resolved.Load(name); ok {
		return resolved.(string)
	}
	resolved := f.project.Resolve(name)
	f.resolved.Store(name, resolved)
	return resolved
}

// otherReaders returns the Blueprints besides owner that read one of the files, each once.
func (f *fixer) otherReaders(ctx context.Context, owner string, files []*diag.File) ([]string, error) {
	var readers []string
	for _, file := range files {
		found, err := f.Readers(ctx, file.Name)
		if err != nil {
			return nil, err
		}
		readers = slices.Concat(readers, f.given[f.resolve(file.Name)], found)
		if f.resolve(file.Name) != f.resolve(owner) { // only a shared file is worth a second search
			if found, err = f.hiddenReaders(ctx, file.Name); err != nil {
				return nil, err
			}
			readers = append(readers, found...)
		}
		if project.NamedAsBlueprint(file.Name) {
			readers = append(readers, file.Name)
		}
	}
	// A Blueprint under two names is two, since each name has its own folder and settings.
	seen := map[string]bool{f.identity(owner): true}
	return slices.DeleteFunc(readers, func(path string) bool {
		repeated := seen[f.identity(path)]
		seen[f.identity(path)] = true
		return repeated
	}), nil
}

func (f *fixer) identity(path string) string {
	return filepath.Join(f.resolve(filepath.Dir(path)), filepath.Base(path))
}
