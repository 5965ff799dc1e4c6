package edit

import (
	"strings"

	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/syntax"
)

// Remove returns the edits, in order, that take away a member which has a line to itself, and is not the only one.
func Remove(member *syntax.Node) ([]diag.Edit, bool) {
	object, format := member.Parent(), syntax.KeyFormatOf(member)
	if !Editable(member) || !object.Is(syntax.Object) || len(object.Children) < 2 ||
		format != syntax.FormatOf(member) || reused(member, true) {
		return nil, false
	}
	file := member.KeySpan.File
	start, end := LineStart(file.Text, member.KeySpan.Start), LineEnd(file.Text, member.KeySpan.Start)
	if member.Span.File != file || member.Span.Start < start || member.Span.End > end {
		return nil, false
	}
	before, after := strings.TrimSpace(file.Text[start:member.KeySpan.Start]), strings.TrimSpace(file.Text[member.Span.End:end])
	between := file.Text[member.KeySpan.End:member.Span.Start]
	if before != "" || after != "" && after != "," || strings.Trim(between, " \t:=") != "" {
		return nil, false
	}
	rest := strings.TrimPrefix(strings.TrimPrefix(file.Text[end:], "\r"), "\n")
	edits := []diag.Edit{{Span: file.Span(start, len(file.Text)-len(rest))}}
	if format == syntax.JSON && after == "" {
		comma := len(strings.TrimRight(file.Text[:start], " \t\r\n")) - 1
		edits = append([]diag.Edit{{Span: file.Span(comma, comma+1)}}, edits...)
	}
	return edits, true
}
