package yaml

import (
	"strings"
	"unicode/utf8"

	"github.com/bpc/bpc/diag"
)

// A cursor is a place in the source.
type cursor struct {
	pos   int
	line  int // where pos's line starts
	first int // where that line's indentation ends
	pad   int // columns that it has beyond its bytes
	last  int // where the last item ended
	// tabsUntil ends the white space after a plain scalar or a directive, in which libyaml allows tabs.
	tabsUntil int
}

// A scanner goes over the source by libyaml's rules, and lists its items.
type scanner struct {
	report
	cursor
	src      string // the file up to the end of what is read
	items    []item
	comments []diag.Span
	handles  map[string]string // of %TAG lines
	decoder  decoder

	values, depth int
	quiet         int         // mistakes before this offset follow from an earlier one
	tabs          []diag.Edit // one for each indentation that holds a tab
	closers       []byte      // of the open brackets
	// trial is set while text is read in the hope that it holds no mistake.
	trial, trialFailed bool
	failedTrials       int
}

func (s *scanner) column() int { return s.pos - s.line + s.pad }

// fresh reports whether only indentation precedes the cursor on its line.
func (s *scanner) fresh() bool { return s.pos == s.first }

func (s *scanner) at(p int) byte {
	if p < len(s.src) {
		return s.src[p]
	}
	return 0
}

func (s *scanner) span(start, end int) diag.Span { return s.file.Span(start, end) }

// breakAt returns the length of the line break at p, or 0. libyaml keeps YAML
// 1.1's breaks: NEL, and Unicode's line and paragraph separators.
func (s *scanner) breakAt(p int) int {
	switch s.at(p) {
	case '\n':
		return 1
	case '\r':
		if s.at(p+1) == '\n' {
			return 2
		}
		return 1
	case 0xC2:
		if s.at(p+1) == 0x85 {
			return 2
		}
	case 0xE2:
		if s.at(p+1) == 0x80 && s.at(p+2)&^1 == 0xA8 {
			return 3
		}
	}
	return 0
}

// breakText returns what the line break at p stands for in a string.
func (s *scanner) breakText(p int) string {
	if s.at(p) == 0xE2 {
		return s.src[p : p+3]
	}
	return "\n"
}

func isBlank(c byte) bool { return c == ' ' || c == '\t' }

func (s *scanner) endsLine(p int) bool { return p >= len(s.src) || s.breakAt(p) > 0 }

func (s *scanner) endsWord(p int) bool { return isBlank(s.at(p)) || s.endsLine(p) }

// indicator reports whether c stands at p with white space after it.
func (s *scanner) indicator(p int, c byte) bool { return s.at(p) == c && s.endsWord(p+1) }

func (s *scanner) oneOf(p int, set string) bool { return strings.IndexByte(set, s.at(p)) >= 0 }

func (s *scanner) pastBlanks(p int) int {
	for isBlank(s.at(p)) {
		p++
	}
	return p
}

// trimmed returns end, less the blanks between start and it.
func (s *scanner) trimmed(start, end int) int {
	for end > start && isBlank(s.src[end-1]) {
		end--
	}
	return end
}

func (s *scanner) lineEnd(p int) int {
	for ; p < len(s.src); p++ {
		if c := s.src[p]; (c <= '\r' || c >= 0xC2) && s.breakAt(p) > 0 {
			break
		}
	}
	return p
}

// textEnd returns where the line's text ends, before any comment.
func (s *scanner) textEnd(start int) int {
	p := start
	for !s.endsLine(p) && (s.src[p] != '#' || p == start || !isBlank(s.src[p-1])) {
		p++
	}
	return s.trimmed(start, p)
}

// wordEnd returns the end of a short mark that starts at p.
func (s *scanner) wordEnd(p int) int {
	for start := p; !s.endsWord(p) && (p == start || isNameChar(s.src[p-1]) && isNameChar(s.src[p])); {
		_, size := utf8.DecodeRuneInString(s.src[p:])
		p += size
	}
	return p
}

// marker reports whether the line that starts at p is a `---` or a `...`.
func (s *scanner) marker(p int) bool {
	c := s.at(p)
	return (c == '-' || c == '.') && s.at(p+1) == c && s.at(p+2) == c && s.endsWord(p+3)
}

// done reports whether the document has no more content at the cursor.
func (s *scanner) done() bool {
	return s.pos >= len(s.src) || s.refusal != nil || s.trialFailed || s.pos == s.line && s.marker(s.pos)
}

// startLine puts the cursor at the start of a line.
func (s *scanner) startLine(p int) { s.pos, s.line, s.first, s.pad = p, p, s.pastBlanks(p), 0 }

// byteOrderMark may start any line, where libyaml counts it as one space.
const byteOrderMark = "\uFEFF"

// skip moves past white space and comments.
func (s *scanner) skip() {
	for {
		if s.pos == s.line && strings.HasPrefix(s.src[s.pos:], byteOrderMark) {
			s.pos += len(byteOrderMark)
			s.first, s.pad = s.pastBlanks(s.pos), 1-len(byteOrderMark)
		}
		from := s.pos
		s.pos = s.pastBlanks(max(from, s.first))
		if from < s.first && len(s.closers) == 0 {
			s.checkTabs(from)
		}
		if s.at(s.pos) == '#' {
			end := s.lineEnd(s.pos)
			s.comments = append(s.comments, s.span(s.pos, end))
			s.pos = end
		}
		size := s.breakAt(s.pos)
		if size == 0 {
			return
		}
		s.startLine(s.pos + size)
	}
}

// fail reports a mistake in the notation, unless its line has one already.
func (s *scanner) fail(start, end int, message, help string) *note {
	s.trialFailed = s.trial
	if start < s.quiet || s.trial {
		s.mistakes++
		return nil
	}
	s.quiet = s.lineEnd(end) + 1
	return s.add(start, end, message, help)
}
