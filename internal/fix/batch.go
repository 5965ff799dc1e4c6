package fix

import (
	"cmp"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/rules"
	"github.com/bpc/bpc/internal/source"
)

// A candidate is a fix that has yet to be tried.
type candidate struct {
	diag.Fix
	of *diag.Diagnostic
	// index is the fix's among those of its diagnostic.
	index int
}

// files returns the files that a fix of d changes. One may be listed more than once.
func files(d *diag.Diagnostic, fix diag.Fix) []*diag.File {
	var changed []*diag.File
	if fix.PlainUTF8 {
		changed = append(changed, d.Span.File)
	}
	for _, e := range fix.Edits {
		changed = append(changed, e.Span.File)
	}
	return slices.Compact(changed)
}

// key is the same for two fixes that make the same edits.
func (f *fixer) key(c *candidate) string {
	var key strings.Builder
	if c.PlainUTF8 {
		key.WriteString(f.resolve(c.of.Span.File.Name))
	}
	for _, e := range c.Edits {
		fmt.Fprintf(&key, "\x00%s\x00%d %d %d %s", f.resolve(e.Span.File.Name), e.Span.Start, e.Span.End, len(e.NewText), e.NewText)
	}
	return key.String()
}

// batches yields the candidates in sets that can each be applied at once. The fixes of one set
// hide equally much, the most first, so that what one uncovers never excuses what another breaks.
func (f *fixer) batches(candidates []*candidate) iter.Seq[[]*candidate] {
	return func(yield func([]*candidate) bool) {
		left := slices.Clone(candidates)
		slices.SortStableFunc(left, func(a, b *candidate) int { return cmp.Compare(rules.Hides(*b.of), rules.Hides(*a.of)) })
		for len(left) > 0 {
			var batch []*candidate
			taken, hides := f.newPlan(nil), rules.Hides(*left[0].of)
			left = slices.DeleteFunc(left, func(c *candidate) bool {
				fits := rules.Hides(*c.of) == hides && !slices.ContainsFunc(c.Edits, taken.touches)
				if fits {
					taken.add(c)
					batch = append(batch, c)
				}
				return fits
			})
			if !yield(batch) {
				return
			}
		}
	}
}

// A plan is the edits of a batch, by the real path of their file.
type plan struct {
	resolve func(name string) string
	byFile  map[string]*filePlan
}

type filePlan struct {
	file *diag.File
	// edits are in order of place, and none touches one of another fix.
	edits     []diag.Edit
	plainUTF8 bool
}

func (f *fixer) newPlan(batch []*candidate) plan {
	p := plan{f.resolve, map[string]*filePlan{}}
	for _, c := range batch {
		p.add(c)
	}
	return p
}

func (p plan) of(file *diag.File) *filePlan {
	key := p.resolve(file.Name)
	if p.byFile[key] == nil {
		p.byFile[key] = &filePlan{file: file}
	}
	return p.byFile[key]
}

func (p plan) add(c *candidate) {
	if c.PlainUTF8 {
		p.of(c.of.Span.File).plainUTF8 = true
	}
	for _, e := range c.Edits {
		planned := p.of(e.Span.File)
		planned.edits = slices.Insert(planned.edits, planned.after(e), e)
	}
}

func (p plan) touches(e diag.Edit) bool {
	planned := p.of(e.Span.File)
	edits, i := planned.edits, planned.after(e)
	return i > 0 && edits[i-1].Span.End >= e.Span.Start || i < len(edits) && edits[i].Span.Start <= e.Span.End
}

// after returns the index of the first edit that lies after e.
func (p *filePlan) after(e diag.Edit) int {
	i, _ := slices.BinarySearchFunc(p.edits, e, func(a, b diag.Edit) int {
		return cmp.Or(cmp.Compare(a.Span.Start, b.Span.Start), cmp.Compare(a.Span.End, b.Span.End), -1)
	})
	return i
}

// changes returns what the plan makes of each file, in order of real path.
func (p plan) changes() []Change {
	var changes []Change
	for _, key := range slices.Sorted(maps.Keys(p.byFile)) {
		planned := p.byFile[key]
		text, bom := Apply(planned.file.Text, planned.edits), planned.file.BOM
		if planned.plainUTF8 {
			bom = ""
		}
		// To an overlay, nil is no text at all.
		after := append([]byte{}, source.Encode(text, bom)...)
		changes = append(changes, Change{File: planned.file, Real: key, Text: text, After: after})
	}
	return changes
}
