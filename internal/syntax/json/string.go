package json

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/bpc/bpc/internal/syntax"
)

// A literal is a string as scanned.
type literal struct {
	value  string
	shifts []syntax.Shift // nil if the value stands verbatim between two quotes
	end    int
	closed bool
}

// quoted reads a string if one starts here.
func (p *parser) quoted() (literal, bool) {
	text, start := p.text, p.at
	if p.peek() != '"' {
		return p.misquoted()
	}
	at := start + 1
	for at < len(text) && text[at] != '"' && text[at] != '\\' && text[at] >= ' ' {
		at++
	}
	if at < len(text) && text[at] == '"' {
		p.at = at + 1
		return literal{value: text[start+1 : at], end: p.at, closed: true}, true
	}
	return p.escaped(`"`, `"`), true
}

// misquoted reads a string in the quotes of another language, or of a word processor.
func (p *parser) misquoted() (literal, bool) {
	for _, quotes := range [...][2]string{{"'", "'"}, {"“", "”"}, {"‘", "’"}} {
		if start := p.at; strings.HasPrefix(p.text[start:], quotes[0]) {
			s := p.escaped(quotes[0], quotes[1])
			if s.closed && !p.Garbled {
				p.slip(p.File.Span(start, s.end), "a JSON string goes in straight double quotes, not `"+quotes[0]+"`", "use `\"`",
					p.fix("change to double quotes", true, start, s.end, string(syntax.AppendQuoted(nil, s.value))))
			}
			return s, true
		}
	}
	return literal{}, false
}

// escaped reads any string, a character at a time.
func (p *parser) escaped(opener, closer string) literal {
	start, before, garbled := p.at, len(p.Problems), p.Garbled
	// What looks wrong in a string that has no end may not be in the string at all.
	forget := func() { p.Problems, p.Garbled = p.Problems[:before], garbled }
	p.at += len(opener)
	var value []byte
	shifts := []syntax.Shift{{Source: p.at}}
	for p.at < len(p.text) {
		c := p.text[p.at]
		switch {
		case c == closer[0] && strings.HasPrefix(p.text[p.at:], closer):
			p.at += len(closer)
			return literal{string(value), shifts, p.at, true}
		case c == '\n' || c == '\r':
			forget()
			p.slip(p.File.Span(start, p.at), "this string is not closed on its line",
				"add the closing quote; a line break inside a string is written `\\n`")
			p.openEnd = p.at
			p.checkNextLine()
			return literal{value: string(value), end: p.at}
		case c == '\\':
			value = p.escape(value, closer)
			shifts = append(shifts, syntax.Shift{Value: len(value), Source: p.at})
			continue
		case c < ' ' && !p.Garbled:
			escape := strings.Trim(string(syntax.AppendQuoted(nil, string(c))), `"`)
			p.slip(p.File.Span(p.at, p.at+1), "a tab or other control character cannot stand in a JSON string", "write `"+escape+"`",
				p.fix("change to `"+escape+"`", true, p.at, p.at+1, escape))
		}
		value = append(value, c)
		p.at++
	}
	forget()
	p.garble(p.File.Span(start, p.at), "the file ends inside this string", "add the closing quote, or restore the rest of the file")
	return literal{value: string(value), end: p.at}
}

// checkNextLine gives up if an unclosed string seems to go on in the next line.
func (p *parser) checkNextLine() {
	next := strings.TrimLeft(p.text[p.at:], " \t\r\n")
	if next == "" || !strings.ContainsRune(`"{}]`, rune(next[0])) {
		p.Garbled = true
	}
}

// escape reads the escape at the parser onto value.
func (p *parser) escape(value []byte, closer string) []byte {
	start := p.at
	p.at++
	if short := strings.IndexByte(`"\/bfnrt`, p.peek()); short >= 0 {
		p.at++
		return append(value, "\"\\/\b\f\n\r\t"[short])
	}
	if p.peek() == closer[0] && len(closer) == 1 {
		p.at++
		return append(value, closer...)
	}
	r, ok := p.hex(start)
	if !ok {
		if next, size := utf8.DecodeRuneInString(p.text[p.at:]); size > 0 && next != '\n' && next != '\r' && !p.Garbled {
			p.slip(p.File.Span(start, p.at+size), fmt.Sprintf("`\\%c` starts no JSON escape", next), "a backslash is written `\\\\`",
				p.fix("double the backslash", false, start, start, `\`))
		}
		return append(value, '\\')
	}
	p.at = start + 6
	if utf16.IsSurrogate(r) {
		low, _ := p.hex(p.at)
		r = utf16.DecodeRune(r, low)
		if r == utf8.RuneError {
			p.slip(p.File.Span(start, p.at), "this escape is half of a surrogate pair, which the engine cannot read",
				"write the character itself")
		} else {
			p.at += 6
		}
	}
	return utf8.AppendRune(value, r)
}

// hex reads the \uXXXX at offset at.
func (p *parser) hex(at int) (rune, bool) {
	if at+6 > len(p.text) || p.text[at:at+2] != `\u` {
		return 0, false
	}
	unit, err := strconv.ParseUint(p.text[at+2:at+6], 16, 16)
	return rune(unit), err == nil
}
