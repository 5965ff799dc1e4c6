package ide

import (
	"errors"
	"slices"

	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/symbols"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/testfile"
)

// mostSteps bounds the work of following the copies of a key or a value through one Blueprint.
const mostSteps = 2_000_000

// A reader is one Blueprint that takes part in a search.
type reader struct {
	*View
	tests []*testfile.File
	// budget is what is left of mostSteps.
	budget  int
	origins map[symbol][]symbols.Place
}

// A hit is an occurrence in one reader.
type hit struct {
	occurrence
	in *reader
	// joins are the symbols that it stands for: its own, and those of all its place's origins.
	joins []symbol
}

// A survey finds the occurrences that belong together, in all the Blueprints that share files with one.
type survey struct {
	// readers start with the Blueprint that was asked.
	readers []*reader
	// alone keeps the survey to that Blueprint, without its tests.
	alone bool
	// byFile has the readers of each file that was met, and real the one name of each.
	byFile map[string][]*reader
	real   map[string]string
	// doubt is the first reason to fear that something was missed.
	doubt error
}

func (v *View) survey(f *diag.File, alone bool) *survey {
	s := &survey{alone: alone, byFile: map[string][]*reader{}, real: map[string]string{}}
	own := s.reader(v)
	if isTest(f) {
		own.tests = slices.DeleteFunc(own.tests, func(t *testfile.File) bool { return s.realName(t.File.Name) == s.realName(f.Name) })
		own.tests = append(own.tests, v.readTest(f))
	}
	return s
}

func (s *survey) note(err error) {
	if s.doubt == nil {
		s.doubt = err
	}
}

func (s *survey) realName(file string) string {
	host := s.readers[0].host
	if host.Real == nil {
		return file
	}
	if s.real[file] == "" {
		s.real[file] = host.Real(file)
	}
	return s.real[file]
}

func (s *survey) placeOf(span diag.Span) place {
	return place{s.realName(span.File.Name), span.Start, span.End}
}

// reader returns the one reader of a view's Blueprint.
func (s *survey) reader(v *View) *reader {
	for _, r := range s.readers {
		if s.realName(r.result.File.Name) == s.realName(v.result.File.Name) {
			return r
		}
	}
	r := &reader{View: v, budget: mostSteps, origins: map[symbol][]symbols.Place{}}
	s.readers = append(s.readers, r)
	if !s.alone && v.host.Tests != nil {
		files, err := v.host.Tests()
		s.note(err)
		for _, f := range files {
			r.tests = append(r.tests, v.readTest(f))
		}
	}
	return r
}

// readersOf returns the readers of a file that one of them reads.
func (s *survey) readersOf(f *diag.File, one *reader) []*reader {
	name := s.realName(f.Name)
	if s.byFile[name] == nil && !s.alone && one.host.Readers != nil && !isTest(f) {
		views, err := one.host.Readers(f.Name)
		s.note(err)
		for _, v := range views {
			s.byFile[name] = append(s.byFile[name], s.reader(v))
		}
	}
	if !slices.Contains(s.byFile[name], one) {
		s.byFile[name] = append(s.byFile[name], one)
	}
	return s.byFile[name]
}

