package yaml

// A blockHeader is a `|` or a `>`, with the signs after it.
type blockHeader struct {
	end    int
	folded bool
	chomp  byte // '+', '-' or 0
	indent int  // 0 when the text decides
}

// blockHeaderAt reads the header at p, and reports whether its line ends after it.
func (s *scanner) blockHeaderAt(p int) (h blockHeader, ok bool) {
	h.folded = s.at(p) == '>'
	for h.end = p + 1; ; h.end++ {
		switch c := s.at(h.end); {
		case (c == '+' || c == '-') && h.chomp == 0:
			h.chomp = c
		case '1' <= c && c <= '9' && h.indent == 0:
			h.indent = int(c - '0')
		default:
			return h, s.oneOf(p, "|>") && s.mayFollowValue(h.end)
		}
	}
}

// blockScalar reads the lines under the header at the cursor, and stops at the
// start of the first line that is not one of them.
func (s *scanner) blockScalar(h blockHeader, parent int) item {
	it := item{start: s.pos, end: h.end, form: block}
	lineEnd := s.lineEnd(h.end)
	if comment := s.pastBlanks(h.end); comment < lineEnd {
		s.comments = append(s.comments, s.span(comment, lineEnd))
	}
	gap := lineEnd + s.breakAt(lineEnd) // where the empty lines before the next text start
	indent := max(parent, 0) + h.indent
	if h.indent == 0 {
		indent = max(s.detectIndent(gap), parent+1, 1)
	}
	d := &s.decoder
	d.reset()
	d.add("", h.end)
	var line, text int
	for spaced := false; ; {
		line, text = s.blockLine(gap, indent)
		if text < 0 {
			break
		}
		if it.end > h.end {
			switch lineBreak := s.breakText(it.end); {
			case !h.folded || lineBreak != "\n" || spaced || isBlank(s.src[text]):
				d.add(lineBreak, it.end)
			case gap == line:
				d.add(" ", it.end)
			default:
				d.add(s.breakText(s.pastBlanks(gap)), it.end)
				gap = s.pastBlanks(gap) + s.breakAt(s.pastBlanks(gap))
			}
		}
		s.addBreaks(gap, line)
		it.end, spaced = s.lineEnd(text), isBlank(s.src[text])
		d.add(s.src[text:it.end], text)
		gap = it.end + s.breakAt(it.end)
	}
	if h.chomp != '-' && it.end > h.end && it.end < len(s.src) {
		d.add(s.breakText(it.end), it.end)
	}
	if h.chomp == '+' {
		s.addBreaks(gap, line)
	}
	it.decoded = d.done()
	s.startLine(line)
	s.checkBlockEnd(&it, parent, indent)
	return it
}

// detectIndent returns the most spaces that start a line, up to the first line with text.
func (s *scanner) detectIndent(line int) int {
	most := 0
	for p := line; ; p++ {
		if s.at(p) == ' ' {
			continue
		}
		most = max(most, p-line)
		size := s.breakAt(p)
		if size == 0 {
			if s.at(p) == '\t' {
				s.noteTabs(line, s.pastBlanks(p))
			}
			return most
		}
		p += size - 1
		line = p + 1
	}
}

// blockLine skips empty lines from p. It returns where the next line starts and
// where its text does, or -1 if it is indented too little to be text.
func (s *scanner) blockLine(p, indent int) (line, text int) {
	for {
		for line = p; p-line < indent && s.at(p) == ' '; {
			p++
		}
		if p-line < indent && s.at(p) == '\t' {
			p = s.pastBlanks(p)
			s.noteTabs(line, p)
			if !s.endsLine(p) {
				s.garbled = true
				return line, p
			}
		}
		size := s.breakAt(p)
		switch {
		case size > 0:
			p += size
		case p-line < indent || p >= len(s.src):
			return line, -1
		default:
			return line, p
		}
	}
}

// checkBlockEnd reports text that ended a block by being indented less than its
// first line, though it can belong to nothing else.
func (s *scanner) checkBlockEnd(it *item, parent, indent int) {
	if column := s.first - s.line; column <= max(parent, 0) || s.endsLine(s.first) || s.at(s.first) == '#' {
		return
	}
	s.pos = s.first
	s.fail(s.pos, s.textEnd(s.pos), "this line is indented less than the block of text that it is in",
		"indent every line of the text at least as far as its first").
		guess("indent the line", s.line, s.pos, spaces(indent))
	s.dropLines(parent)
	it.form, it.end = broken, s.last
}
