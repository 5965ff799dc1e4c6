// Package parse turns Lua 5.4 text into an ast.Chunk. It refuses what Lua's own
// compiler refuses, and stops at the first mistake: a script cannot half run.
package parse

import (
	"strings"

	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/syntax/lua/ast"
	"github.com/bpc/bpc/internal/syntax/lua/token"
)

// The limits of Lua's own compiler.
const (
	maxLevels    = 198
	maxLocals    = 200
	maxUpvalues  = 255
	maxRegisters = 255
)

// Options say what kind of text is parsed.
type Options struct {
	// Outer is the call of `load` that the text was given to, if it was.
	Outer *ast.Site
	// Expression reads the text as if `return` stood before it.
	Expression bool
	// Shebang skips a first line that starts with #, as Lua does in files that it opens itself.
	Shebang bool
	// Tick, if set, is called for each token, with the effort that a numeral takes. It may
	// panic to stop the parser.
	Tick func(effort int)
}

type parser struct {
	Options
	file      *diag.File
	chunk     *ast.Chunk
	tok, prev token.Token
	fn        *function
	levels    int
	// outdented are the openers whose closers stand further left, as if meant for outer ones.
	outdented []pair
}

// Parse returns the chunk in a file, or the first mistake in it.
func Parse(f *diag.File, opts Options) (chunk *ast.Chunk, err *Error) {
	p := &parser{Options: opts, file: f, chunk: &ast.Chunk{File: f}}
	defer func() {
		if r := recover(); r != nil {
			var ok bool
			if err, ok = r.(*Error); !ok {
				panic(r)
			}
		}
	}()
	if opts.Shebang && strings.HasPrefix(f.Text, "#") {
		p.tok.End = f.Line(1).End
	} else if strings.HasPrefix(f.Text, "#!") {
		panic(p.error(f.Line(1), "unexpected symbol near '#'",
			"a Blueprint cannot start with `#!`: the engine does not skip this line", "remove it"))
	}
	p.advance()
	main := &ast.Function{Site: p.site(p.tok, ast.Computed), Vararg: true}
	p.openFunction(main)
	p.fn.upvalues = []*ast.Variable{{Name: "_ENV"}}
	if opts.Expression {
		p.add(p.returned(p.tok))
	} else {
		p.statements()
	}
	if p.tok.Kind != token.EOF {
		p.expected("<eof>", "the end of the file")
	}
	p.closeFunction()
	p.chunk.Main = main
	return p.chunk, nil
}

// Comments returns the spans of a file's comments, even if it does not parse.
func Comments(f *diag.File) []diag.Span {
	var spans []diag.Span
	for t := token.Next(f.Text, 0); t.Kind != token.EOF; t = token.Next(f.Text, t.End) {
		if t.Kind == token.Comment {
			spans = append(spans, f.Span(t.Start, t.End))
		}
	}
	return spans
}

// advance moves to the next token and returns the one it leaves.
func (p *parser) advance() token.Token {
	if p.Tick != nil {
		p.Tick(0)
	}
	p.prev, p.tok = p.tok, p.peek()
	if p.tok.Unclosed {
		p.unclosed()
	}
	return p.prev
}

func (p *parser) peek() token.Token {
	t := token.Next(p.file.Text, p.tok.End)
	for t.Kind == token.Comment && !t.Unclosed {
		t = token.Next(p.file.Text, t.End)
	}
	return t
}

// is tests for a keyword or a symbol; no other token has such a text.
func (p *parser) is(text string) bool { return p.tok.Text == text }

func (p *parser) accept(text string) bool {
	found := p.is(text)
	if found {
		p.advance()
	}
	return found
}

func (p *parser) expect(text string) {
	if !p.accept(text) {
		p.expected("'"+text+"'", "`"+text+"`")
	}
}

func (p *parser) name() token.Token {
	if p.tok.Kind != token.Name {
		p.expected("<name>", "a name")
	}
	return p.advance()
}

func (p *parser) span(t token.Token) diag.Span { return p.file.Span(t.Start, t.End) }

func (p *parser) site(t token.Token, form ast.Form) ast.Site {
	return ast.Site{Span: p.span(t), Outer: p.Outer, Form: form}
}

// since returns the site from an offset to the end of the last token read.
func (p *parser) since(start int) ast.Site {
	return ast.Site{Span: p.file.Span(start, max(start, p.prev.End)), Outer: p.Outer}
}

func (p *parser) deeper() {
	p.levels++
	if p.levels > maxLevels {
		p.fail(p.tok, "C stack overflow", "this is nested about 200 levels deep, which Lua cannot read",
			"move the inner parts into local variables")
	}
}
