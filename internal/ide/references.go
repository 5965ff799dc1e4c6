package ide

import (
	"slices"

	"github.com/bpc/bpc/diag"
)

// An Occurrence is one place where a name or a path stands.
type Occurrence struct {
	Span diag.Span
	// Defines marks a name's declaration, or a write to a path.
	Defines bool
}

// References returns, in order, every occurrence of the name under the cursor: in the Blueprint, in
// those that share its files, and in their tests. Of a path it takes the part up to the cursor's
// key, and returns the reads and writes of that place and of all below it, and the writes above it.
func (v *View) References(f *diag.File, offset int) []Occurrence {
	return v.recovered().references(f, offset, false)
}

// Highlights returns the References that are in f. It asks for no other Blueprint.
func (v *View) Highlights(f *diag.File, offset int) []Occurrence {
	return slices.DeleteFunc(v.recovered().references(f, offset, true), func(o Occurrence) bool { return !sameFile(o.Span.File, f) })
}

func (v *View) references(f *diag.File, offset int, alone bool) []Occurrence {
	if accesses := v.accessesAt(f, offset); len(accesses) > 0 {
		offset = keyNear(accesses[0], offset)
	}
	_, group := v.groupAt(f, offset, alone)
	var found []Occurrence
	for _, h := range group {
		switch {
		case h.access != nil && !h.spelt && (isGenerated(*h.access) || isLaneItem(*h.access)):
		case h.access != nil && h.literal.File == nil:
			found = append(found, Occurrence{textSpan(h.access.At), h.defines})
		default:
			found = append(found, Occurrence{h.span, h.defines && !isTest(h.span.File)}, Occurrence{Span: h.usedAt()})
		}
	}
	if len(group) > 0 && group[0].access != nil {
		at := group[0]
		for _, a := range at.in.places().Accesses {
			if a.Writes && len(a.Path.Keys) < len(at.place.Keys) &&
				at.access.Path.HasPrefix(a.Path) && at.in.places().Sees(at.access.Lane, a.Lane) {
				found = append(found, Occurrence{textSpan(a.At), true})
			}
		}
	}
	found = slices.DeleteFunc(found, func(o Occurrence) bool { return o.Span.File == nil })
	slices.SortStableFunc(found, func(a, b Occurrence) int { return compareSpans(a.Span, b.Span) })
	// Of spans that nest, such as a `B.from` and its id, the innermost stays.
	var distinct []Occurrence
	for _, o := range found {
		if last := len(distinct) - 1; last >= 0 && encloses(distinct[last].Span, o.Span) {
			distinct[last] = Occurrence{o.Span, o.Defines || distinct[last].Defines}
		} else {
			distinct = append(distinct, o)
		}
	}
	return distinct
}

// groupAt returns all that belongs with the name under the cursor, which comes first; or nothing.
// In a shared file, the name may be one that only another Blueprint uses.
func (v *View) groupAt(f *diag.File, offset int, alone bool) (*survey, []*hit) {
	found := v.under(f, offset)
	if len(found) == 0 && !alone {
		for _, other := range v.readersOf(f)[1:] {
			found = other.under(f, offset)
			if len(found) > 0 {
				v = other
				break
			}
		}
	}
	if len(found) == 0 {
		return nil, nil
	}
	s := v.survey(f, alone)
	if group := s.gatherAt(found[0]); isRenamable(group) {
		return s, group
	}
	return nil, nil
}
