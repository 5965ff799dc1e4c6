// Package diag holds source files, byte spans and the diagnostics placed in
// them. It is the one place that converts offsets to lines, columns and UTF-16.
package diag

import (
	"encoding/json"
	"slices"
)

// Severity says how much a diagnostic matters.
type Severity string

// The severities. An error means that the engine refuses the Blueprint, or that
// the author asked for a rule to be denied.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
	Info    Severity = "info"
)

// A Diagnostic is one mistake, at the place where it was typed.
//
// Its texts quote the author's and may hold any character; each output format
// escapes them in its own way.
type Diagnostic struct {
	// Rule is the name of the rule that found it, such as "unknown-field".
	Rule     string
	Severity Severity
	// Message says what is wrong, and makes sense without the source beside it.
	Message string
	// Label is an optional few words to show at the mark.
	Label string
	// Help says what to do about it.
	Help string
	Span Span
	// Pointer is the RFC 6901 pointer of the value in the Blueprint.
	Pointer string
	// Repeats are the pointers of other values with the same mistake, which the same text
	// gave through an alias, a shared table or a loop.
	Repeats []string
	Related []Related
	// Fixes are alternatives, the best first.
	Fixes []Fix
	// Witness is a run that meets the failure of which the diagnostic warns, or nil.
	Witness *Witness
}

// A Witness is a run that has been played in the simulator.
type Witness struct {
	// Run is the run as `bpc simulate --run` reads it.
	Run json.RawMessage
	// Trace tells its last steps in a screenful of lines.
	Trace []string
}

// Related is another place that explains a diagnostic.
type Related struct {
	Span    Span
	Message string
}

// A Fix is a set of edits that together remove a diagnostic.
type Fix struct {
	// Title is an imperative phrase, such as `change to "planner"`.
	Title string
	// Safe is false for a guess at what the author meant. The compiler sees one Blueprint
	// only, so bpc and bp-lsp try a fix on all that read its file before they call it safe.
	Safe bool
	// Edits do not overlap.
	Edits []Edit
	// PlainUTF8 asks for the diagnostic's file to be saved as UTF-8 with no
	// byte-order mark, which no edit of its text can do.
	PlainUTF8 bool
}

// An Edit replaces the text of a span.
type Edit struct {
	Span    Span
	NewText string
}

// HasErrors reports whether any of the diagnostics is an error.
func HasErrors(diagnostics []Diagnostic) bool {
	return slices.ContainsFunc(diagnostics, func(d Diagnostic) bool { return d.Severity == Error })
}

// Errors returns a new list of the diagnostics that are errors.
func Errors(diagnostics []Diagnostic) []Diagnostic {
	return slices.DeleteFunc(slices.Clone(diagnostics), func(d Diagnostic) bool { return d.Severity != Error })
}
