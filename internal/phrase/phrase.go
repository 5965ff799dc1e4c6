// Package phrase writes parts of a model as people read them, for traces, diagrams and messages.
package phrase

import (
	"math"
	"strconv"
	"strings"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/condition"
	"github.com/bpc/bpc/internal/syntax"
)

// Step names a step in its author's words: by its Lua stage, or else by its agent.
func Step(step *blueprint.Step) string {
	if maker := syntax.MakerOf(step.Src); maker != nil {
		return maker.String()
	}
	return "agent " + syntax.Quote(step.Ref.String())
}

// Node names a node that reads or writes the ctx: by the Lua stage that generated it, or else by its kind.
func Node(n blueprint.Node) string {
	if maker := syntax.MakerOf(n.Source()); maker != nil {
		return maker.String()
	}
	switch n := n.(type) {
	case *blueprint.Step:
		return "step " + syntax.Quote(n.Ref.String())
	case *blueprint.Branch:
		return "a branch"
	case *blueprint.Loop:
		return "a loop"
	case *blueprint.Fanout:
		return "a fanout"
	case *blueprint.Try:
		return "a `try`"
	}
	return "an assignment"
}

// Bound writes an upper bound, which stops at the largest int64.
func Bound(most int64) string {
	if most == math.MaxInt64 {
		return "more than 10^18"
	}
	return strconv.FormatInt(most, 10)
}

// Expr writes e in infix form, such as `$.review == "PASS" and $.n < 3`, cut if it is long.
// Package condition reads it back.
func Expr(e blueprint.Expr) string { return write(e, false) }

// BareExpr is Expr with no `$.` before the paths.
func BareExpr(e blueprint.Expr) string { return write(e, true) }

// Exact is Expr for comparing: nothing is cut, and an extern cannot be taken for
// an operation of the same name. Literals are written by lit.
func Exact(e blueprint.Expr, lit func(*blueprint.Value) string) string {
	w := writer{exact: true, lit: lit}
	w.expr(e, 0)
	return w.String()
}

// longest is how many bytes of an expression are shown.
const longest = 120

func write(e blueprint.Expr, bare bool) string {
	w := writer{bare: bare, lit: func(v *blueprint.Value) string { return syntax.CompactStart(v, longest+1) }}
	w.expr(e, 0)
	if text := w.String(); len(text) > longest {
		return syntax.Truncate(text, longest-1)
	}
	return w.String()
}

type writer struct {
	strings.Builder
	bare, exact bool
	lit         func(*blueprint.Value) string
}

// How tightly operators bind.
const (
	bindsOr = iota + 1
	bindsAnd
	bindsCompare
	bindsSum
	bindsProduct
)

var infix = map[blueprint.Op]struct {
	symbol string
	binds  int
}{
	blueprint.OpOr: {"or", bindsOr}, blueprint.OpAnd: {"and", bindsAnd},
	blueprint.OpEq: {"==", bindsCompare}, blueprint.OpNe: {"!=", bindsCompare}, blueprint.OpIn: {"in", bindsCompare},
	blueprint.OpLt: {"<", bindsCompare}, blueprint.OpLte: {"<=", bindsCompare},
	blueprint.OpGt: {">", bindsCompare}, blueprint.OpGte: {">=", bindsCompare},
	blueprint.OpAdd: {"+", bindsSum}, blueprint.OpSub: {"-", bindsSum},
	blueprint.OpMul: {"*", bindsProduct}, blueprint.OpDiv: {"/", bindsProduct}, blueprint.OpMod: {"%", bindsProduct},
}

// expr writes e, in brackets unless it binds more tightly than its surroundings.
func (w *writer) expr(e blueprint.Expr, around int) {
	switch e := e.(type) {
	case *blueprint.PathExpr:
		text := condition.PathText(e.Path)
		if rest, dotted := strings.CutPrefix(text, "$."); dotted && w.bare {
			text = rest
		}
		w.WriteString(text)
	case *blueprint.Lit:
		w.WriteString(w.lit(e.Value))
	case *blueprint.Binary:
		w.operands(e.Op, around, e.LHS, e.RHS)
	case *blueprint.Logic:
		w.operands(e.Op, around, e.Args...)
	case *blueprint.Unary:
		if e.Op == blueprint.OpNot && around >= bindsCompare { // or it would read as the negation of the whole comparison
			w.WriteByte('(')
			defer w.WriteByte(')')
		}
		w.call(string(e.Op), e.Arg)
	case *blueprint.Extern:
		name := e.Ref.String()
		if w.exact {
			name = "extern " + strconv.QuoteToGraphic(name)
		}
		w.call(name, e.Args...)
	default:
		w.WriteString("?")
	}
}

func (w *writer) operands(op blueprint.Op, around int, args ...blueprint.Expr) {
	if len(args) < 2 {
		w.call(string(op), args...)
		return
	}
	operator := infix[op]
	if operator.binds <= around {
		w.WriteByte('(')
		defer w.WriteByte(')')
	}
	w.list(args, " "+operator.symbol+" ", operator.binds)
}

func (w *writer) call(name string, args ...blueprint.Expr) {
	w.WriteString(name + "(")
	w.list(args, ", ", 0)
	w.WriteByte(')')
}

func (w *writer) list(args []blueprint.Expr, separator string, around int) {
	for i := 0; i < len(args) && (w.exact || w.Len() <= longest); i++ {
		if i > 0 {
			w.WriteString(separator)
		}
		w.expr(args[i], around)
	}
}
