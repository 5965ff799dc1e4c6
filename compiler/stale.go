package compiler

import (
	"fmt"
	"strings"

	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/near"
	"github.com/bpc/bpc/internal/rules"
	"github.com/bpc/bpc/internal/syntax"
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
			report(ig.comment, "this comment names no rule, so it silences nothing").Helped("name the rule, as in `bpc:ignore unused-agent`")
		}
		for i, name := range ig.names {
			if len(findings) == maxStale {
				return findings
			}
			text := name.span.Text()
			switch r := rules.Named(text); {
			case name.used:
			case r == nil:
				f := report(name.span, "no rule is named %s, so this silences nothing", syntax.Quote(text)).
					Helped("write the name that the diagnostic shows")
				if meant, ok := near.Suggest(text, ruleNames()); ok {
					f.Helped("did you mean `%s`?", meant).Guess("change to `"+meant+"`", diag.Edit{Span: name.span, NewText: meant})
				}
			case name.refused:
				report(name.span, "the engine refuses the Blueprint for `%s`, so no comment can silence it", text).
					Helped("fix the error, and remove this").Guess("remove it", ig.removal(i))
			case judged(ig.comment.File, r):
				where := map[bool]string{true: "the next line", false: "this line"}[ig.alone]
				report(name.span, "there is no `%s` on %s to silence", text, where).Helped("remove it").Fix("remove it", ig.removal(i))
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

// removal deletes one name, or with the only name the comment. The edits for all names of a comment
// overlap or touch, so that they are applied in turn and the last one takes the comment.
func (ig *ignore) removal(i int) diag.Edit {
	file, span := ig.comment.File, ig.comment
	switch last := len(ig.names) - 1; {
	case i < last:
		span = file.Span(ig.names[i].span.Start, ig.names[i+1].span.Start)
	case last > 0:
		span = file.Span(ig.names[i-1].span.End, ig.names[i].span.End)
	default:
		span.Start = len(strings.TrimRight(file.Text[:span.Start], " \t"))
		if line := file.Position(span.End).Line; ig.alone && line < file.LineCount() {
			span.End = file.Line(line + 1).Start
		} else if !blank(file.Text[span.End:max(span.End, file.Line(line).End)]) {
			span.Start = ig.comment.Start
		}
	}
	return diag.Edit{Span: span}
}
