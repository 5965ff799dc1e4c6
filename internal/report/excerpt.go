package report

import (
	"strings"

	"github.com/rivo/uniseg"

	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/syntax"
)

// The widths of an excerpt, in terminal cells.
const (
	maxWidth = 120
	minWidth = 30
	// reach is how many bytes are looked at, so that a minified file costs no more than another.
	reach = 8 * maxWidth
)

// An excerpt is the first line of a span as a terminal shows it, cut round the span if it is long.
type excerpt struct {
	text string
	// indent and width place the span in text, in cells.
	indent, width int
}

func excerptOf(span diag.Span, width int) excerpt {
	line := span.File.Line(start(span).Line)
	text := span.File.Text
	from, to := min(span.Start, line.End), min(span.End, line.End)
	left, right := syntax.RuneStart(text, max(line.Start, from-reach)), syntax.RuneStart(text, min(line.End, from+2*reach))
	to = min(to, right)
	before, marked, after := cells(text, left, from), cells(text, from, to), cells(text, to, right)
	cutLeft, cutRight := left > line.Start, right < line.End

	if before.width()+marked.width()+after.width() > width {
		// A long mark leaves a third of the room to the text round it.
		if longest := width * 2 / 3; marked.width() > longest {
			marked, after, cutRight = marked.head(longest), nil, true
		}
		room := width - marked.width()
		kept := before.tail(max(room/2, room-after.width()))
		before, cutLeft = kept, cutLeft || len(kept) < len(before)
		kept = after.head(room - before.width())
		after, cutRight = kept, cutRight || len(kept) < len(after)
	}
	if cutLeft {
		before = append(row{ellipsis}, before...)
	}
	if cutRight {
		after = append(after, ellipsis)
	}
	return excerpt{before.String() + marked.String() + after.String(), before.width(), max(1, marked.width())}
}

// A glyph is what a terminal draws as one character.
type glyph struct {
	text  string
	width int
}

var ellipsis = glyph{"…", 1}

type row []glyph

func cells(text string, from, to int) row {
	var parts []string
	for part := range strings.SplitSeq(text[from:to], "\t") {
		parts = append(parts, plainPart(text, from, from+len(part)))
		from += len(part) + 1
	}
	var r row
	for rest, state := strings.Join(parts, "    "), -1; rest != ""; {
		var g glyph
		g.text, rest, g.width, state = uniseg.FirstGraphemeClusterInString(rest, state)
		r = append(r, g)
	}
	return r
}

func (r row) width() (width int) {
	for _, g := range r {
		width += g.width
	}
	return width
}

func (r row) head(width int) row {
	for i, g := range r {
		width -= g.width
		if width < 0 {
			return r[:i]
		}
	}
	return r
}

func (r row) tail(width int) row {
	for i := len(r) - 1; i >= 0; i-- {
		width -= r[i].width
		if width < 0 {
			return r[i+1:]
		}
	}
	return r
}

func (r row) String() string {
	var out strings.Builder
	for _, g := range r {
		out.WriteString(g.text)
	}
	return out.String()
}
