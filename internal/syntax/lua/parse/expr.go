package parse

import (
	"strconv"

	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/syntax/lua/ast"
	"github.com/bpc/bpc/internal/syntax/lua/token"
)

// An operator binds its left and its right operand with these strengths.
type operator struct {
	op          ast.Op
	left, right int
}

const unaryStrength = 12

var (
	unary  = map[string]ast.Op{"-": ast.Negate, "not": ast.Not, "#": ast.Length, "~": ast.BitNot}
	binary = map[string]operator{
		"or": {ast.Or, 1, 1}, "and": {ast.And, 2, 2},
		"==": {ast.Equal, 3, 3}, "~=": {ast.NotEqual, 3, 3},
		"<": {ast.Less, 3, 3}, "<=": {ast.LessEqual, 3, 3}, ">": {ast.Greater, 3, 3}, ">=": {ast.GreaterEqual, 3, 3},
		"|": {ast.BitOr, 4, 4}, "~": {ast.BitXor, 5, 5}, "&": {ast.BitAnd, 6, 6},
		"<<": {ast.ShiftLeft, 7, 7}, ">>": {ast.ShiftRight, 7, 7},
		"..": {ast.Join, 9, 8}, "+": {ast.Add, 10, 10}, "-": {ast.Sub, 10, 10},
		"*": {ast.Mul, 11, 11}, "/": {ast.Div, 11, 11}, "//": {ast.FloorDiv, 11, 11}, "%": {ast.Mod, 11, 11},
		"^": {ast.Pow, 14, 13},
	}
)

func (p *parser) expression() ast.Expr { return p.operation(0) }

func (p *parser) expressions() []ast.Expr {
	list := []ast.Expr{p.expression()}
	for p.accept(",") {
		list = append(list, p.expression())
		if len(list) >= maxRegisters {
			p.fail(p.prev, "function or expression needs too many registers"+p.near(),
				"this list of values is longer than Lua allows", "put the values in a table")
		}
	}
	return list
}

// operation reads operands joined by operators that bind more strongly than limit.
func (p *parser) operation(limit int) ast.Expr {
	p.deeper()
	start := p.tok.Start
	var e ast.Expr
	if op, ok := unary[p.tok.Text]; ok {
		p.advance()
		operand := p.operation(unaryStrength)
		e = &ast.Unary{Site: p.since(start), Op: op, Operand: operand}
	} else {
		e = p.operand()
	}
	for o := binary[p.tok.Text]; o.left > limit; o = binary[p.tok.Text] {
		p.advance()
		right := p.operation(o.right)
		if o.op != ast.Join {
			e = &ast.Binary{Site: p.since(start), Op: o.op, Left: e, Right: right}
		} else if chain, ok := right.(*ast.Concat); ok {
			e = &ast.Concat{Site: p.since(start), Parts: append([]ast.Expr{e}, chain.Parts...)}
		} else {
			e = &ast.Concat{Site: p.since(start), Parts: []ast.Expr{e, right}}
		}
	}
	p.levels--
	return e
}

func (p *parser) operand() ast.Expr {
	switch t := p.tok; {
	case t.Kind == token.Number:
		return p.number()
	case t.Kind == token.String:
		return p.text(ast.Literal)
	case p.is("{"):
		return p.table()
	case p.accept("nil"):
		return &ast.Nil{Site: p.site(t, ast.Literal)}
	case p.accept("true"), p.accept("false"):
		return &ast.Bool{Site: p.site(t, ast.Literal), Value: t.Text == "true"}
	case p.accept("function"):
		return p.function(t, false)
	case p.is("..."):
		if !p.fn.node.Vararg {
			p.fail(t, "cannot use '...' outside a vararg function"+p.near(),
				"`...` is used in a function that does not take it", "add `...` to the function's parameters")
		}
		return &ast.Vararg{Site: p.site(p.advance(), ast.Computed)}
	}
	return p.suffixed("a value")
}

