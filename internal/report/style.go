package report

import "github.com/bpc/bpc/diag"

// Style says how text for a terminal looks. The zero value has no colour.
type Style struct {
	Colour bool
	// Width is the terminal's, in cells, or 0 if there is none.
	Width int
	// Traces shows the steps of each diagnostic's witness.
	Traces bool
}

// A Paint is the parameters of an SGR escape sequence.
type Paint string

// The paints.
const (
	Bold   Paint = "1"
	Red    Paint = "1;31"
	Green  Paint = "1;32"
	Yellow Paint = "1;33"
	Blue   Paint = "1;34"
	Cyan   Paint = "1;36"
)

var severityPaints = map[diag.Severity]Paint{diag.Error: Red, diag.Warning: Yellow, diag.Info: Cyan}

// Paint colours text, if the style has colour.
func (s Style) Paint(p Paint, text string) string {
	if !s.Colour || text == "" {
		return text
	}
	return "\x1b[" + string(p) + "m" + text + "\x1b[0m"
}
