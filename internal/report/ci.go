package report

import (
	"crypto/sha256"
	"fmt"
	"strings"

	"github.com/bpc/bpc/diag"
)

// lines tells all of d in Plain lines, for a format that has only a message.
func (r *Report) lines(d diag.Diagnostic) []string {
	lines := []string{Plain(d.Message)}
	for _, related := range d.Related {
		lines = append(lines, r.placedLine(diag.Diagnostic{Span: related.Span, Message: related.Message}))
	}
	return append(lines, helpLines(d)...)
}

// placedLine is d's message after its place.
func (r *Report) placedLine(d diag.Diagnostic) string {
	at := start(d.Span)
	return Plain(fmt.Sprintf("%s:%d:%d: %s", r.InRepository(d.Span.File.Name), at.Line, at.Column, d.Message))
}

func helpLines(d diag.Diagnostic) []string {
	if d.Help == "" {
		return nil
	}
	return each(strings.Split("help: "+d.Help, "\n"), Plain)
}

// fingerprints identify findings from one commit to the next. They leave out
// lines and pointers, which change when something is inserted above.
type fingerprints map[[sha256.Size]byte]int

func (seen fingerprints) of(d diag.Diagnostic, path string) string {
	marked := strings.Join(strings.Fields(d.Span.Text()), " ")
	sum := sha256.Sum256([]byte(strings.Join([]string{d.Rule, path, marked, d.Message}, "\x00")))
	seen[sum]++
	return fmt.Sprintf("%x:%d", sum[:16], seen[sum])
}
