package syntax

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bpc/bpc/diag"
)

// Mark returns the text to underline for n: a string without its quotes, and of
// a value of many lines only its key or its beginning.
func Mark(n *Node) diag.Span {
	span := n.Span
	if n.Kind == String && n.Text != "" {
		span = Within(n, 0, len(n.Text))
	}
	text := span.Text()
	lineEnd := strings.IndexAny(text, "\r\n")
	if lineEnd < 0 && text != "" {
		return span
	}
	if key := n.KeySpan; key.File == span.File && key.End > key.Start && FormatOf(n) != Computed && ViaOf(n) == nil {
		return key
	}
	if lineEnd < 0 {
		return span
	}
	if lineEnd == 1 && len(n.Children) > 0 {
		// A lone bracket says little; its first member usually names the thing.
		if first := n.Children[0]; first.KeySpan.Start > span.Start && first.KeySpan.End < span.End && first.KeySpan.File == span.File {
			span.Start = first.KeySpan.Start
			text = span.Text()
			lineEnd = strings.IndexAny(text+"\n", "\r\n")
		}
	}
	span.End = span.Start + len(strings.TrimRight(text[:lineEnd], " \t,"))
	return span
}

// Problem returns a diagnostic at n's Mark, with n's pointer, and with the
// aliases and references that lead to n as related places.
func Problem(n *Node, rule, format string, args ...any) diag.Diagnostic {
	return problem(n, n, Mark(n), rule, fmt.Sprintf(format, args...))
}

// ProblemWithin is Problem placed at bytes from up to to of the string n.
func ProblemWithin(n *Node, from, to int, rule, format string, args ...any) diag.Diagnostic {
	return problem(n, n, Within(n, from, to), rule, fmt.Sprintf(format, args...))
}

// KeyProblem is Problem placed at n's key.
func KeyProblem(n *Node, rule, format string, args ...any) diag.Diagnostic {
	if n.KeySpan.File == nil {
		return Problem(n, rule, format, args...)
	}
	return problem(n, n.parent, n.KeySpan, rule, fmt.Sprintf(format, args...))
}

func problem(n, reached *Node, span diag.Span, rule, message string) diag.Diagnostic {
	d := diag.Diagnostic{Rule: rule, Message: message, Span: span, Pointer: n.Pointer()}
	for ; reached != nil; reached = reached.parent {
		if via := ViaOf(reached); via != nil && !Covers(via.Span, span) {
			if related := (diag.Related{Span: via.Span, Message: via.Note}); !slices.Contains(d.Related, related) {
				d.Related = append(d.Related, related)
			}
		}
	}
	return d
}

// Covers reports whether inner lies within outer.
func Covers(outer, inner diag.Span) bool {
	return outer.File == inner.File && outer.Start <= inner.Start && inner.End <= outer.End
}
