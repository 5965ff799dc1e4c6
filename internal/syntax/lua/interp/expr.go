package interp

import (
	"math"

	"github.com/bpc/bpc/internal/syntax/lua/ast"
)

// eval returns the first value of an expression.
func (in *Interp) eval(expr ast.Expr) Value {
	in.Spend(1)
	switch e := expr.(type) {
	case *ast.Local:
		return in.local(e.Variable)
	case *ast.Upvalue:
		return *in.upvalues[e.Index]
	case *ast.String:
		return Value{ref: e.Boxed, Site: &e.Site}
	case *ast.Int:
		return Value{intTag{}, uint64(e.Value), &e.Site}
	case *ast.Float:
		return Value{floatTag{}, math.Float64bits(e.Value), &e.Site}
	case *ast.Bool:
		return Bool(e.Value).At(&e.Site)
	case *ast.Nil:
		return Value{Site: &e.Site}
	case *ast.Call, *ast.Vararg:
		top := len(in.stack)
		in.evalAll(expr)
		return in.popFirst(top)
	}
	in.nest()
	v := in.operate(expr)
	in.nesting--
	if v.Site == nil {
		v.Site = expr.At()
	}
	return v
}

func (in *Interp) operate(expr ast.Expr) Value {
	switch e := expr.(type) {
	case *ast.Index:
		object := in.eval(e.Object)
		return in.index(object, in.eval(e.Key), e.Object, &e.Site)
	case *ast.Binary:
		return in.binary(e)
	case *ast.Unary:
		return in.unary(e)
	case *ast.Concat:
		return in.concat(e)
	case *ast.Table:
		return in.construct(e)
	case *ast.Function:
		return in.closure(e)
	case *ast.Paren:
		return in.eval(e.Inner)
	}
	return Value{}
}

func (in *Interp) local(variable *ast.Variable) Value {
	if variable.Captured {
		return *in.cell(variable.Slot)
	}
	return in.stack[in.base+variable.Slot]
}

// evalAll pushes every value of an expression.
func (in *Interp) evalAll(expr ast.Expr) {
	switch e := expr.(type) {
	case *ast.Call:
		in.call(e)
	case *ast.Vararg:
		in.pushValues(in.varargs)
	default:
		in.pushValue(in.eval(expr))
	}
}

// evalList pushes one value of each expression, and all those of the last.
func (in *Interp) evalList(list []ast.Expr) {
	for i, e := range list {
		if i == len(list)-1 {
			in.evalAll(e)
		} else {
			in.pushValue(in.eval(e))
		}
	}
}

func (in *Interp) construct(e *ast.Table) Value {
	t := in.NewTable(0, len(e.Fields)-e.Items)
	t.Site = &e.Site
	top := len(in.stack)
	for i, field := range e.Fields {
		if field.Key != nil {
			key := in.eval(field.Key)
			if key.IsNil() {
				key.Site = field.Key.At()
			}
			in.RawSet(t, key, in.eval(field.Value))
			continue
		}
		from := len(in.stack)
		if i == len(e.Fields)-1 {
			in.evalAll(field.Value)
		} else {
			in.pushValue(in.eval(field.Value))
		}
		// A hole is told where it is in the list, not where its nil came from.
		for ; from < len(in.stack); from++ {
			if in.stack[from].IsNil() {
				in.stack[from].Site = field.Value.At()
			}
		}
	}
	if len(in.stack) > top {
		in.fill(t, in.stack[top:])
		in.stack = in.stack[:top]
	}
	return t.Value()
}

// fill sets the first items of a new table. They win over keys such as [1].
func (in *Interp) fill(t *Table, items []Value) {
	in.Allocate(len(items) * valueSize)
	t.items = append(append(make([]Value, 0, len(items)), items...), t.items[min(len(items), len(t.items)):]...)
	for i := range t.entries {
		if n, ok := t.entries[i].key.AsInt(); ok && uint64(n-1) < uint64(len(items)) {
			t.entries[i].value = Value{}
		}
	}
	in.absorb(t)
}

func (in *Interp) unary(e *ast.Unary) Value {
	v := in.eval(e.Operand)
	switch e.Op {
	case ast.Not:
		return in.watch(e, v, Value{}, Bool(!v.Truthy()))
	case ast.Length:
		return in.length(v, e.Operand, &e.Site)
	default:
		return in.arithmetic(e.Op, v, v, operands{e.Operand, e.Operand, &e.Site})
	}
}

func (in *Interp) binary(e *ast.Binary) Value {
	a := in.eval(e.Left)
	if e.Op == ast.Or && a.Truthy() || e.Op == ast.And && !a.Truthy() {
		if !a.Truthy() {
			a.Site = &e.Site // the `and` is why there is no value, not the flag that it tests
		}
		return in.watch(e, a, Value{}, a)
	}
	b := in.eval(e.Right)
	switch e.Op {
	case ast.And, ast.Or:
		return in.watch(e, a, b, b)
	case ast.Equal, ast.NotEqual:
		return in.watch(e, a, b, Bool(in.equal(a, b, &e.Site) == (e.Op == ast.Equal)))
	case ast.Less, ast.LessEqual, ast.Greater, ast.GreaterEqual:
		return Bool(in.compare(e.Op, a, b, &e.Site))
	default:
		return in.arithmetic(e.Op, a, b, operands{e.Left, e.Right, &e.Site})
	}
}

func (in *Interp) watch(e ast.Expr, left, right, result Value) Value {
	if (left.AsTable() != nil || right.AsTable() != nil) && in.Watcher != nil {
		return in.Watcher(e, left, right, result)
	}
	return result
}
