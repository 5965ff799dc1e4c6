package rules

import (
	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/symbols"
)

// This file follows an answer through the text of the flow, to see whether anything reads it. It takes every
// way for possible, and what could not be read for a reader, so it errs only towards silence.

// A continuation is what runs after a node: the rest of a seq, or what its loop or its fanout does next.
type continuation struct {
	rest []blueprint.Node
	// holder is the loop or the fanout whose body ends here, or nil.
	holder blueprint.Node
	outer  *continuation
}

// eachDispatch calls visit on each step and what runs after it. The continuation is valid only during the call.
func (p *Pass) eachDispatch(visit func(symbols.Dispatch, *continuation)) {
	next := 0
	eachStep(p.Blueprint.Flow, nil, func(_ *blueprint.Step, after *continuation) {
		visit(p.dispatches[next], after)
		next++
	})
}

// eachStep goes in document order, as the dispatches do.
func eachStep(n blueprint.Node, after *continuation, visit func(*blueprint.Step, *continuation)) {
	switch n := n.(type) {
	case *blueprint.Step:
		visit(n, after)
	case *blueprint.Seq:
		next := &continuation{outer: after}
		for i, child := range n.Children {
			next.rest = n.Children[i+1:]
			eachStep(child, next, visit)
		}
	case *blueprint.Branch:
		eachStep(n.Then, after, visit)
		eachStep(n.Else, after, visit)
	case *blueprint.Try:
		eachStep(n.Body, after, visit)
		eachStep(n.Catch, after, visit)
	case *blueprint.Loop:
		eachStep(n.Body, &continuation{holder: n, outer: after}, visit)
	case *blueprint.Fanout:
		eachStep(n.Body, &continuation{holder: n, outer: after}, visit)
	}
}

// maxFollowed bounds the nodes and expressions visited for one Blueprint. Past it, every answer counts as read.
const maxFollowed = 5_000_000

// A fate is what becomes of the value at a path.
type fate struct {
	// read is set if something may read it before it is replaced.
	read bool
	// replacedBy is set if it is replaced on every way. It is the target that does so on one of them.
	replacedBy *blueprint.PathExpr
	// next is the first step that may run afterwards, or nil.
	next *blueprint.Step
}

type follower struct {
	*Pass
	path blueprint.Path
	fate
}

// fateOf follows the value at a path through all that runs after a step.
func (p *Pass) fateOf(path blueprint.Path, after *continuation) fate {
	f := &follower{Pass: p, path: path}
	for c := after; c != nil && !f.settled(); c = c.outer {
		f.sequence(c.rest)
		switch holder := c.holder.(type) {
		case *blueprint.Loop:
			f.expression(holder.Cond)
			f.perhaps(holder.Body)
		case *blueprint.Fanout:
			f.read = f.read || f.replacedBy == nil // the lane's ctx is passed on in the fanout's `out`
		}
	}
	return f.fate
}

func (f *follower) settled() bool {
	f.read = f.read || f.followed > maxFollowed
	return f.read || f.replacedBy != nil && f.next != nil
}

func (f *follower) sequence(nodes []blueprint.Node) {
	for i := 0; i < len(nodes) && !f.settled(); i++ {
		f.node(nodes[i])
	}
}

// perhaps follows a node whose writes need not happen, or need not last. It returns what would have replaced the value.
func (f *follower) perhaps(n blueprint.Node) (replacedBy *blueprint.PathExpr) {
	before := f.replacedBy
	if !f.settled() {
		f.node(n)
	}
	replacedBy, f.replacedBy = f.replacedBy, before
	return replacedBy
}

func (f *follower) either(a, b blueprint.Node) {
	if first, second := f.perhaps(a), f.perhaps(b); first != nil && second != nil {
		f.replacedBy = first
	}
}

func (f *follower) node(n blueprint.Node) {
	f.followed++
	f.expression(blueprint.Input(n))
	switch n := n.(type) {
	case *blueprint.Step:
		if f.next == nil {
			f.next = n
		}
		f.write(n.Out)
	case *blueprint.Assign:
		f.write(n.At)
	case *blueprint.Seq:
		f.sequence(n.Children)
	case *blueprint.Branch:
		f.either(n.Then, n.Else)
	case *blueprint.Try:
		f.either(n.Body, n.Catch)
	case *blueprint.Loop:
		f.perhaps(n.Body)
	case *blueprint.Fanout:
		f.perhaps(n.Body)
		f.write(n.Out)
	case *blueprint.BadNode:
		f.read = f.read || f.replacedBy == nil
	}
}

func (f *follower) write(target blueprint.Expr) {
	if e, ok := target.(*blueprint.PathExpr); ok && f.replacedBy == nil && f.path.HasPrefix(e.Path) {
		f.replacedBy = e
	}
}

func (f *follower) expression(e blueprint.Expr) {
	f.read = f.read || e != nil && f.replacedBy == nil && f.mayRead(e, f.path.Overlaps)
}

// mayRead reports whether e reads a path that matches, or was meant to and has a finding that says so.
func (p *Pass) mayRead(e blueprint.Expr, matches func(blueprint.Path) bool) (found bool) {
	blueprint.WalkExpr(e, func(e blueprint.Expr) bool {
		p.followed++
		switch e := e.(type) {
		case *blueprint.PathExpr:
			found = found || matches(e.Path) || p.faultAt(e) != nil || len(e.Path.Keys) > 0 && e.Path.Keys[0] == "$"
		case *blueprint.Lit:
			path, quoted := quotedPath(e)
			found = found || quoted && matches(path)
			for _, embedded := range p.embeddedPaths(e) {
				p.followed++
				found = found || matches(embedded.path)
			}
		case *blueprint.BadExpr:
			found = true
		}
		return !found
	})
	return found
}

// wiringInDoubt reports whether a slip in a Lua script may have dropped or changed a read.
func (p *Pass) wiringInDoubt() bool {
	return p.readerRaised(dslUnknownKey, dslNilHole, dslLuaOperator, dslExprInLiteral, dslHaltWithoutGate, dslDuplicateName)
}
