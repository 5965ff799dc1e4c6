package ide

import (
	"slices"
	"strings"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/contract"
	"github.com/bpc/bpc/internal/symbols"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/testfile"
)

// A search collects the occurrences in one Blueprint and its tests that have some text, or else that lie under a cursor.
type search struct {
	*View
	text string
	// file is set for a search by cursor.
	file   *diag.File
	offset int
	found  []occurrence
}

// named returns every occurrence of a text in the Blueprint and in the given test files.
func (v *View) named(text string, tests []*testfile.File) []occurrence {
	s := search{View: v, text: text}
	s.inBlueprint()
	for _, t := range tests {
		s.inTests(t)
	}
	return s.found
}

// under returns the occurrences that the text under a cursor stands for. Where spans nest,
// as those of computed names may, the narrowest comes first.
func (v *View) under(f *diag.File, offset int) []occurrence {
	s := search{View: v, file: f, offset: offset}
	if isTest(f) {
		s.inTests(v.readTest(f))
	} else {
		s.inBlueprint()
	}
	// A computed key or value has no text of its own to be under.
	s.found = slices.DeleteFunc(s.found, func(o occurrence) bool { return !o.spelt && !o.isName() })
	slices.SortStableFunc(s.found, func(a, b occurrence) int { return width(a.span) - width(b.span) })
	return slices.DeleteFunc(slices.Clone(s.found), func(o occurrence) bool { return o.text != s.found[0].text })
}

// mayHold is a quick test of whether a string or a key, written at span, has anything to find.
func (s *search) mayHold(text string, span diag.Span) bool {
	if s.file != nil {
		return touches(span, s.file, s.offset)
	}
	return strings.Contains(text, s.text)
}

func (s *search) add(o occurrence) {
	if s.file == nil && o.text != s.text {
		return
	}
	if s.file != nil {
		if _, ok := o.spanAt(s.file, s.offset); !ok {
			return
		}
	}
	s.found = append(s.found, o)
}

func (s *search) inBlueprint() {
	s.symbols().Mentions(s.inMention)
	places := s.places()
	for i := range places.Accesses {
		if a := &places.Accesses[i]; s.mayHold(a.At.Text, a.At.Span) {
			for n, key := range keyRanges(a.At.Text) {
				o := inString(keyKind, a.At, key.Start, key.End).at(a.Place().Prefix(n + 1))
				o.access, o.defines = a, a.Writes
				s.add(o)
			}
		}
	}
	for _, literal := range places.Literals {
		s.inValue(literal.Value, literal.Place, !literal.Compared)
	}
	b := s.result.Blueprint
	s.inSchema(b.LaunchSchema)
	for _, a := range b.Agents {
		s.inSchema(a.OutputSchema)
		if a.Verdict != nil {
			for _, value := range a.Verdict.Values {
				o := asString(verdictKind, value.Src).at(symbols.Place{Root: a.Verdict.Src})
				o.defines = true
				s.add(o)
			}
		}
	}
	s.inPrompts()
	s.inStages()
}

func (s *search) inMention(m symbols.Mention) {
	o := asString(m.Kind, m.Node)
	if m.InKey {
		o = asKey(m.Kind, m.Node)
	}
	o.defines = m.Declares
	if s.file == nil && o.text != s.text {
		return
	}
	if m.Kind == symbols.Alias {
		s.add(o.at(symbols.Place{}.Child(m.Text)))
	} else {
		s.add(o.standingFor(symbol{kind: m.Kind}))
	}
}

// inValue searches the keys and the strings of a value that is written out for a place.
func (s *search) inValue(n *syntax.Node, at symbols.Place, defines bool) {
	if n.Is(syntax.String) && (s.file != nil || n.Text == s.text) {
		s.add(asString(valueKind, n).at(at))
	}
	for _, child := range n.Children {
		below := at.Child(child.Key) // the key of an item is symbols.Item
		if child.Key != symbols.Item && s.mayHold(child.Key, child.KeySpan) {
			o := asKey(keyKind, child).at(below)
			o.defines = defines
			s.add(o)
		}
		s.inValue(child, below, defines)
	}
}

func (s *search) inSchema(schema *blueprint.Schema) {
	schema.Names(func(name contract.Name) {
		o := asString(keyKind, name.Node)
		if name.InKey {
			o = asKey(keyKind, name.Node)
		} else if name.IsValue {
			o.kind = enumKind
		}
		o.defines, o.inSchema = name.InKey || name.IsValue, true
		s.add(o.standingFor(o.symbolIn(name.Of)))
	})
}

// A textRange is the bytes of a string from Start up to End.
type textRange struct{ Start, End int }

// keyRanges returns where each key lies in the text of a path.
func keyRanges(path string) []textRange {
	parsed, _ := blueprint.ParsePath(path)
	var ranges []textRange
	at := strings.IndexAny(path, ".[")
	for _, key := range parsed.Keys {
		rest, bracketed := strings.CutPrefix(strings.TrimPrefix(path[at:], "."), `["`)
		start := len(path) - len(rest)
		ranges = append(ranges, textRange{start, start + len(key)})
		at = start + len(key)
		if bracketed {
			at += len(`"]`)
		}
	}
	return ranges
}
