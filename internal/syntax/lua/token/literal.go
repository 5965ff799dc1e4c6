package token

import (
	"errors"
	"math"
	"strconv"
	"strings"

	"github.com/bpc/bpc/internal/syntax"
)

// A BadEscape is an escape sequence that Lua refuses.
type BadEscape struct {
	// Start and End are offsets in the token's text.
	Start, End int
	// Reason is in Lua's words.
	Reason string
}

// Unquote returns the value of a String token, closed or not. After a bad escape
// the value is what came before it.
func Unquote(t Token) (string, *BadEscape) {
	return unquote(t, func(int, int) {})
}

// Shifts maps the value of a String token onto the text that it was found in.
func Shifts(t Token) []syntax.Shift {
	var shifts []syntax.Shift
	_, _ = unquote(t, func(value, source int) {
		if last := len(shifts) - 1; last >= 0 && shifts[last].Value == value {
			shifts = shifts[:last]
		}
		shifts = append(shifts, syntax.Shift{Value: value, Source: t.Start + source})
	})
	return shifts
}

// unquote calls shift where each run of verbatim bytes starts.
func unquote(t Token, shift func(value, source int)) (string, *BadEscape) {
	width, special := 1, `\`
	at := width
	if t.Text[0] == '[' {
		width, special = bracketWidth(t.Text), "\r\n"
		at = width + lineEnd(t.Text[width:])
	}
	text := t.Text
	if !t.Unclosed {
		text = text[:len(text)-width]
	}
	shift(0, at)
	if strings.IndexByte(text[at:], special[0]) < 0 {
		return text[at:], nil
	}
	var out []byte
	for {
		run := strings.IndexAny(text[at:], special)
		if run < 0 {
			return string(append(out, text[at:]...)), nil
		}
		out = append(out, text[at:at+run]...)
		at += run
		var reason string
		length := lineEnd(text[at:])
		if length > 0 {
			out = append(out, '\n')
		} else if out, length, reason = appendEscape(out, text[at:]); reason != "" {
			return string(out), &BadEscape{at, at + length, reason}
		}
		at += length
		shift(len(out), at)
	}
}

// appendEscape reads the escape sequence that s starts with.
func appendEscape(out []byte, s string) (_ []byte, length int, reason string) {
	if len(s) == 1 {
		return out, 1, ""
	}
	if i := strings.IndexByte(`abfnrtv\"'`, s[1]); i >= 0 {
		return append(out, "\a\b\f\n\r\t\v\\\"'"[i]), 2, ""
	}
	switch c := s[1]; {
	case c == '\n' || c == '\r':
		return append(out, '\n'), 1 + lineEnd(s[1:]), ""
	case c == 'z':
		return out, len(s) - len(strings.TrimLeft(s[2:], spaces)), ""
	case c == 'x':
		if len(s) < 4 || hexDigit(s[2]) < 0 || hexDigit(s[3]) < 0 {
			return out, 2, "hexadecimal digit expected"
		}
		return append(out, byte(hexDigit(s[2])<<4|hexDigit(s[3]))), 4, ""
	case c == 'u':
		return appendUnicodeEscape(out, s)
	case isDigit(c):
		code := 0
		for length = 1; length < min(4, len(s)) && isDigit(s[length]); length++ {
			code = code*10 + int(s[length]-'0')
		}
		if code > 0xFF {
			return out, length, "decimal escape too large"
		}
		return append(out, byte(code)), length, ""
	}
	_, length, _ = scan(s[1:min(len(s), 5)])
	if s[1] < 0x80 {
		length = 1
	}
	return out, 1 + length, "invalid escape sequence"
}

func appendUnicodeEscape(out []byte, s string) (_ []byte, length int, reason string) {
	if !strings.HasPrefix(s, `\u{`) {
		return out, 2, "missing '{'"
	}
	code := int64(0)
	for length = 3; length < len(s) && hexDigit(s[length]) >= 0; length++ {
		code = code<<4 | int64(hexDigit(s[length]))
		if code > MaxCode {
			return out, length + 1, "UTF-8 value too large"
		}
	}
	switch {
	case length == 3:
		return out, length, "hexadecimal digit expected"
	case !strings.HasPrefix(s[length:], "}"):
		return out, length, "missing '}'"
	}
	return AppendUTF8(out, uint32(code)), length + 1, ""
}

// MaxCode is the largest code point in Lua's wider UTF-8.
const MaxCode = 1<<31 - 1

// AppendUTF8 encodes as Lua does, which allows surrogates and up to six bytes.
func AppendUTF8(out []byte, code uint32) []byte {
	if code < 0x80 {
		return append(out, byte(code))
	}
	more := 1
	for code>>(5*more+6) != 0 {
		more++
	}
	out = append(out, byte(0xFF)<<(7-more)|byte(code>>(6*more)))
	for more--; more >= 0; more-- {
		out = append(out, 0x80|byte(code>>(6*more))&0x3F)
	}
	return out
}

const spaces = " \t\n\v\f\r"

// A Numeral is an integer or a float.
type Numeral struct {
	IsFloat bool
	Int     int64
	Float   float64
	// Effort is how much more than its length it may have cost to read. A float far
	// from 1 can need arithmetic on hundreds of digits.
	Effort int
}

// ParseNumber reads a number as Lua's tonumber does: a sign and white space are allowed.
func ParseNumber(s string) (Numeral, bool) {
	s = strings.Trim(s, spaces)
	digits := s
	if s != "" && (s[0] == '-' || s[0] == '+') {
		digits = s[1:]
	}
	// Go also reads "inf", "nan" and digits with underscores.
	if digits == "" || !isDigit(digits[0]) && digits[0] != '.' || strings.Contains(digits, "_") {
		return Numeral{}, false
	}
	if hasHexPrefix(digits) {
		if n, ok := wrappedHex(digits[2:]); ok {
			if s[0] == '-' {
				n = -n
			}
			return Numeral{Int: n}, true
		}
		if !strings.ContainsAny(digits, "pP") {
			s += "p0"
		}
	} else if strings.Trim(digits, "0123456789") == "" {
		if n, err := strconv.ParseInt(s, 10, 64); err == nil {
			return Numeral{Int: n}, true
		}
	}
	f, err := strconv.ParseFloat(s, 64)
	_, exponent := math.Frexp(f)
	if (f == 0 || math.IsInf(f, 0)) && strings.ContainsAny(digits, "123456789") {
		exponent = 1074
	}
	return Numeral{IsFloat: true, Float: f, Effort: max(exponent, -exponent)}, err == nil || errors.Is(err, strconv.ErrRange)
}

func wrappedHex(digits string) (n int64, ok bool) {
	for i := range len(digits) {
		digit := hexDigit(digits[i])
		if digit < 0 {
			return 0, false
		}
		n = n<<4 | int64(digit)
	}
	return n, digits != ""
}

func hasHexPrefix(s string) bool { return len(s) > 1 && s[0] == '0' && s[1]|0x20 == 'x' }

// hexDigit returns the value of c, or -1.
func hexDigit(c byte) int {
	switch {
	case isDigit(c):
		return int(c - '0')
	case 'a' <= c|0x20 && c|0x20 <= 'f':
		return int(c|0x20-'a') + 10
	}
	return -1
}
