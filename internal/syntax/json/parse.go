// Package json reads strict RFC 8259 JSON into the tree, and reads on past mistakes.
package json

import (
	"fmt"
	"strings"

	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/syntax"
)

// Parse reads f.
func Parse(f *diag.File) *syntax.Document {
	first := parse(f, false)
	if !first.Garbled || first.final {
		return &first.Document
	}
	// A missing bracket shows only much later. Indentation says where it belongs.
	if second := parse(f, true); !second.Garbled {
		return &second.Document
	}
	return &first.Document
}

type parser struct {
	syntax.Document
	text  string
	at    int
	depth int
	count int
	slips int
	// final is set when a limit, and no doubt about the nesting, left the tree garbled.
	final bool
	// byIndent lets a dedented line close the containers that are open.
	byIndent bool
	// lineStart and indent describe the line that the parser is on.
	lineStart, indent int
	// openEnd is the end of the last string that its line did not close.
	openEnd int

	nodes      []syntax.Node  // slab of unused nodes
	lists      []*syntax.Node // slab for lists of children
	open       []*syntax.Node // children of the containers being read
	duplicates []duplicate
}

func parse(f *diag.File, byIndent bool) *parser {
	p := &parser{Document: syntax.Document{File: f}, text: f.Text, byIndent: byIndent}
	p.indent = len(p.text) - len(strings.TrimLeft(p.text, " \t"))
	p.space()
	if p.at == len(p.text) {
		p.Document = *syntax.Unreadable(f, diag.Diagnostic{Rule: "syntax-error", Span: f.Span(0, 0), Message: "the file is empty"})
		return p
	}
	p.Root = p.value()
	p.space()
	if p.at < len(p.text) {
		p.garble(p.token(), "a JSON file holds one value, and there is more after it",
			"look for an extra closing bracket, or a missing opening one, above")
	}
	if p.Root.Kind == syntax.Invalid {
		p.Garbled = true
	}
	if len(p.Problems) >= shownSlips {
		p.Problems, p.final, p.Garbled = foldSlips(p.Problems), p.final || !p.Garbled, true
	}
	if !p.Garbled {
		p.reportDuplicates()
	}
	return p
}

// slip reports a mistake that leaves the nesting in no doubt.
func (p *parser) slip(span diag.Span, message, help string, fixes ...diag.Fix) {
	if p.Garbled {
		return
	}
	if len(fixes) > 0 && p.openEnd > 0 && fixes[0].Edits[0].Span.Start == p.openEnd {
		fixes = nil // what it added would be part of the string
	}
	p.Problems = append(p.Problems, diag.Diagnostic{Rule: "syntax-error", Span: span, Message: message, Help: help, Fixes: fixes})
	p.slips++
	p.Garbled = p.slips >= maxSlips
}

// garble reports a mistake after which nothing more is reported.
func (p *parser) garble(span diag.Span, message, help string) {
	p.slip(span, message, help)
	p.Garbled = true
}

// stop ends the reading at a limit.
func (p *parser) stop(problem diag.Diagnostic) {
	if !p.Garbled {
		p.Problems = append(p.Problems, problem)
	}
	p.Garbled, p.final, p.at = true, true, len(p.text)
}

func (p *parser) fix(title string, safe bool, start, end int, text string) diag.Fix {
	return diag.Fix{Title: title, Safe: safe, Edits: []diag.Edit{{Span: p.File.Span(start, end), NewText: text}}}
}

func (p *parser) node(kind syntax.Kind, start, end int) *syntax.Node {
	if len(p.nodes) == 0 {
		p.nodes = make([]syntax.Node, min(63+p.count, 256))
	}
	n := &p.nodes[0]
	p.nodes = p.nodes[1:]
	n.Kind, n.Span = kind, p.File.Span(start, end)
	syntax.SetFormat(n, syntax.JSON)
	p.count++
	if p.count > syntax.MaxNodes {
		p.stop(syntax.TooMany(n.Span))
	}
	return n
}

