package parse

import (
	"fmt"

	"github.com/bpc/bpc/internal/syntax/lua/ast"
	"github.com/bpc/bpc/internal/syntax/lua/token"
)

func (p *parser) atBlockEnd() bool {
	return p.tok.Kind == token.EOF || p.is("end") || p.is("else") || p.is("elseif") || p.is("until")
}

func (p *parser) statements() {
	for last := false; !last && !p.atBlockEnd(); {
		last = p.is("return")
		p.deeper()
		p.statement()
		p.levels--
	}
}

// block reads statements in a new scope that starts with some variables.
func (p *parser) block(variables ...*ast.Variable) *ast.Block {
	node := p.openBlock()
	p.declare(variables...)
	p.statements()
	p.closeBlock()
	return node
}

func (p *parser) statement() {
	switch first := p.tok; first.Text {
	case ";":
		p.advance()
	case "::":
		p.labels()
	case "goto":
		p.gotoStatement()
	case "if":
		p.add(p.ifStatement())
	case "while":
		node := &ast.Loop{Site: p.site(p.advance(), ast.Computed), Cond: p.expression()}
		node.Body = p.loopBody(first)
		p.add(node)
	case "repeat":
		p.add(p.repeat())
	case "for":
		p.add(p.forStatement())
	case "do":
		p.add(&ast.Do{Site: p.site(p.advance(), ast.Computed), Body: p.block()})
		p.match("end", first)
	case "function":
		p.add(p.functionStatement())
	case "local":
		p.add(p.local())
	case "return":
		p.add(p.returned(p.advance()))
	case "break":
		p.add(&ast.Break{Site: p.site(p.advance(), ast.Computed)})
		if p.fn.loops == 0 {
			p.fail(first, fmt.Sprintf("break outside loop at line %d", p.line(first)), "this `break` is not in a loop", "")
		}
	default:
		p.add(p.callOrAssignment())
	}
}

func (p *parser) ifStatement() ast.Stmt {
	opener := p.advance()
	node := &ast.If{Site: p.site(opener, ast.Computed)}
	for more := true; more; more = p.accept("elseif") {
		node.Conds = append(node.Conds, p.expression())
		p.expect("then")
		node.Blocks = append(node.Blocks, p.block())
	}
	if p.accept("else") {
		node.Blocks = append(node.Blocks, p.block())
	}
	p.match("end", opener)
	return node
}

func (p *parser) loopBody(opener token.Token, variables ...*ast.Variable) *ast.Block {
	p.expect("do")
	p.fn.loops++
	body := p.block(variables...)
	p.fn.loops--
	p.match("end", opener)
	return body
}

// repeat puts the test inside the body, whose variables it can see.
func (p *parser) repeat() ast.Stmt {
	opener := p.advance()
	site := p.site(opener, ast.Computed)
	node := &ast.Loop{Site: site, Body: p.openBlock()}
	p.fn.loops++
	p.statements()
	p.fn.loops--
	p.match("until", opener)
	leave := &ast.Block{Stmts: []ast.Stmt{&ast.Break{Site: site}}}
	p.add(&ast.If{Site: site, Conds: []ast.Expr{p.expression()}, Blocks: []*ast.Block{leave}})
	p.closeBlock()
	return node
}

// withState adds the unnamed variables that Lua keeps for a loop, which count towards its limit.
func withState(count int, variables []*ast.Variable) []*ast.Variable {
	all := make([]*ast.Variable, count, count+len(variables))
	for i := range all {
		all[i] = new(ast.Variable)
	}
	return append(all, variables...)
}

func (p *parser) forStatement() ast.Stmt {
	opener := p.advance()
	site := p.site(opener, ast.Computed)
	variables := []*ast.Variable{{Name: p.name().Text}}
	if p.accept("=") {
		node := &ast.Count{Site: site, Variable: variables[0], Start: p.expression()}
		p.expect(",")
		node.Stop = p.expression()
		if p.accept(",") {
			node.Step = p.expression()
		}
		node.Body = p.loopBody(opener, withState(3, variables)...)
		return node
	}
	if !p.is(",") && !p.is("in") {
		p.expected("'=' or 'in'", "`=` or `in`")
	}
	for p.accept(",") {
		variables = append(variables, &ast.Variable{Name: p.name().Text})
	}
	p.expect("in")
	node := &ast.Iterate{Site: site, Variables: variables, Values: p.expressions()}
	p.fn.closing++
	node.Body = p.loopBody(opener, withState(4, variables)...)
	p.fn.closing--
	return node
}

