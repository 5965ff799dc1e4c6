package interp

import (
	"slices"

	"github.com/bpc/bpc/internal/syntax/lua/ast"
)

// On the stack, a call is its function and then its arguments. Its results take their place.

func (in *Interp) pushValue(v Value) {
	if len(in.stack) == cap(in.stack) {
		in.reserve(1)
	}
	in.stack = append(in.stack, v)
}

func (in *Interp) pushValues(values []Value) {
	in.Spend(len(values))
	in.reserve(len(values))
	in.stack = append(in.stack, values...)
}

func (in *Interp) reserve(n int) {
	if need := len(in.stack) + n; need > cap(in.stack) {
		in.Allocate((2*need + 64) * valueSize)
		in.stack = append(make([]Value, 0, 2*need+64), in.stack...)
	}
}

// resize makes the stack end at top, filling it with nils.
func (in *Interp) resize(top int) {
	if old := len(in.stack); top > old {
		in.reserve(top - old)
		clear(in.stack[old:top])
	}
	in.stack = in.stack[:top]
}

// popFirst removes the values from at on, and returns the first of them.
func (in *Interp) popFirst(at int) Value {
	var v Value
	if at < len(in.stack) {
		v = in.stack[at]
	}
	in.stack = in.stack[:at]
	return v
}

// Call calls a function from Go.
func (in *Interp) Call(fn Value, args ...Value) []Value {
	at := in.hostCall(nil, fn, args)
	results := slices.Clone(in.stack[at:])
	in.stack = in.stack[:at]
	return results
}

// Call1 is Call for the first result alone.
func (in *Interp) Call1(fn Value, args ...Value) Value {
	return in.popFirst(in.hostCall(nil, fn, args))
}

// callMeta calls a metamethod for the operation at site.
func (in *Interp) callMeta(site *ast.Site, fn Value, args ...Value) Value {
	return in.popFirst(in.hostCall(site, fn, args))
}

func (in *Interp) hostCall(site *ast.Site, fn Value, args []Value) int {
	in.hostCalls++
	if in.hostCalls > MaxHostCalls {
		in.tooDeep(MaxHostCalls, "calls through library functions and metamethods")
	}
	f := frame{site: site, hosted: site == nil}
	if f.hosted {
		f.site = in.Site()
	}
	at := len(in.stack)
	in.pushValue(fn)
	in.pushValues(args)
	in.invoke(at, in.callable(at, nil), f, nil)
	in.hostCalls--
	return at
}

// call evaluates a call, and pushes its results.
func (in *Interp) call(e *ast.Call) {
	at := len(in.stack)
	in.nest()
	in.invoke(at, in.prepare(e), frame{site: &e.Site}, e)
	in.nesting--
}

// prepare pushes the function and the arguments of a call.
func (in *Interp) prepare(e *ast.Call) *Function {
	at, callee := len(in.stack), in.eval(e.Callee)
	if e.Method == nil {
		in.pushValue(callee)
		in.evalList(e.Args)
		return in.callable(at, e.Callee)
	}
	method := in.index(callee, in.eval(e.Method), e.Callee, &e.Site)
	in.pushValue(method)
	in.pushValue(callee)
	in.evalList(e.Args)
	if method.IsNil() {
		err := in.misused("call", method, e.Method)
		err.Missing, err.Owner = e.Method, callee
		in.Throw(err)
	}
	return in.callable(at, e.Method)
}

// callable returns the function that the value at a place on the stack stands for, by __call if need be.
func (in *Interp) callable(at int, e ast.Expr) *Function {
	for {
		v := in.stack[at]
		if fn, ok := v.ref.(*Function); ok {
			return fn
		}
		handler := in.Metafield(v, "__call")
		if handler.IsNil() {
			in.misuse("call", v, e)
		}
		in.Spend(len(in.stack) - at)
		in.reserve(1)
		in.stack = slices.Insert(in.stack, at, handler)
	}
}

func (in *Interp) invoke(at int, fn *Function, f frame, e *ast.Call) {
	if len(in.frames) > MaxCalls {
		in.tooDeep(MaxCalls, "calls")
	}
	in.Spend(3)
	f.native = fn.native != nil
	in.frames = append(in.frames, f)
	if f.native {
		in.runNative(at, fn, f.site, e)
	} else {
		in.runClosure(at, fn)
	}
	in.frames = in.frames[:len(in.frames)-1]
}

func (in *Interp) runNative(at int, fn *Function, site *ast.Site, e *ast.Call) {
	results := fn.native(Args{in, in.stack[at+1:], fn, e})
	in.stack = in.stack[:at]
	in.pushValues(results)
	for i := at; i < len(in.stack); i++ {
		if v := &in.stack[i]; v.Site == nil {
			v.Site = site
		}
	}
}

func (in *Interp) runClosure(at int, fn *Function) {
	base, upvalues, varargs, statement := in.base, in.upvalues, in.varargs, in.statement
	for {
		in.enter(at, fn)
		signal := in.block(fn.code.Body, 0)
		if signal == next {
			in.stack = in.stack[:at]
			break
		}
		in.stack = append(in.stack[:at], in.stack[in.returned:]...)
		if signal == returning {
			break
		}
		in.Spend(3)
		in.frames[len(in.frames)-1].tail = &in.tail.Site
		fn, _ = in.stack[at].ref.(*Function)
	}
	in.base, in.upvalues, in.varargs, in.statement = base, upvalues, varargs, statement
}

// enter lays out a closure's frame. Varargs stay where they are, below it.
func (in *Interp) enter(at int, fn *Function) {
	code := fn.code
	in.base, in.upvalues, in.varargs = at+1, fn.upvalues, nil
	extra := in.base + len(code.Params)
	if top := len(in.stack); code.Vararg && top > extra {
		in.varargs = in.stack[extra:top:top]
		in.pushValues(in.stack[in.base:extra])
		in.base = top
	}
	in.Spend(code.Slots / 8)
	in.resize(in.base + code.Slots)
	for _, param := range code.Params {
		if param.Captured {
			in.declare(param, in.stack[in.base+param.Slot])
		}
	}
}

// declare gives a variable its first value. One that a closure captures lives in a cell of its own.
func (in *Interp) declare(variable *ast.Variable, v Value) {
	if variable.Captured {
		in.Allocate(valueSize)
		v = Value{ref: new(v)}
	}
	in.stack[in.base+variable.Slot] = v
}

func (in *Interp) cell(slot int) *Value {
	cell, _ := in.stack[in.base+slot].ref.(*Value)
	return cell
}

func (in *Interp) closure(e *ast.Function) Value {
	in.Allocate(closureSize + 8*len(e.Captures))
	fn := &Function{code: e, upvalues: make([]*Value, len(e.Captures))}
	for i, capture := range e.Captures {
		if capture.InFrame {
			fn.upvalues[i] = in.cell(capture.Index)
		} else {
			fn.upvalues[i] = in.upvalues[capture.Index]
		}
	}
	return Value{ref: fn, Site: &e.Site}
}
