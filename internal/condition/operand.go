package condition

import (
	"slices"
	"strings"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/syntax/json"
)

func (p *parser) startsPath() bool {
	root, _, _ := strings.Cut(p.word(), ".")
	return root == "ctx" || strings.HasPrefix(p.text[p.at:], "$")
}

func (p *parser) path() term {
	start := p.at
	path := blueprint.Path{Ctx: p.text[start] != '$'}
	p.at += len(path.String())
	for p.at < len(p.text) && (p.text[p.at] == '.' || p.text[p.at] == '[') {
		path.Keys = append(path.Keys, p.key())
	}
	if word := p.word(); word != "" && len(path.Keys) == 0 {
		p.fail(p.at, p.at+len(word), "`.` or `[` must come before this key")
	}
	if again, err := blueprint.ParsePath(path.String()); err != nil || !again.Equal(path) {
		p.fail(start, p.at, "the engine has no way to spell this path")
	}
	t := p.newPath(start, path)
	p.paths = append(p.paths, Path{Range{start, p.at}, t.expr.(*blueprint.PathExpr)})
	return t
}

// key reads `.key` or `["key"]`. As in any path, a key has no escapes. One that
// holds a double quote goes in single quotes, in which two of those stand for one.
func (p *parser) key() string {
	start := p.at
	if p.text[start] == '.' {
		p.at = len(p.text) - len(strings.TrimLeftFunc(p.text[start+1:], inKey))
		if p.at > start+1 {
			return p.text[start+1 : p.at]
		}
		start = p.at
		if !strings.HasPrefix(p.text[start:], "[") {
			p.fail(start-1, start, "a key must follow `.`")
			return ""
		}
	}
	if !strings.HasPrefix(p.text[start:], `["`) && !strings.HasPrefix(p.text[start:], `['`) {
		p.fail(start, start+1, "a key in brackets goes in quotes, and a path cannot look inside a list")
		return ""
	}
	quote, inside := p.text[start+1:start+2], start+2
	length := strings.Index(p.text[inside:], quote+"]")
	if length < 0 {
		p.fail(start, inside, "this bracket is never closed by `%s]`", quote)
		return ""
	}
	key := p.text[inside : inside+length]
	if quote == "'" {
		key = strings.ReplaceAll(key, "''", "'")
	}
	p.at = inside + length + 2
	return key
}

func (p *parser) startsValue() bool {
	if word := p.word(); word != "" {
		return word == "true" || word == "false" || word == "null"
	}
	return p.at < len(p.text) && strings.IndexByte(`"'[{-0123456789`, p.text[p.at]) >= 0
}

// value reads a JSON value, whose strings may take single quotes.
func (p *parser) value() *syntax.Node {
	start := p.skipSpace()
	var children []*syntax.Node
	kind := syntax.Array
	switch {
	case p.startsPath():
		p.fail(start, start+1, "a list or an object holds only fixed values, and no path")
	case !p.startsValue():
		p.unexpected("a value")
	case p.take("["):
		p.list(start, "]", func() { children = append(children, p.value()) })
	case p.take("{"):
		kind = syntax.Object
		p.list(start, "}", func() { children = append(children, p.member(children)) })
	default:
		return p.scalar()
	}
	return p.container(kind, start, children...)
}

func (p *parser) member(earlier []*syntax.Node) *syntax.Node {
	start := p.skipSpace()
	key := p.value()
	switch {
	case key.Kind != syntax.String:
		p.fail(start, p.at, "the key of an object goes in quotes")
	case slices.ContainsFunc(earlier, func(n *syntax.Node) bool { return n.Key == key.Text }):
		p.fail(start, p.at, "the key %s stands twice in this object", syntax.Quote(key.Text))
	case !p.take(":"):
		p.unexpected("`:`")
	}
	return syntax.Keyed(key.Text, p.value())
}

// scalar finds the end of a string, a number or a word, and has the JSON reader read it.
func (p *parser) scalar() *syntax.Node {
	start := p.at
	literal := p.word()
	switch first := p.text[start]; {
	case literal != "":
		p.at += len(literal)
	case first == '"' || first == '\'':
		literal = p.quoted(first)
	default:
		for p.at++; p.at < len(p.text) && inNumber(p.text[p.at-1], p.text[p.at]); {
			p.at++
		}
		literal = p.text[start:p.at]
	}
	doc := json.Parse(&diag.File{Text: literal})
	switch {
	case literal == "-":
		p.fail(start, p.at, "only a number takes a sign: subtract from 0")
	case len(doc.Problems) > 0 && literal[0] == '"':
		p.fail(start, p.at, "%s", doc.Problems[0].Message)
	case len(doc.Problems) > 0:
		p.fail(start, p.at, "%s is not a number that the engine reads", syntax.Quote(literal))
	}
	return &syntax.Node{Kind: doc.Root.Kind, Text: doc.Root.Text, Span: p.span(start, p.at)}
}

func inNumber(previous, c byte) bool {
	if c == '+' || c == '-' {
		return previous == 'e' || previous == 'E'
	}
	return strings.IndexByte("0123456789.eE", c) >= 0
}

// quoted moves past a string, and returns it in double quotes.
func (p *parser) quoted(quote byte) string {
	start := p.at
	literal := []byte{'"'}
	for p.at++; p.at < len(p.text); p.at++ {
		switch c := p.text[p.at]; {
		case c == quote:
			p.at++
			return string(literal) + `"`
		case c == '"':
			literal = append(literal, '\\', c)
		case c == '\\' && p.at+1 < len(p.text):
			p.at++
			if p.text[p.at] != '\'' {
				literal = append(literal, c)
			}
			literal = append(literal, p.text[p.at])
		default:
			literal = append(literal, c)
		}
	}
	p.fail(start, start+1, "this string is never closed")
	return `""`
}
