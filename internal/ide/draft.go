package ide

import (
	"strconv"
	"strings"

	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/syntax/edit"
)

// A draft is a value to be written into a file, in whichever notation that has.
type draft struct {
	key  string
	kind syntax.Kind // Invalid leaves the value to the author
	text string
	// open puts a tab stop after a string's text, in an empty container, or on another scalar.
	open bool
	// choices are offered at an open string's tab stop, in place of its text.
	choices []string
	// inline keeps a container on one line.
	inline bool
	// call names the Lua builder that takes the value.
	call string
	// withID puts an open string between the builder and its table.
	withID bool
	items  []draft
}

func str(key, text string) draft { return draft{key: key, kind: syntax.String, text: text} }

func object(key string, members ...draft) draft {
	return draft{key: key, kind: syntax.Object, items: members}
}

func (d draft) inlined() draft {
	d.inline = true
	return d
}

// A layout is how text is laid out at some place in a file.
type layout struct {
	format syntax.Format
	// block is set in YAML outside any brackets.
	block bool
	// margin is the indentation of the line, and hang what later lines need on top of it.
	margin, hang string
	unit, eol    string
}

func layoutAt(f *diag.File, format syntax.Format, offset int) layout {
	l := layout{format: format, margin: marginOf(f.Text[lineStart(f.Text, offset):offset]), unit: "  ", eol: "\n"}
	if i := strings.IndexByte(f.Text, '\n'); i > 0 && f.Text[i-1] == '\r' {
		l.eol = "\r\n"
	}
	if format == syntax.YAML {
		return l
	}
	for line := range strings.Lines(f.Text) {
		if margin := marginOf(line); margin != "" && strings.TrimSpace(line) != "" {
			l.unit = margin[:min(len(margin), 8)]
			break
		}
	}
	return l
}

// A pen writes drafts as plain text and as a snippet at once.
type pen struct {
	layout
	plain, snippet strings.Builder
	stops          int
}

var snippetEscaper = strings.NewReplacer(`\`, `\\`, `$`, `\$`)

func (p *pen) write(text string) {
	p.plain.WriteString(text)
	p.snippet.WriteString(snippetEscaper.Replace(text))
}

func (p *pen) newline(indent string) {
	p.plain.WriteString(p.eol + p.margin + indent)
	p.snippet.WriteString(p.eol + indent)
}

// stop writes a tab stop. Its choices are words, which need no escapes.
func (p *pen) stop(choices ...string) {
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

// value writes d where its first line begins; indent is that of its later lines.
func (p *pen) value(d draft, indent string) {
	switch {
	case d.call != "":
		p.call(d, indent)
	case d.kind == syntax.Invalid:
		p.stop()
	case d.kind == syntax.String:
		p.text(d)
	case d.kind != syntax.Array && d.kind != syntax.Object && d.open:
		p.stop(d.text)
	case d.kind != syntax.Array && d.kind != syntax.Object:
		p.write(d.text)
	case p.asBlock(d):
		for i, item := range d.items {
			if i > 0 {
				p.newline(indent)
			}
			p.entry(d.kind, item, indent)
		}
	default:
		p.bracketed(d, indent)
	}
}

func (p *pen) asBlock(d draft) bool { return p.block && !d.inline && len(d.items) > 0 }

func (p *pen) call(d draft, indent string) {
	p.write(d.call)
	d.call = ""
	if d.withID {
		p.write(" ")
		p.text(draft{open: true})
		p.write(" ")
	}
	if d.kind == syntax.Array || d.kind == syntax.Object {
		p.value(d, indent)
		return
	}
	p.write("(")
	p.value(d, indent)
	p.write(")")
}

func (p *pen) text(d draft) {
	if !d.open {
		p.write(edit.Quote(p.format, d.text, ""))
		return
	}
	quote := `"`
	if p.format == syntax.YAML {
		quote = ""
	}
	p.write(quote + d.text)
	p.stop(d.choices...)
	p.write(quote)
}

// entry writes a member with its key, or a list's item.
func (p *pen) entry(in syntax.Kind, d draft, indent string) {
	switch {
	case in == syntax.Array && p.block:
		p.write("- ")
		indent += "  "
	case in == syntax.Array:
	case p.format == syntax.Lua:
		p.write(edit.QuoteKey(p.format, d.key, "") + " = ")
	case p.asBlock(d):
		p.write(edit.QuoteKey(p.format, d.key, "") + ":")
		indent += p.unit
		p.newline(indent)
	default:
		p.write(edit.QuoteKey(p.format, d.key, "") + ": ")
	}
	p.value(d, indent)
}

func (p *pen) bracketed(d draft, indent string) {
	opener, closer := "{", "}"
	if d.kind == syntax.Array && p.format != syntax.Lua {
		opener, closer = "[", "]"
	}
	block := p.block
	p.block = false
	defer func() { p.block = block }()
	inline := d.inline || p.format == syntax.YAML
	pad := ""
	if p.format == syntax.Lua && len(d.items) > 0 {
		pad = " "
	}
	p.write(opener)
	if len(d.items) == 0 && d.open {
		p.stop()
	}
	for i, item := range d.items {
		if i > 0 {
			p.write(",")
		}
		switch {
		case !inline:
			p.newline(indent + p.unit)
		case i > 0:
			p.write(" ")
		default:
			p.write(pad)
		}
		item.inline = item.inline || inline
		p.entry(d.kind, item, indent+p.unit)
	}
	if inline {
		p.write(pad)
	} else if len(d.items) > 0 {
		if p.format == syntax.Lua {
			p.write(",")
		}
		p.newline(indent)
	}
	p.write(closer)
}

// result returns the plain text, and the snippet if it has any stops.
func (p *pen) result() (plain, snippet string) {
	if p.stops == 0 {
		return p.plain.String(), ""
	}
	return p.plain.String(), p.snippet.String()
}
