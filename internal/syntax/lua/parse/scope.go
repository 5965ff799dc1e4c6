package parse

import (
	"fmt"
	"slices"

	"github.com/bpc/bpc/internal/syntax/lua/ast"
	"github.com/bpc/bpc/internal/syntax/lua/token"
)

// function is the state of a function being parsed.
type function struct {
	outer    *function
	node     *ast.Function
	active   []*ast.Variable
	upvalues []*ast.Variable
	block    *block
	labels   map[string]label // those in view
	// waiting are the gotos whose label is still to come, by its name.
	waiting map[string][]jump
	loops   int
	closing int // variables in scope that must be closed
}

type block struct {
	outer *block
	node  *ast.Block
	// start is its offset; active and closing are the function's counts there.
	start, active, closing int
	labels                 []string
}

type label struct {
	name  token.Token
	block *ast.Block
	index int
}

type jump struct {
	name token.Token
	node *ast.Goto
}

func (p *parser) openFunction(node *ast.Function) {
	p.fn = &function{outer: p.fn, node: node}
	node.Body = p.openBlock()
}

func (p *parser) closeFunction() {
	p.closeBlock()
	var lost *token.Token
	for _, jumps := range p.fn.waiting {
		if len(jumps) > 0 && (lost == nil || jumps[0].name.Start < lost.Start) {
			lost = &jumps[0].name
		}
	}
	if lost != nil {
		p.fail(*lost, fmt.Sprintf("no visible label '%s' for <goto> at line %d", lost.Text, p.line(*lost)),
			fmt.Sprintf("no label `::%s::` is in view of this `goto`", lost.Text), "a label must be in the same block, or in one around it")
	}
	p.fn = p.fn.outer
}

func (p *parser) openBlock() *ast.Block {
	fn := p.fn
	fn.block = &block{outer: fn.block, node: new(ast.Block), start: p.tok.Start, active: len(fn.active), closing: fn.closing}
	return fn.block.node
}

func (p *parser) closeBlock() {
	fn, b := p.fn, p.fn.block
	for _, v := range fn.active[b.active:] {
		v.To = p.tok.Start
	}
	for _, name := range b.labels {
		delete(fn.labels, name)
	}
	fn.active, fn.closing, fn.block = fn.active[:b.active], b.closing, b.outer
}

func (p *parser) add(s ast.Stmt) {
	node := p.fn.block.node
	node.Stmts = append(node.Stmts, s)
}

// declare brings variables into scope.
func (p *parser) declare(variables ...*ast.Variable) {
	fn := p.fn
	for _, v := range variables {
		v.Slot, v.From = len(fn.active), p.prev.End
		if v.Slot >= maxLocals {
			p.tooMany("local variables", maxLocals, "keep some of them in a table")
		}
		fn.active = append(fn.active, v)
		p.chunk.Variables = append(p.chunk.Variables, v)
	}
	fn.node.Slots = max(fn.node.Slots, len(fn.active))
}

func (fn *function) local(name string) *ast.Variable {
	for _, v := range slices.Backward(fn.active) {
		if v.Name == name {
			return v
		}
	}
	return nil
}

// upvalue returns the index of an enclosing function's variable among fn's upvalues, or -1.
func (p *parser) upvalue(fn *function, name string) int {
	known := slices.IndexFunc(fn.upvalues, func(v *ast.Variable) bool { return v.Name == name })
	if known >= 0 || fn.outer == nil {
		return known
	}
	v, capture := fn.outer.local(name), ast.Capture{}
	if v != nil {
		v.Captured, capture = true, ast.Capture{Index: v.Slot, InFrame: true}
	} else if capture.Index = p.upvalue(fn.outer, name); capture.Index >= 0 {
		v = fn.outer.upvalues[capture.Index]
	} else {
		return -1
	}
	if len(fn.upvalues) == maxUpvalues {
		p.tooMany("upvalues", maxUpvalues, "keep some of the outer variables that it uses in a table")
	}
	fn.upvalues = append(fn.upvalues, v)
	fn.node.Captures = append(fn.node.Captures, capture)
	return len(fn.upvalues) - 1
}

