package yaml

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/bpc/bpc/internal/syntax"
)

func spaces(n int) string { return strings.Repeat(" ", n) }

// dropLines gives up on the rest of the line, and on those under it that are indented past indent.
func (s *scanner) dropLines(indent int) {
	for {
		if end := s.textEnd(s.pos); end > s.pos && s.at(s.pastBlanks(s.pos)) != '#' {
			s.pos, s.last = end, end
		}
		s.skip()
		if s.done() || s.column() <= indent {
			return
		}
	}
}

// misplaced reports a line that does not line up with the collection, or is of the
// wrong kind for it. The line becomes an entry of l all the same, or is dropped,
// or is not ours but for an outer collection to report.
func (s *scanner) misplaced(l *level, dash bool) (entry, ours bool) {
	column, start, end := s.column(), s.pos, s.textEnd(s.pos)
	fits := dash && l.form == list || !dash && l.form == object && s.startsMember(start)
	if fits && column == l.stray {
		return true, true
	}
	if column < l.column && l.indent >= 0 && (!fits || l.member == (l.form == object) && column-l.indent < l.column-column) {
		return false, false
	}
	if s.garbled || s.items[l.index].partial {
		// After one guess at the nesting, the guess may be what is out of line.
		s.quiet = max(s.quiet, start+1)
	}
	s.items[l.index].partial = true
	switch {
	case fits:
		s.garbled, l.stray = true, column
		s.misaligned(l, end)
		return true, true
	case dash:
		s.fail(start, start+1, "this list item stands among the keys of an object",
			"put it under a key that has no other value, lined up with that list's other dashes")
	case l.form == list && column <= l.column:
		s.fail(start, end, "this line stands among the items of a list, but has no `- `",
			"start it with `- `, or indent it to make it part of the item above")
	default:
		s.fail(start, end, "this line is indented under a value that is already complete", "remove it, or make it part of that value")
	}
	s.garbled = s.garbled || dash || s.startsMember(start)
	s.dropLines(column)
	// The lines of its kind that follow are the same mistake.
	for !s.done() && s.column() == column && s.indicator(s.pos, '-') == dash && (dash || l.form == list || column != l.column) {
		s.dropLines(column)
	}
	return false, true
}

func (s *scanner) misaligned(l *level, end int) {
	what, help := "key", "line it up with them"
	if l.form == list {
		what, end = "list item", s.pos+1
	} else if colon := s.colonAfterKey(s.pos); colon >= 0 {
		end = colon
	}
	if s.column() > l.column && l.form == object {
		help += "; if it goes on from the line above, put that whole value in quotes"
	}
	first := s.items[l.index].start
	s.fail(s.pos, end, fmt.Sprintf("this %s is indented by %d, but the ones before it by %d", what, s.column(), l.column), help).
		related(first, s.wordEnd(first), "the first "+what+" is here").
		guess("line it up", s.line, s.pos, spaces(l.column))
}

// notAMember reports a line that stands among keys and has none.
func (s *scanner) notAMember(l *level) {
	column, start, end := s.column(), s.pos, s.textEnd(s.pos)
	word := start
	for isNameChar(s.at(word)) || s.at(word) == '$' {
		word++
	}
	switch text := s.src[start:end]; {
	case text[0] == '"' || text[0] == '\'':
		if stop, _ := s.quotedLine(start+1, text[0]); s.at(stop) != text[0] {
			s.unclosedQuote()
		} else {
			s.noColon(start, end, stop+1)
		}
	case text[0] == '-' && len(text) > 1 && text[1] != '-':
		s.fail(start, end, "a list item needs a space after its `-`", "add a space").guess("add a space", start+1, start+1, " ")
	case text[0] == ':':
		s.fail(start, start+1, "this `:` has no key before it", "write the key on the same line")
	case strings.HasPrefix(text, "//"):
		s.fail(start, end, "a comment in YAML starts with `#`, not `//`", "write `#`").fix("change to `#`", start, start+2, "#")
	case !s.startsPlain(start):
		s.fail(start, end, "a key cannot start with "+sign(text[0])+" unless it is in quotes",
			"write `key: value`, with the key in quotes, or remove the line")
	default:
		s.noColon(start, end, word)
		if word > start && s.keepMember(l, word, end) {
			return
		}
	}
	s.items[l.index].partial = true
	s.dropLines(column)
}

// oddSpaceAt returns the length of a space at p that YAML takes for text, or 0.
func (s *scanner) oddSpaceAt(p int) int {
	if r, size := utf8.DecodeRuneInString(s.src[min(p, len(s.src)):]); r != ' ' && unicode.Is(unicode.Zs, r) {
		return size
	}
	return 0
}

