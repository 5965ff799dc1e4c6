package rules

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/syntax/edit"
)

var textCutByComment = &Rule{
	Name: "text-cut-by-comment", Category: Suspicious,
	Summary: "A `#` cuts an unquoted YAML prompt, description or literal short.",
	Why: "In YAML, a `#` after a space starts a comment, even in the middle of a sentence. The rest of the line never reaches " +
		"the agent. Put the text in quotes. A comment that has a space after its `#` is taken to be meant.",
	Examples: func() (bad, good Example) {
		return withProfile("system_prompt: Fix issue #12 and never push to main"),
			withProfile(`system_prompt: "Fix issue #12 and never push to main"`)
	},
	Check: func(p *Pass) {
		format, _ := syntax.FormatOfName(p.File.Name)
		if (format != syntax.YAML || !strings.Contains(p.File.Text, "#")) && len(p.References) == 0 {
			return
		}
		b := p.Blueprint
		p.checkCut(b.Metadata.Src.Get("description"), nil)
		describe := func(owner *syntax.Node, a *blueprint.Agent) {
			p.checkCut(owner.Get("profile").Get("system_prompt"), a)
			p.checkCut(owner.Get("profile").Get("description"), a)
			p.checkCut(owner.Get("meta").Get("description"), a)
		}
		for _, a := range b.Agents {
			describe(a.Src, a)
		}
		for _, o := range b.Operators {
			describe(o.Src, nil)
		}
		inside := func(n *syntax.Node) bool {
			p.checkCut(n, nil)
			return true
		}
		if b.DefaultInitCtx != nil {
			syntax.Walk(b.DefaultInitCtx, inside)
		}
		for _, lit := range p.flowOperands().literals {
			syntax.Walk(lit.Value, inside)
		}
	},
}

func (p *Pass) checkCut(n *syntax.Node, a *blueprint.Agent) {
	kept, ok := plainText(n)
	if !ok {
		return
	}
	file := kept.File
	rest := strings.TrimLeft(file.Text[kept.End:], " \t")
	start := len(file.Text) - len(rest)
	if start == kept.End || !strings.HasPrefix(rest, "#") {
		return
	}
	lost := strings.TrimRight(file.Text[start:edit.LineEnd(file.Text, start)], " \t")
	if looksLikeComment(lost) {
		return
	}
	f := p.Report(n, "this `#` starts a comment, so %s is cut off the text", syntax.Quote(lost)).About(a).
		Helped("put the text in quotes; or, if this is a comment, put a space after the `#`")
	f.Span = file.Span(start, start+len(lost))
	text := n.Text + file.Text[kept.End:f.Span.End]
	if n.Kind == syntax.Null {
		kept.Start, text = start, lost
	}
	if !syntax.Shared(n) {
		f.Guess("quote the whole text", diag.Edit{Span: file.Span(kept.Start, f.Span.End), NewText: edit.Quote(syntax.YAML, text, `""`)})
	}
}

// plainText returns where a YAML string is written with no quotes. For a key with no value, that is just after the colon.
func plainText(n *syntax.Node) (diag.Span, bool) {
	switch {
	case n.Is(syntax.String) && syntax.FormatOf(n) == syntax.YAML && n.Text != "":
		written := n.Span.Text()
		return n.Span, written[0] == n.Text[0] && !strings.ContainsAny(written[:1], `"'|>`)
	case n.Is(syntax.Null) && syntax.KeyFormatOf(n) == syntax.YAML:
		file, colon := n.KeySpan.File, n.KeySpan.End
		return file.Span(colon+1, colon+1), strings.HasPrefix(file.Text[colon:], ":")
	}
	return diag.Span{}, false
}

// looksLikeComment reports whether what starts with `#` was written as a comment: `# so`, `##`, `#TODO` or `#tool: off`.
func looksLikeComment(text string) bool {
	word := text[1:]
	if end := strings.IndexAny(word, " \t"); end >= 0 {
		word = word[:end]
	}
	first, _ := utf8.DecodeRuneInString(word)
	return word == "" || !unicode.IsLetter(first) && !unicode.IsDigit(first) || unicode.IsLetter(first) && strings.Contains(word, ":") ||
		slices.Contains([]string{"TODO", "FIXME", "NOTE", "XXX", "NOQA"}, strings.ToUpper(word))
}

var promptedReview = gatedReview.with("    verdict:",
	"    profile:\n      system_prompt: Review the patch, and give the verdict PASS or BLOCKED.\n    verdict:")

var verdictNotInPrompt = &Rule{
	Name: "verdict-not-in-prompt", Category: Suspicious, Standing: Pedantic,
	Summary: "An agent's prompt names none of the values of its verdict.",
	Why: "The engine refuses an answer that is not one of `verdict.values`, letter for letter. A prompt that asks for other " +
		"words was usually written for an earlier contract. The rule is pedantic because the agent may learn the values from its input.",
	Examples: func() (bad, good Example) {
		return promptedReview.with("PASS or BLOCKED.", "APPROVE or REJECT."), promptedReview
	},
	Check: func(p *Pass) {
		const mostValues = 100 // each takes a search of the prompt
		for _, c := range p.verdicts.contracts {
			text := c.agent.Prompt()
			if strings.TrimSpace(text.String()) == "" || len(c.values) == 0 || len(c.values) > mostValues || c.Unknown("values") ||
				slices.ContainsFunc(c.values, func(value string) bool { return hasWord(text.Text, value) }) {
				continue
			}
			f := p.Report(c.Src.Get("values"), "the prompt of %s names none of these verdicts", agentCalled(c.agent)).About(c.agent).
				Helped("tell the agent to answer %s, spelt exactly so", syntax.QuoteList(c.values, "or"))
			start := len(text.Text) - len(strings.TrimLeft(text.Text, " \t\r\n"))
			f.Related = append(f.Related, diag.Related{Message: "its prompt",
				Span: syntax.Within(text.Src, start, start+strings.IndexAny(text.Text[start:]+"\n", "\r\n"))})
		}
	},
}

// hasWord reports whether text has word with no Latin letter against it. Other scripts need no space between words.
func hasWord(text, word string) bool {
	isLetterAt := func(i int) bool {
		return i >= 0 && i < len(text) && text[i] < utf8.RuneSelf && unicode.IsLetter(rune(text[i]))
	}
	for from := 0; from <= len(text); from += max(len(word), 1) {
		i := strings.Index(text[from:], word)
		if i < 0 {
			return false
		}
		from += i
		if !isLetterAt(from-1) && !isLetterAt(from+len(word)) {
			return true
		}
	}
	return false
}
