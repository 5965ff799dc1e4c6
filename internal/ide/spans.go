package ide

import (
	"cmp"
	"strings"

	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/syntax"
)

func sameFile(a, b *diag.File) bool { return a == b || a != nil && b != nil && a.Name == b.Name }

// touches reports whether a cursor is in span or at either end of it.
func touches(span diag.Span, f *diag.File, offset int) bool {
	return span.Start <= offset && offset <= span.End && sameFile(span.File, f)
}

// meets reports whether two spans overlap or adjoin.
func meets(a, b diag.Span) bool {
	return a.Start <= b.End && b.Start <= a.End && sameFile(a.File, b.File)
}

func encloses(outer, inner diag.Span) bool {
	return touches(outer, inner.File, inner.Start) && inner.End <= outer.End
}

// A place identifies a span, whichever reading of its file it came from.
type place struct {
	file       string
	start, end int
}

func placeOf(span diag.Span) place { return place{span.File.Name, span.Start, span.End} }

func unquoted(span diag.Span) diag.Span {
	if text := span.Text(); len(text) >= 2 && (text[0] == '"' || text[0] == '\'') && text[len(text)-1] == text[0] {
		return span.File.Span(span.Start+1, span.End-1)
	}
	return span
}

// textSpan returns where the string n is written, without its quotes.
func textSpan(n *syntax.Node) diag.Span { return syntax.Within(n, 0, len(n.Text)) }

func width(span diag.Span) int { return span.End - span.Start }

func compareSpans(a, b diag.Span) int {
	return cmp.Or(strings.Compare(a.File.Name, b.File.Name), cmp.Compare(a.Start, b.Start), cmp.Compare(b.End, a.End))
}