// peek returns the next byte, or 0 at the end.
func (p *parser) peek() byte {
	if p.at < len(p.text) {
		return p.text[p.at]
	}
	return 0
}

func (p *parser) value() *syntax.Node {
	switch p.peek() {
	case '{':
		return p.container(syntax.Object, '}')
	case '[':
		return p.container(syntax.Array, ']')
	}
	return p.scalar()
}

func (p *parser) container(kind syntax.Kind, closer byte) *syntax.Node {
	start, indent := p.at, p.indent
	p.at++
	n := p.node(kind, start, start+1)
	if p.depth == syntax.MaxDepth {
		p.stop(syntax.TooDeep(n.Span))
		n.Kind = syntax.Invalid
		return n
	}
	p.depth++
	mark := len(p.open)
	p.children(n, closer, indent)
	p.depth--

	children := p.open[mark:]
	if kind == syntax.Object {
		children = p.dropDuplicates(children)
	}
	if len(p.lists) < len(children) {
		p.lists = make([]*syntax.Node, max(len(children), min(63+p.count, 255)))
	}
	size := copy(p.lists, children)
	syntax.Adopt(n, p.lists[:size:size])
	p.lists, p.open = p.lists[size:], p.open[:mark]
	return n
}

// children reads up to n's closer, and leaves the children on p.open.
func (p *parser) children(n *syntax.Node, closer byte, indent int) {
	comma := -1 // the comma since the last child
	for first := true; ; {
		p.space()
		c := p.peek()
		switch {
		case p.at == len(p.text):
			p.unclosed(n, closer)
			return
		case p.byIndent && p.at == p.lineStart+p.indent && (p.indent < indent || p.indent == indent && c != closer):
			p.closeByIndent(n, closer, indent)
			return
		case c == closer:
			if comma >= 0 {
				p.slip(p.File.Span(comma, comma+1), "JSON allows no comma before a closing bracket",
					"remove the comma", p.fix("remove the comma", true, comma, comma+1, ""))
			}
			p.at++
			n.Span.End = p.at
			return
		case c == '}' || c == ']':
			n.Partial = true
			p.garble(p.token(), fmt.Sprintf("found `%c` where `%c` should close %s", c, closer, p.opening(n)),
				"look for a missing or an extra bracket above")
			return
		case c == ',':
			if !first && comma < 0 {
				comma = p.at
			} else if !p.Garbled { // commas are no values, so no limit ends a run of them
				p.slip(p.token(), "there is no value before this comma",
					"remove the comma", p.fix("remove the comma", false, p.at, p.at+1, ""))
			}
			p.at++
			continue
		}
		if p.child(n, !first && comma < 0) {
			first, comma = false, -1
		}
	}
}

func (p *parser) opening(n *syntax.Node) string {
	return fmt.Sprintf("the `%s` of line %d", p.text[n.Span.Start:n.Span.Start+1], p.File.Position(n.Span.Start).Line)
}

func (p *parser) unclosed(n *syntax.Node, closer byte) {
	n.Partial = true
	if !p.Garbled {
		end := len(strings.TrimRight(p.text, " \t\r\n"))
		p.garble(p.File.Span(end, end), "the file ends before "+p.opening(n)+" is closed",
			fmt.Sprintf("add the missing `%c`, or restore the rest of the file", closer))
	}
	n.Span.End = len(p.text)
}

// closeByIndent ends n after its last child, and hands what follows back to its parent.
func (p *parser) closeByIndent(n *syntax.Node, closer byte, indent int) {
	n.Partial = true
	end := n.Span.End
	p.slip(p.File.Span(n.Span.Start, n.Span.Start+1), fmt.Sprintf("this `%s` is never closed", p.text[n.Span.Start:n.Span.Start+1]),
		fmt.Sprintf("add `%c` after line %d", closer, p.File.Position(end).Line),
		p.fix(fmt.Sprintf("add `%c`", closer), false, end, end, string(closer)))
	// One dedent too many means that the file is not laid out by its nesting.
	if p.slips > 3 {
		p.Garbled = true
	}
	p.at, p.lineStart, p.indent = end, -1, indent
}

