package fix

import (
	"bytes"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/bpc/bpc/compiler"
	"github.com/bpc/bpc/internal/rules"
	"github.com/bpc/bpc/internal/source"
)

// maxRounds bounds the work. A fix that uncovers another takes
// one round more, and so does each batch of syntax errors that a reader shows.
const maxRounds = 100

// A Change is a file's bytes before and after fixing.
type Change struct {
	// Name is the path by which it was first reached, and Real the one without links.
	Name, Real    string
	Before, After []byte
}

// A Workspace is the files as they would be after the fixes so far. Blueprints
// that share an agent file are fixed in one Workspace, one after another.
type Workspace struct {
	source.FS
	changes map[string]Change // by real path
}

// NewWorkspace returns a Workspace over files, which it never writes.
func NewWorkspace(files source.FS) *Workspace {
	return &Workspace{FS: files, changes: map[string]Change{}}
}

func (w *Workspace) key(path string) string {
	if resolved, err := w.RealPath(path); err == nil {
		return resolved
	}
	return path
}

// ReadFile implements source.FS.
func (w *Workspace) ReadFile(path string, limit int) ([]byte, error) {
	if c, ok := w.changes[w.key(path)]; ok {
		return c.After, nil
	}
	return w.FS.ReadFile(path, limit)
}

// Changes returns the files that differ, in order of name.
func (w *Workspace) Changes() []Change {
	changes := slices.SortedFunc(maps.Values(w.changes), func(a, b Change) int { return strings.Compare(a.Name, b.Name) })
	return slices.DeleteFunc(changes, func(c Change) bool { return bytes.Equal(c.Before, c.After) })
}

// Adopt takes over the changes of another Workspace, unless the two change the same file.
func (w *Workspace) Adopt(other *Workspace) bool {
	for key := range other.changes {
		if _, ok := w.changes[key]; ok {
			return false
		}
	}
	maps.Copy(w.changes, other.changes)
	return true
}

// Converge fixes a Blueprint and compiles it again until nothing is left to fix.
// It returns the last result and the number of fixes.
func (w *Workspace) Converge(ctx context.Context, name string, src []byte, opts compiler.Options, guess bool) (*compiler.Result, int, error) {
	opts.Files, opts.Print = w, nil
	compile := func() (*compiler.Result, error) {
		if c, ok := w.changes[w.key(name)]; ok {
			return compiler.Compile(ctx, name, c.After, opts)
		}
		return compiler.Compile(ctx, name, src, opts)
	}
	result, err := compile()
	fixed, fixedAt := 0, map[uint64]int{}
	for round := 0; round < maxRounds && err == nil; round++ {
		plan := NewPlan(result.Diagnostics, guess)
		if plan.Count == 0 {
			break
		}
		state := plan.state()
		if count, ok := fixedAt[state]; ok { // two guesses undo each other
			return result, count, nil
		}
		fixedAt[state] = fixed
		before := maps.Clone(w.changes)
		w.apply(plan)
		var next *compiler.Result
		if next, err = compile(); err == nil && Breaks(result, next) {
			w.changes = before
			break
		}
		result, fixed = next, fixed+plan.Count
	}
	return result, fixed, err
}

func (w *Workspace) apply(plan Plan) {
	for _, f := range slices.AppendSeq(slices.Clone(plan.PlainUTF8), maps.Keys(plan.Edits)) {
		key := w.key(f.Name)
		c, ok := w.changes[key]
		if !ok {
			c = Change{Name: f.Name, Real: key, Before: source.Encode(f.Text, f.BOM)}
		}
		bom := f.BOM
		if slices.Contains(plan.PlainUTF8, f) {
			bom = ""
		}
		c.After = source.Encode(plan.Text(f), bom)
		w.changes[key] = c
	}
}

// Breaks reports whether a Blueprint that could be read no longer can.
func Breaks(before, after *compiler.Result) bool {
	return rules.Hidden(after.Diagnostics) >= rules.HidesText && rules.Hidden(before.Diagnostics) < rules.HidesText
}
