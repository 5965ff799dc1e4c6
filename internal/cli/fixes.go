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
	"github.com/bpc/bpc/internal/vfs"
)

type fixOutcome struct {
	count int
	errs  []error
}

// fixAll saves or shows the fixes, and leaves in each file's diagnostics what is still wrong.
func (c *checker) fixAll(ctx context.Context, checked []*project.Checked, echo bool) (out fixOutcome) {
	w := fix.NewWorkspace(c.project.FS())
	type repair struct {
		left  []diag.Diagnostic
		count int
		reads *vfs.Reads
	}
	repairs, owners := map[*project.Checked]repair{}, map[string]string{}
	for _, file := range checked {
		if file.Kind != project.Blueprint || !slices.ContainsFunc(file.Diagnostics, func(d diag.Diagnostic) bool { _, ok := fix.Best(d, c.unsafeFixes); return ok }) {
			continue
		}
		u := c.project.Compile(ctx, file.Path)
		w.FS = u.Options.Files
		result, count, err := w.Converge(ctx, file.Path, u.Source, u.Options, c.unsafeFixes)
		if file.Err = err; err == nil {
			repairs[file] = repair{result.Diagnostics, count, u.Reads}
		}
		for path := range u.Reads.All() {
			owners[path] = file.Path
		}
	}
	changes := w.Changes()
	var unsaved map[string]bool
	if c.diff {
		for _, change := range changes {
			c.showDiff(change)
		}
	} else {
		if echo {
			changes = c.echoFixed(checked[0], changes)
		}
		unsaved, out.errs = saveAll(changes, func(change fix.Change) error { return c.saveChange(owners[change.Real], change) })
	}
	for file, r := range repairs {
		// If a file's fixes are not all on the disk, it tells what was found and claims none.
		if !slices.ContainsFunc(changes, func(change fix.Change) bool { return unsaved[change.Real] && r.reads.Has(change.Real) }) {
			file.Diagnostics, out.count = r.left, out.count+r.count
		}
	}
	return out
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

func (c *checker) saveChange(owner string, change fix.Change) error {
	if now, err := c.project.Read(change.Name); err != nil || !bytes.Equal(now, change.Before) {
		return fmt.Errorf("%s changed while it was being checked, so it was not fixed", change.Name)
	}
	return uninterrupted(change.Name, func() error {
		if err := c.project.Editable(owner, change.Name); err != nil {
			return err
		}
		return c.project.WriteFile(owner, change.Name, change.After)
	})
}
