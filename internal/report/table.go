package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/rivo/uniseg"
)

// maxColumn keeps one long cell from pushing every row aside.
const maxColumn = 48

// Table writes rows in columns under a heading. It makes each cell Plain, and lines up wide characters.
func (s Style) Table(w io.Writer, heading []string, rows [][]string) {
	rows = append([][]string{heading}, rows...)
	widths := make([]int, len(heading))
	for _, cells := range rows {
		for i, cell := range cells {
			if width := uniseg.StringWidth(Line(cell)); width <= maxColumn {
				widths[i] = max(widths[i], width)
			}
		}
	}
	for n, cells := range rows {
		var out strings.Builder
		for i, cell := range cells {
			cell = Line(cell)
			out.WriteString(cell + strings.Repeat(" ", max(0, widths[i]-uniseg.StringWidth(cell))+2))
		}
		line := strings.TrimRight(out.String(), " ")
		if n == 0 {
			line = s.Paint(Bold, line)
		}
		fmt.Fprintln(w, line)
	}
}
