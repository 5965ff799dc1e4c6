package blueprint

import (
	"slices"
	"strings"
)

// Walk calls visit on n and, while it returns true, on the nodes in n, in
// document order: `then` before `else`, and `body` before `catch`.
func Walk(n Node, visit func(Node) bool) {
	if n == nil || !visit(n) {
		return
	}
	switch n := n.(type) {
	case *Seq:
		for _, child := range n.Children {
			Walk(child, visit)
		}
	case *Branch:
		Walk(n.Then, visit)
		Walk(n.Else, visit)
	case *Fanout:
		Walk(n.Body, visit)
	case *Loop:
		Walk(n.Body, visit)
	case *Try:
		Walk(n.Body, visit)
		Walk(n.Catch, visit)
	}
}

// WalkExpr calls visit on e and, while it returns true, on its operands, from left to right.
func WalkExpr(e Expr, visit func(Expr) bool) {
	if e == nil || !visit(e) {
		return
	}
	var args []Expr
	switch e := e.(type) {
	case *Binary:
		WalkExpr(e.LHS, visit)
		WalkExpr(e.RHS, visit)
	case *Unary:
		WalkExpr(e.Arg, visit)
	case *Logic:
		args = e.Args
	case *Extern:
		args = e.Args
	}
	for _, arg := range args {
		WalkExpr(arg, visit)
	}
}

// Input returns the one expression that n itself evaluates, or nil: a step's
// `in`, a `cond`, a fanout's `items`, or an assignment's `value`.
func Input(n Node) Expr {
	switch n := n.(type) {
	case *Step:
		return n.In
	case *Branch:
		return n.Cond
	case *Fanout:
		return n.Items
	case *Loop:
		return n.Cond
	case *Assign:
		return n.Value
	}
	return nil
}

// Targets returns the places that n itself writes, in the order of a run.
func Targets(n Node) []Expr {
	switch n := n.(type) {
	case *Step:
		return []Expr{n.Out}
	case *Fanout:
		return []Expr{n.Bind, n.Out}
	case *Loop:
		return []Expr{n.Counter}
	case *Try:
		if n.ErrAt != nil {
			return []Expr{n.ErrAt}
		}
	case *Assign:
		return []Expr{n.At}
	}
	return nil
}

// Writable reports whether the engine can write to a target. It prints every target but a
// fanout's `bind` and parses it again, which a quote in a key can spoil.
func Writable(target Expr) bool {
	e, ok := target.(*PathExpr)
	if !ok || e.Src.Key == "bind" || !slices.ContainsFunc(e.Path.Keys, func(key string) bool { return strings.Contains(key, `"`) }) {
		return ok
	}
	_, err := ParsePath(e.Path.String())
	return err == nil
}
