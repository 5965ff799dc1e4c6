package graph

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/bpc/bpc/diag"
)

// A style is the fill and the outline of a vertex.
type style struct{ fill, stroke string }

var (
	callStyle    = style{"#dbeafe", "#1d4ed8"}
	plainStyle   = style{"#ffffff", "#6b7280"}
	warningStyle = style{"#fef3c7", "#b45309"}
	errorStyle   = style{"#fee2e2", "#b91c1c"}
	boxStyle     = style{"#f3f4f6", "#9ca3af"}
)

func (v *vertex) style() (name string, s style) {
	switch {
	case v.severity == diag.Error:
		return "error", errorStyle
	case v.severity == diag.Warning:
		return "warning", warningStyle
	case v.shape == agentCall:
		return "step", callStyle
	}
	return "plain", plainStyle
}

// label joins the vertex's lines, and those of its findings, in one notation.
func (v *vertex) label(escape func(string) string, bold, lineBreak string) string {
	var lines []string
	for i, line := range v.lines {
		line = label(line, escape, lineBreak)
		if i == 0 && v.shape == agentCall && line != "" {
			line = "<" + bold + ">" + line + "</" + bold + ">"
		}
		lines = append(lines, line)
	}
	for _, rule := range v.rules {
		lines = append(lines, "⚠ "+escape(rule))
	}
	return strings.Join(lines, lineBreak)
}

// label wraps text at spaces, and shows what does not print as an escape.
func label(text string, escape func(string) string, lineBreak string) string {
	const width, longest = 26, 160
	var visible strings.Builder
	for i, r := range text {
		if i >= longest {
			visible.WriteString("…")
			break
		}
		if strconv.IsPrint(r) {
			visible.WriteRune(r)
		} else {
			visible.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	var lines []string
	for word := range strings.SplitSeq(visible.String(), " ") {
		if last := len(lines) - 1; last >= 0 && utf8.RuneCountInString(lines[last]+word) < width {
			lines[last] += " " + word
		} else {
			lines = append(lines, word)
		}
	}
	for i, line := range lines {
		lines[i] = escape(line)
	}
	return strings.Join(lines, lineBreak)
}
