package report

import (
	"strings"

	"github.com/bpc/bpc/internal/syntax"
)

// Counts words what was checked, as in "2 Blueprints and 1 other file", and what was found, as in
// "1 error and 3 warnings". If no file could be checked, both are empty.
func (r *Report) Counts(style Style) (checked, found string) {
	s, others := r.Summary(), 0
	for _, f := range r.Files {
		if f.NoBlueprint && f.Err == nil {
			others++
		}
	}
	checked = syntax.Count(s.Files, "Blueprint")
	switch {
	case s.Files+others == 0:
		return "", ""
	case s.Files == 0:
		checked = syntax.Count(others, "file")
	case others > 0:
		checked += " and " + syntax.Count(others, "other file")
	}
	var counts []string
	if s.Errors > 0 {
		counts = append(counts, style.Paint(Red, syntax.Count(s.Errors, "error")))
	}
	if s.Warnings > 0 {
		counts = append(counts, style.Paint(Yellow, syntax.Count(s.Warnings, "warning")))
	}
	if counts == nil {
		counts = append(counts, style.Paint(Green, "no problems"))
	}
	return checked, strings.Join(counts, " and ")
}
