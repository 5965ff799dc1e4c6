package ide

import (
	"strings"

	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/syntax/edit"
)

// A word is the key or the scalar that the cursor is in, which may be empty or unfinished.
type word struct {
	file *diag.File
	// start and end take in the quotes, and lie on the cursor's line.
	start, cursor, end int
	// quote is the opening quote, if there is one, and closed says that end is after its twin.
	quote  string
	closed bool
}

// typed returns the text between the opening quote and the cursor.
func (w word) typed() string { return w.file.Text[w.start+len(w.quote) : w.cursor] }

// replacedBy returns the file's text with other text in the word's place.
func (w word) replacedBy(text string) string {
	return w.file.Text[:w.start] + text + w.file.Text[w.end:]
}

// before and after return the nearest character on that side that is not white space, or 0.
func (w word) before() byte {
	if text := strings.TrimRight(w.file.Text[:w.start], " \t\r\n"); text != "" {
		return text[len(text)-1]
	}
	return 0
}

func (w word) after() byte {
	if text := strings.TrimLeft(w.file.Text[w.end:], " \t\r\n"); text != "" {
		return text[0]
	}
	return 0
}

// restOfLine returns what follows the word on its line, less leading blanks.
func (w word) restOfLine() string {
	return strings.TrimLeft(w.file.Text[w.end:edit.LineEnd(w.file.Text, w.end)], " \t")
}

// quotedWord reads the string that opens at start, before the cursor. It reports
// false, with the string's end, if that lies at or before the cursor.
// The line is f's text up to the end of the cursor's line.
func quotedWord(f *diag.File, line string, format syntax.Format, start, cursor int) (word, bool) {
	w := word{file: f, start: start, cursor: cursor, quote: line[start : start+1]}
	w.end, w.closed = closingQuote(line, format, start)
	if w.closed && w.end <= cursor {
		return w, false
	}
	// What looks like the closing quote may be the opening one of the next string.
	if w.closed && w.end < len(line) && !strings.ContainsRune(" \t,;:)]}.", rune(line[w.end])) {
		w.closed = false
	}
	if !w.closed {
		w.end = cursor
		for w.end < len(line) && !strings.ContainsRune(" \t,;:()]}\"'", rune(line[w.end])) {
			w.end++
		}
	}
	return w, true
}

func closingQuote(line string, format syntax.Format, start int) (end int, closed bool) {
	doubled := format == syntax.YAML && line[start] == '\''
	for at := start + 1; at < len(line); at++ {
		switch {
		case doubled && strings.HasPrefix(line[at:], "''"), !doubled && line[at] == '\\':
			at++
		case line[at] == line[start]:
			return at + 1, true
		}
	}
	return len(line), false
}

// A lineScan is what the cursor's line says about the word under it.
type lineScan struct {
	word
	// isValue is set after a key's colon.
	isValue bool
	// closers would close the brackets that the line opens before the word, innermost first.
	closers string
	// keyColumn is where the line's last key outside brackets starts.
	keyColumn int
}

// scanLine finds the word under the cursor in JSON or YAML. It reports false in a
// comment, in an anchor or a tag, and just after a string.
func scanLine(f *diag.File, format syntax.Format, cursor int, inBrackets bool) (lineScan, bool) {
	first, line := edit.LineStart(f.Text, cursor), f.Text[:edit.LineEnd(f.Text, cursor)]
	s := lineScan{word: word{file: f, start: cursor, cursor: cursor, end: cursor}}
	blankAt := func(at int) bool { return at >= len(line) || line[at] == ' ' || line[at] == '\t' }
	for at, last := first, first; at < len(line) && at <= cursor; {
		c, bracketed := line[at], inBrackets || s.closers != ""
		switch {
		case blankAt(at):
			at++
		case at == cursor && strings.IndexByte("\"'{[]},:#", c) >= 0:
			return s, strings.IndexByte("\"'{[", c) < 0
		case c == '#' && format == syntax.YAML:
			return s, false
		case c == '"' || c == '\'':
			w, inside := quotedWord(f, line, format, at, cursor)
			if inside {
				s.word = w
				return s, true
			}
			last, at = at, w.end
			if strings.TrimSpace(line[at:cursor]) == "" {
				return s, false
			}
		case c == '{' || c == '[':
			s.closers, s.isValue = string(c+2)+s.closers, false // in ASCII a closer is two after its opener
			at++
		case bracketed && strings.IndexByte("]},", c) >= 0:
			s.isValue = false
			if c != ',' && s.closers != "" {
				s.closers = s.closers[1:]
			}
			at++
		case c == ':' && (bracketed || blankAt(at+1)):
			s.isValue = true
			if !bracketed {
				s.keyColumn = last - first
			}
			at++
		case c == '-' && format == syntax.YAML && blankAt(at+1):
			at++
			if at > cursor {
				return s, false
			}
		case format == syntax.YAML && strings.IndexByte("&!*|>", c) >= 0:
			for !blankAt(at) && (!bracketed || strings.IndexByte("]},", line[at]) < 0) {
				at++
			}
			if at >= cursor {
				return s, false
			}
		default:
			end := plainEnd(line, format, at, bracketed)
			if cursor <= end {
				s.start, s.end = at, max(cursor, len(strings.TrimRight(line[:end], " \t")))
				return s, true
			}
			last, at = at, end
		}
	}
	return s, true
}

// plainEnd returns where the unquoted text that starts at start stops.
func plainEnd(line string, format syntax.Format, start int, bracketed bool) int {
	for at := start + 1; at < len(line); at++ {
		c := line[at]
		blankNext := at+1 == len(line) || line[at+1] == ' ' || line[at+1] == '\t'
		if c == ':' && (blankNext || format == syntax.JSON) || bracketed && strings.IndexByte("]},", c) >= 0 ||
			c == '#' && (line[at-1] == ' ' || line[at-1] == '\t') || format == syntax.JSON && strings.IndexByte(" \t\"", c) >= 0 {
			return at
		}
	}
	return len(line)
}
