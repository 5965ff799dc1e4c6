// Package token splits Lua 5.4 text into tokens. It accepts any text, so that an
// editor can use it on a file that is half typed.
package token

import (
	"strings"
	"unicode/utf8"
)

// Kind is the class of a token.
type Kind uint8

// The kinds.
const (
	EOF Kind = iota
	// Illegal is one character that starts no token.
	Illegal
	Comment
	Name
	Keyword
	// Number is anything that starts like one; ParseNumber says whether it is.
	Number
	// String is quoted or in long brackets; Unquote gives its value.
	String
	// Symbol is an operator or punctuation.
	Symbol
)

// A Token is a piece of the text.
type Token struct {
	Kind Kind
	// Unclosed marks a quoted string that stops at the end of its line, and a long
	// string or comment that stops at the end of the text.
	Unclosed bool
	// Start and End are byte offsets, and Text is what lies between them.
	Start, End int
	Text       string
}

// All returns the tokens of text, comments included and EOF left out.
func All(text string) []Token {
	var tokens []Token
	for t := Next(text, 0); t.Kind != EOF; t = Next(text, t.End) {
		tokens = append(tokens, t)
	}
	return tokens
}

// Next returns the first token at or after an offset.
func Next(text string, offset int) Token {
	for offset < len(text) && IsSpace(text[offset]) {
		offset++
	}
	kind, length, closed := scan(text[offset:])
	return Token{Kind: kind, Unclosed: !closed, Start: offset, End: offset + length, Text: text[offset : offset+length]}
}

func scan(s string) (kind Kind, length int, closed bool) {
	switch {
	case s == "":
		return EOF, 0, true
	case isLetter(s[0]):
		for length < len(s) && (isLetter(s[length]) || isDigit(s[length])) {
			length++
		}
		if isKeyword(s[:length]) {
			return Keyword, length, true
		}
		return Name, length, true
	case isDigit(s[0]) || s[0] == '.' && len(s) > 1 && isDigit(s[1]):
		return Number, scanNumber(s), true
	case s[0] == '"' || s[0] == '\'':
		length, closed = scanQuoted(s)
		return String, length, closed
	case bracketWidth(s) > 0:
		length, closed = scanLong(s)
		return String, length, closed
	case strings.HasPrefix(s, "--"):
		length, closed = scanComment(s[2:])
		return Comment, 2 + length, closed
	}
	length = scanSymbol(s)
	if length > 0 {
		return Symbol, length, true
	}
	_, length = utf8.DecodeRuneInString(s)
	return Illegal, length, true
}

func scanSymbol(s string) int {
	if strings.HasPrefix(s, "...") {
		return 3
	}
	switch s[:min(2, len(s))] {
	case "==", "~=", "<=", ">=", "<<", ">>", "//", "::", "..":
		return 2
	}
	if strings.IndexByte("{}(),=.:[];+-*/%^#&~|<>", s[0]) >= 0 {
		return 1
	}
	return 0
}

func scanComment(s string) (length int, closed bool) {
	if bracketWidth(s) > 0 {
		return scanLong(s)
	}
	if end := strings.IndexAny(s, "\r\n"); end >= 0 {
		return end, true
	}
	return len(s), true
}

// scanNumber takes what Lua would try to read as a number, and a letter that touches it.
func scanNumber(s string) int {
	exponent, i := byte('e'), 1
	if hasHexPrefix(s) {
		exponent, i = 'p', 2
	}
	for ; i < len(s); i++ {
		switch c := s[i]; {
		case c|0x20 == exponent:
			if i+1 < len(s) && (s[i+1] == '+' || s[i+1] == '-') {
				i++
			}
		case hexDigit(c) >= 0 || c == '.':
		case isLetter(c):
			return i + 1
		default:
			return i
		}
	}
	return i
}

func scanQuoted(s string) (length int, closed bool) {
	for i := 1; i < len(s); i++ {
		switch s[i] {
		case s[0]:
			return i + 1, true
		case '\n', '\r':
			return i, false
		case '\\':
			i += max(1, lineEnd(s[i+1:]))
			for skip := i < len(s) && s[i] == 'z'; skip && i+1 < len(s) && IsSpace(s[i+1]); {
				i++
			}
		}
	}
	return len(s), false
}

// bracketWidth returns the length of the long bracket that s starts with, such as [==[, or 0.
func bracketWidth(s string) int {
	if !strings.HasPrefix(s, "[") {
		return 0
	}
	if rest := strings.TrimLeft(s[1:], "="); strings.HasPrefix(rest, "[") {
		return len(s) - len(rest) + 1
	}
	return 0
}

func scanLong(s string) (length int, closed bool) {
	width := bracketWidth(s)
	if end := strings.Index(s[width:], "]"+s[1:width-1]+"]"); end >= 0 {
		return end + 2*width, true
	}
	return len(s), false
}

// lineEnd returns the length of the line end that s starts with, or 0.
func lineEnd(s string) int {
	switch {
	case strings.HasPrefix(s, "\r\n") || strings.HasPrefix(s, "\n\r"):
		return 2
	case s != "" && (s[0] == '\n' || s[0] == '\r'):
		return 1
	}
	return 0
}

// IsName reports whether s can be written as a bare name.
func IsName(s string) bool {
	kind, length, _ := scan(s)
	return kind == Name && length == len(s)
}

// IsSpace reports whether c is white space to Lua.
func IsSpace(c byte) bool { return c == ' ' || '\t' <= c && c <= '\r' }

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' || c == '_' }

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isKeyword(s string) bool {
	switch s {
	case "and", "break", "do", "else", "elseif", "end", "false", "for", "function", "goto", "if", "in",
		"local", "nil", "not", "or", "repeat", "return", "then", "true", "until", "while":
		return true
	}
	return false
}
