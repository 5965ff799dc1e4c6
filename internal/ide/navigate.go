package ide

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bpc/bpc/diag"
)

// Definition returns where the thing under the cursor comes from: a name's
// declaration, the writers of a path that is read, or the start of a referenced file.
func (v *View) Definition(f *diag.File, offset int) []diag.Span {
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
	return nil
}

func (v *View) writers(a *access) []diag.Span {
	if a.writes {
		return []diag.Span{a.span()}
	}
	var spans []diag.Span
	for _, w := range v.index().accesses {
		if w.writes && (a.Path.HasPrefix(w.Path) || w.Path.HasPrefix(a.Path)) {
			spans = append(spans, w.span())
		}
	}
	return spans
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
	}
	found = slices.DeleteFunc(found, func(o Occurrence) bool { return o.Span.File == nil })
	slices.SortStableFunc(found, func(a, b Occurrence) int { return compareSpans(a.Span, b.Span) })
	return slices.CompactFunc(found, func(a, b Occurrence) bool { return placeOf(a.Span) == placeOf(b.Span) })
}

// Highlights returns the References that are in f.
func (v *View) Highlights(f *diag.File, offset int) []Occurrence {
	return slices.DeleteFunc(v.References(f, offset), func(o Occurrence) bool { return !sameFile(o.Span.File, f) })
}

func compareSpans(a, b diag.Span) int {
	return cmp.Or(strings.Compare(a.File.Name, b.File.Name), cmp.Compare(a.Start, b.Start), cmp.Compare(b.End, a.End))
}

// A Link is the path in a file reference, and the file that it names.
type Link struct {
	Span   diag.Span
	Target *diag.File
}

// Links returns the file references in f whose files were found.
func (v *View) Links(f *diag.File) []Link {
	var links []Link
	for _, ref := range v.result.References {
		if sameFile(ref.Path.File, f) {
			links = append(links, Link{unquoted(ref.Path), ref.File})
		}
	}
	slices.SortStableFunc(links, func(a, b Link) int { return compareSpans(a.Span, b.Span) })
	// One Lua expression may name many files, and a link has only one target.
	var single []Link
	for i := 0; i < len(links); {
		first, agree := links[i], true
		for ; i < len(links) && placeOf(links[i].Span) == placeOf(first.Span); i++ {
			agree = agree && sameFile(links[i].Target, first.Target)
		}
		if agree {
			single = append(single, first)
		}
	}
	return single
}
