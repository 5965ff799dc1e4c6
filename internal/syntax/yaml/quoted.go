package yaml

import (
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// quotedLine looks for the closing quote from p to the end of p's line. It
// returns where it stopped, and whether the text up to there has escapes.
func (s *scanner) quotedLine(p int, quote byte) (stop int, escapes bool) {
	for ; p < len(s.src); p++ {
		switch c := s.src[p]; {
		case c == '\'' && quote == c && s.at(p+1) == c, c == '\\' && quote == '"' && !s.endsLine(p+1):
			escapes = true
			p++
		case c == quote, (c <= '\r' || c >= 0xC2) && s.breakAt(p) > 0:
			return p, escapes
		}
	}
	return p, escapes
}

// quotedScalar reads text in quotes. One that is not closed is broken.
func (s *scanner) quotedScalar(indent int) item {
	start, quote := s.pos, s.src[s.pos]
	stop, escapes := s.quotedLine(start+1, quote)
	line, outdented := s.line, false
	for size := s.breakAt(stop); size > 0 && !s.marker(stop+size); size = s.breakAt(stop) {
		line = stop + size
		text := s.pastBlanks(line)
		outdented = outdented || text-line <= indent && !s.endsLine(text)
		stop, _ = s.quotedLine(text, quote)
	}
	// A quote that is left open runs on to the opening of some later string.
	if s.at(stop) != quote || line > s.line && (outdented || len(s.closers) > 0) && !s.mayFollowValue(stop+1) {
		return s.unclosedQuote()
	}
	it := item{start: start, end: stop + 1, form: quoted}
	if escapes || line > s.line {
		it = s.unquote(it)
	}
	if line > s.line {
		s.startLine(line)
	}
	s.pos = it.end
	return it
}

func (s *scanner) mayFollowValue(p int) bool {
	p = s.pastBlanks(p)
	return s.endsLine(p) || s.at(p) == '#' || len(s.closers) > 0 && s.oneOf(p, ",:]}")
}

func (s *scanner) unclosedQuote() item {
	start, quote := s.pos, s.src[s.pos:s.pos+1]
	end := s.trimmed(start, s.lineEnd(start))
	if len(s.closers) > 0 {
		end = start + 1 + len(strings.TrimRight(s.src[start+1:end], ",]} "))
		s.garbled = s.garbled || strings.ContainsAny(s.src[start:end], ",[]{}")
	}
	s.fail(start, end, "this string has no closing quote", "end it with `"+quote+"`").guess("close the string", end, end, quote)
	s.pos = end
	return item{start: start, end: end, form: broken}
}

// unquote decodes a quoted item. A bad escape makes it broken.
func (s *scanner) unquote(it item) item {
	d, quote, end := &s.decoder, s.src[it.start], it.end-1
	d.reset()
	from := it.start + 1
	for p := from; p < end; {
		switch c := s.src[p]; {
		case s.breakAt(p) > 0:
			textEnd := s.trimmed(from, p)
			d.add(s.src[from:textEnd], from)
			p = s.pastWhite(p)
			s.fold(textEnd, p)
		case c == '\'' && quote == c:
			d.add(s.src[from:p+1], from)
			p += 2
		case c == '\\' && quote == '"':
			d.add(s.src[from:p], from)
			p = s.escape(p)
			if p < 0 {
				it.form = broken
				return it
			}
		default:
			p++
			continue
		}
		from = p
	}
	d.add(s.src[from:end], from)
	it.decoded = d.done()
	return it
}

func (s *scanner) pastWhite(p int) int {
	for p = s.pastBlanks(p); s.breakAt(p) > 0; {
		p = s.pastBlanks(p + s.breakAt(p))
	}
	return p
}

const escapeLetters = "0abt\tnvfre \"/\\N_LP"

var escapeValues = [len(escapeLetters)]rune{
	0, '\a', '\b', '\t', '\t', '\n', '\v', '\f', '\r', 0x1B, ' ', '"', '/', '\\', 0x85, 0xA0, 0x2028, 0x2029,
}

// escape decodes the escape at p, and returns its end, or -1 after reporting it.
func (s *scanner) escape(p int) int {
	if size := s.breakAt(p + 1); size > 0 {
		end := s.pastWhite(p + 1)
		s.addBreaks(p+1+size, end)
		return end
	}
	if i := strings.IndexByte(escapeLetters, s.at(p+1)); i >= 0 {
		s.decoder.add(string(escapeValues[i]), p)
		return p + 2
	}
	r, end := s.codePoint(p)
	switch {
	case end < 0:
		_, size := utf8.DecodeRuneInString(s.src[p+1:])
		s.fail(p, p+1+size, "this backslash starts no escape that YAML knows",
			"write `\\\\` for a backslash, or use single quotes, which have no escapes").
			guess("double the backslash", p, p, `\`)
	case utf8.ValidRune(r):
		s.decoder.add(string(r), p)
		return end
	default:
		low, pairEnd := s.codePoint(end)
		if whole := utf16.DecodeRune(r, low); whole != utf8.RuneError {
			s.fail(p, pairEnd, "YAML does not read a character that is written as two `\\u` halves",
				"write the character itself, or one `\\U` escape of eight digits").
				fix("write the character itself", p, pairEnd, string(whole))
		} else {
			s.fail(p, end, "this escape is the number of no character", "write the character itself")
		}
	}
	return -1
}

// codePoint returns the number and the end of a `\x`, `\u` or `\U` escape at p, or -1.
func (s *scanner) codePoint(p int) (r rune, end int) {
	kind := strings.IndexByte("xuU", s.at(p+1))
	if s.at(p) != '\\' || kind < 0 {
		return 0, -1
	}
	end = p + 2 + 2<<kind
	if end > len(s.src) {
		return 0, -1
	}
	code, err := strconv.ParseUint(s.src[p+2:end], 16, 32)
	if err != nil {
		return 0, -1
	}
	return rune(min(code, utf8.MaxRune+1)), end
}
