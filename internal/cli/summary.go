package cli

import (
	"fmt"
	"strings"

	"github.com/bpc/bpc/internal/fix"
	"github.com/bpc/bpc/internal/phrase"
	"github.com/bpc/bpc/internal/report"
)

// summarise ends a run that a person reads.
func (c *checker) summarise(r *report.Report, fixes fixOutcome) {
	for _, name := range fixes.saved {
		fmt.Fprintf(c.stderr, "Fixed %s\n", report.Plain(name))
	}
	s, others := r.Summary(), 0
	for _, f := range r.Files {
		if f.NoBlueprint && f.Err == nil {
			others++
		}
	}
	if s.Files+others == 0 || c.format != "text" && c.outputFile == "" {
		return
	}
	checked := phrase.Count(s.Files, "Blueprint")
	if s.Files == 0 {
		checked = phrase.Count(others, "file")
	} else if others > 0 {
		checked += " and " + phrase.Count(others, "other file")
	}
	style := c.style(c.streams.Err)
	var counts []string
	if s.Errors > 0 {
		counts = append(counts, style.Paint(report.Red, phrase.Count(s.Errors, "error")))
	}
	if s.Warnings > 0 {
		counts = append(counts, style.Paint(report.Yellow, phrase.Count(s.Warnings, "warning")))
	}
	if counts == nil {
		counts = append(counts, style.Paint(report.Green, "no problems"))
	}
	found := strings.Join(counts, " and ")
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
