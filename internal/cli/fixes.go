package cli

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"github.com/bpc/bpc/internal/fix"
	"github.com/bpc/bpc/internal/project"
	"github.com/bpc/bpc/internal/source"
)

type fixOutcome struct {
	count int
	// saved are the names of the files that were written.
	saved []string
	errs  []error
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