func (p *parser) number() ast.Expr {
	n, ok := token.ParseNumber(p.tok.Text)
	if !ok {
		p.fail(p.tok, "malformed number"+p.near(), syntax.Quote(p.tok.Text)+" is not a number", "if it is text, put it in quotes")
	}
	site := p.site(p.advance(), ast.Literal)
	if n.IsFloat {
		if p.Tick != nil {
			p.Tick(n.Effort)
		}
		return &ast.Float{Site: site, Value: n.Float}
	}
	return &ast.Int{Site: site, Value: n.Int}
}

func (p *parser) text(form ast.Form) ast.Expr {
	value, bad := token.Unquote(p.tok)
	if bad != nil {
		p.badEscape(bad)
	}
	return &ast.String{Site: p.site(p.advance(), form), Value: value, Boxed: value}
}

func (p *parser) key(name token.Token) *ast.String {
	return &ast.String{Site: p.site(name, ast.Name), Value: name.Text, Boxed: name.Text}
}

func (p *parser) index(object, key ast.Expr) ast.Expr {
	return &ast.Index{Site: p.since(object.At().Span.Start), Object: object, Key: key}
}

// suffixed reads a name or parentheses, and the fields and calls after it.
func (p *parser) suffixed(want string) ast.Expr {
	var e ast.Expr
	switch first := p.tok; {
	case first.Kind == token.Name:
		e = p.variable(p.advance())
	case p.accept("("):
		inner := p.expression()
		p.match(")", first)
		e = &ast.Paren{Site: p.since(first.Start), Inner: inner}
	default:
		panic(p.unexpected("unexpected symbol", want))
	}
	for {
		switch {
		case p.accept("."):
			e = p.index(e, p.key(p.name()))
		case p.accept("["):
			key := p.expression()
			p.expect("]")
			e = p.index(e, key)
		case p.accept(":"):
			e = p.call(e, p.key(p.name()))
		case p.is("(") || p.is("{") || p.tok.Kind == token.String:
			e = p.call(e, nil)
		default:
			return e
		}
	}
}

func (p *parser) call(callee ast.Expr, method *ast.String) ast.Expr {
	node := &ast.Call{Callee: callee, Method: method}
	switch opener := p.tok; {
	case opener.Kind == token.String:
		node.Args = []ast.Expr{p.text(ast.Argument)}
	case p.is("{"):
		node.Args = []ast.Expr{p.table()}
	case p.accept("("):
		if !p.is(")") {
			node.Args = p.expressions()
		}
		p.match(")", opener)
	default:
		p.expected("function arguments", "the arguments of a method call")
	}
	node.Site = p.since(callee.At().Span.Start)
	return node
}

func (p *parser) table() ast.Expr {
	opener := p.advance()
	node := new(ast.Table)
	for more := true; more && !p.is("}"); more = p.accept(",") || p.accept(";") {
		var key ast.Expr
		switch {
		case p.tok.Kind == token.Name && p.peek().Text == "=":
			key = p.key(p.advance())
			p.advance()
		case p.accept("["):
			key = p.expression()
			p.expect("]")
			p.expect("=")
		default:
			node.Items++
		}
		node.Fields = append(node.Fields, ast.Field{Key: key, Value: p.expression()})
	}
	p.matchTable(opener)
	node.Site = p.since(opener.Start)
	node.Form = ast.Literal
	p.findRepeats(node)
	return node
}

func (p *parser) findRepeats(node *ast.Table) {
	if len(node.Fields)-node.Items < 2 {
		return
	}
	type constant struct {
		text    string
		integer bool
	}
	seen := map[constant]*ast.Site{}
	for _, field := range node.Fields {
		var key constant
		switch k := field.Key.(type) {
		case *ast.String:
			key = constant{k.Value, false}
		case *ast.Int:
			key = constant{strconv.FormatInt(k.Value, 10), true}
		default:
			continue
		}
		if first := seen[key]; first != nil {
			p.chunk.Repeats = append(p.chunk.Repeats, ast.Repeat{Key: key.text, First: first, Second: field.Key.At()})
		}
		seen[key] = field.Key.At()
	}
}
