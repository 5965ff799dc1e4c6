package json

import (
	"fmt"

	"github.com/bpc/bpc/diag"
)

const (
	// shownSlips is how many syntax errors are worth listing.
	shownSlips = 50
	// maxSlips is how many are read past, for the sake of their fixes.
	maxSlips = 100_000
)

// foldSlips drops the problems that are not listed. The last safe fix that is listed takes
// over their safe fixes, so that mending a file does not take one reading for every few slips.
func foldSlips(problems []diag.Diagnostic) []diag.Diagnostic {
	shown := append([]diag.Diagnostic(nil), problems[:shownSlips]...)
	var last *diag.Fix
	for _, d := range shown {
		if hasSafeFix(d) {
			last = &d.Fixes[0]
		}
	}
	if last == nil {
		return shown
	}
	for _, d := range problems[shownSlips:] {
		if hasSafeFix(d) && d.Fixes[0].Edits[0].Span.Start >= last.Edits[len(last.Edits)-1].Span.End {
			last.Edits = append(last.Edits, d.Fixes[0].Edits[0])
		}
	}
	if more := len(last.Edits) - 1; more > 0 {
		last.Title += fmt.Sprintf(", and mend %d more further on", more)
	}
	return shown
}

func hasSafeFix(d diag.Diagnostic) bool { return len(d.Fixes) > 0 && d.Fixes[0].Safe }
