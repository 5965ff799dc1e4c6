package ide

import (
	"strings"

	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/syntax/edit"
	"github.com/bpc/bpc/internal/syntax/json"
	"github.com/bpc/bpc/internal/syntax/yaml"
)

// marker stands in for the word under the cursor, so that a reader can say where
// that is. It is a path as well as a name or a key.
const (
	markerKey    = "bpc_cursor"
	marker       = "$." + markerKey
	quotedMarker = `"` + marker + `"`
)

// A site is the place of a word in the Blueprint's structure.
type site struct {
	word
	edit.Layout
	// hang is what later lines need on top of the margin.
	hang string
	// hole is the marker in a tree that has at least its ancestors, and their members.
	hole *syntax.Node
	// isKey says that the marker is hole's key; hasValue, that a colon or `=` follows the word.
	isKey, hasValue bool
	// anchor is the offset of the nearest key that leads to the word, or -1.
	anchor int
	// mended is the text that took the word's place to make the file readable.
	mended string
	// lead and trail go round what is inserted: a space, a dash or a comma that is missing.
	lead, trail string
	// also is what is missing further off.
	also []diag.Edit
	// afterKey is set for a block YAML value on its key's line, where no block can start.
	afterKey bool
}

// locate finds the site of a cursor in JSON or YAML, or returns nil.
func (v *View) locate(f *diag.File, format syntax.Format, cursor int) *site {
	tree := v.result.Value
	if isTest(f) {
		tree = v.readTest(f).Root
	}
	inBrackets := format == syntax.JSON || bracketedAt(tree, f, edit.LineStart(f.Text, cursor))
	line, ok := scanLine(f, format, cursor, inBrackets)
	if !ok {
		return nil
	}
	s := &site{word: line.word, Layout: edit.LayoutAt(f, format, cursor), hasValue: strings.HasPrefix(line.restOfLine(), ":")}
	s.Block = !inBrackets && line.closers == ""
	isValue := line.isValue || format == syntax.JSON && s.before() == ':' && !s.hasValue
	switch before := f.Text[:s.start]; {
	case s.start != s.end:
	case format == syntax.YAML && strings.HasSuffix(before, categoryPrefix): // this colon is part of a key
		s.start, isValue = s.start-len(categoryPrefix), false
	case strings.HasSuffix(before, ":"):
		s.lead = " "
	}
	s.afterKey = s.Block && isValue
	if s.afterKey {
		s.hang = strings.Repeat(" ", max(0, line.keyColumn-len(s.Margin)))
	} else if s.Block {
		s.hang = strings.Repeat(" ", s.start-edit.LineStart(f.Text, cursor)-len(s.Margin))
	}
	if format == syntax.JSON && !s.hasValue && strings.IndexByte(`"{`, s.after()) >= 0 {
		s.trail = ","
	} else if format == syntax.YAML && strings.HasPrefix(f.Text[s.end:], "#") {
		s.trail = " "
	}
	if format == syntax.JSON && strings.IndexByte("\x00{[,:", s.before()) < 0 {
		s.separateFrom(len(strings.TrimRight(f.Text[:s.start], " \t\r\n")))
	}
	standIn := s.lead + quotedMarker
	if !isValue && !s.hasValue {
		standIn += ": 0"
	}
	if format == syntax.YAML && s.restOfLine() == "" && unclosedAfter(s.word) {
		standIn += line.closers
	}
	if s.probe(standIn + s.trail) {
		return s
	}
	// Among the items of a list, the dash may be still to come.
	if s.Block && !isValue && s.hang == "" && s.quote == "" && s.probe("- "+standIn) {
		s.lead, s.hang = "- ", "  "
		return s
	}
	return nil
}

// categoryPrefix starts the keys of `lints` that name a category.
const categoryPrefix = "category:"

// separateFrom sees to a comma after the entry that ends at an offset.
func (s *site) separateFrom(end int) {
	if end == s.start {
		s.lead = ", "
	} else {
		s.also = []diag.Edit{{Span: s.file.Span(end, end), NewText: ","}}
	}
}

// unclosedAfter reports whether the next line does not go on with the brackets that the word's line opens.
func unclosedAfter(w word) bool {
	text := w.file.Text
	next := len(text) - len(strings.TrimLeft(text[w.end:], " \t\r\n"))
	own := text[edit.LineStart(text, w.start):w.start]
	return next == len(text) ||
		strings.IndexByte("]},", text[next]) < 0 && next-edit.LineStart(text, next) <= len(own)-len(strings.TrimLeft(own, " -"))
}

// bracketedAt reports whether an offset lies inside the brackets of some container.
func bracketedAt(root *syntax.Node, f *diag.File, offset int) (inside bool) {
	syntax.Walk(root, func(n *syntax.Node) bool {
		if inside || n.Kind < syntax.Array || !sameFile(n.Span.File, f) || offset <= n.Span.Start || n.Span.End < offset {
			return false
		}
		inside = offset < n.Span.End && strings.IndexByte("{[", n.Span.Text()[0]) >= 0
		return true
	})
	return inside
}

// probe reads the file with standIn for the word, and reports whether the marker has a place in it.
func (s *site) probe(standIn string) bool {
	text := s.replacedBy(standIn)
	at := s.start + strings.Index(standIn, quotedMarker)
	var root *syntax.Node
	var cuts excerpt
	if s.Format == syntax.JSON {
		root = json.Parse(&diag.File{Text: text}).Root
	} else {
		text, cuts = excerptAround(text, at)
		root, at = yaml.Parse(&diag.File{Text: text}).Root, at-cuts.before()
	}
	s.hole = find(root, func(n *syntax.Node) bool {
		return n.Key == marker && n.KeySpan.Start == at || n.Text == marker && n.Span.Start == at
	})
	if s.hole == nil {
		return false
	}
	s.isKey, s.mended, s.anchor = s.hole.Key == marker, standIn, -1
	for n := s.hole; n != nil && s.anchor < 0; n = n.Parent() {
		if n.KeySpan.File != nil && n.Key != marker {
			s.anchor = cuts.original(n.KeySpan.Start)
		}
	}
	return true
}
