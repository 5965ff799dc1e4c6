package edit

import (
	"strings"

	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/syntax"
)

// A Layout is how text is laid out at some place in a file.
type Layout struct {
	Format syntax.Format
	// Block is set in YAML outside any brackets.
	Block bool
	// Margin is the indentation of the line, and Unit that of one more level.
	Margin, Unit string
	EOL          string
}

// LayoutAt returns the layout of the line at an offset. It leaves Block to the caller.
func LayoutAt(f *diag.File, format syntax.Format, offset int) Layout {
	l := Layout{Format: format, Margin: Margin(f.Text[LineStart(f.Text, offset):offset]), Unit: unitOf(f.Text, format), EOL: "\n"}
	if i := strings.IndexByte(f.Text, '\n'); i > 0 && f.Text[i-1] == '\r' {
		l.EOL = "\r\n"
	}
	return l
}

// unitOf returns the first indentation in a text. In YAML, only a key under a top-level key tells it.
func unitOf(text string, format syntax.Format) string {
	// Each edit asks, so a long file is judged by its start, in whole lines.
	const widest, enough = 8, 8 << 10
	underKey := false
	for line := range strings.Lines(text[:LineEnd(text, min(len(text), enough))]) {
		margin, content := Margin(line), strings.TrimSpace(line)
		if content == "" {
			continue
		}
		nestedKey := underKey && content[0] != '-' && content[0] != '#' && !strings.Contains(margin, "\t")
		if margin != "" && (format != syntax.YAML || nestedKey) {
			return margin[:min(len(margin), widest)]
		}
		underKey = margin == "" && strings.HasSuffix(content, ":")
	}
	return "  "
}

// LineStart returns where the line at an offset starts.
func LineStart(text string, offset int) int { return strings.LastIndexAny(text[:offset], "\r\n") + 1 }

// LineEnd returns where the line at an offset ends, before its line break.
func LineEnd(text string, offset int) int {
	if i := strings.IndexAny(text[offset:], "\r\n"); i >= 0 {
		return offset + i
	}
	return len(text)
}

// Margin returns the blanks that a line starts with.
func Margin(line string) string { return line[:len(line)-len(strings.TrimLeft(line, " \t"))] }

func onOneLine(span diag.Span) bool { return LineEnd(span.File.Text, span.Start) >= span.End }

// columnOf returns as many spaces as there are characters before an offset on its line.
func columnOf(text string, offset int) string {
	return strings.Repeat(" ", len([]rune(strings.TrimPrefix(text[LineStart(text, offset):offset], "\uFEFF"))))
}
