package ide

import (
	"strings"

	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/syntax/edit"
)

func (c *completer) render(o offer) (Completion, bool) {
	done := Completion{Label: o.label, Detail: o.detail, Doc: o.doc, Kind: o.kind, Filter: c.quote + o.label}
	done.Edit.Span = c.file.Span(c.start, c.end)
	p := pen{layout: c.layout}
	p.write(c.lead)
	indent, d := c.hang, o.value
	if o.asItem {
		p.write("- ")
		indent += "  "
	}
	switch {
	case o.kind == CompletionKey && c.hasValue:
		done.Edit.NewText = edit.QuoteKey(c.format, d.key, c.quote)
		return done, true
	case o.kind == CompletionKey:
		c.writeKey(&p, d)
	case o.members:
		c.writeMembers(&p, d)
	case d.kind == syntax.String && !d.open && d.call == "":
		literal := edit.Quote(c.format, d.text, c.quote)
		if c.quote != "" && strings.HasPrefix(literal, c.quote) {
			return c.insideQuotes(done, literal), true
		}
		p.write(literal)
	case c.quote != "" && o.kind != CompletionPath:
		return done, false
	default:
		if c.afterKey && p.asBlock(d) {
			p.plain.Reset()
			p.snippet.Reset()
			indent += p.unit
			p.newline(indent)
		}
		p.value(d, indent)
	}
	p.write(c.trail)
	if o.comma {
		p.write(",")
	}
	done.Edit.NewText, done.Snippet = p.result()
	return done, true
}

// insideQuotes leaves the quotes that are there, so that the cursor stays between them to go on with a path.
func (c *completer) insideQuotes(done Completion, literal string) Completion {
	done.Edit.Span.Start++
	done.Filter = literal[1 : len(literal)-1]
	done.Edit.NewText = literal[1:] + c.trail
	if c.closed {
		done.Edit.Span.End--
		done.Edit.NewText = done.Filter
	}
	return done
}

func (c *completer) writeKey(p *pen, d draft) {
	if c.format != syntax.YAML {
		p.entry(syntax.Object, d, "")
		return
	}
	p.write(edit.QuoteKey(c.format, d.key, c.quote) + ":")
	if c.block && (d.kind == syntax.Object || d.kind == syntax.Array) {
		p.newline(c.hang + p.unit)
	} else {
		p.write(" ")
	}
}

func (c *completer) writeMembers(p *pen, d draft) {
	ownLine := lineStart(c.file.Text, c.start)+len(c.margin) == c.start
	for i, item := range d.items {
		if i > 0 && ownLine {
			p.write(",")
			p.newline("")
		} else if i > 0 {
			p.write(", ")
		}
		item.inline = item.inline || !ownLine
		p.entry(syntax.Object, item, "")
	}
}
