package report

import (
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/bpc/bpc/diag"
)

func writeText(w io.Writer, r *Report) {
	for d := range r.Diagnostics() {
		r.Style.Diagnostic(w, d)
	}
}

func writeShort(w io.Writer, r *Report) {
	for d := range r.Diagnostics() {
		fmt.Fprintf(w, "%s: %s: %s\n", r.Style.Paint(Bold, Line(Place(d.Span))), r.Style.heading(d), Plain(d.Message))
	}
}

// Place returns "file:line:column", which is not yet Plain.
func Place(s diag.Span) string {
	at := start(s)
	return fmt.Sprintf("%s:%d:%d", s.File.Name, at.Line, at.Column)
}

func (s Style) heading(d diag.Diagnostic) string {
	return s.Paint(severityPaints[d.Severity], string(d.Severity)+"["+d.Rule+"]")
}

// Diagnostic writes d in full, with the lines that it marks and an empty line after it.
func (s Style) Diagnostic(w io.Writer, d diag.Diagnostic) {
	lastLine := start(d.Span).Line
	for _, related := range d.Related {
		lastLine = max(lastLine, start(related.Span).Line)
	}
	out := snippets{w: w, style: s, gutter: strings.Repeat(" ", len(strconv.Itoa(lastLine)))}
	fmt.Fprintf(w, "%s%s\n", s.heading(d), s.Paint(Bold, ": "+Plain(d.Message)))
	out.mark(d.Span, "^", severityPaints[d.Severity], d.Label)
	for _, related := range d.Related {
		out.mark(related.Span, "-", Blue, related.Message)
	}
	if d.Help != "" {
		lead := out.gutter + " " + s.Paint(Blue, "=") + " " + s.Paint(Bold, "help:") + " "
		for line := range strings.SplitSeq(d.Help, "\n") {
			fmt.Fprintln(w, lead+Line(line))
			lead = out.gutter + strings.Repeat(" ", len(" = help: "))
		}
	}
	if s.Traces && d.Witness != nil {
		s.witness(w, out.gutter, d.Witness)
	}
	fmt.Fprintln(w)
}

// witness writes the steps of a run that meets a failure.
func (s Style) witness(w io.Writer, gutter string, witness *diag.Witness) {
	heading := "a run that gets here:"
	if len(witness.Trace) == 0 {
		heading = "a run fails here before it has done anything else"
	}
	fmt.Fprintln(w, gutter+" "+s.Paint(Blue, "=")+" "+s.Paint(Bold, "trace:")+" "+heading)
	for _, line := range witness.Trace {
		text := strings.TrimLeft(line, " ")
		fmt.Fprintln(w, gutter+"     "+line[:len(line)-len(text)]+Line(text))
	}
}

// snippets writes the marked lines of one diagnostic.
type snippets struct {
	w      io.Writer
	style  Style
	gutter string
	// file and shown are the last line written, which the next mark may share.
	file  *diag.File
	shown string
}

// width is the room for a line of source. If the terminal wrapped it, the carets would stand under other text.
func (s *snippets) width() int {
	if s.style.Width == 0 {
		return maxWidth
	}
	const frame = len(" | ") + 2 // and an ellipsis at each end
	return min(maxWidth, max(minWidth, s.style.Width-len(s.gutter)-frame))
}

func (s *snippets) mark(span diag.Span, underline string, paint Paint, label string) {
	bar := s.gutter + " " + s.style.Paint(Blue, "|")
	if span.File != s.file {
		if s.file != nil {
			fmt.Fprintln(s.w, bar)
		}
		fmt.Fprintf(s.w, "%s%s %s\n", s.gutter, s.style.Paint(Blue, "-->"), Plain(Place(span)))
		s.file, s.shown = span.File, ""
	}
	if span.File.Text == "" && label == "" {
		return
	}
	e := excerptOf(span, s.width())
	number := fmt.Sprintf("%*d |", len(s.gutter), start(span).Line)
	if line := strings.TrimRight(s.style.Paint(Blue, number)+" "+e.text, " "); line != s.shown {
		fmt.Fprintf(s.w, "%s\n%s\n", bar, line)
		s.shown = line
	}
	marks := strings.TrimRight(strings.Repeat(underline, e.width)+" "+Plain(label), " ")
	fmt.Fprintf(s.w, "%s %s%s\n", bar, strings.Repeat(" ", e.indent), s.style.Paint(paint, marks))
}