// noColon reports the text from start to end, whose key seems to end at word.
func (s *scanner) noColon(start, end, word int) {
	if size := s.oddSpaceAt(word + 1); size > 0 && s.at(word) == ':' {
		s.fail(word+1, word+1+size, "this is a no-break or wide space, and the `:` after a key needs an ordinary one",
			"type the space again").
			fix("use an ordinary space", word+1, word+1+size, " ")
		return
	}
	if s.at(word) == ':' {
		s.fail(word, word+1, "the `:` after a key needs a space after it", "write `key: value`").guess("add a space", word+1, word+1, " ")
		return
	}
	problem := s.fail(start, end, syntax.Quote(s.src[start:end])+" stands among keys, but has no `:`",
		"write it as `key: value`; if it goes on from the line above, indent it")
	switch next := s.pastBlanks(word); {
	case word > start && s.at(next) == '=':
		problem.guess("change `=` to `:`", word, s.pastBlanks(next+1), ": ")
	case word > start && s.endsWord(word):
		problem.guess("add `:`", word, word, ":")
	}
}

// keepMember reads on as if the word at the cursor were followed by `: `, where
// that is clearly what was meant: in `key:value`, and in a key with lines under it.
func (s *scanner) keepMember(l *level, word, end int) bool {
	key, column := item{start: s.pos, end: word}, s.column()
	if s.at(word) == ':' && s.at(word+1) != '/' {
		word += 1 + s.oddSpaceAt(word+1)
	} else if line, text := s.nextText(s.lineEnd(end), column); word < end || line == 0 ||
		text-line <= column || !s.indicator(text, '-') && !s.startsMember(text) {
		return false
	}
	l.keyed = true
	s.pushKey(key)
	s.pos = word
	s.value(place{indent: column, at: word, member: true})
	return true
}

// trailingText reports what stands at stop, after the value that began at start.
func (s *scanner) trailingText(indent int, value checkpoint, start, stop int, p *props) {
	if s.line == value.line && s.at(stop) != ',' || s.startsPlain(value.pos) {
		s.restore(value)
		s.needsQuotes(indent, start, stop, p)
		return
	}
	problem := s.fail(stop, s.textEnd(stop), "this text comes after the end of the value",
		"remove it; if it is part of a string, escape the quote before it")
	if s.at(stop) == ',' && s.mayFollowValue(stop+1) && problem != nil {
		problem.Message, problem.Help = "outside brackets, no comma goes after a value", "remove it"
		problem.fix("remove the comma", stop, stop+1, "")
		s.pos = stop + 1
		return
	}
	if it := &s.items[value.items]; it.form < list {
		it.form = broken
	} else {
		s.garbled, it.partial = true, true
	}
	s.pos = stop
	s.dropLines(indent)
}

// needsQuotes makes a broken value of the line from start, whose reading failed at stop.
func (s *scanner) needsQuotes(indent, start, stop int, p *props) {
	end := max(s.textEnd(start), s.textEnd(stop))
	s.reportUnquoted(start, stop, end)
	s.push(item{start: start, end: end, form: broken, props: p})
	s.dropLines(indent)
}

// reportUnquoted explains why the text from start to end is no value, and offers quotes.
func (s *scanner) reportUnquoted(start, stop, end int) {
	text, help := s.src[start:end], "put the whole value in quotes"
	var message string
	switch c := text[0]; {
	case c == '"' || c == '\'':
		message = "this value goes on after its closing quote"
		help = "put the whole value in one pair of quotes, and escape the quotes inside it"
	case c == '{' || c == '[':
		message = fmt.Sprintf("this text starts with `%c`, so YAML reads it as %s",
			c, map[byte]syntax.Kind{'{': syntax.Object, '[': syntax.Array}[c])
	case (c == '|' || c == '>') && len(s.closers) == 0:
		message = fmt.Sprintf("the text of a `%c` block must start on the next line", c)
		help = "move it down and indent it, or " + help
	case s.indicator(start, '-'):
		message = "a list cannot start here with `-`"
		help = "start each item on a line of its own, outside any brackets, or " + help
	case s.at(stop) == '*' && stop > start:
		message, help = "an alias cannot have an anchor or a tag", "remove what stands before the `*`"
	case stop == start || !s.startsPlain(start) && s.at(stop) != ':':
		message = "unquoted text cannot start with " + sign(c)
		if s.oneOf(start, "&*") {
			help += "; an anchor's name has only ASCII letters, digits, `-` and `_`"
		}
	case s.at(stop) == ':':
		message = "unquoted text cannot hold a `:` with a space or the end of the line after it"
		help += ", or start a new line for the second key"
	default:
		message = fmt.Sprintf("inside brackets, unquoted text cannot hold `%c`", s.at(stop))
	}
	if problem := s.fail(start, end, message, help); problem != nil && s.lineEnd(start) >= end {
		problem.guess("put it in quotes", start, end, quote(text))
	}
}

// sign shows a punctuation mark in a message.
func sign(c byte) string {
	if c == '`' {
		return "a backtick"
	}
	return fmt.Sprintf("`%c`", c)
}

func quote(text string) string {
	if strings.ContainsAny(text, `"\`) {
		return "'" + strings.ReplaceAll(text, "'", "''") + "'"
	}
	return `"` + text + `"`
}
