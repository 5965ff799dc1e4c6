package report

import (
	"bufio"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/bpc/bpc/internal/syntax"
)

// writeValue is JSON for a tree. It holds none of the text, which indents and escapes can make many times larger than the tree.
func writeValue(w io.Writer, n *syntax.Node) {
	out := valueWriter{bufio.NewWriter(w)}
	out.value(n, 0)
	out.text("\n")
	if out.Writer != w {
		_ = out.Flush() // the caller finds w's errors
	}
}

type valueWriter struct{ *bufio.Writer }

func (w valueWriter) text(s string) { _, _ = w.WriteString(s) }

func (w valueWriter) value(n *syntax.Node, depth int) {
	switch {
	case n.Is(syntax.String):
		w.quoted(n.Text)
	case n.Is(syntax.Array):
		w.container(n, depth, "[", "]")
	case n.Is(syntax.Object):
		w.container(n, depth, "{", "}")
	default:
		w.text(syntax.Compact(n))
	}
}

func (w valueWriter) container(n *syntax.Node, depth int, opening, closing string) {
	w.text(opening)
	for i, child := range n.Children {
		if i > 0 {
			w.text(",")
		}
		w.newLine(depth + 1)
		if n.Kind == syntax.Object {
			w.quoted(child.Key)
			w.text(": ")
		}
		w.value(child, depth+1)
	}
	if len(n.Children) > 0 {
		w.newLine(depth)
	}
	w.text(closing)
}

var spaces = strings.Repeat(" ", 128)

func (w valueWriter) newLine(depth int) {
	w.text("\n")
	for left := 2 * depth; left > 0; left -= len(spaces) {
		w.text(spaces[:min(left, len(spaces))])
	}
}

func (w valueWriter) quoted(s string) {
	w.text(`"`)
	done := 0
	for at, r := range s {
		if r == '"' || r == '\\' || acts(r) || r == '[' && opensCommand(s[:at]) {
			w.text(s[done:at])
			_, _ = w.Write(syntax.AppendEscape(w.AvailableBuffer(), r))
			done = at + utf8.RuneLen(r)
		}
	}
	w.text(s[done:])
	w.text(`"`)
}
