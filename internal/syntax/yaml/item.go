package yaml

import (
	"github.com/bpc/bpc/internal/syntax"
)

// A form is the way in which an item is written.
type form uint8

const (
	plain  form = iota // an empty value too
	quoted             // in single or double quotes
	block              // after `|` or `>`
	alias
	broken // text that could not be read
	list
	object
)

// An item is a key, a value, or the opening of a collection, in source order.
type item struct {
	start, end int
	form       form
	partial    bool
	after      int32 // the index of the first item past a collection
	props      *props
	decoded    *decoded // nil when the text stands in the source byte for byte
}

// props are what may be written before a value.
type props struct {
	anchor           string
	tag              string // with its handle expanded
	tagStart, tagEnd int
}

// text returns a scalar's content, or an alias's name.
func (it *item) text(src string) string {
	switch {
	case it.decoded != nil:
		return it.decoded.text
	case it.form == quoted:
		return src[it.start+1 : it.end-1]
	case it.form == alias:
		return src[it.start+1 : it.end]
	}
	return src[it.start:it.end]
}

// decoded is the content of a scalar with escapes or several lines.
type decoded struct {
	text   string
	shifts []syntax.Shift
}

// A decoder puts such content together, and keeps where each piece was written.
type decoder struct {
	text   []byte
	shifts []syntax.Shift
}

func (d *decoder) reset() { d.text, d.shifts = d.text[:0], d.shifts[:0] }

func (d *decoder) add(piece string, source int) {
	at, last := len(d.text), len(d.shifts)-1
	switch {
	case last >= 0 && d.shifts[last].Value == at:
		d.shifts[last].Source = source
	case last < 0 || d.shifts[last].Source-d.shifts[last].Value != source-at:
		d.shifts = append(d.shifts, syntax.Shift{Value: at, Source: source})
	}
	d.text = append(d.text, piece...)
}

func (d *decoder) done() *decoded {
	return &decoded{text: string(d.text), shifts: append([]syntax.Shift(nil), d.shifts...)}
}

func (s *scanner) push(it item) {
	s.items = append(s.items, it)
	s.last = it.end
	s.values++
	if s.values > syntax.MaxNodes {
		s.refuse(syntax.TooMany(s.file.Span(it.start, it.end)))
	}
}

// pushKey is push for a key, which does not count as a value.
func (s *scanner) pushKey(it item) {
	s.values--
	s.push(it)
}

// pushEmpty lists the value that is left out after offset at.
func (s *scanner) pushEmpty(at int, p *props) {
	if p != nil && p.tag != "" {
		at = p.tagEnd
	}
	s.push(item{start: at, end: at, props: p})
}

// open starts a collection, and returns its index for close.
func (s *scanner) open(f form, at int, p *props) int {
	s.depth++
	if s.depth > syntax.MaxDepth {
		s.refuse(syntax.TooDeep(s.span(at, s.wordEnd(at))))
	}
	s.push(item{start: at, end: at, form: f, props: p})
	return len(s.items) - 1
}

func (s *scanner) close(index int) {
	s.depth--
	s.items[index].end, s.items[index].after = s.last, int32(len(s.items))
}

// A checkpoint is a state of the scanner to go back to, when what followed turns
// out to be something else.
type checkpoint struct {
	cursor
	items, comments, problems, values, mistakes, quiet int
	garbled                                            bool
}

func (s *scanner) save() checkpoint {
	return checkpoint{s.cursor, len(s.items), len(s.comments), len(s.problems), s.values, s.mistakes, s.quiet, s.garbled}
}

func (s *scanner) restore(c checkpoint) {
	s.cursor, s.values, s.mistakes, s.quiet, s.garbled = c.cursor, c.values, c.mistakes, c.quiet, c.garbled
	s.items = s.items[:c.items]
	s.comments, s.problems = s.comments[:c.comments], s.problems[:c.problems]
}
