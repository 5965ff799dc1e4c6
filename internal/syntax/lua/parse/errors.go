package parse

import (
	"fmt"
	"strings"

	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/syntax/lua/token"
)

// An Error is a syntax error, told twice.
type Error struct {
	// Problem is for the author.
	Problem diag.Diagnostic
	// Reason and Line are for a script that calls `load`, in Lua's words.
	Reason string
	Line   int
}

func (p *parser) line(t token.Token) int { return p.file.Position(t.Start).Line }

func (p *parser) error(span diag.Span, reason, message, help string) *Error {
	problem := diag.Diagnostic{Rule: "syntax-error", Span: span, Message: message, Help: help}
	return &Error{Problem: problem, Reason: reason, Line: p.file.Position(p.tok.End).Line}
}

func (p *parser) fail(at token.Token, reason, message, help string) {
	panic(p.error(p.span(at), reason, message, help))
}

// near ends a reason as Lua does.
func (p *parser) near() string {
	if p.tok.Kind == token.EOF {
		return " near <eof>"
	}
	return " near '" + p.tok.Text + "'"
}

// unexpected is the error of finding the current token where want should be.
func (p *parser) unexpected(reason, want string) *Error {
	at, found := p.tok, "`"+p.tok.Text+"`"
	switch {
	case at.Kind == token.EOF:
		at, found = p.prev, "the end of the file"
	case at.Kind == token.String:
		found = "a string"
	case at.Kind == token.Illegal || len(at.Text) > 40:
		found = syntax.Quote(at.Text)
	}
	return p.error(p.span(at), reason+p.near(), fmt.Sprintf("expected %s, but found %s", want, found), p.usualCause())
}

func (p *parser) expected(lua, want string) { panic(p.unexpected(lua+" expected", want)) }

// usualCause recognises the habits of other languages.
func (p *parser) usualCause() string {
	rest := p.file.Text[p.tok.Start:]
	starts := func(prefix string) bool { return strings.HasPrefix(rest, prefix) }
	switch {
	case starts("!="):
		return "Lua writes `~=`; to compare expression values, use `:ne(…)`"
	case starts("!"), starts("&&"), starts("||"), p.prev.Text+p.tok.Text == "&&", p.prev.Text+p.tok.Text == "||":
		return "Lua writes `and`, `or` and `not`; on expression values, use `:And(…)`, `:Or(…)` and `:Not()`"
	case starts("//"), starts("/*"), starts("# "):
		return "a Lua comment starts with `--`"
	case starts("“"), starts("”"), starts("‘"), starts("’"), starts("`"):
		return "a Lua string is in straight quotes, \" or '"
	case starts("$"):
		return "a path goes in quotes, as in `F.p(\"$.plan\")`"
	case p.is("["):
		return "a Lua list is written in braces, as in `{\"a\", \"b\"}`"
	case p.is(":"), p.prev.Text == ":" && p.tok.Kind != token.EOF:
		return "a field of a table is written `key = value`"
	case p.is("=") && p.prev.Kind == token.String:
		return "a key in quotes needs brackets, as in `[\"key\"] = value`"
	case p.tok.Kind == token.Keyword && (p.prev.Text == "." || p.peek().Text == "="):
		return keywordHelp(p.tok.Text)
	}
	return ""
}

func keywordHelp(word string) string {
	help := fmt.Sprintf("`%s` is a word of Lua: as a key it is written `[%q]`", word, word)
	if alias, ok := map[string]string{"in": "input", "then": "on_true", "else": "on_false"}[word]; ok {
		help += fmt.Sprintf(", and the builders call it `%s`", alias)
	}
	return help
}

