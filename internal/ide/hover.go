package ide

import "github.com/bpc/bpc/diag"

// A Hover explains the text of a span.
type Hover struct {
	Span     diag.Span
	Markdown string
	// Plain says the same for an editor that shows no Markdown.
	Plain string
}

// Hover explains what is under the cursor, or returns nil.
func (v *View) Hover(_ *diag.File, _ int) *Hover { return nil }
