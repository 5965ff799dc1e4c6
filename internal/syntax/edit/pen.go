package edit

import (
	"strconv"
	"strings"

	"github.com/bpc/bpc/internal/syntax"
)

// A Pen writes drafts as plain text and as a snippet at once. A snippet is in the
// notation of TextMate and LSP, and its later lines leave out the layout's margin.
type Pen struct {
	Layout
	plain, snippet strings.Builder
	stops          int
}

var snippetEscaper = strings.NewReplacer(`\`, `\\`, `$`, `\$`)

// Write writes text as it is.
func (p *Pen) Write(text string) {
	p.plain.WriteString(text)
	p.snippet.WriteString(snippetEscaper.Replace(text))
}

// Newline starts a line that is indented past the margin.
func (p *Pen) Newline(indent string) {
	p.plain.WriteString(p.EOL + p.Margin + indent)
	p.snippet.WriteString(p.EOL + indent)
}

// stop writes a tab stop. Its choices are words, which need no escapes.
func (p *Pen) stop(choices ...string) {
	p.stops++
	p.snippet.WriteString("${" + strconv.Itoa(p.stops))
	if len(choices) > 0 {
		p.plain.WriteString(choices[0])
	}
	if len(choices) == 1 {
		p.snippet.WriteString(":" + choices[0])
	} else if len(choices) > 1 {
		p.snippet.WriteString("|" + strings.Join(choices, ",") + "|")
	}
	p.snippet.WriteString("}")
}

// Value writes d where its first line begins; indent is that of its later lines.
func (p *Pen) Value(d Draft, indent string) {
	switch {
	case d.Call != "":
		p.call(d, indent)
	case d.Kind == syntax.Invalid:
		p.stop()
	case d.Kind == syntax.String:
		p.text(d)
	case !d.isContainer() && d.Open:
		p.stop(d.Text)
	case !d.isContainer():
		p.Write(d.Text)
	case p.AsBlock(d) && len(d.Items) == 0:
		p.Entry(d.Kind, Draft{}, indent)
	case p.AsBlock(d):
		for i, item := range d.Items {
			if i > 0 {
				p.Newline(indent)
			}
			p.Entry(d.Kind, item, indent)
		}
	default:
		p.bracketed(d, indent)
	}
}

// AsBlock reports whether d is written as a YAML block, which cannot start on its key's line.
func (l Layout) AsBlock(d Draft) bool {
	return l.Block && !d.Inline && (len(d.Items) > 0 || d.Open && d.Kind == syntax.Array)
}

func (p *Pen) call(d Draft, indent string) {
	p.Write(d.Call)
	d.Call = ""
	if d.WithID {
		p.Write(" ")
		p.text(Draft{Open: true})
		p.Write(" ")
	}
	if d.isContainer() {
		p.Value(d, indent)
		return
	}
	p.Write("(")
	p.Value(d, indent)
	p.Write(")")
}

func (p *Pen) text(d Draft) {
	if !d.Open {
		p.Write(Quote(p.Format, d.Text, ""))
		return
	}
	quote := `"`
	if p.Format == syntax.YAML {
		quote = ""
	}
	p.Write(quote + d.Text)
	p.stop(d.Choices...)
	p.Write(quote)
}

// Entry writes a member with its key, or a list's item; in is the kind of its container.
func (p *Pen) Entry(in syntax.Kind, d Draft, indent string) {
	switch {
	case in == syntax.Array && p.Block:
		p.Write("- ")
		indent += "  "
	case in == syntax.Array:
	case p.Format == syntax.Lua:
		p.Write(QuoteKey(p.Format, d.Key, "") + " = ")
	case p.AsBlock(d):
		p.Write(QuoteKey(p.Format, d.Key, "") + ":")
		indent += p.Unit
		p.Newline(indent)
	default:
		p.Write(QuoteKey(p.Format, d.Key, "") + ": ")
	}
	p.Value(d, indent)
}

func (p *Pen) bracketed(d Draft, indent string) {
	opener, closer := "{", "}"
	if d.Kind == syntax.Array && p.Format != syntax.Lua {
		opener, closer = "[", "]"
	}
	block := p.Block
	p.Block = false
	defer func() { p.Block = block }()
	inline := d.Inline || p.Format == syntax.YAML
	pad := ""
	if p.Format == syntax.Lua && len(d.Items) > 0 {
		pad = " "
	}
	p.Write(opener)
	if len(d.Items) == 0 && d.Open {
		p.stop()
	}
	for i, item := range d.Items {
		if i > 0 {
			p.Write(",")
		}
		switch {
		case !inline:
			p.Newline(indent + p.Unit)
		case i > 0:
			p.Write(" ")
		default:
			p.Write(pad)
		}
		item.Inline = item.Inline || inline
		p.Entry(d.Kind, item, indent+p.Unit)
	}
	if inline {
		p.Write(pad)
	} else if len(d.Items) > 0 {
		if p.Format == syntax.Lua {
			p.Write(",")
		}
		p.Newline(indent)
	}
	p.Write(closer)
}

// Result returns the plain text, and the snippet if it has any stops.
func (p *Pen) Result() (plain, snippet string) {
	if p.stops == 0 {
		return p.plain.String(), ""
	}
	return p.plain.String(), p.snippet.String()
}
