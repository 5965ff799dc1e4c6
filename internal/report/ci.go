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
		at := start(related.Span)
		lines = append(lines, Plain(fmt.Sprintf("%s:%d:%d: %s", r.InRepository(related.Span.File.Name), at.Line, at.Column, related.Message)))
	}
	return append(lines, helpLines(d)...)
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
