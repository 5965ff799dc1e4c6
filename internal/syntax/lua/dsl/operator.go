package dsl

import (
	"fmt"

	"github.com/bpc/bpc/internal/syntax/lua/ast"
	"github.com/bpc/bpc/internal/syntax/lua/interp"
)

// Lua's own operators have honest uses on what may be an expression value, as in
// `opts.cond or F.lit(true)` and `if not cond then`. So one is a mistake only if
//   - its operand can be nothing but an expression value, which makes it constant, or
//   - its result is then given to a builder, as if it were an expression.

// watch is the interpreter's Watcher.
func (m *Modules) watch(e ast.Expr, left, right, result value) value {
	if !m.isExpr(left) && !m.isExpr(right) {
		return result
	}
	var certain, suspect bool
	switch e := e.(type) {
	case *ast.Unary:
		certain, suspect = m.surelyExpr(e.Operand, left), true
	case *ast.Binary:
		certain = m.surelyExpr(e.Left, left)
		switch {
		case e.Op == ast.Or:
			result = result.At(SiteOf(result)) // what came before was `a and b or c`
		case e.Op == ast.And:
			suspect = m.isExpr(left) && m.isExpr(right) && !m.builtFrom(right, left)
		case left.IsNil() || right.IsNil():
			return result
		default:
			certain, suspect = certain || m.surelyExpr(e.Right, right), true
		}
	}
	if certain {
		m.luaOperator(e)
	} else if suspect {
		m.in.Allocate(128)
		result.Site = e.At().Derived()
		m.suspects[result.Site] = e
	}
	return result
}

// accuse warns if a value that a builder is given came from one of Lua's operators.
func (m *Modules) accuse(v value) {
	if e := m.suspects[v.Site]; e != nil {
		m.luaOperator(e)
	}
}

// surelyExpr reports whether v is an expression value, and e gives one every time:
// e leads, with no choice on the way, to the very call that built v.
func (m *Modules) surelyExpr(e ast.Expr, v value) bool {
	if !m.isExpr(v) {
		return false
	}
	for hops := 0; e != nil && hops < 16; hops++ {
		if e.At() == v.AsTable().Site {
			return true
		}
		e = source(e, 4)
	}
	return false
}

// source returns the expression whose value e always has, or nil.
func source(e ast.Expr, depth int) ast.Expr {
	switch e := e.(type) {
	case *ast.Paren:
		return e.Inner
	case *ast.Local:
		return e.Variable.Value
	case *ast.Upvalue:
		return e.Variable.Value
	case *ast.Call:
		if depth == 0 || e.Method != nil {
			return nil
		}
		if fn, ok := source(e.Callee, depth-1).(*ast.Function); ok && fn.Returns == 1 {
			if last, ok := fn.Body.Stmts[len(fn.Body.Stmts)-1].(*ast.Return); ok && len(last.Values) > 0 {
				return last.Values[0]
			}
		}
	}
	return nil
}

// builtFrom reports whether whole may hold part, as `cond and cond:Not()` does.
func (m *Modules) builtFrom(whole, part value) bool {
	const most = 256
	wanted := part.AsTable().Field("ast").AsTable()
	queue := []*interp.Table{whole.AsTable()}
	for i := 0; i < len(queue); i++ {
		for _, v := range m.in.Pairs(queue[i]) {
			if t := v.AsTable(); t != nil {
				queue = append(queue, t)
				if t == wanted || len(queue) > most {
					return true
				}
			}
		}
	}
	return false
}

// methodFor has each of Lua's operators, and the method that does its work on an expression value.
var methodFor = map[ast.Op][2]string{
	ast.Equal: {"==", "a:eq(b)"}, ast.NotEqual: {"~=", "a:ne(b)"},
	ast.And: {"and", "a:And(b)"}, ast.Or: {"or", "a:Or(b)"}, ast.Not: {"not", "a:Not()"},
	ast.Less: {"<", "a:lt(b)"}, ast.LessEqual: {"<=", "a:lte(b)"},
	ast.Greater: {">", "a:gt(b)"}, ast.GreaterEqual: {">=", "a:gte(b)"},
}

func (m *Modules) luaOperator(e ast.Expr) {
	d := m.warn("dsl-lua-operator", e.At())
	if d == nil {
		return
	}
	operator := ast.Not
	if binary, ok := e.(*ast.Binary); ok {
		operator = binary.Op
	}
	outcome := map[ast.Op]string{
		ast.Equal: "gives a plain boolean", ast.NotEqual: "gives a plain boolean", ast.Not: "always gives false",
		ast.And: "drops its left side", ast.Or: "drops its right side",
	}[operator]
	words := methodFor[operator]
	d.Message = fmt.Sprintf("`%s` on an expression value is worked out by Lua, before the flow runs, and %s", words[0], outcome)
	d.Help = fmt.Sprintf("write `%s`", words[1])
}
