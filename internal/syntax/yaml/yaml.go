// Package yaml reads YAML into the tree.
package yaml

import (
	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/syntax"
)

// Parse reads f.
func Parse(f *diag.File) *syntax.Document { return ParseRange(f, 0, len(f.Text)) }

// ParseRange reads a part of f.
func ParseRange(f *diag.File, start, _ int) *syntax.Document {
	return syntax.Unreadable(f, diag.Diagnostic{Rule: "syntax-error", Span: f.Span(start, start), Message: "YAML is not read yet"})
}
