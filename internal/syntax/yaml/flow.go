package yaml

import (
	"bytes"
	"fmt"
	"slices"
)

// startsFlow reports whether brackets open at the cursor. `{{` never does so
// validly, as a key cannot be an object; it is a template that lacks its quotes.
func (s *scanner) startsFlow() bool {
	return s.at(s.pos) == '[' || s.at(s.pos) == '{' && s.at(s.pos+1) != '{'
}

// outerFlow reads the outermost of some brackets. Indentation means nothing
// inside them, so one that is left open would swallow the file. If they hold a
// mistake they are read again, only as far as the block around them resumes.
func (s *scanner) outerFlow(indent int, p *props) {
	if s.failedTrials < maxProblems && indent >= 0 {
		before, tabs := s.save(), len(s.tabs)
		s.trial = true
		s.flow(indent, p)
		failed := s.trialFailed
		s.trial, s.trialFailed = false, false
		if !failed {
			return
		}
		s.failedTrials++
		s.restore(before)
		s.tabs = s.tabs[:tabs]
	}
	whole := s.src
	s.src = whole[:s.fence(indent)]
	s.flow(indent, p)
	s.src = whole
}

// fence returns the end of the last line before a key or a dash at indent or less.
func (s *scanner) fence(indent int) int {
	if indent < 0 {
		return len(s.src)
	}
	end := s.lineEnd(s.pos)
	for end < len(s.src) {
		line := end + s.breakAt(end)
		if text := s.pastBlanks(line); text-line <= indent && (s.indicator(text, '-') || s.startsMember(text)) {
			break
		}
		end = s.lineEnd(line)
	}
	return end
}

// flow reads a list or an object in brackets.
func (s *scanner) flow(indent int, p *props) {
	l := level{place: place{indent: indent}, form: list}
	closer := byte(']')
	if s.at(s.pos) == '{' {
		l.form, closer = object, '}'
	}
	l.index = s.open(l.form, s.pos, p)
	s.closers = append(s.closers, closer)
	s.pos++
	s.last = s.pos
	for separated := true; ; {
		s.skip()
		if s.done() || s.oneOf(s.pos, "]}") {
			break
		}
		if s.at(s.pos) == ',' {
			if separated {
				s.fail(s.pos, s.pos+1, "this comma has no value before it", "remove it").guess("remove the comma", s.pos, s.pos+1, "")
			}
			s.pos++
			separated = true
			continue
		}
		if !separated {
			s.fail(s.pos, s.wordEnd(s.pos), "a comma is missing before this", "separate the entries in brackets with commas").
				guess("add a comma", s.last, s.last, ",")
			s.garbled = s.garbled || s.items[len(s.items)-1].form != broken && len(s.closers) > 1
		}
		s.flowEntry(&l)
		separated = false
	}
	s.closers = s.closers[:len(s.closers)-1]
	s.closeFlow(&l, closer)
}

func (s *scanner) closeFlow(l *level, closer byte) {
	start := s.items[l.index].start
	switch c := s.at(s.pos); {
	case c == closer:
		s.pos++
		s.last = s.pos
	case !s.done() && bytes.IndexByte(s.closers, c) < 0:
		s.fail(s.pos, s.pos+1, fmt.Sprintf("this `%c` does not match the `%c` that it would close", c, s.src[start]),
			fmt.Sprintf("write `%c`", closer)).
			related(start, start+1, "opened here").guess(fmt.Sprintf("change to `%c`", closer), s.pos, s.pos+1, string(closer))
		s.garbled = s.garbled || len(s.closers) > 0
		s.pos++
		s.last = s.pos
	default:
		s.fail(start, start+1, fmt.Sprintf("this `%c` is never closed", s.src[start]),
			fmt.Sprintf("add `%c` after its last entry", closer)).
			guess(fmt.Sprintf("add `%c`", closer), s.last, s.last, string(closer))
		s.quiet = max(s.quiet, s.pos)
		s.items[l.index].partial = true
		// With brackets inside, any of them could be the one that lacks its end.
		s.garbled = s.garbled || len(s.closers) > 0 ||
			slices.ContainsFunc(s.items[l.index+1:], func(it item) bool { return it.form >= list })
	}
	s.close(l.index)
}

