package ide

import (
	"slices"

	"github.com/bpc/bpc/diag"
)

// Definition returns where the thing under the cursor comes from: a name's
// declaration, the writers of a path that is read, a verdict's contract, or the start of a referenced file.
func (v *View) Definition(f *diag.File, offset int) []diag.Span {
	v = v.recovered()
	for _, link := range v.Links(f) {
		if touches(link.Span, f, offset) {
			return []diag.Span{link.Target.Span(0, 0)}
		}
	}
	x := v.index()
	if a := x.accessAt(f, offset); a != nil {
		return v.writers(a)
	}
	if m := x.mentionAt(f, offset); m != nil {
		if declaration := x.declaration(m.name); declaration != nil {
			return []diag.Span{declaration.span()}
		}
	}
	var spans []diag.Span
	for _, o := range v.otherOccurrences(f, offset) {
		if o.Defines {
			spans = append(spans, o.Span)
		}
	}
	return slices.Compact(spans)
}

// otherOccurrences returns those of the stage or the verdict under a cursor.
func (v *View) otherOccurrences(f *diag.File, offset int) []Occurrence {
	if at, found := v.stageAt(f, offset); at != nil {
		return found
	}
	_, found := v.verdictAt(f, offset)
	return found
}

// An Occurrence is one place where a name or a path stands.
type Occurrence struct {
	Span diag.Span
	// Defines marks a name's declaration, or a write to a path.
	Defines bool
}

// References returns every occurrence of the name under the cursor, in any
// file, in order. Of a path it takes the part up to the cursor's key, and returns
// the reads and writes of that place and of all below it, and the writes above it.
func (v *View) References(f *diag.File, offset int) []Occurrence {
	v = v.recovered()
	x := v.index()
	var found []Occurrence
	if at := x.accessAt(f, offset); at != nil {
		path := at.pathUpTo(offset)
		for _, a := range x.accesses {
			if a.Path.HasPrefix(path) || a.writes && path.HasPrefix(a.Path) {
				found = append(found, Occurrence{a.span(), a.writes})
			}
		}
	} else if at := x.mentionAt(f, offset); at != nil {
		for _, m := range x.mentionsOf(at.name) {
			found = append(found, Occurrence{m.span(), m.declares})
			if used := usedAt(m); used.File != nil {
				found = append(found, Occurrence{Span: used})
			}
		}
	} else {
		found = v.otherOccurrences(f, offset)
	}
	found = slices.DeleteFunc(found, func(o Occurrence) bool { return o.Span.File == nil })
	slices.SortStableFunc(found, func(a, b Occurrence) int { return compareSpans(a.Span, b.Span) })
	return slices.CompactFunc(found, func(a, b Occurrence) bool { return placeOf(a.Span) == placeOf(b.Span) })
}

// Highlights returns the References that are in f.
func (v *View) Highlights(f *diag.File, offset int) []Occurrence {
	return slices.DeleteFunc(v.References(f, offset), func(o Occurrence) bool { return !sameFile(o.Span.File, f) })
}
