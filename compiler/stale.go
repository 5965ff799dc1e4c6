package compiler

import (
	"fmt"
	"strings"

	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/near"
	"github.com/bpc/bpc/internal/rules"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/syntax/edit"
)

const maxStale = 10_000

// stale reports the comments that silence nothing. A rule's silence counts only where judged says so.
func (s *ignores) stale(judged func(*diag.File, *rules.Rule) bool) []*rules.Finding {
	var findings []*rules.Finding
	report := func(span diag.Span, format string, args ...any) *rules.Finding {
		f := &rules.Finding{Diagnostic: diag.Diagnostic{Rule: "unused-ignore", Span: span, Message: fmt.Sprintf(format, args...)}}
		findings = append(findings, f)
		return f
	}
	for _, ig := range s.all {
		if len(ig.names) == 0 && len(findings) < maxStale {
			report(ig.span, "this comment names no rule, so it silences nothing").Helped("name the rule, as in `bpc:ignore unused-agent`")
		}
		for i, name := range ig.names {
			if len(findings) == maxStale {
				return findings
			}
			text := name.rule.Text()
			switch r := rules.Named(text); {
			case name.used:
			case r == nil:
				f := report(name.rule, "no rule is named %s, so this silences nothing", syntax.Quote(text)).
					Helped("write the name that the diagnostic shows")
				if meant, ok := near.Suggest(text, ruleNames()); ok {
					f.Helped("did you mean `%s`?", meant).Guess("change to `"+meant+"`", diag.Edit{Span: name.rule, NewText: meant})
				}
			case name.refused:
				report(name.span, "the engine refuses the Blueprint for `%s`, so no comment can silence it", text).
					Helped("fix the error, and remove this").Guess("remove it", s.removal(ig, i))
			case ig.alone && ig.follows: // it may belong to a line that is commented out
			case judged(ig.comment.File, r):
				where := "this line"
				if ig.alone {
					where = "the next line"
				}
				report(name.span, "there is no `%s` on %s to silence", name.span.Text(), where).Helped("remove it").
					Fix("remove it", s.removal(ig, i))
			}
		}
	}
	return findings
}

func ruleNames() []string {
	var names []string
	for _, r := range rules.All() {
		names = append(names, r.Name)
	}
	return names
}

// removal deletes one name, or with the only name the directive. The edits for all names of a
// directive overlap or touch, so that they are applied in turn and the last one takes the rest.
func (s *ignores) removal(ig *ignore, i int) diag.Edit {
	file := ig.comment.File
	switch last := len(ig.names) - 1; {
	case i < last:
		return diag.Edit{Span: file.Span(ig.names[i].span.Start, ig.names[i+1].span.Start)}
	case last > 0:
		return diag.Edit{Span: file.Span(ig.names[i-1].span.End, ig.names[i].span.End)}
	case ig.span == ig.comment:
		return s.commentRemoval(ig)
	case ig.span.End < ig.comment.End:
		return diag.Edit{Span: ig.span}
	}
	return diag.Edit{Span: withBlanksBefore(ig.span)}
}

func (s *ignores) commentRemoval(ig *ignore) diag.Edit {
	file, span := ig.comment.File, withBlanksBefore(ig.comment)
	line := file.Position(span.End).Line
	switch {
	case ig.alone && s.endsBlockScalar(file, line):
		return diag.Edit{Span: ig.comment, NewText: "#"}
	case ig.alone && line < file.LineCount():
		span.End = file.Line(line + 1).Start
	case blank(file.Text[span.End:max(span.End, file.Line(line).End)]):
	case span == ig.comment && !blank(file.Text[span.End:span.End+1]):
		return diag.Edit{Span: span, NewText: " "} // it may be all that parts two words
	default:
		span = ig.comment
	}
	return diag.Edit{Span: span}
}

func withBlanksBefore(span diag.Span) diag.Span {
	span.Start = len(strings.TrimRight(span.File.Text[:span.Start], " \t"))
	return span
}

// endsBlockScalar reports whether the comment on a line is all that keeps the lines below out of a `|` or `>` text above.
func (s *ignores) endsBlockScalar(file *diag.File, line int) bool {
	if s.blockScalars == nil {
		s.blockScalars = map[diag.Span]*syntax.Node{}
		syntax.Walk(s.root, func(n *syntax.Node) bool {
			if text := n.Span.Text(); n.Kind == syntax.String && syntax.FormatOf(n) == syntax.YAML &&
				strings.IndexAny(text[:min(1, len(text))], "|>") == 0 {
				s.blockScalars[nextWord(n.Span.File, n.Span.End)] = n
			}
			return true
		})
	}
	own := file.Line(line)
	scalar := s.blockScalars[nextWord(file, own.Start)]
	if scalar == nil {
		return false
	}
	keepsBlanks := strings.Contains(strings.Fields(scalar.Span.Text())[0], "+")
	for next := line + 1; next <= file.LineCount() && file.Line(next).Start < len(file.Text); next++ {
		text := file.Line(next).Text()
		deeper := len(edit.Margin(text)) > len(edit.Margin(own.Text()))
		if !blank(text) {
			return deeper && strings.HasPrefix(strings.TrimSpace(text), "#")
		}
		if keepsBlanks || deeper {
			return true
		}
	}
	return false
}

// nextWord returns the empty span before the first text at or after an offset.
func nextWord(file *diag.File, offset int) diag.Span {
	offset = len(file.Text) - len(strings.TrimLeft(file.Text[offset:], " \t\r\n"))
	return file.Span(offset, offset)
}
