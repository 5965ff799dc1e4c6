package yaml

// startsPlain reports whether an unquoted scalar may start at p.
func (s *scanner) startsPlain(p int) bool {
	switch s.at(p) {
	case '-':
		return !s.endsWord(p + 1)
	case '?', ':':
		return !s.endsWord(p+1) && len(s.closers) == 0
	case ',', '[', ']', '{', '}', '#', '&', '*', '!', '|', '>', '\'', '"', '%', '@', '`':
		return false
	}
	return !s.endsWord(p)
}

// plainLine returns where the unquoted text that starts at p ends on its line,
// and where the white space after it does.
func (s *scanner) plainLine(p int) (end, stop int) {
	inFlow := len(s.closers) > 0
	for end = p; p < len(s.src); p++ {
		switch s.src[p] {
		case ' ', '\t':
			continue
		case '#':
			if end < p {
				return end, p
			}
		case ':':
			if s.endsWord(p+1) || inFlow && s.oneOf(p+1, ",?[]{}") {
				return end, p
			}
		case ',', '[', ']', '{', '}':
			if inFlow {
				return end, p
			}
		case '\n', '\r', 0xC2, 0xE2:
			if s.breakAt(p) > 0 {
				return end, p
			}
		}
		end = p + 1
	}
	return end, p
}

// plainScalar reads unquoted text, which goes on over lines indented past indent.
//
// A later line that holds `key:` is a mistake, unless the text is a `?` key. The
// text then stops before that line, for the caller to report, and cut is set.
func (s *scanner) plainScalar(indent int, explicitKey bool) (it item, cut bool) {
	it.start = s.pos
	end, stop := s.plainLine(s.pos)
	inFlow, folded := len(s.closers) > 0, false
	for s.breakAt(stop) > 0 {
		line, next := s.nextText(stop, indent)
		if !inFlow && next-line <= indent || s.oneOf(next, "#\t") || next == line && s.marker(next) {
			break
		}
		nextEnd, nextStop := s.plainLine(next)
		if nextEnd == next {
			if inFlow && s.at(next) == ':' && !s.endsWord(next+1) {
				s.tightColon(next)
			}
			break
		}
		cut = s.at(nextStop) == ':' && !explicitKey
		if cut {
			s.tabsUntil = line
			break
		}
		if !folded {
			s.decoder.reset()
			s.decoder.add(s.src[it.start:end], it.start)
			folded = true
		}
		s.fold(end, next)
		s.decoder.add(s.src[next:nextEnd], next)
		s.startLine(line)
		end, stop = nextEnd, nextStop
	}
	if s.at(stop) == ':' && !s.endsWord(stop+1) {
		s.tightColon(stop)
	}
	it.end, s.pos = end, end
	if folded {
		it.decoded = s.decoder.done()
	}
	return it, cut
}

func (s *scanner) tightColon(p int) {
	s.fail(p, p+1, "inside brackets, a `:` after unquoted text needs a space after it", "add a space, or put the text in quotes").
		guess("add a space", p+1, p+1, " ")
}

// nextText returns where the next line with text starts, and where its text does.
// In a block it stops at a tab that stands for indentation, which skip reports.
func (s *scanner) nextText(p, indent int) (line, text int) {
	for size := s.breakAt(p); size > 0; size = s.breakAt(p) {
		line = p + size
		for p = line; s.at(p) == ' '; {
			p++
		}
		if s.at(p) == '\t' && p-line <= indent {
			if len(s.closers) == 0 {
				break
			}
			s.noteTabs(line, s.pastBlanks(p))
		}
		p = s.pastBlanks(p)
	}
	s.tabsUntil = p
	return line, p
}

// fold decodes the white space from one line's text to the next's: a line break
// is a space, unless empty lines follow it.
func (s *scanner) fold(from, to int) {
	p := s.pastBlanks(from)
	first := s.breakText(p)
	p = s.pastBlanks(p + s.breakAt(p))
	switch {
	case first != "\n":
		s.decoder.add(first, from)
	case p >= to:
		s.decoder.add(" ", from)
	default:
		s.decoder.add(s.breakText(p), from)
		p += s.breakAt(p)
	}
	s.addBreaks(p, to)
}

// addBreaks decodes the line breaks in white space.
func (s *scanner) addBreaks(from, to int) {
	for p := s.pastBlanks(from); p < to; p = s.pastBlanks(p + s.breakAt(p)) {
		s.decoder.add(s.breakText(p), p)
	}
}
