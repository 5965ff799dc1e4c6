package yaml

import (
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/token"

	"github.com/bpc/bpc/diag"
)

// follow lists the items of goccy's AST, finding each in the source in turn. It
// reports false if there is no AST, or if some node does not stand where libyaml
// would look for it: goccy lets through mistakes that the engine does not.
func follow(f *diag.File, start, end int) (*scanner, bool) {
	body := parseAST(f.Text[start:end])
	if body == nil {
		return nil, false
	}
	s := newScanner(f, start, end)
	s.trial = true
	s.header()
	ok := s.followValue(body, place{indent: -1, at: s.pos})
	s.skip()
	return s, ok && s.pos == end && s.mistakes == 0 && len(s.tabs) == 0 && s.refusal == nil
}

// followAnchor moves past n's anchor, if it has one, and returns the node under it.
func (s *scanner) followAnchor(n ast.Node, in place) (value ast.Node, p *props, ok bool) {
	s.skip()
	anchor, anchored := n.(*ast.AnchorNode)
	if !anchored {
		return n, nil, true
	}
	ok = s.at(s.pos) == '&' && (!s.fresh() || s.belongs(in)) && s.prop(&p)
	s.skip()
	return anchor.Value, p, ok
}

func isEmpty(n ast.Node) bool { return n.GetToken().Type == token.ImplicitNullType }

// followValue finds a value that is not inside brackets.
func (s *scanner) followValue(n ast.Node, in place) bool {
	if in.compact {
		s.checkSeparator()
	}
	n, p, ok := s.followAnchor(n, in)
	if absent := s.done() || s.fresh() && !s.belongs(in); absent || !ok {
		s.pushEmpty(in.at, p)
		return ok && isEmpty(n)
	}
	opens := s.fresh() || in.compact && p == nil
	switch n := n.(type) {
	case *ast.MappingNode:
		if !n.IsFlowStyle {
			return opens && s.followMapping(n, p)
		}
	case *ast.SequenceNode:
		if !n.IsFlowStyle {
			return opens && s.followSequence(n, p)
		}
	case *ast.LiteralNode:
		h, ok := s.blockHeaderAt(s.pos)
		if ok {
			it := s.blockScalar(h, in.indent)
			it.props = p
			s.push(it)
		}
		return ok
	}
	return s.followInline(n, in.indent, p) && s.mayFollowValue(s.pos)
}

// atEntry moves to a collection's i-th key or dash, and reports whether it lines up.
func (s *scanner) atEntry(i, column int) bool {
	s.skip()
	return i == 0 || !s.done() && s.fresh() && s.column() == column
}

func (s *scanner) followSequence(n *ast.SequenceNode, p *props) bool {
	index, column := s.open(list, s.pos, p), s.column()
	for i, value := range n.Values {
		if !s.atEntry(i, column) || !s.indicator(s.pos, '-') {
			return false
		}
		s.pos++
		if !s.followValue(value, place{indent: column, at: s.pos, compact: true}) {
			return false
		}
	}
	s.close(index)
	return true
}

func (s *scanner) followMapping(n *ast.MappingNode, p *props) bool {
	index, column := s.open(object, s.pos, p), s.column()
	for i, member := range n.Values {
		if !s.atEntry(i, column) || !s.followKey(member.Key, column, i+1) || !s.endsWord(s.pos) ||
			!s.followValue(member.Value, place{indent: column, at: s.pos, member: true}) {
			return false
		}
	}
	s.close(index)
	return true
}

// followKey finds an object's count-th key, and moves past its `:`.
func (s *scanner) followKey(n ast.Node, indent, count int) bool {
	line := s.line
	key, ok := s.followScalar(n, indent, nil)
	colon := s.pastBlanks(s.pos)
	if !ok || s.line != line || s.at(colon) != ':' {
		return false
	}
	s.checkKeyLength(key.start, colon)
	s.pushKey(key, count)
	s.pos = colon + 1
	return true
}

// followScalar finds an alias, or quoted or unquoted text.
func (s *scanner) followScalar(n ast.Node, indent int, p *props) (item, bool) {
	t := n.GetToken()
	first := t.Value
	switch t.Type {
	case token.DoubleQuoteType:
		first = `"`
	case token.SingleQuoteType:
		first = "'"
	default:
	}
	if _, scalar := n.(ast.ScalarNode); !scalar || first == "" || s.at(s.pos) != first[0] || s.done() {
		return item{}, false
	}
	it, cut, ok := s.scalar(indent, p, false)
	return it, ok && !cut
}

// followInline finds a scalar, or a collection in brackets.
func (s *scanner) followInline(n ast.Node, indent int, p *props) bool {
	switch n := n.(type) {
	case *ast.SequenceNode:
		return s.followBrackets(list, "[]", p, len(n.Values), func(i int) bool {
			return s.followInBrackets(n.Values[i], indent)
		})
	case *ast.MappingNode:
		return s.followBrackets(object, "{}", p, len(n.Values), func(i int) bool {
			return s.followKey(n.Values[i].Key, indent, i+1) && s.followInBrackets(n.Values[i].Value, indent)
		})
	}
	it, ok := s.followScalar(n, indent, p)
	s.push(it)
	return ok
}

func (s *scanner) followInBrackets(n ast.Node, indent int) bool {
	n, p, ok := s.followAnchor(n, place{indent: -1})
	return ok && s.followInline(n, indent, p)
}

// followBrackets finds a pair of brackets, and the commas between their entries.
func (s *scanner) followBrackets(f form, pair string, p *props, count int, entry func(int) bool) bool {
	if s.at(s.pos) != pair[0] {
		return false
	}
	index := s.open(f, s.pos, p)
	s.closers = append(s.closers, pair[1])
	s.pos++
	s.skip()
	for i := range count {
		if !entry(i) {
			return false
		}
		if s.skip(); s.at(s.pos) == ',' {
			s.pos++
			s.skip()
		} else if i < count-1 {
			return false
		}
	}
	if s.at(s.pos) != pair[1] {
		return false
	}
	s.closers = s.closers[:len(s.closers)-1]
	s.pos++
	s.last = s.pos
	s.close(index)
	return true
}
