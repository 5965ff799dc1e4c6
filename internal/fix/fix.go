// Package fix chooses among the fixes of diagnostics and applies them, in memory.
package fix

import (
	"cmp"
	"hash/maphash"
	"slices"
	"strings"

	"github.com/bpc/bpc/diag"
)

// Best returns the fix to apply for d: its first safe one, or if guesses are allowed, its first.
func Best(d diag.Diagnostic, guess bool) (diag.Fix, bool) {
	for _, f := range d.Fixes {
		if f.Safe {
			return f, true
		}
	}
	if guess && len(d.Fixes) > 0 {
		return d.Fixes[0], true
	}
	return diag.Fix{}, false
}

// A Plan is a set of fixes that can all be applied at once.
type Plan struct {
	// Edits are in order of place within each file, and none touches another.
	Edits map[*diag.File][]diag.Edit
	// PlainUTF8 has the files to save as UTF-8 with no byte-order mark.
	PlainUTF8 []*diag.File
	// Count is the number of fixes.
	Count int
}

// NewPlan takes the Best fix of each diagnostic. One that touches an earlier one is left for another round.
func NewPlan(diagnostics []diag.Diagnostic, guess bool) Plan {
	plan := Plan{Edits: map[*diag.File][]diag.Edit{}}
	for _, d := range diagnostics {
		f, ok := Best(d, guess)
		if !ok || slices.ContainsFunc(f.Edits, plan.touches) {
			continue
		}
		plan.Count++
		if f.PlainUTF8 {
			plan.PlainUTF8 = append(plan.PlainUTF8, d.Span.File)
		}
		for _, e := range f.Edits {
			plan.Edits[e.Span.File] = slices.Insert(plan.Edits[e.Span.File], plan.after(e), e)
		}
	}
	return plan
}

// after returns the index of the first edit of e's file that lies after e.
func (p Plan) after(e diag.Edit) int {
	i, _ := slices.BinarySearchFunc(p.Edits[e.Span.File], e, func(a, b diag.Edit) int {
		return cmp.Or(cmp.Compare(a.Span.Start, b.Span.Start), cmp.Compare(a.Span.End, b.Span.End), -1)
	})
	return i
}

func (p Plan) touches(e diag.Edit) bool {
	edits, i := p.Edits[e.Span.File], p.after(e)
	return i > 0 && edits[i-1].Span.End >= e.Span.Start || i < len(edits) && edits[i].Span.Start <= e.Span.End
}

var seed = maphash.MakeSeed()

// state identifies the texts that the plan would change.
func (p Plan) state() (sum uint64) {
	for f := range p.Edits {
		sum += maphash.String(seed, f.Text)
	}
	for _, f := range p.PlainUTF8 {
		sum += maphash.String(seed, f.Name)
	}
	return sum
}

// Text returns f's text after the plan's edits.
func (p Plan) Text(f *diag.File) string { return Apply(f.Text, p.Edits[f]) }

// Apply returns text after edits, which are in order of place. Where two overlap, both their texts go in.
func Apply(text string, edits []diag.Edit) string {
	var out strings.Builder
	out.Grow(len(text))
	done := 0
	for _, e := range edits {
		out.WriteString(text[done:max(done, e.Span.Start)])
		out.WriteString(e.NewText)
		done = max(done, e.Span.End)
	}
	out.WriteString(text[done:])
	return out.String()
}
