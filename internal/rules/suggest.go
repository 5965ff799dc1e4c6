package rules

import (
	"strings"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/condition"
	"github.com/bpc/bpc/internal/near"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/syntax/edit"
)

// guessText offers to give the string n another value, where it can be edited.
func (f *Finding) guessText(n *syntax.Node, text string) *Finding {
	if e, ok := edit.String(n, text); ok {
		f.Guess("change to "+syntax.Quote(text), e)
	}
	return f
}

// suggest makes meant the help and a guess for the string n.
func (f *Finding) suggest(n *syntax.Node, meant string) *Finding {
	return f.Helped("did you mean %s?", syntax.Quote(meant)).guessText(n, meant)
}

// suggestAmong suggests the one of a few values that is near the string n, if any is.
func (f *Finding) suggestAmong(n *syntax.Node, values ...string) *Finding {
	if meant, ok := near.Suggest(n.Text, values); ok {
		f.suggest(n, meant)
	}
	return f
}

// suggestKey makes meant the help and a guess for the key of the member n.
func (f *Finding) suggestKey(n *syntax.Node, meant string) *Finding {
	if e, ok := edit.Key(n, meant); ok {
		f.Guess("change to "+syntax.Quote(meant), e)
	}
	return f.Helped("did you mean %s?", syntax.Quote(meant))
}

// suggestWithin makes meant the help, and a guess for some bytes of the string n where they stand as they are.
func (f *Finding) suggestWithin(n *syntax.Node, from, to int, meant string) {
	if span := syntax.Within(n, from, to); edit.Editable(n) && span.Text() == n.Text[from:to] {
		f.Guess("change to `"+meant+"`", diag.Edit{Span: span, NewText: meant})
	}
	f.Helped("did you mean `%s`?", meant)
}

func (f *Finding) suggestPath(read *blueprint.PathExpr, meant blueprint.Path) {
	f.Helped("did you mean %s?", shownPath(meant)).guessText(read.At, meant.String())
}

// suggestPathExpr makes it the help, and a guess, that the literal e was meant as the path or the condition that it spells.
func (f *Finding) suggestPathExpr(e blueprint.Expr) {
	text := e.Source().Get("value").Text
	if condition.PlainPath(text) {
		f.Helped("%s", pathAdvice(e, "make it a `path` expression"))
		if change, ok := edit.LitToPath(e.Source()); ok {
			f.Guess("make it a path", change)
		}
		return
	}
	const unread = "the engine reads no expression from text"
	f.Helped("%s: build it from a `path` and the other ops", unread)
	if meant, err := condition.Meant(text); err == nil {
		if change, ok := edit.LitToExpr(e.Source(), meant.Source()); ok {
			f.Helped("%s: write `%s`", unread, strings.TrimSpace(change.NewText)).Guess("write it as an expression", change)
		}
	}
}

// spellsPlainPath reports whether e is a literal string that is one path and nothing else.
func spellsPlainPath(e blueprint.Expr) bool {
	_, ok := quotedPath(e)
	return ok && condition.PlainPath(e.Source().Get("value").Text)
}

// spellsCondition reports whether e is a literal string that reads as an expression, such as `not $.done`.
func spellsCondition(e blueprint.Expr) bool {
	lit, ok := e.(*blueprint.Lit)
	if !ok || lit.Value.Kind != syntax.String {
		return false
	}
	_, err := condition.Meant(lit.Value.Text)
	return err == nil
}
