package ide

import (
	"slices"
	"strings"

	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/rules"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/syntax/edit"
	"github.com/bpc/bpc/internal/syntax/lua/token"
)

// withoutBrokenLine returns the view of a failing Lua script with the line that
// is being typed blanked, so that offsets stay. If that does not help, it returns v.
// The JSON and YAML readers recover by themselves.
func (v *View) withoutBrokenLine() *View {
	i := slices.IndexFunc(v.result.Diagnostics, func(d diag.Diagnostic) bool { return rules.Hides(d) == rules.HidesText })
	if i < 0 || v.result.Value.Kind != syntax.Invalid || v.formatOf(v.result.File) != syntax.Lua {
		return v
	}
	const mostTried = 4
	lines := suspectLines(v.result.Diagnostics[i])
	for _, line := range lines[:min(len(lines), mostTried)] {
		r := v.recompile([]diag.Edit{{Span: line, NewText: strings.Repeat(" ", width(line))}})
		if r != nil && r.Value.Kind != syntax.Invalid {
			return New(r, v.host)
		}
	}
	return v
}

// suspectLines returns the lines that may have caused an error, the likeliest first.
func suspectLines(d diag.Diagnostic) (lines []diag.Span) {
	add := func(f *diag.File, offset int) {
		if line := f.Span(edit.LineStart(f.Text, offset), edit.LineEnd(f.Text, offset)); !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
	}
	f := d.Span.File
	add(f, d.Span.Start)
	if d.Rule == "syntax-error" {
		// An unfinished line is noticed on the next one, or where its bracket should close.
		tokens := scanScript(f.Text).tokens
		first := edit.LineStart(f.Text, d.Span.Start)
		if next := slices.IndexFunc(tokens, func(t token.Token) bool { return t.End > first }); next > 0 {
			add(f, tokens[next-1].Start)
		}
		if at, ok := danglingBracket(f.Text, tokens); ok {
			add(f, at)
		}
	}
	for _, related := range d.Related {
		add(related.Span.File, related.Span.Start)
	}
	return lines
}

// danglingBracket finds a line that leaves a bracket open with nothing indented below it.
func danglingBracket(text string, tokens []token.Token) (offset int, ok bool) {
	open, start, end := 0, 0, -1
	for _, t := range tokens {
		closes := t.Text == "}" || t.Text == ")"
		if t.Start > end {
			own := edit.LineStart(text, t.Start)
			if open > 0 && !closes && len(edit.Margin(text[own:])) <= len(edit.Margin(text[start:])) {
				return start, true
			}
			open, start, end = 0, own, edit.LineEnd(text, t.Start)
		}
		if t.Text == "{" || t.Text == "(" {
			open++
		} else if closes {
			open = max(0, open-1)
		}
	}
	return start, open > 0
}
