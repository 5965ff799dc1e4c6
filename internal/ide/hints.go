package ide

import (
	"slices"

	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/syntax"
)

// A Hint is a few words to show inside a line.
type Hint struct {
	Offset int
	// Label and Tooltip are plain text.
	Label, Tooltip string
}

// Hints returns, after each step's ref in f, its canonical name where that differs.
func (v *View) Hints(f *diag.File) []Hint {
	v = v.recovered()
	var hints []Hint
	for _, d := range v.symbols().Dispatches {
		if d.Ref == nil || syntax.FormatOf(d.Ref.Src) == syntax.Computed {
			continue
		}
		at := d.Ref.Src.Span
		if via := syntax.ViaOf(d.Ref.Src); via != nil && via.Shared {
			at = via.Span
		}
		if canonical, ok := v.result.Names.CanonicalOfProducer(d.Ref.Text); ok && canonical != d.Ref.Text && sameFile(at.File, f) {
			hints = append(hints, Hint{at.End, "as " + oneLine(canonical), "The step's output is saved under its agent's projection_name."})
		}
	}
	slices.SortStableFunc(hints, func(a, b Hint) int { return a.Offset - b.Offset })
	return slices.Compact(hints)
}
