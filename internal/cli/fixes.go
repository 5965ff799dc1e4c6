package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/fix"
	"github.com/bpc/bpc/internal/source"
)

type fixOutcome struct {
	count int
	errs  []error
}

// A repair is what fixing makes of one job, in memory.
type repair struct {
	workspace *fix.Workspace
	// changes are those that the job needs, even if another job makes them too.
	changes []fix.Change
	count   int
	left    []diag.Diagnostic
}

// repair fixes a job by itself, so that jobs can be fixed in parallel.
func (c *checker) repair(ctx context.Context, j *job) error {
	if !slices.ContainsFunc(j.diagnostics, func(d diag.Diagnostic) bool { _, ok := fix.Best(d, c.unsafeFixes); return ok }) {
		return nil
	}
	w := fix.NewWorkspace(source.Disk{})
	result, count, err := w.Converge(ctx, j.name, j.src, j.options, c.unsafeFixes)
	if err == nil {
		j.repair = &repair{w, w.Changes(), count, result.Diagnostics}
	}
	return err
}

// merge brings the repairs together, in order. A job that shares a changed file with an earlier one is fixed again after it.
func (c *checker) merge(ctx context.Context, jobs []*job) []fix.Change {
	all := fix.NewWorkspace(source.Disk{})
	for _, j := range jobs {
		if j.repair == nil || all.Adopt(j.repair.workspace) {
			continue
		}
		j.err = guard(j.name, func() error {
			result, count, err := all.Converge(ctx, j.name, j.src, j.options, c.unsafeFixes)
			if err == nil {
				j.repair.count, j.repair.left = count, result.Diagnostics
			}
			return err
		})
	}
	return all.Changes()
}

// fixAll saves or shows the repairs, and leaves in each job what is still wrong.
func (c *checker) fixAll(ctx context.Context, jobs []*job) (out fixOutcome) {
	changes := c.merge(ctx, jobs)
	var unsaved map[string]bool
	if c.diff {
		for _, change := range changes {
			c.showDiff(change)
		}
	} else {
		if jobs[0].path == stdin {
			changes = c.echoFixed(jobs[0], changes)
		}
		unsaved, out.errs = saveAll(changes, saveChange)
	}
	for _, j := range jobs {
		// If a job's fixes are not all on the disk, it tells what was found and claims none.
		if j.repair != nil && !slices.ContainsFunc(j.repair.changes, func(change fix.Change) bool { return unsaved[change.Real] }) {
			j.diagnostics, out.count = j.repair.left, out.count+j.repair.count
		}
	}
	return out
}

// echoFixed prints the fixed standard input, and returns the changes to other files.
func (c *checker) echoFixed(j *job, changes []fix.Change) []fix.Change {
	text := j.src
	if len(text) > source.MaxSize { // the rest was never read, and a part must not pass for the whole
		j.err = errors.New("standard input is too long to be fixed")
		return changes
	}
	if i := slices.IndexFunc(changes, func(change fix.Change) bool { return change.Name == j.name }); i >= 0 {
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

func saveChange(change fix.Change) error {
	if now, err := (source.Disk{}).ReadFile(change.Name, source.MaxSize); err != nil || !bytes.Equal(now, change.Before) {
		return fmt.Errorf("%s changed while it was being checked, so it was not fixed", change.Name)
	}
	return writeFile(change.Name, change.After)
}
