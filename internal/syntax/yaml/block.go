package yaml

// A place is where a value is expected.
type place struct {
	indent int // of the collection that holds it; -1 at the top
	at     int // just after its `:` or `-`
	// compact allows a collection to start on this line, as after `- `.
	compact bool
	// member allows a list whose dashes are not indented, as under a key.
	member bool
}

// value reads a value that is not inside brackets.
func (s *scanner) value(in place) {
	if in.compact {
		s.checkSeparator()
	}
	var p *props
	for start := -1; ; {
		s.skip()
		if s.done() || s.fresh() && !s.belongs(in) {
			s.pushEmpty(in.at, p)
			return
		}
		opens := s.fresh() || in.compact && p == nil
		if start < 0 || s.fresh() {
			start = s.pos
		}
		switch {
		case opens && s.indicator(s.pos, '-'):
			s.sequence(in, p)
		case opens && s.startsMember(s.pos):
			s.mapping(in, p)
		case s.prop(&p):
			continue
		default:
			s.inlineValue(in, p, start, opens)
		}
		return
	}
}

// checkSeparator notes a tab after a `-`, `?` or lone `:`, where it counts as indentation.
func (s *scanner) checkSeparator() {
	for p, end := s.pos, s.pastBlanks(s.pos); p < end; p++ {
		if s.src[p] == '\t' {
			s.fail(p, p+1, "a tab here counts as indentation, which YAML does not allow", "use a space").
				guess("replace the tab with a space", s.pos, end, " ")
			return
		}
	}
}

// belongs reports whether the line at the cursor is indented enough to be the value.
func (s *scanner) belongs(in place) bool {
	if column := s.column(); column != in.indent {
		return column > in.indent
	}
	return in.member && s.indicator(s.pos, '-') || s.oneOf(s.pos, "|>")
}

// inlineValue reads a value other than a block collection. Its anchor or tag, if
// on this line, is at start; opens says that a mapping could have begun here.
func (s *scanner) inlineValue(in place, p *props, start int, opens bool) {
	if h, ok := s.blockHeaderAt(s.pos); ok {
		it := s.blockScalar(h, in.indent)
		it.props = p
		s.push(it)
		return
	}
	before := s.save()
	if s.startsFlow() {
		s.outerFlow(in.indent, p)
	} else if it, cut, ok := s.scalar(in.indent, p, false); !ok {
		s.needsQuotes(in.indent, start, s.pos, p)
		return
	} else if cut && opens {
		s.restore(before)
		s.mapping(in, p)
		return
	} else if s.push(it); it.form == broken {
		s.dropLines(in.indent)
		return
	}
	if stop := s.pastBlanks(s.pos); !s.fresh() && !s.mayFollowValue(stop) && s.refusal == nil {
		s.trailingText(in.indent, before, start, stop, p)
	}
}

// scalar reads an alias, or quoted or unquoted text, if one starts at the cursor.
func (s *scanner) scalar(indent int, p *props, explicitKey bool) (it item, cut, ok bool) {
	switch c := s.at(s.pos); {
	case c == '"' || c == '\'':
		it = s.quotedScalar(indent)
	case c == '*' && p == nil && s.nameEnd(s.pos) >= 0:
		it = item{start: s.pos, end: s.nameEnd(s.pos), form: alias}
		s.pos = it.end
	case s.startsPlain(s.pos):
		it, cut = s.plainScalar(indent, explicitKey)
	default:
		return it, false, false
	}
	it.props = p
	return it, cut, true
}

func (s *scanner) startsMember(p int) bool { return s.indicator(p, '?') || s.colonAfterKey(p) >= 0 }