// child reads one item or member of n, and reports whether there was one.
func (p *parser) child(n *syntax.Node, needsComma bool) bool {
	c := p.peek()
	if c == ':' || n.Kind == syntax.Object && (c == '{' || c == '[') {
		message := "found `:` where a value should be"
		if n.Kind == syntax.Object {
			message = fmt.Sprintf("found `%c` where a key should be", c)
		}
		p.garble(p.token(), message, "look for a missing key, quote or bracket before it")
		n.Partial = true
		if c == ':' {
			p.at++
		} else {
			p.value()
		}
		n.Span.End = p.at
		return false
	}
	if end := n.Span.End; needsComma && !n.Partial {
		if end == p.at && p.text[end-1] == '"' || c != '"' && n.Kind == syntax.Object && p.lineStart < end {
			p.garble(p.token(), "found more text after a value, where a comma should be", "a quote inside a string is written `\\\"`")
		} else {
			p.slip(p.File.Span(end, end), "a comma is missing after this value",
				"add the comma", p.fix("add the comma", p.lineStart > end, end, end, ","))
		}
	}
	var child *syntax.Node
	if n.Kind == syntax.Object {
		child = p.member()
	} else {
		child = p.value()
	}
	n.Span.End = p.at
	if child != nil {
		n.Span.End = child.Span.End
		p.open = append(p.open, child)
	}
	if child == nil || child.Kind == syntax.Invalid {
		n.Partial = true
	}
	return true
}

// member reads `"key": value`; it is nil if there is only a key.
func (p *parser) member() *syntax.Node {
	key, span, closed := p.key()
	if !closed {
		return nil
	}
	line, indent := p.lineStart, p.indent
	p.space()
	if p.peek() != ':' {
		if p.lineStart != line || strings.IndexByte(",}]\x00", p.peek()) >= 0 {
			p.cutShort(span, "the key "+syntax.Quote(key)+" has no `:` and no value")
			p.at, p.lineStart, p.indent = span.End, line, indent
			return nil
		}
		if p.peek() == '=' {
			p.slip(p.File.Span(p.at, p.at+1), "JSON has `:` after a key, not `=`",
				"write `:`", p.fix("change to `:`", true, p.at, p.at+1, ":"))
			p.at++
		} else {
			p.slip(p.File.Span(span.End, span.End), "`:` is missing after the key "+syntax.Quote(key),
				"add the colon", p.fix("add `:`", false, span.End, span.End, ":"))
		}
	} else {
		p.at++
	}
	colon := p.at
	var value *syntax.Node
	p.space()
	if strings.IndexByte(",}]\x00", p.peek()) >= 0 || p.lineStart != line && p.atKey() {
		p.cutShort(span, "the key "+syntax.Quote(key)+" has no value")
		p.at, p.lineStart, p.indent = colon, line, indent
		value = p.node(syntax.Invalid, colon, colon)
	} else {
		value = p.value()
	}
	syntax.SetKey(value, key, span, syntax.JSON)
	return value
}

// cutShort reports an unfinished member, unless the end of the file explains it.
func (p *parser) cutShort(span diag.Span, message string) {
	if p.at < len(p.text) {
		p.slip(span, message, "give it a value, or remove it")
	}
}

// atKey reports whether a quoted key and its colon come next.
func (p *parser) atKey() bool {
	rest, quoted := strings.CutPrefix(p.text[p.at:], `"`)
	end := strings.IndexAny(rest, "\"\\\n")
	return quoted && end >= 0 && strings.HasPrefix(rest[end:], `":`)
}