// variable resolves a name.
func (p *parser) variable(name token.Token) ast.Expr {
	site := p.site(name, ast.Computed)
	if v := p.fn.local(name.Text); v != nil {
		return &ast.Local{Site: site, Variable: v}
	}
	if i := p.upvalue(p.fn, name.Text); i >= 0 {
		return &ast.Upvalue{Site: site, Variable: p.fn.upvalues[i], Index: i}
	}
	key := p.key(name)
	name.Text = "_ENV"
	return &ast.Index{Site: site, Object: p.variable(name), Key: key, Global: true}
}

// assignable checks the target of an assignment.
func (p *parser) assignable(target ast.Expr) {
	var v *ast.Variable
	switch e := target.(type) {
	case *ast.Index:
		return
	case *ast.Local:
		v = e.Variable
	case *ast.Upvalue:
		v = e.Variable
	default:
		panic(p.error(target.At().Span, "syntax error"+p.near(), "only a variable or a field can be assigned to", ""))
	}
	v.Value = nil
	if v.Const {
		panic(p.error(target.At().Span, fmt.Sprintf("attempt to assign to const variable '%s'", v.Name),
			fmt.Sprintf("`%s` is a constant, and cannot be assigned to", v.Name), "declare another variable"))
	}
}

func (p *parser) gotoStatement() {
	start := p.advance().Start
	name := p.name()
	node := &ast.Goto{Site: p.since(start)}
	p.add(node)
	if l, ok := p.fn.labels[name.Text]; ok {
		node.Block, node.Index = l.block, l.index
		return
	}
	if p.fn.waiting == nil {
		p.fn.waiting = map[string][]jump{}
	}
	p.fn.waiting[name.Text] = append(p.fn.waiting[name.Text], jump{name, node})
}

// labels reads a run of labels. At the end of a block they are past the scope of its variables.
func (p *parser) labels() {
	var names []token.Token
	for p.is("::") || p.is(";") {
		if p.advance().Text == "::" {
			names = append(names, p.name())
			p.expect("::")
		}
	}
	for _, name := range names {
		p.label(name, p.atBlockEnd() && !p.is("until"))
	}
}

func (p *parser) label(name token.Token, last bool) {
	fn, b := p.fn, p.fn.block
	if first, ok := fn.labels[name.Text]; ok {
		p.fail(name, fmt.Sprintf("label '%s' already defined on line %d", name.Text, p.line(first.name)),
			fmt.Sprintf("the label `%s` is already on line %d", name.Text, p.line(first.name)), "give it another name")
	}
	if fn.labels == nil {
		fn.labels = map[string]label{}
	}
	fn.labels[name.Text] = label{name, b.node, len(b.node.Stmts)}
	b.labels = append(b.labels, name.Text)

	// The gotos that can see it are those since its block began.
	jumps := fn.waiting[name.Text]
	for len(jumps) > 0 && jumps[len(jumps)-1].name.Start >= b.start {
		j := jumps[len(jumps)-1]
		j.node.Block, j.node.Index = b.node, len(b.node.Stmts)
		if !last {
			p.checkSkipped(j.name)
		}
		jumps = jumps[:len(jumps)-1]
		fn.waiting[name.Text] = jumps
	}
}

// checkSkipped refuses a goto that would land in the scope of a variable declared after it.
func (p *parser) checkSkipped(name token.Token) {
	for _, v := range p.fn.active[p.fn.block.active:] {
		if v.From > name.End {
			p.fail(name, fmt.Sprintf("<goto %s> at line %d jumps into the scope of local '%s'", name.Text, p.line(name), v.Name),
				fmt.Sprintf("this `goto` jumps into the scope of `%s`", v.Name),
				"declare the variable before the `goto`, or inside `do … end`")
		}
	}
}
