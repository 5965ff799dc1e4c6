package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/fix"
	"github.com/bpc/bpc/internal/project"
	"github.com/bpc/bpc/internal/source"
)

// A mender takes part in a check, to review its fixes or to apply them.
type mender struct {
	*checker
	targets []project.Target
	hooks   project.Hooks
	// compiled has, for each target that is a Blueprint, what its compile gave.
	compiled []fix.Checked
}

func (c *checker) newMender(targets []project.Target, hooks project.Hooks) *mender {
	return &mender{c, targets, hooks, make([]fix.Checked, len(targets))}
}

// watching returns the hooks of a check whose files may be fixed.
func (m *mender) watching() project.Hooks {
	hooks := m.hooks
	hooks.Compiled = func(i int, u *project.Unit) {
		m.hooks.Compiled(i, u)
		if m.compiled[i] = fix.From(u); len(m.targets) > 1 {
			m.compiled[i].Value = nil // there may be too many to hold
		}
	}
	return hooks
}

func (m *mender) fixable(checked []*project.Checked) []fix.Checked {
	all := slices.Clone(m.compiled)
	for i, file := range checked {
		all[i].Path, all[i].Diagnostics = file.Path, file.Diagnostics
		if file.Kind == project.Blueprint {
			continue
		}
		all[i].Check = func(ctx context.Context, p *project.Project) ([]diag.Diagnostic, error) {
			again, err := p.Check(ctx, []project.Target{file.Target}, m.hooks)
			if err != nil {
				return nil, err
			}
			return again[0].Diagnostics, again[0].Err
		}
	}
	return all
}

// review leaves in the diagnostics only the fixes that may be offered, and calls safe only those that are.
func (m *mender) review(ctx context.Context, p *project.Project, checked []*project.Checked) error {
	reviewed, err := fix.Review(ctx, p, m.fixable(checked), fix.Options{})
	for i := range reviewed {
		checked[i].Diagnostics = reviewed[i]
	}
	return err
}

type fixOutcome struct {
	count int
	// saved are the names of the files that were written.
	saved []string
	errs  []error
}

// fixAll saves or shows the fixes, and leaves in each file's diagnostics what is still wrong.
func (m *mender) fixAll(ctx context.Context, checked []*project.Checked, echo bool) (out fixOutcome, err error) {
	fixable := m.fixable(checked)
	fixed, err := fix.Run(ctx, m.project, fixable, fix.Options{Unsafe: m.unsafeFixes})
	if err != nil {
		return out, err
	}
	unsaved := m.deliver(checked[0], fixed.Changes, echo, &out)
	texts, failed := map[string][]byte{}, map[string]bool{}
	for _, change := range fixed.Changes {
		if unsaved[change.Real] {
			failed[change.Owner] = true
		} else {
			texts[change.Real] = change.After
		}
	}
	for i, b := range fixed.Blueprints {
		if !failed[checked[i].Path] { // it claims no fix unless all are on the disk
			out.count += b.Count
		}
	}
	// Some findings are made of several files together, and only a whole check gives those.
	alone := len(checked) == 1 && len(checked[0].Diagnostics) == len(m.compiled[0].Diagnostics) && len(failed) == 0
	if len(fixed.Changes) == 0 || alone {
		for i, b := range fixed.Blueprints {
			checked[i].Diagnostics = b.Left
		}
		return out, nil
	}
	after := m.project.With(texts)
	again, err := after.Check(ctx, m.targets, m.watching())
	if err != nil {
		return out, err
	}
	copy(checked, again)
	return out, m.review(ctx, after, checked)
}

// deliver prints or saves the changes, and returns the real paths of the files that it could not save.
func (c *checker) deliver(first *project.Checked, changes []fix.Change, echo bool, out *fixOutcome) (unsaved map[string]bool) {
	if c.diff {
		for _, change := range changes {
			c.showDiff(change)
		}
		return nil
	}
	if echo {
		changes = c.echoFixed(first, slices.Clone(changes))
	}
	unsaved, out.errs = saveAll(changes, c.saveChange)
	for _, change := range changes {
		if !unsaved[change.Real] {
			out.saved = append(out.saved, change.File.Name)
		}
	}
	return unsaved
}

// echoFixed prints the fixed standard input, and returns the changes to other files.
func (c *checker) echoFixed(file *project.Checked, changes []fix.Change) []fix.Change {
	name := c.nameOf(stdin)
	text, _ := c.project.FS().ReadFile(name, source.MaxSize) // it is in memory
	if len(text) > source.MaxSize {                          // the rest was never read, and a part must not pass for the whole
		file.Err = errors.New("standard input is too long to be fixed")
		return changes
	}
	if i := slices.IndexFunc(changes, func(change fix.Change) bool { return change.Real == c.project.Resolve(name) }); i >= 0 {
		text = changes[i].After
		changes = slices.Delete(changes, i, i+1)
	}
	_, _ = c.stdout.Write(text) // Main reports a failure
	return changes
}

// saveAll returns the real paths of the files that it did not save. It goes on past an error, but not past an interrupt.
func saveAll(changes []fix.Change, save func(fix.Change) error) (unsaved map[string]bool, errs []error) {
	unsaved, interrupted := map[string]bool{}, false
	for _, change := range changes {
		if interrupted {
			unsaved[change.Real] = true
		} else if err := save(change); err != nil {
			errs, interrupted = append(errs, err), errors.Is(err, errInterrupted)
			unsaved[change.Real] = !interrupted || errors.Is(err, errCannotWrite)
		}
	}
	return unsaved, errs
}

func (c *checker) saveChange(change fix.Change) error {
	name := change.File.Name
	if now, err := c.project.Read(name); err != nil || !bytes.Equal(now, change.Before()) {
		return fmt.Errorf("%s changed while it was being checked, so it was not fixed", name)
	}
	return uninterrupted(name, func() error { return c.project.WriteFile(change.Owner, name, change.After) })
}