// colonAfterKey returns the offset of the `:` if a key starts at p, or -1.
func (s *scanner) colonAfterKey(p int) int {
	start := p
	for seen := ""; s.oneOf(p, "&!") && len(seen) < 2 && seen != s.src[p:p+1]; p = s.pastBlanks(p) {
		seen += s.src[p : p+1]
		if s.at(p) == '&' {
			p = s.nameEnd(p)
		} else {
			_, p = s.tagAt(p)
		}
		if p < 0 {
			return -1
		}
	}
	switch c := s.at(p); {
	case c == '"' || c == '\'':
		p, _ = s.quotedLine(p+1, c)
		if s.at(p) != c {
			return -1
		}
		p++
	case c == '*' && p == start:
		p = s.nameEnd(p)
	case s.startsPlain(p):
		_, p = s.plainLine(p)
	}
	if p <= start || !s.indicator(s.pastBlanks(p), ':') {
		return -1
	}
	return s.pastBlanks(p)
}

// A level is a block collection being read.
type level struct {
	place  // where it stands
	form   form
	index  int // of its item
	column int
	stray  int  // another column that has been reported, and is now taken for this one
	keyed  bool // it has a key
}

func (s *scanner) openLevel(f form, in place, p *props) level {
	return level{place: in, form: f, index: s.open(f, s.pos, p), column: s.column(), stray: -1}
}

func (s *scanner) sequence(in place, p *props) {
	l := s.openLevel(list, in, p)
	for more := true; more; more = s.nextEntry(&l) {
		column := s.column()
		s.pos++
		s.value(place{indent: column, at: s.pos, compact: true})
	}
	s.close(l.index)
}

func (s *scanner) mapping(in place, p *props) {
	l := s.openLevel(object, in, p)
	for more := true; more; more = s.nextEntry(&l) {
		if colon := s.colonAfterKey(s.pos); colon >= 0 {
			s.member(&l, colon)
		} else if s.indicator(s.pos, '?') {
			s.explicitMember(&l)
		} else {
			s.notAMember(&l)
		}
	}
	if it := &s.items[l.index]; s.oneOf(it.start, "&!") && l.keyed {
		it.start = s.items[l.index+1].start
	}
	s.close(l.index)
}

// nextEntry moves to the collection's next key or dash, if it has one.
func (s *scanner) nextEntry(l *level) bool {
	for s.skip(); !s.done(); s.skip() {
		column, dash := s.column(), s.indicator(s.pos, '-')
		switch fits := dash == (l.form == list); {
		case column == l.column && fits:
			return true
		case column < l.column && column <= l.indent, column == l.indent && !fits:
			return false
		}
		if entry, ours := s.misplaced(l, dash); entry || !ours {
			return entry
		}
	}
	return false
}

// longestKey is how far libyaml looks ahead for a key's colon.
const longestKey = 1024

func (s *scanner) checkKeyLength(start, colon int) {
	if colon-start > longestKey {
		s.fail(start, colon, "this key is longer than the 1024 bytes that YAML allows",
			"shorten it, or write `? ` before it and put its `:` on the next line")
	}
}

func (s *scanner) member(l *level, colon int) {
	column := s.column()
	s.checkKeyLength(s.pos, colon)
	var p *props
	for s.prop(&p) {
		s.pos = s.pastBlanks(s.pos)
	}
	key, _, ok := s.scalar(column, p, false)
	if !ok {
		key = item{start: colon, end: colon, props: p}
	}
	l.keyed = true
	s.pushKey(key)
	s.pos = colon + 1
	s.value(place{indent: column, at: s.pos, member: true})
}

// explicitMember reads `? key`, and the `: value` on a later line.
func (s *scanner) explicitMember(l *level) {
	column := s.column()
	l.keyed = true
	s.pos++
	s.values--
	s.value(place{indent: column, at: s.pos, compact: true, member: true})
	s.skip()
	if s.done() || !s.fresh() || s.column() != column || !s.indicator(s.pos, ':') {
		s.pushEmpty(s.last, nil)
		return
	}
	s.pos++
	s.value(place{indent: column, at: s.pos, compact: true, member: true})
}
