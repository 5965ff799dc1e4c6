package interp

import (
	"fmt"
	"slices"

	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/syntax/lua/ast"
)

// An Error is a failure of the script.
type Error struct {
	// Value is what pcall returns.
	Value Value
	// Message is its text without the position in front.
	Message string
	Help    string
	Site    *ast.Site
	// Calls are some of the calls in progress, innermost first.
	Calls []*ast.Site

	// Limit marks the end of a budget.
	Limit bool
	// Plain marks a Message that is worded for the author, and not as Lua words it.
	Plain bool
	// Problem, if set, says it all: a module could not be read.
	Problem *diag.Diagnostic

	// Missing is the name that turned out to be nil, and Owner the value that lacks it.
	Missing *ast.String
	Owner   Value
	// Operator is set when Operands do not suit it.
	Operator *ast.Op
	Operands [2]Value
}

// A call stack is cut to its innermost and its outermost calls.
const innerCalls, outerCalls = 4, 2

func (in *Interp) locate(e *Error) {
	if e.Site == nil {
		e.Site = in.Site()
	}
	note := func(frames []frame) {
		for _, f := range slices.Backward(frames) {
			for _, site := range [...]*ast.Site{f.tail, f.site} {
				if site != nil && site != e.Site && !slices.Contains(e.Calls, site) {
					e.Calls = append(e.Calls, site)
				}
			}
		}
	}
	inner := max(0, len(in.frames)-innerCalls)
	note(in.frames[inner:])
	note(in.frames[:min(inner, 1+outerCalls)]) // the first is the script's own
}

// Halt ends the run in a way that no pcall catches.
func (in *Interp) Halt(e *Error) {
	in.locate(e)
	in.halted = true
	panic(e)
}

// Throw raises e. With no Value, that is its Message after its position.
func (in *Interp) Throw(e *Error) {
	in.locate(e)
	if n := len(in.frames); e.Value.IsNil() && e.Message != "" {
		text := e.Message
		if n > 0 && !in.frames[n-1].native { // only Lua code has a position
			text = in.position(e.Site) + text
		}
		e.Value = in.NewString(text).At(e.Site)
	}
	in.Spend(200)
	if handler := in.handler; !handler.IsNil() {
		in.handler = Value{}
		e.Value = in.Call1(handler, e.Value)
	}
	panic(e)
}

// Fail raises an error at a site or, if that is nil, at the current one.
func (in *Interp) Fail(site *ast.Site, format string, args ...any) {
	in.Throw(&Error{Site: site, Message: fmt.Sprintf(format, args...)})
}

// Raise is Lua's `error`: level 1 blames the caller of the running library function.
func (in *Interp) Raise(v Value, level int64) {
	e := &Error{Value: v}
	s, isString := v.AsString()
	e.Message = s
	if i := int64(len(in.frames)) - level; level > 0 && i >= 0 && !in.frames[i].hosted {
		e.Site = in.frames[i].site
		if isString {
			e.Value = in.NewString(in.position(e.Site) + s).At(e.Site)
		}
	}
	in.Throw(e)
}

// Errorf raises an error at the call of the running library function.
func (in *Interp) Errorf(format string, args ...any) {
	in.Raise(in.NewString(fmt.Sprintf(format, args...)), 1)
}

func (in *Interp) position(site *ast.Site) string {
	if site == nil {
		return ""
	}
	return fmt.Sprintf("%s:%d: ", in.names[site.Span.File], site.Line())
}

// Protect calls f and returns the Lua error that ends it, if one does. A handler
// other than nil gets the error's value first, and replaces it.
func (in *Interp) Protect(handler Value, f func()) (err *Error) {
	saved, top, frames := in.state, len(in.stack), len(in.frames)
	in.protected++
	defer func() {
		in.protected--
		if in.halted {
			return
		}
		if err = in.caught(recover()); err != nil {
			in.state, in.stack, in.frames = saved, in.stack[:top], in.frames[:frames]
		}
		in.handler = saved.handler
	}()
	in.handler = handler
	f()
	return nil
}

// Protected reports whether the script could see an error that is raised now.
func (in *Interp) Protected() bool { return in.protected > 0 }

// Run calls f, outside any script, and returns what ends it early.
func (in *Interp) Run(f func()) (err *Error) {
	defer func() { err = in.caught(recover()) }()
	f()
	return nil
}

func (in *Interp) caught(r any) *Error {
	err, ok := r.(*Error)
	if r != nil && !ok {
		in.halted = true
		panic(r)
	}
	return err
}

// TypeName is the name of v's type in messages, which a metatable may choose.
func (in *Interp) TypeName(v Value) string {
	if name, ok := in.Metafield(v, "__name").AsString(); ok {
		return name
	}
	return v.Type()
}

// misuse raises the error of doing something to v, the value of e, that its type does not allow.
func (in *Interp) misuse(action string, v Value, e ast.Expr) { in.Throw(in.misused(action, v, e)) }

func (in *Interp) misused(action string, v Value, e ast.Expr) *Error {
	err := &Error{Message: fmt.Sprintf("attempt to %s a %s value%s", action, in.TypeName(v), describe(e))}
	if e != nil {
		err.Site = e.At()
	}
	if index, ok := e.(*ast.Index); ok && v.IsNil() {
		err.Missing, _ = index.Key.(*ast.String)
		err.Owner = in.peek(index.Object, 8)
	}
	return err
}

// peek returns the value of a short chain of names, without running anything.
func (in *Interp) peek(e ast.Expr, depth int) Value {
	switch e := e.(type) {
	case *ast.Local, *ast.Upvalue:
		return in.eval(e)
	case *ast.Index:
		if key, ok := e.Key.(*ast.String); ok && depth > 0 {
			return in.peek(e.Object, depth-1).AsTable().Field(key.Value)
		}
	}
	return Value{}
}

// describe names the variable that e reads, as Lua does.
func describe(e ast.Expr) string {
	var kind, name string
	switch e := e.(type) {
	case *ast.Paren:
		return describe(e.Inner)
	case *ast.Local:
		kind, name = "local", e.Variable.Name
	case *ast.Upvalue:
		kind, name = "upvalue", e.Variable.Name
	case *ast.String:
		kind, name = "constant", e.Value
		if e.Form == ast.Name {
			kind = "method"
		}
	case *ast.Index:
		kind, name = "field", "?"
		if e.Global {
			kind = "global"
		}
		switch key := e.Key.(type) {
		case *ast.String:
			name = key.Value
		case *ast.Int:
			if uint64(key.Value) <= 255 {
				name = "integer index"
			}
		}
	default:
		return ""
	}
	return " (" + kind + " '" + name + "')"
}
