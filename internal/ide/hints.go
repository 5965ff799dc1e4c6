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
	for _, m := range v.index().mentions {
		if m.step == nil || !m.literal() {
			continue
		}
		at := m.written()
		if via := syntax.ViaOf(m.node); via != nil && via.Shared {
			at = via.Span
		}
		if canonical, ok := v.result.Names.CanonicalOfProducer(m.text); ok && canonical != m.text && sameFile(at.File, f) {
			hints = append(hints, Hint{at.End, "as " + oneLine(canonical), "The step's output is saved under its agent's projection_name."})
		}
	}
	slices.SortStableFunc(hints, func(a, b Hint) int { return a.Offset - b.Offset })
	return slices.Compact(hints)
}
