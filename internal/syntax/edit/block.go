package edit

import (
	"strings"

	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/syntax"
)

func blockPen(f *diag.File, column int) *Pen {
	p := &Pen{Layout: LayoutAt(f, syntax.YAML, column)}
	p.Block, p.Margin = true, columnOf(f.Text, column)
	return p
}

// appendToBlock adds entries to a YAML block list or object.
func appendToBlock(n *syntax.Node, entries []Draft) []diag.Edit {
	f := n.Span.File
	p := blockPen(f, n.Span.Start)
	for _, entry := range entries {
		p.Newline("")
		p.Entry(n.Kind, entry, "")
	}
	var edits []diag.Edit
	end, keepsBlanks := LineEnd(f.Text, n.Span.End), false
	if text := lastBlockScalar(n); text != nil {
		header := strings.Fields(text.Span.Text())[0]
		keepsBlanks = strings.Contains(header, "+")
		// The line break that is added would become part of a text that ends the file without one.
		if end == len(f.Text) && !strings.Contains(header, "-") {
			span := f.Span(text.Span.Start, text.Span.Start+len(header))
			edits = append(edits, diag.Edit{Span: span, NewText: strings.ReplaceAll(header, "+", "") + "-"})
		}
	}
	end = endOfEntry(f.Text, end, len(p.Margin), keepsBlanks)
	return append(edits, diag.Edit{Span: f.Span(end, end), NewText: p.plain.String()})
}

// lastBlockScalar returns the `|` or `>` text that n ends with, or nil.
func lastBlockScalar(n *syntax.Node) *syntax.Node {
	for len(n.Children) > 0 && syntax.ViaOf(n.Children[len(n.Children)-1]) == nil {
		n = n.Children[len(n.Children)-1]
	}
	if n.Kind == syntax.String && isYAMLBlock(n.Span.Text()) {
		return n
	}
	return nil
}

// endOfEntry goes on from the end of an entry's last line, over what still belongs
// to it: comments that are indented past its column, and the empty lines of a `|+` text.
func endOfEntry(text string, end, column int, keepsBlanks bool) int {
	for at := end; at < len(text); {
		start := at + 1
		if strings.HasPrefix(text[at:], "\r\n") {
			start++
		}
		at = LineEnd(text, start)
		switch line := text[start:at]; {
		case strings.TrimSpace(line) == "":
			if keepsBlanks && at < len(text) {
				end = at
			}
		case line[len(Margin(line))] == '#' && len(Margin(line)) > column:
			end, keepsBlanks = at, false
		default:
			return end
		}
	}
	return end
}

// replaceInBlock replaces a YAML value that is in no brackets.
func replaceInBlock(n *syntax.Node, d Draft) ([]diag.Edit, bool) {
	f := n.Span.File
	if !n.Parent().Is(syntax.Object) {
		p := blockPen(f, n.Span.Start)
		p.Value(d, "")
		return []diag.Edit{{Span: n.Span, NewText: p.plain.String()}}, n.Span.Start < n.Span.End
	}
	gap := f.Text[n.KeySpan.End:LineEnd(f.Text, n.KeySpan.End)]
	if !strings.HasPrefix(strings.TrimLeft(gap, " \t"), ":") {
		return nil, false
	}
	from := n.KeySpan.End + strings.IndexByte(gap, ':') + 1
	to := LineEnd(f.Text, max(from, n.Span.End))
	// The comments between the key and the value stay, and so does the one after a value on the key's line.
	comments := ""
	if n.Span.Start > from {
		comments = strings.TrimRight(f.Text[from:n.Span.Start], " \t\r\n")
	}
	if text := strings.TrimSpace(comments); text != "" && text[0] != '#' {
		return nil, false // an anchor or a tag
	}
	if after := f.Text[max(from, n.Span.End):to]; to == LineEnd(f.Text, from) && strings.Contains(after, "#") {
		comments = after
	}
	p := blockPen(f, n.Parent().Span.Start)
	if p.AsBlock(d) {
		p.Write(comments)
		p.Newline(p.Unit)
		p.Value(d, p.Unit)
	} else {
		p.Write(" ")
		p.Value(d, "")
		p.Write(comments)
	}
	return []diag.Edit{{Span: f.Span(from, to), NewText: p.plain.String()}}, true
}
