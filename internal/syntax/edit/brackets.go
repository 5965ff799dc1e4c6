package edit

import (
	"strings"

	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/syntax/lua/token"
)

// inBrackets reports whether n is a container that is written between brackets.
func inBrackets(n *syntax.Node) bool {
	text := n.Span.Text()
	if n.Kind != syntax.Array && n.Kind != syntax.Object || text == "" {
		return false
	}
	return text[0] == '{' && text[len(text)-1] == '}' || text[0] == '[' && text[len(text)-1] == ']'
}

func appendInBrackets(n *syntax.Node, kind syntax.Kind, entries []Draft) ([]diag.Edit, bool) {
	f, format := n.Span.File, syntax.FormatOf(n)
	end, ok := endOfEntries(n)
	if !ok {
		return nil, false
	}
	empty, separated := end == n.Span.Start+1, f.Text[end-1] == ',' || f.Text[end-1] == ';'
	oneLine := onOneLine(n.Span)
	p := Pen{Layout: LayoutAt(f, format, n.Span.Start)}
	if empty && oneLine && strings.TrimSpace(f.Text[end:n.Span.End-1]) == "" {
		crowded := n.Parent() != nil && onOneLine(n.Parent().Span)
		p.Value(Draft{Kind: kind, Items: entries, Inline: crowded}, "")
		return []diag.Edit{{Span: n.Span, NewText: p.plain.String()}}, true
	}
	if !empty && !separated {
		p.Write(",")
	}
	// A comment at the end of the last entry's line stays with that entry.
	replaced := f.Span(end, end)
	if rest := f.Span(end, LineEnd(f.Text, end)); rest.End < n.Span.End && !strings.Contains(rest.Text(), "--[") {
		replaced = rest
		p.Write(rest.Text())
	}
	p.Margin = entryMargin(n, p.Margin+p.Unit)
	for i, entry := range entries {
		if i > 0 {
			p.Write(",")
		}
		if oneLine {
			entry.Inline = true
			p.Write(" ")
		} else {
			p.Newline("")
		}
		p.Entry(kind, entry, "")
	}
	if separated {
		p.Write(",")
	}
	return []diag.Edit{{Span: replaced, NewText: p.plain.String()}}, true
}

// endOfEntries returns the end of the last token before n's closing bracket.
func endOfEntries(n *syntax.Node) (int, bool) {
	inside := n.Span.File.Text[n.Span.Start : n.Span.End-1]
	switch syntax.FormatOf(n) {
	case syntax.Lua:
		end := 0
		for _, t := range token.All(inside) {
			// An entry after one of these would cut it down to its first value.
			if t.Text == "unpack" || t.Text == "..." {
				return 0, false
			}
			if t.Kind != token.Comment {
				end = t.End
			}
		}
		return n.Span.Start + end, true
	case syntax.YAML:
		// After the last value, a `#` can only start a comment.
		end := 1
		if len(n.Children) > 0 {
			end = max(end, placeOf(n.Children[len(n.Children)-1]).End-n.Span.Start)
		}
		start := end
		for line := range strings.Lines(inside[min(start, len(inside)):]) {
			code, _, _ := strings.Cut(line, "#")
			code = strings.TrimRight(code, " \t\r\n")
			if code != "" {
				end = start + len(code)
			}
			start += len(line)
		}
		return n.Span.Start + end, end <= len(inside)
	default:
		return n.Span.Start + len(strings.TrimRight(inside, " \t\r\n")), true
	}
}

// placeOf returns the text that stands for n in its container: its own, or an alias or a file reference.
func placeOf(n *syntax.Node) diag.Span {
	if via := syntax.ViaOf(n); via != nil {
		return via.Span
	}
	return n.Span
}

// entryMargin returns the indentation of the first line inside n, if it has one.
func entryMargin(n *syntax.Node, otherwise string) string {
	first := true
	for line := range strings.Lines(n.Span.File.Text[n.Span.Start : n.Span.End-1]) {
		if !first && strings.TrimSpace(line) != "" {
			return Margin(line)
		}
		first = false
	}
	return otherwise
}

// standsAlone reports whether the Lua literal n is all of a field or of a variable's
// value, so that any other literal may take its place.
func standsAlone(n *syntax.Node) bool {
	before := strings.TrimRight(n.Span.File.Text[:n.Span.Start], " \t\r\n")
	return before != "" && strings.IndexByte("={,;", before[len(before)-1]) >= 0
}
