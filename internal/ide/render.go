package ide

import (
	"strings"

	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/syntax/edit"
)

func (c *completer) render(o offer) (Completion, bool) {
	done := Completion{Label: o.label, Detail: o.detail, Doc: o.doc, Kind: o.kind, Filter: c.quote + o.label}
	done.AskAgain, done.Continues = o.askAgain, o.kind == CompletionFolder
	done.Edit.Span = c.file.Span(c.start, c.end)
	if c.operand {
		done.Filter, done.Edit.NewText = o.value.Text, c.lead+o.value.Text
		return done, true
	}
	p := edit.Pen{Layout: c.Layout}
	p.Write(c.lead)
	indent, d := c.hang, o.value
	if o.asItem {
		p.Write("- ")
		indent += "  "
	}
	switch {
	case o.kind == CompletionKey && c.hasValue:
		done.Edit.NewText = edit.QuoteKey(c.Format, d.Key, c.quote)
		return done, true
	case o.kind == CompletionKey:
		c.writeKey(&p, d)
		// Other formats have a snippet's stop there. After the key of a block, Enter is a new line.
		done.Continues = c.Format == syntax.YAML && (d.Kind == syntax.String || o.scalar)
	case o.members:
		c.writeMembers(&p, d)
	case d.Kind == syntax.String && !d.Open && d.Call == "":
		literal := edit.Quote(c.Format, d.Text, c.quote)
		if c.quote != "" && strings.HasPrefix(literal, c.quote) {
			return c.insideQuotes(done, literal), true
		}
		p.Write(literal)
	case c.quote != "" && o.kind != CompletionPath:
		return done, false
	default:
		if c.afterKey && p.AsBlock(d) {
			p = edit.Pen{Layout: c.Layout}
			indent += p.Unit
			p.Newline(indent)
		}
		p.Value(d, indent)
	}
	p.Write(c.trail)
	if o.comma {
		p.Write(",")
	}
	done.Edit.NewText, done.Snippet = p.Result()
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
	// A JSON server's guesses match the opening quote too, and VS Code ranks the longer match first.
	if c.Format == syntax.JSON {
		done.Edit.Span.Start--
		done.Filter, done.Edit.NewText = c.quote+done.Filter, c.quote+done.Edit.NewText
	}
	return done
}

func (c *completer) writeKey(p *edit.Pen, d edit.Draft) {
	if c.Format != syntax.YAML {
		p.Entry(syntax.Object, d, "")
		return
	}
	p.Write(edit.QuoteKey(c.Format, d.Key, c.quote) + ":")
	if c.Block && (d.Kind == syntax.Object || d.Kind == syntax.Array) {
		p.Newline(c.hang + p.Unit)
	} else {
		p.Write(" ")
	}
}

func (c *completer) writeMembers(p *edit.Pen, d edit.Draft) {
	ownLine := edit.LineStart(c.file.Text, c.start)+len(c.Margin) == c.start
	for i, item := range d.Items {
		if i > 0 && ownLine {
			p.Write(",")
			p.Newline("")
		} else if i > 0 {
			p.Write(", ")
		}
		item.Inline = item.Inline || !ownLine
		p.Entry(syntax.Object, item, "")
	}
}
