package json

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/syntax"
)

// space skips white space, and the comments and odd spaces that JSON forbids.
func (p *parser) space() {
	text, at := p.text, p.at
	for at < len(text) {
		switch c := text[at]; {
		case c == ' ' || c == '\t':
			at++
		case c == '\n' || c == '\r':
			at++
			p.lineStart = at
			for at < len(text) && (text[at] == ' ' || text[at] == '\t') {
				at++
			}
			p.indent = at - p.lineStart
		case c == '/' || c == '#' || c >= utf8.RuneSelf || c < ' ':
			p.at = at
			if !p.comment() && !p.oddSpace() {
				return
			}
			at = p.at
		default:
			p.at = at
			return
		}
	}
	p.at = at
}

func (p *parser) comment() bool {
	start, rest := p.at, p.text[p.at:]
	switch {
	case strings.HasPrefix(rest, "//") || rest[0] == '#':
		p.at = p.lineEnd(start)
	case strings.HasPrefix(rest, "/*"):
		inside, _, _ := strings.Cut(rest[2:], "*/")
		p.at = min(start+len(inside)+4, len(p.text))
	default:
		return false
	}
	// Reading ahead may pass a comment twice, and the lines of one remark are one mistake.
	if last := len(p.Comments) - 1; last < 0 || p.Comments[last].End <= start {
		span := p.File.Span(start, p.at)
		if last < 0 || strings.TrimSpace(p.text[p.Comments[last].End:start]) != "" {
			p.slip(span, "JSON has no comments", "remove it, or write the Blueprint in YAML")
			if !p.Garbled {
				p.Comments = append(p.Comments, span)
			}
		} else {
			p.Comments[last].End = p.at
		}
	}
	return true
}

// oddSpace skips the spaces that come with text pasted from a web page.
func (p *parser) oddSpace() bool {
	start := p.at
	rest := strings.TrimLeftFunc(p.text[start:], func(r rune) bool {
		return unicode.IsSpace(r) && !strings.ContainsRune(" \t\r\n", r) || r == '\uFEFF' || r == '\u200B'
	})
	p.at = len(p.text) - len(rest)
	if p.at == start {
		return false
	}
	r, _ := utf8.DecodeRuneInString(p.text[start:])
	plain := strings.Repeat(" ", utf8.RuneCountInString(p.text[start:p.at]))
	p.slip(p.File.Span(start, p.at),
		fmt.Sprintf("this space is the character %U, which JSON does not take for one", r), "use an ordinary space",
		p.fix("change to an ordinary space", true, start, p.at, plain))
	return true
}

func (p *parser) lineEnd(from int) int {
	if i := strings.IndexAny(p.text[from:], "\r\n"); i >= 0 {
		return from + i
	}
	return len(p.text)
}

// token returns the bracket, or the run of other text, at which the parser stands.
func (p *parser) token() diag.Span {
	end := p.at
	for end < len(p.text) && !strings.ContainsRune("{}[],:\" \t\r\n", rune(p.text[end])) {
		end++
	}
	return p.File.Span(p.at, max(end, min(p.at+1, len(p.text))))
}

func (p *parser) scalar() *syntax.Node {
	start := p.at
	if s, ok := p.quoted(); ok {
		n := p.node(syntax.String, start, s.end)
		n.Text = s.value
		syntax.SetQuote(n, 1)
		if s.shifts != nil {
			syntax.SetShifts(n, s.shifts)
		}
		if !s.closed {
			n.Kind = syntax.Invalid
		}
		return n
	}
	span := p.token()
	word := span.Text()
	if before, _, found := strings.Cut(strings.Replace(word, "/*", "//", 1), "//"); found && before != "" {
		word, span.End = before, start+len(before)
	}
	p.at = span.End
	n := p.node(syntax.Invalid, start, span.End)
	switch {
	case word == "null":
		n.Kind = syntax.Null
	case word == "true" || word == "false":
		n.Kind, n.Text = syntax.Bool, word
	case !isNumber(word):
		p.notAValue(span)
	default:
		if _, err := strconv.ParseFloat(word, 64); err != nil {
			p.slip(span, "this number is too large for the engine to read", "write a smaller one, or put it in quotes")
		} else {
			n.Kind, n.Text = syntax.Number, word
		}
	}
	return n
}

func (p *parser) notAValue(span diag.Span) {
	word := span.Text()
	if p.at == len(p.text) && p.depth > 0 {
		return // the end of the file explains it
	}
	meant := map[string]string{"true": "true", "false": "false", "null": "null", "none": "null", "nil": "null"}[strings.ToLower(word)]
	_, notNumeric := strconv.ParseFloat(word, 64)
	switch {
	case p.depth == 0:
		p.garble(span, "this is not JSON, which would start with `{`", "if it is YAML, end the file's name with `.yaml`")
	case meant != "":
		p.slip(span, fmt.Sprintf("JSON writes `%s` as `%s`", word, meant), "write `"+meant+"`",
			p.fix("change to `"+meant+"`", true, span.Start, span.End, meant))
	case notNumeric == nil:
		p.slip(span, syntax.Quote(word)+" is not a JSON number", "write plain digits with no leading zero or `+`, such as `7` or `0.5`")
	default:
		p.slip(span, syntax.Quote(word)+" is not a JSON value", "a string goes in double quotes",
			p.fix("put it in quotes", false, span.Start, span.End, string(syntax.AppendQuoted(nil, word))))
	}
}

func isNumber(word string) bool {
	digits := func() int {
		before := len(word)
		word = strings.TrimLeft(word, "0123456789")
		return before - len(word)
	}
	skip := func(set string) bool {
		found := word != "" && strings.IndexByte(set, word[0]) >= 0
		if found {
			word = word[1:]
		}
		return found
	}
	skip("-")
	if !skip("0") && digits() == 0 || skip(".") && digits() == 0 {
		return false
	}
	if skip("eE") {
		skip("+-")
		if digits() == 0 {
			return false
		}
	}
	return word == ""
}

// key reads an object's key, and reports whether its end was found.
func (p *parser) key() (string, diag.Span, bool) {
	start := p.at
	if s, ok := p.quoted(); ok {
		return s.value, p.File.Span(start, s.end), s.closed
	}
	span := p.token()
	p.at = span.End
	if p.peek() == ':' {
		p.slip(span, "the key "+syntax.Quote(span.Text())+" needs double quotes in JSON", "put it in quotes",
			p.fix("put it in quotes", true, span.Start, span.End, string(syntax.AppendQuoted(nil, span.Text()))))
		return span.Text(), span, true
	}
	p.cutShort(span, "found "+syntax.Quote(span.Text())+" where a key in double quotes should be")
	return "", span, false
}
