package diag

import (
	"sort"
	"strings"
	"sync"
	"unicode/utf8"
)

// A File is the decoded text of one source file. It must not change, or be
// copied, once a position has been asked of it; it is then safe for concurrent use.
type File struct {
	// Name is the path as the caller gave it.
	Name string
	// Text is UTF-8 without a byte-order mark. Spans are byte offsets into it.
	Text string
	// BOM is the byte-order mark that the file was saved with, if any.
	BOM string

	once   sync.Once
	lines  []int    // offset of each line's first byte
	blocks []counts // what precedes each block, so that a minified file has cheap columns
}

// A Position is a place in a file. Lines and columns start at 1.
type Position struct {
	Line   int `json:"line"`
	Column int `json:"column"`
}

const blockSize = 256

// counts measures a text in code points and in UTF-16 units.
type counts struct{ runes, units int }

func (c counts) plus(text string) counts {
	for i := range len(text) {
		if b := text[i]; utf8.RuneStart(b) {
			c.runes++
			c.units++
			if b >= 0xF0 {
				c.units++
			}
		}
	}
	return c
}

// index treats LF, CRLF and a lone CR as line ends, as YAML and editors do.
func (f *File) index() {
	f.once.Do(func() {
		text := f.Text
		f.lines = append(make([]int, 0, strings.Count(text, "\n")+1), 0)
		for i := range len(text) {
			if text[i] == '\n' || text[i] == '\r' && !strings.HasPrefix(text[i+1:], "\n") {
				f.lines = append(f.lines, i+1)
			}
		}
		var c counts
		for at := 0; at <= len(text); at += blockSize {
			f.blocks = append(f.blocks, c)
			c = c.plus(text[at:min(at+blockSize, len(text))])
		}
	})
}

func (f *File) before(offset int) counts {
	block := offset / blockSize
	return f.blocks[block].plus(f.Text[block*blockSize : offset])
}

// locate returns the 0-based line of offset and the length of that line up to it.
func (f *File) locate(offset int) (int, counts) {
	f.index()
	offset = max(0, min(offset, len(f.Text)))
	line := sort.SearchInts(f.lines, offset+1) - 1
	start, end := f.before(f.lines[line]), f.before(offset)
	return line, counts{end.runes - start.runes, end.units - start.units}
}

// Position converts a byte offset to a line and a column in code points.
func (f *File) Position(offset int) Position {
	line, c := f.locate(offset)
	return Position{line + 1, c.runes + 1}
}

// UTF16 converts a byte offset to an editor's position: a 0-based line and a
// 0-based column in UTF-16 units.
func (f *File) UTF16(offset int) (line, character int) {
	line, c := f.locate(offset)
	return line, c.units
}

// OffsetOfUTF16 is the inverse of UTF16. A column past the end of its line is
// the line's end, and a line past the end of the file is the file's end.
func (f *File) OffsetOfUTF16(line, character int) int {
	if line >= f.LineCount() {
		return len(f.Text)
	}
	span := f.Line(line + 1)
	for i, r := range span.Text() {
		character--
		if r > 0xFFFF {
			character--
		}
		if character < 0 {
			return span.Start + i
		}
	}
	return span.End
}

// LineCount returns the number of lines, counting the empty one after a final line end.
func (f *File) LineCount() int {
	f.index()
	return len(f.lines)
}

// Line returns line n, counted from 1, without its line end. A number out of
// range gives the nearest line.
func (f *File) Line(n int) Span {
	n = max(1, min(n, f.LineCount()))
	start, end := f.lines[n-1], len(f.Text)
	if n < len(f.lines) {
		end = start + len(strings.TrimRight(f.Text[start:f.lines[n]], "\r\n"))
	}
	return f.Span(start, end)
}

// Span returns the bytes from start up to end.
func (f *File) Span(start, end int) Span {
	return Span{File: f, Start: start, End: end}
}

// A Span is a half-open range of bytes in a file. The zero Span is nowhere.
type Span struct {
	File       *File
	Start, End int
}

// Text returns the text that the span covers.
func (s Span) Text() string {
	if s.File == nil {
		return ""
	}
	return s.File.Text[s.Start:s.End]
}

// Contains reports whether a cursor at offset in f is in the span or at either end of it.
func (s Span) Contains(f *File, offset int) bool {
	return s.File == f && s.Start <= offset && offset <= s.End
}