// unmatched is the error of a bracket or block that is not closed where it should be.
func (p *parser) unmatched(closer string, opener token.Token) *Error {
	reason := "'" + closer + "' expected"
	if p.line(opener) != p.line(p.tok) {
		reason += fmt.Sprintf(" (to close '%s' at line %d)", opener.Text, p.line(opener))
	}
	err := p.unexpected(reason, fmt.Sprintf("`%s` to close the `%s` on line %d", closer, opener.Text, p.line(opener)))
	if err.Problem.Span != p.span(opener) {
		err.Problem.Related = []diag.Related{{Span: p.span(opener), Message: "opened here"}}
	}
	for _, inner := range p.outdented {
		if inner.opener.Start > opener.Start && inner.closer.Text == closer && err.Problem.Help == "" {
			err.Problem.Related = append(err.Problem.Related,
				diag.Related{Span: p.span(inner.opener), Message: "this is probably the one left open"})
			err.Problem.Help = fmt.Sprintf("by the indentation, the `%s` on line %d lacks its `%s`",
				inner.opener.Text, p.line(inner.opener), closer)
		}
	}
	return err
}

type pair struct{ opener, closer token.Token }

// closes accepts the closer of a bracket or block, and notes one that is out of line.
func (p *parser) closes(closer string, opener token.Token) bool {
	text, at := p.file.Text, p.tok
	if !p.accept(closer) {
		return false
	}
	if before := strings.TrimRight(text[:at.Start], " \t"); strings.HasSuffix(before, "\n") {
		line := text[strings.LastIndexByte(text[:opener.Start], '\n')+1:]
		if len(line)-len(strings.TrimLeft(line, " \t")) > at.Start-len(before) {
			p.outdented = append(p.outdented, pair{opener, at})
		}
	}
	return true
}

func (p *parser) match(closer string, opener token.Token) {
	if !p.closes(closer, opener) {
		panic(p.unmatched(closer, opener))
	}
}

// matchTable is match for a constructor, where the usual mistake is a missing comma.
func (p *parser) matchTable(opener token.Token) {
	if p.closes("}", opener) {
		return
	}
	err := p.unmatched("}", opener)
	if kind := p.tok.Kind; p.usualCause() == "" && (kind == token.Name || kind == token.String || kind == token.Number || p.is("{")) {
		end := p.file.Span(p.prev.End, p.prev.End)
		err.Problem.Message = "a comma is missing before this, or the table is not closed"
		err.Problem.Help = "put `,` between the entries of a table"
		err.Problem.Fixes = []diag.Fix{{Title: "add a comma", Edits: []diag.Edit{{Span: end, NewText: ","}}}}
	}
	panic(err)
}

func (p *parser) unclosed() {
	opener := p.tok
	if opener.Text[0] == '"' || opener.Text[0] == '\'' {
		reason := "unfinished string" + p.near()
		if opener.End == len(p.file.Text) {
			reason = "unfinished string near <eof>"
		}
		p.fail(opener, reason, "this string is not closed on its line", "close it; a string of several lines goes between `[[` and `]]`")
	}
	what := "string"
	if opener.Kind == token.Comment {
		what = "comment"
	}
	first := strings.IndexByte(opener.Text, '[') + 1
	level := opener.Text[first : first+strings.IndexByte(opener.Text[first:], '[')]
	opener.End = opener.Start + first + len(level) + 1
	p.fail(opener, fmt.Sprintf("unfinished long %s (starting at line %d) near <eof>", what, p.line(opener)),
		"this "+what+" is never closed", "close it with `]"+level+"]`")
}

func (p *parser) badEscape(bad *token.BadEscape) {
	span := p.file.Span(p.tok.Start+bad.Start, p.tok.Start+bad.End)
	panic(p.error(span, fmt.Sprintf("%s near '%s'", bad.Reason, p.tok.Text[:bad.End]),
		"this escape sequence is not valid in Lua: "+bad.Reason,
		"a backslash itself is written `\\\\`, or put the text between `[[` and `]]`"))
}

func (p *parser) tooMany(what string, limit int, help string) {
	where := "main function"
	if p.fn.outer != nil {
		where = fmt.Sprintf("function at line %d", p.fn.node.Line())
	}
	p.fail(p.prev, fmt.Sprintf("too many %s (limit is %d) in %s%s", what, limit, where, p.near()),
		fmt.Sprintf("a function can have at most %d %s, and this is one more", limit, what), help)
}
