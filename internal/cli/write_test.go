package cli

import (
	"errors"
	"testing"

	"github.com/bpc/bpc/internal/fix"
)

func TestAnInterruptSaysWhatWasSaved(t *testing.T) {
	full := errors.New("the disk is full")
	for _, c := range []struct {
		failure                 error
		interrupted             bool
		message                 string
		firstSaved, secondSaved bool
	}{
		{nil, true, "interrupted after writing a", true, false},
		{full, true, "interrupted, and cannot write a: the disk is full", false, false},
		{full, false, "cannot write a: the disk is full", false, true},
	} {
		unsaved, errs := saveAll([]fix.Change{{Real: "a"}, {Real: "b"}}, func(change fix.Change) error {
			if change.Real == "b" {
				return nil
			}
			return writeError("a", c.failure, c.interrupted)
		})
		if len(errs) != 1 || errs[0].Error() != c.message || unsaved["a"] == c.firstSaved || unsaved["b"] == c.secondSaved {
			t.Errorf("want %q, got %q with %v unsaved", c.message, errs, unsaved)
		}
	}
}
