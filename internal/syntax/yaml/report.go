package yaml

import "github.com/bpc/bpc/diag"

const (
	syntaxError = "syntax-error"

	maxProblems = 50 // syntax errors shown for one file
)

// A report gathers what is wrong with one file.
type report struct {
	file     *diag.File
	problems []diag.Diagnostic
	mistakes int // those not shown included
	garbled  bool
	// refusal is a limit that was passed. It ends the reading, and is all that is shown.
	refusal *diag.Diagnostic
}

// A note is a problem being put together. Its methods accept nil, which stands
// for one that is not shown. It is good until the next problem is added.
type note diag.Diagnostic

func (r *report) add(start, end int, message, help string) *note {
	r.mistakes++
	if len(r.problems) >= maxProblems {
		return nil
	}
	r.problems = append(r.problems, diag.Diagnostic{Rule: syntaxError, Span: r.file.Span(start, end), Message: message, Help: help})
	return (*note)(&r.problems[len(r.problems)-1])
}

func (r *report) refuse(problem diag.Diagnostic) {
	if r.refusal == nil {
		r.refusal = &problem
	}
}

func (r *report) overLimit(span diag.Span, message, help string) {
	r.refuse(diag.Diagnostic{Rule: "limit-exceeded", Span: span, Message: message, Help: help})
}

// guess offers an edit that the author has to judge.
func (n *note) guess(title string, start, end int, text string) {
	if n != nil {
		n.Fixes = append(n.Fixes, diag.Fix{Title: title, Edits: []diag.Edit{{Span: n.Span.File.Span(start, end), NewText: text}}})
	}
}

// fix offers an edit that can only be what the author meant.
func (n *note) fix(title string, start, end int, text string) {
	if n != nil {
		n.guess(title, start, end, text)
		n.Fixes[len(n.Fixes)-1].Safe = true
	}
}

func (n *note) related(start, end int, message string) *note {
	if n != nil {
		n.Related = append(n.Related, diag.Related{Span: n.Span.File.Span(start, end), Message: message})
	}
	return n
}
