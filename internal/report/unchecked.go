package report

import (
	"errors"
	"iter"

	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/config"
)

// causes returns the mistakes in its configuration that kept f from being checked, if that is why.
func (f File) causes() []diag.Diagnostic {
	if bad, ok := errors.AsType[*config.Error](f.Err); ok {
		return bad.Diagnostics
	}
	return nil
}

// placed yields all that has a line to be shown at: the mistakes in
// configuration files, each once however many Blueprints it stopped, and then the diagnostics.
func (r *Report) placed() iter.Seq[diag.Diagnostic] {
	type mistake struct {
		file, message string
		start         int
	}
	return func(yield func(diag.Diagnostic) bool) {
		told := map[mistake]bool{}
		for _, f := range r.Files {
			for _, d := range f.causes() {
				m := mistake{r.InRepository(d.Span.File.Name), d.Message, d.Span.Start}
				if !told[m] && !yield(d) {
					return
				}
				told[m] = true
			}
		}
		r.Diagnostics()(yield)
	}
}

// unplaced returns the files that were not checked for another cause than their configuration.
func (r *Report) unplaced() (files []File) {
	for _, f := range r.Files {
		if f.Err != nil && f.causes() == nil {
			files = append(files, f)
		}
	}
	return files
}
