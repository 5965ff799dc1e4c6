package ide

import (
	"strings"

	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/syntax/edit"
	"github.com/bpc/bpc/internal/syntax/lua/token"
)

// insertUnder returns the edit that adds d to the container at keys below n,
// making the containers that are missing. The last of them is of the given kind.
func insertUnder(n *syntax.Node, keys []string, kind syntax.Kind, d draft) (diag.Edit, bool) {
	for len(keys) > 0 && n.Get(keys[0]) != nil {
		n, keys = n.Get(keys[0]), keys[1:]
	}
	for i := len(keys) - 1; i >= 0; i-- {
		d, kind = draft{key: keys[i], kind: kind, items: []draft{d}}, syntax.Object
	}
	emptyTable := syntax.FormatOf(n) == syntax.Lua && n.Is(syntax.Array) && len(n.Children) == 0
	if !n.Is(kind) && !emptyTable || n.Partial || !edit.Editable(n) {
		return diag.Edit{}, false
	}
	if text := n.Span.Text(); strings.HasSuffix(text, "}") && text[0] == '{' || strings.HasSuffix(text, "]") && text[0] == '[' {
		return appendInBrackets(n, kind, d)
	}
	return appendToBlock(n, d)
}

func appendToBlock(n *syntax.Node, d draft) (diag.Edit, bool) {
	f, start := n.Span.File, n.Span.Start
	if syntax.FormatOf(n) != syntax.YAML || len(n.Children) == 0 {
		return diag.Edit{}, false
	}
	p := pen{layout: layoutAt(f, syntax.YAML, start)}
	p.block, p.margin = true, strings.Repeat(" ", start-lineStart(f.Text, start))
	p.newline("")
	p.entry(n.Kind, d, "")
	end := lineEnd(f.Text, len(strings.TrimRight(f.Text[:n.Span.End], " \t\r\n")))
	return diag.Edit{Span: f.Span(end, end), NewText: p.plain.String()}, true
}

func appendInBrackets(n *syntax.Node, kind syntax.Kind, d draft) (diag.Edit, bool) {
	f, format := n.Span.File, syntax.FormatOf(n)
	end, ok := endOfEntries(n)
	if !ok {
		return diag.Edit{}, false
	}
	last, empty := f.Text[end-1], end == n.Span.Start+1
	separated := last == ',' || last == ';'
	p := pen{layout: layoutAt(f, format, n.Span.Start)}
	if !empty && !separated {
		p.write(",")
	}
	if d.inline = d.inline || lineEnd(f.Text, n.Span.Start) >= n.Span.End; lineEnd(f.Text, n.Span.Start) < n.Span.End {
		p.margin = entryMargin(n, p.margin+p.unit)
		p.newline("")
	} else if !empty {
		p.write(" ")
	}
	p.entry(kind, d, "")
	if separated {
		p.write(",")
	}
	return diag.Edit{Span: f.Span(end, end), NewText: p.plain.String()}, true
}

// endOfEntries returns the end of the last token before n's closing bracket.
func endOfEntries(n *syntax.Node) (int, bool) {
	inside := n.Span.File.Text[n.Span.Start : n.Span.End-1]
	if syntax.FormatOf(n) != syntax.Lua {
		inside = strings.TrimRight(inside, " \t\r\n")
		commented := syntax.FormatOf(n) == syntax.YAML && strings.Contains(inside[lineStart(inside, len(inside)):], "#")
		return n.Span.Start + len(inside), !commented
	}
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
}

// entryMargin returns the indentation of the first line inside n, if it has one.
func entryMargin(n *syntax.Node, otherwise string) string {
	first := true
	for line := range strings.Lines(n.Span.File.Text[n.Span.Start : n.Span.End-1]) {
		if !first && strings.TrimSpace(line) != "" {
			return marginOf(line)
		}
		first = false
	}
	return otherwise
}