func (p *parser) functionStatement() ast.Stmt {
	opener := p.advance()
	target, method := p.variable(p.name()), false
	for !method && (p.is(".") || p.is(":")) {
		method = p.advance().Text == ":"
		target = p.index(target, p.key(p.name()))
	}
	site, value := p.since(opener.Start), p.function(opener, method)
	p.assignable(target)
	return &ast.Assign{Site: site, Targets: []ast.Expr{target}, Values: []ast.Expr{value}}
}

func (p *parser) local() ast.Stmt {
	start := p.advance().Start
	if opener := p.tok; p.accept("function") {
		v := &ast.Variable{Name: p.name().Text}
		node := &ast.Declare{Site: p.since(start), Variables: []*ast.Variable{v}, Recursive: true}
		p.declare(v)
		node.Values = []ast.Expr{p.function(opener, false)}
		v.Value = node.Values[0]
		return node
	}
	node := new(ast.Declare)
	for more := true; more; more = p.accept(",") {
		v := &ast.Variable{Name: p.name().Text}
		p.attribute(node, v)
		node.Variables = append(node.Variables, v)
	}
	node.Site = p.since(start)
	if p.accept("=") {
		node.Values = p.expressions()
	}
	for i := range min(len(node.Variables), len(node.Values)) {
		node.Variables[i].Value = node.Values[i]
	}
	if node.Close != nil {
		p.fn.closing++
	}
	p.declare(node.Variables...)
	return node
}

func (p *parser) attribute(node *ast.Declare, v *ast.Variable) {
	if !p.accept("<") {
		return
	}
	name := p.name()
	p.expect(">")
	v.Const = true
	switch {
	case name.Text == "const":
	case name.Text != "close":
		p.fail(name, fmt.Sprintf("unknown attribute '%s'", name.Text), fmt.Sprintf("`%s` is not an attribute", name.Text),
			"Lua has `<const>` and `<close>`")
	case node.Close != nil:
		p.fail(name, "multiple to-be-closed variables in local list",
			"one `local` can have only one `<close>` variable", "declare this one separately")
	default:
		node.Close = v
	}
}

// returned reads what follows `return`.
func (p *parser) returned(keyword token.Token) ast.Stmt {
	node := &ast.Return{Site: p.site(keyword, ast.Computed)}
	if !p.atBlockEnd() && !p.is(";") {
		node.Values = p.expressions()
	}
	if len(node.Values) == 1 && p.fn.closing == 0 {
		node.Tail, _ = node.Values[0].(*ast.Call)
	}
	p.accept(";")
	p.fn.node.Returns++
	return node
}

func (p *parser) callOrAssignment() ast.Stmt {
	start := p.tok.Start
	first := p.suffixed("a statement")
	if !p.is("=") && !p.is(",") {
		if call, ok := first.(*ast.Call); ok {
			return call
		}
		panic(p.error(first.At().Span, "syntax error"+p.near(),
			"this is neither a call nor an assignment, so it cannot stand alone", p.usualCause()))
	}
	node := &ast.Assign{Targets: []ast.Expr{first}}
	p.assignable(first)
	for levels := p.levels; ; p.deeper() {
		if !p.accept(",") {
			p.levels = levels
			break
		}
		target := p.suffixed("a variable")
		p.assignable(target)
		node.Targets = append(node.Targets, target)
	}
	node.Site = p.since(start)
	p.expect("=")
	node.Values = p.expressions()
	return node
}

// function reads parameters and a body.
func (p *parser) function(opener token.Token, method bool) *ast.Function {
	node := &ast.Function{Site: p.site(opener, ast.Computed)}
	p.openFunction(node)
	if method {
		node.Params = []*ast.Variable{{Name: "self"}}
	}
	p.expect("(")
	for more := !p.is(")"); more; more = !node.Vararg && p.accept(",") {
		node.Vararg = p.accept("...")
		if !node.Vararg {
			if p.tok.Kind != token.Name {
				p.expected("<name> or '...'", "a parameter")
			}
			node.Params = append(node.Params, &ast.Variable{Name: p.name().Text})
		}
	}
	p.declare(node.Params...)
	p.expect(")")
	node.Site = p.since(opener.Start)
	p.statements()
	p.match("end", opener)
	p.closeFunction()
	return node
}
