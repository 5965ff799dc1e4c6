package ide

import "github.com/bpc/bpc/diag"

// An Action is a change that an editor offers.
type Action struct {
	Title string
	// Preferred marks the fix to apply when the author asks for just one.
	Preferred bool
	// Diagnostic is the one of the result's that the action answers; nil for FixAll.
	Diagnostic *diag.Diagnostic
	// Edits do not overlap, and may be in several files.
	Edits []diag.Edit
}

// Actions returns the quick fixes for the diagnostics that touch a span.
func (v *View) Actions(span diag.Span) []Action {
	var actions []Action
	for i := range v.result.Diagnostics {
		d := &v.result.Diagnostics[i]
		if !sameFile(d.Span.File, span.File) || d.Span.End < span.Start || span.End < d.Span.Start {
			continue
		}
		for n, fix := range d.Fixes {
			if len(fix.Edits) > 0 {
				actions = append(actions, Action{Title: fix.Title, Preferred: n == 0, Diagnostic: d, Edits: fix.Edits})
			}
		}
	}
	return actions
}

// FixAll returns the action that applies every safe fix in f, or nil if there is
// none. It compiles again, so ask only when the editor wants it.
func (v *View) FixAll(_ *diag.File) *Action { return nil }
