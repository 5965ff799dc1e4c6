package cli

import (
	"fmt"

	"github.com/bpc/bpc/internal/fix"
	"github.com/bpc/bpc/internal/report"
)

// summarise ends a run that a person reads.
func (c *checker) summarise(r *report.Report, fixes fixOutcome) {
	for _, name := range fixes.saved {
		fmt.Fprintf(c.stderr, "Fixed %s\n", report.Plain(name))
	}
	checked, found := r.Counts(c.style(c.streams.Err))
	if checked == "" || c.format != "text" && c.outputFile == "" {
		return
	}
	switch {
	case c.diff:
		found = fmt.Sprintf("would fix %d, leaving %s", fixes.count, found)
	case c.fix:
		found = fmt.Sprintf("fixed %d, leaving %s", fixes.count, found)
	}
	fmt.Fprintf(c.stderr, "Checked %s: %s.%s\n", checked, found, c.fixHint(r))
}

func (c *checker) fixHint(r *report.Report) string {
	safe, guesses := 0, 0
	for d := range r.Diagnostics() {
		if f, ok := fix.Best(d, true); f.Safe {
			safe++
		} else if ok && !c.unsafeFixes { // a guess that is left after they were taken has failed its trial
			guesses++
		}
	}
	switch {
	case safe > 0 && guesses > 0:
		return fmt.Sprintf(" --fix mends %d, and with --unsafe-fixes %d more.", safe, guesses)
	case safe > 0:
		return fmt.Sprintf(" --fix mends %d.", safe)
	case guesses > 0:
		return fmt.Sprintf(" --fix --unsafe-fixes mends %d.", guesses)
	}
	return ""
}