// flowEntry reads a list's item, which may be one `key: value`, or an object's member.
func (s *scanner) flowEntry(l *level) {
	start, line := s.pos, s.line
	explicit := s.at(start) == '?'
	if explicit {
		s.pos++
	}
	key, listed := s.flowItem(l.indent, s.pos, true, explicit)
	s.skip()
	paired := s.at(s.pos) == ':' && !s.done()
	if paired && !explicit {
		s.checkKeyLength(start, s.pos)
		if s.line != line {
			s.fail(s.pos, s.pos+1, "this `:` is not on the line where its key starts", "write the key and its `:` on one line")
		}
	}
	switch {
	case listed && l.form == list && (paired || explicit):
		s.fail(start, s.wordEnd(start), collectionKey, collectionKeyHelp)
		s.items[l.index].partial = true
		if paired {
			s.flowValue(l.indent, paired)
		}
	case l.form == object:
		if !listed {
			s.pushKey(key)
		}
		s.flowValue(l.indent, paired)
	case paired || explicit:
		pair := s.open(object, min(key.start, s.pos), nil)
		s.pushKey(key)
		s.flowValue(l.indent, paired)
		s.close(pair)
	case !listed:
		s.push(key)
	}
}

// flowValue reads the `: value` at the cursor if paired, or else lists an empty value.
func (s *scanner) flowValue(indent int, paired bool) {
	if !paired {
		s.pushEmpty(s.last, nil)
		return
	}
	s.pos++
	if it, listed := s.flowItem(indent, s.pos, false, false); !listed {
		s.push(it)
	}
}

// flowItem reads a key or a value inside brackets; an empty one is put at offset at.
// A collection is listed as it is read, and any other item is returned.
func (s *scanner) flowItem(indent, at int, mayBeKey, explicitKey bool) (it item, listed bool) {
	var p *props
	s.skip()
	start := s.pos
	for !s.done() && s.prop(&p) {
		s.skip()
	}
	if s.done() || s.oneOf(s.pos, ",]}") || s.at(s.pos) == ':' && mayBeKey && (p != nil || explicitKey) {
		if p != nil && p.tag != "" {
			at = p.tagEnd
		}
		return item{start: at, end: at, props: p}, false
	}
	before, ok := s.save(), true
	listed = s.startsFlow()
	if listed {
		s.flow(indent, p)
	} else {
		it, _, ok = s.scalar(indent, p, explicitKey)
	}
	stop := s.pastBlanks(s.pos)
	if ok && (s.mayFollowValue(stop) && (mayBeKey || s.at(stop) != ':') || s.done() ||
		s.line != before.line && s.at(stop) != ':' || s.lacksComma(it, listed, stop)) {
		return it, listed
	}
	if s.line == before.line {
		s.restore(before)
	}
	if start < s.line {
		start = s.pos
	}
	if listed && len(s.items) > before.items {
		s.items, s.values = s.items[:before.items], before.values
	}
	s.pos = s.entryEnd(start, stop)
	s.reportUnquoted(start, stop, s.pos)
	return item{start: start, end: s.pos, form: broken, props: p}, false
}

// lacksComma reports whether what stands at stop looks like the next entry.
func (s *scanner) lacksComma(it item, listed bool, stop int) bool {
	if listed {
		return s.oneOf(stop, `{["'`) || stop > s.pos && s.at(stop) != ':'
	}
	return it.form != plain && stop > s.pos && s.at(stop) != ':'
}

// entryEnd returns where an entry that could not be read at stop seems to end.
func (s *scanner) entryEnd(start, stop int) int {
	depth, p := 0, start
	for ; !s.endsLine(p); p++ {
		c := s.src[p]
		if p > start && p >= stop && (depth <= 0 && s.oneOf(p, ",]}") || c == '#' && isBlank(s.src[p-1])) {
			break
		}
		switch c {
		case '[', '{':
			depth++
		case ']', '}':
			depth--
		}
	}
	return s.trimmed(start, p)
}