// gather returns the occurrences of a text that pass a test, and all that belong with them.
// Two belong together if they stand for one symbol of one Blueprint, or are the same piece of a file.
func (s *survey) gather(text string, start []*reader, isSeed func(*hit) bool) []*hit {
	type readerSymbol struct {
		*reader
		symbol
	}
	bySymbol, byPlace := map[readerSymbol][]*hit{}, map[place][]*hit{}
	loaded, taken := map[*reader]bool{}, map[*hit]bool{}
	var group []*hit
	take := func(hits ...*hit) {
		for _, h := range hits {
			if !taken[h] {
				taken[h], group = true, append(group, h)
			}
		}
	}
	load := func(r *reader) (hits []*hit) {
		if !loaded[r] {
			loaded[r], hits = true, s.hits(r, text)
		}
		for _, h := range hits {
			for _, joined := range h.joins {
				bySymbol[readerSymbol{r, joined}] = append(bySymbol[readerSymbol{r, joined}], h)
			}
			if h.spelt {
				byPlace[s.placeOf(h.span)] = append(byPlace[s.placeOf(h.span)], h)
			}
		}
		return hits
	}
	for _, r := range start {
		take(slices.DeleteFunc(load(r), func(h *hit) bool { return !isSeed(h) })...)
	}
	for i := 0; i < len(group); i++ {
		h := group[i]
		for _, joined := range h.joins {
			take(bySymbol[readerSymbol{h.in, joined}]...)
			delete(bySymbol, readerSymbol{h.in, joined})
		}
		if h.spelt {
			for _, r := range s.readersOf(h.span.File, h.in) {
				load(r)
			}
			take(byPlace[s.placeOf(h.span)]...)
			delete(byPlace, s.placeOf(h.span))
		}
	}
	return group
}

// gatherAt is gather for an occurrence that was found under a cursor.
func (s *survey) gatherAt(at occurrence) []*hit {
	return s.gather(at.text, s.readers[:1], func(h *hit) bool {
		return h.span.Start == at.span.Start && h.span.End == at.span.End && sameFile(h.span.File, at.span.File)
	})
}

// hits returns the occurrences of a text in one reader, with the symbols that they stand for.
func (s *survey) hits(r *reader, text string) []*hit {
	found := r.named(text, r.tests)
	inSchemas := map[symbol]bool{}
	for _, o := range found {
		if o.inSchema {
			inSchemas[o.symbols[0]] = true
		}
	}
	hits := make([]*hit, len(found))
	for i, o := range found {
		h := &hit{occurrence: o, in: r, joins: slices.Clone(o.symbols)}
		for _, origin := range r.originsOf(&o) {
			h.joins = append(h.joins, o.symbolAt(origin))
			if len(inSchemas) == 0 {
				continue
			}
			for _, schema := range r.schemaAt(origin.Root).At(o.subject(origin).Keys) {
				if inSchemas[o.symbolIn(schema)] {
					h.joins = append(h.joins, o.symbolIn(schema))
				}
			}
		}
		hits[i] = h
	}
	if r.budget < 0 {
		s.note(errors.New("values are copied in too many ways for bpc to follow, in " + r.name()))
	}
	return hits
}

// isKey reports whether the occurrence is the last key of its place, and not the value there.
func (o *occurrence) isKey() bool { return o.kind == keyKind || o.kind == symbols.Alias }

// subject returns the place of the value that an occurrence at a place tells of: for a key, its object.
func (o *occurrence) subject(at symbols.Place) symbols.Place {
	if o.isKey() {
		return at.Prefix(len(at.Keys) - 1)
	}
	return at
}

// symbolAt returns what the occurrence stands for at a place.
func (o *occurrence) symbolAt(at symbols.Place) symbol { return o.symbolOf(o.subject(at).ID()) }

// symbolIn returns what the occurrence stands for in the subschema of its subject.
func (o *occurrence) symbolIn(schema *syntax.Node) symbol {
	return o.symbolOf(symbols.ID{Root: schema})
}

func (o *occurrence) symbolOf(subject symbols.ID) symbol {
	if o.isKey() {
		return symbol{kind: keyKind, id: subject}
	}
	return symbol{kind: valueKind, id: subject}
}

// originsOf returns the place of an occurrence, and those that its value may be copied from.
func (r *reader) originsOf(o *occurrence) []symbols.Place {
	if !o.placed {
		return nil
	}
	asked := o.symbolOf(o.place.ID())
	if r.origins[asked] == nil {
		r.origins[asked] = r.places().Origins(o.place, o.isKey(), &r.budget)
	}
	return r.origins[asked]
}

// isRenamable reports whether a group has more than plain strings, or than variables that nothing gives.
func isRenamable(group []*hit) bool {
	return slices.ContainsFunc(group, func(h *hit) bool { return h.kind != valueKind && !h.variable })
}
