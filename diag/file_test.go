package diag_test

import (
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/bpc/bpc/diag"
)

func TestPositionsAgreeWithCountingFromTheStart(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"a", "é", "日", "🚀", "\t", strings.Repeat("語x", 90)}
	ends := []string{"\n", "\r\n", "\rx"}
	for range 50 {
		type place struct{ offset, line, runes, units int }
		var places []place
		var text strings.Builder
		var at place
		for range 100 {
			piece := pieces[rng.IntN(len(pieces))]
			line := piece
			if rng.IntN(8) == 0 {
				piece = ends[rng.IntN(len(ends))]
				line = strings.TrimLeft(piece, "\r\n")
				at = place{line: at.line + 1}
			}
			text.WriteString(piece)
			at.offset = text.Len()
			at.runes += len([]rune(line))
			at.units += len(utf16.Encode([]rune(line)))
			places = append(places, at)
		}
		f := &diag.File{Text: text.String()}
		for _, p := range places {
			if got, want := f.Position(p.offset), (diag.Position{Line: p.line + 1, Column: p.runes + 1}); got != want {
				t.Fatalf("Position(%d) = %v, want %v", p.offset, got, want)
			}
			if line, char := f.UTF16(p.offset); line != p.line || char != p.units {
				t.Fatalf("UTF16(%d) = %d:%d, want %d:%d", p.offset, line, char, p.line, p.units)
			}
			if got := f.OffsetOfUTF16(p.line, p.units); got != p.offset {
				t.Fatalf("OffsetOfUTF16(%d, %d) = %d, want %d", p.line, p.units, got, p.offset)
			}
		}
	}
}

func TestPositionsOutOfRangeAreClamped(t *testing.T) {
	f := &diag.File{Text: "a🚀\r\nb"}
	for _, c := range []struct{ line, char, want int }{{0, 2, 1}, {0, 99, 5}, {7, 0, 8}} {
		if got := f.OffsetOfUTF16(c.line, c.char); got != c.want {
			t.Errorf("OffsetOfUTF16(%d, %d) = %d, want %d", c.line, c.char, got, c.want)
		}
	}
	if got := f.Line(1).Text(); got != "a🚀" {
		t.Errorf("Line(1) = %q", got)
	}
}
