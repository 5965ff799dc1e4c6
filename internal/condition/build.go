package condition

import (
	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/syntax"
)

// Each function here makes one part of the model, with its JSON form as the source.
// The part ends where the parser stands.

func (p *parser) newPath(start int, path blueprint.Path) term {
	at := syntax.Keyed("at", p.newString(path.String(), Range{start, p.at}))
	return p.newTerm(start, &blueprint.PathExpr{Part: p.newPart("path", start, at), Path: path, At: at})
}

func (p *parser) newLit(start int, value *syntax.Node) term {
	return p.newTerm(start, &blueprint.Lit{Part: p.newPart("lit", start, syntax.Keyed("value", value)), Value: value})
}

func (p *parser) newUnary(op blueprint.Op, start int, arg term) term {
	part := p.newPart(op, start, syntax.Keyed("arg", arg.expr.Source()))
	return p.newTerm(start, &blueprint.Unary{Part: part, Op: op, Arg: arg.expr}, arg)
}

func (p *parser) newBinary(op blueprint.Op, left, right term) term {
	leftKey, rightKey := "lhs", "rhs"
	if op == blueprint.OpIn {
		leftKey, rightKey = "needle", "haystack"
	}
	part := p.newPart(op, left.start, syntax.Keyed(leftKey, left.expr.Source()), syntax.Keyed(rightKey, right.expr.Source()))
	return p.newTerm(left.start, &blueprint.Binary{Part: part, Op: op, LHS: left.expr, RHS: right.expr}, left, right)
}

func (p *parser) newLogic(op blueprint.Op, start int, args []term) term {
	exprs, list := p.newArgs(start, args)
	return p.newTerm(start, &blueprint.Logic{Part: p.newPart(op, start, list), Op: op, Args: exprs}, args...)
}

func (p *parser) newExtern(name Range, args []term) term {
	ref := syntax.Keyed("ref", p.newString(p.text[name.Start:name.End], name))
	exprs, list := p.newArgs(name.Start, args)
	part := p.newPart("call_extern", name.Start, ref, list)
	return p.newTerm(name.Start, &blueprint.Extern{Part: part, Ref: &blueprint.String{Text: ref.Text, Src: ref}, Args: exprs}, args...)
}

func (p *parser) newArgs(start int, args []term) ([]blueprint.Expr, *syntax.Node) {
	var exprs []blueprint.Expr
	var sources []*syntax.Node
	for _, arg := range args {
		exprs, sources = append(exprs, arg.expr), append(sources, arg.expr.Source())
	}
	return exprs, syntax.Keyed("args", p.container(syntax.Array, start, sources...))
}

func (p *parser) newTerm(start int, expr blueprint.Expr, operands ...term) term {
	t := term{expr: expr, start: start}
	for _, operand := range operands {
		t.depth = max(t.depth, operand.depth+1)
	}
	p.limitDepth(t.depth, start)
	return t
}

func (p *parser) newPart(op blueprint.Op, start int, members ...*syntax.Node) blueprint.Part {
	tag := syntax.Keyed("op", p.newString(string(op), Range{start, p.at}))
	return blueprint.Part{Src: p.container(syntax.Object, start, append([]*syntax.Node{tag}, members...)...)}
}

func (p *parser) newString(text string, at Range) *syntax.Node {
	return &syntax.Node{Kind: syntax.String, Text: text, Span: p.span(at.Start, at.End)}
}

func (p *parser) container(kind syntax.Kind, start int, children ...*syntax.Node) *syntax.Node {
	n := &syntax.Node{Kind: kind, Span: p.span(start, p.at)}
	syntax.Adopt(n, children)
	return n
}

// span leaves out the space that the parser passed while it looked for an operator.
func (p *parser) span(start, end int) diag.Span {
	for end > start && p.text[end-1] <= ' ' {
		end--
	}
	return syntax.Within(p.written, start, end)
}
