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

// fixAll fixes the jobs in memory and leaves in each what is still wrong. Then it saves or shows the changes.
func (c *checker) fixAll(ctx context.Context, jobs []*job) (out fixOutcome) {
	workspace := fix.NewWorkspace(source.Disk{})
	before := make([][]diag.Diagnostic, len(jobs))
	for i, j := range jobs {
		before[i] = j.diagnostics
		if !slices.ContainsFunc(j.diagnostics, func(d diag.Diagnostic) bool { _, ok := fix.Best(d, c.unsafeFixes); return ok }) {
			continue
		}
		j.err = guard(j.name, func() error {
			result, count, err := workspace.Converge(ctx, j.name, j.src, j.options, c.unsafeFixes)
			if err == nil {
				j.diagnostics, out.count = result.Diagnostics, out.count+count
			}
			return err
		})
	}
	switch changes := workspace.Changes(); {
	case c.diff:
		for _, change := range changes {
			c.showDiff(change)
		}
	default:
		if jobs[0].path == stdin {
			changes = c.echoFixed(jobs[0], changes)
		}
		if out.errs = saveAll(changes); len(out.errs) > 0 {
			// Some fixes are not on the disk, so tell what was found and claim none.
			for i, j := range jobs {
				j.diagnostics, out.count = before[i], 0
			}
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

func saveAll(changes []fix.Change) (errs []error) {
	for _, change := range changes {
		if now, err := (source.Disk{}).ReadFile(change.Name, source.MaxSize); err != nil || !bytes.Equal(now, change.Before) {
			errs = append(errs, fmt.Errorf("%s changed while it was being checked, so it was not fixed", change.Name))
		} else if err := writeFile(change.Name, change.After); err != nil {
			if errs = append(errs, err); errors.Is(err, errInterrupted) {
				break
			}
		}
	}
	return errs
}
