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

// withoutBrokenLine returns the view of a failing Lua script with its missing commas added, or with
// the line that is being typed blanked, so that offsets stay. If neither helps, it returns v.
// The JSON and YAML readers recover by themselves.
func (v *View) withoutBrokenLine() *View {
	d := FirstUnreadable(v.result)
	if d == nil || rules.Hides(*d) != rules.HidesText || v.result.Value.Kind != syntax.Invalid || v.formatOf(v.result.File) != syntax.Lua {
		return v
	}
	const mostTried = 4
	f, lines := d.Span.File, suspectLines(*d)
	var attempts []diag.Edit
	if mended := withCommas(f.Text); mended != f.Text {
		attempts = append(attempts, diag.Edit{Span: f.Span(0, len(f.Text)), NewText: mended})
	}
	for _, line := range lines[:min(len(lines), mostTried)] {
		attempts = append(attempts, diag.Edit{Span: line, NewText: strings.Repeat(" ", width(line))})
	}
	for _, attempt := range attempts {
		if r := v.recompile([]diag.Edit{attempt}); r != nil && r.Value.Kind != syntax.Invalid {
			return New(r, v.host)
		}
	}
	return v
}

// withCommas returns a script with a comma between any two fields of a table that lack one.
// Each takes the place of a blank, so that offsets stay.
func withCommas(text string) string {
	s, mended := scanScript(text), []byte(text)
	for i := 1; i < len(s.tokens); i++ {
		last, next := s.tokens[i-1], s.tokens[i]
		// A bracket or a string may also go on with the value before it, as an index or a call.
		unsure := next.Text == "[" || (next.Text == "{" || next.Kind == token.String) && last.Text == "}" ||
			next.Kind == token.String && last.Kind == token.String
		starts := next.Kind == token.Name || unsure && strings.ContainsAny(text[last.End:next.Start], "\r\n")
		if before := text[next.Start-1]; s.frames[i].closer == "}" && starts && endsValue(last) && (before == ' ' || before == '\t') {
			mended[next.Start-1] = ','
		}
	}
	return string(mended)
}

// endsValue reports whether a token can be the last of an expression.
func endsValue(t token.Token) bool {
	return t.Kind != token.Symbol && t.Kind != token.Keyword ||
		slices.Contains([]string{"}", ")", "]", "true", "false", "nil", "end"}, t.Text)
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
