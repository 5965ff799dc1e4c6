package interp

import (
	"math"
	"slices"

	"github.com/bpc/bpc/internal/syntax/lua/ast"
)

// A signal says how a statement ended.
type signal uint8

const (
	next signal = iota
	breaking
	jumping
	returning
	// tailCalling is returning, with a closure and its arguments in place of results.
	tailCalling
)

// block runs the statements from an index on.
func (in *Interp) block(b *ast.Block, from int) signal {
	in.nest()
	s := next
	for i := from; i < len(b.Stmts) && s == next; {
		stmt := b.Stmts[i]
		i++
		s = in.exec(stmt)
		if declare, ok := stmt.(*ast.Declare); ok && declare.Close != nil {
			s, i = in.closingRest(declare, b, i), len(b.Stmts)
		}
		if s == jumping && in.jump.Block == b && in.jump.Index >= from {
			s, i = next, in.jump.Index
		}
	}
	in.nesting--
	return s
}

func (in *Interp) closingRest(declare *ast.Declare, b *ast.Block, from int) signal {
	return in.closing(in.local(declare.Close), declare.Close.Name, func() signal { return in.block(b, from) })
}

// closing runs the scope of a to-be-closed value, and then closes it.
func (in *Interp) closing(v Value, name string, scope func() signal) signal {
	if !v.Truthy() {
		return scope()
	}
	if in.Metafield(v, "__close").IsNil() {
		in.Fail(nil, "variable '%s' got a non-closable value", name)
	}
	site, s := in.Site(), next
	err := in.Protect(in.handler, func() { s = scope() })
	if err != nil {
		in.callMeta(site, in.Metafield(v, "__close"), v, err.Value)
		in.Spend(200 + in.nesting/4) // a panic unwinds the frames that the last one left
		panic(err)
	}
	jump, returned := in.jump, in.returned
	in.callMeta(site, in.Metafield(v, "__close"), v, Value{})
	in.jump, in.returned = jump, returned
	return s
}

func (in *Interp) exec(stmt ast.Stmt) signal {
	in.statement = stmt
	in.Spend(1)
	switch s := stmt.(type) {
	case *ast.Call:
		top := len(in.stack)
		in.call(s)
		in.stack = in.stack[:top]
	case *ast.Declare:
		in.declareAll(s)
	case *ast.Assign:
		in.assign(s)
	case *ast.If:
		return in.choose(s)
	case *ast.Return:
		return in.leave(s)
	case *ast.Do:
		return in.block(s.Body, 0)
	case *ast.Loop:
		return in.loop(s)
	case *ast.Count:
		return in.count(s)
	case *ast.Iterate:
		return in.iterate(s)
	case *ast.Break:
		return breaking
	case *ast.Goto:
		in.jump = s
		return jumping
	}
	return next
}

func (in *Interp) declareAll(s *ast.Declare) {
	if s.Recursive {
		in.declare(s.Variables[0], Value{})
		in.setLocal(s.Variables[0], in.eval(s.Values[0]))
		return
	}
	top := len(in.stack)
	in.evalList(s.Values)
	in.declareFrom(top, s.Variables)
}

// declareFrom pops the values from top on into new variables.
func (in *Interp) declareFrom(top int, variables []*ast.Variable) {
	in.Spend(len(variables) / 2)
	in.resize(top + len(variables))
	for i, variable := range variables {
		in.declare(variable, in.stack[top+i])
	}
	in.stack = in.stack[:top]
}

// assign evaluates the targets' tables and keys, then the values, and stores from the right, as Lua does.
func (in *Interp) assign(s *ast.Assign) {
	if _, isIndex := s.Targets[0].(*ast.Index); !isIndex && len(s.Targets) == 1 && len(s.Values) == 1 {
		in.setVariable(s.Targets[0], in.eval(s.Values[0]))
		return
	}
	top := len(in.stack)
	for _, target := range s.Targets {
		if index, ok := target.(*ast.Index); ok {
			in.pushValue(in.eval(index.Object))
			in.pushValue(in.eval(index.Key))
		}
	}
	values := len(in.stack)
	in.evalList(s.Values)
	in.resize(values + len(s.Targets))
	in.Spend(len(s.Targets))
	place := values
	for i, target := range slices.Backward(s.Targets) {
		if index, ok := target.(*ast.Index); ok {
			place -= 2
			in.setIndex(in.stack[place], in.stack[place+1], in.stack[values+i], index.Object, &index.Site)
		} else {
			in.setVariable(target, in.stack[values+i])
		}
	}
	in.stack = in.stack[:top]
}

func (in *Interp) setVariable(target ast.Expr, v Value) {
	switch e := target.(type) {
	case *ast.Local:
		in.setLocal(e.Variable, v)
	case *ast.Upvalue:
		*in.upvalues[e.Index] = v
	}
}

func (in *Interp) setLocal(variable *ast.Variable, v Value) {
	if variable.Captured {
		*in.cell(variable.Slot) = v
	} else {
		in.stack[in.base+variable.Slot] = v
	}
}

func (in *Interp) choose(s *ast.If) signal {
	for i, body := range s.Blocks {
		if i == len(s.Conds) || in.eval(s.Conds[i]).Truthy() {
			return in.block(body, 0)
		}
	}
	return next
}

func (in *Interp) leave(s *ast.Return) signal {
	top := len(in.stack)
	if s.Tail == nil {
		in.evalList(s.Values)
	} else if fn := in.prepare(s.Tail); fn.native != nil {
		in.invoke(top, fn, frame{site: &s.Tail.Site}, s.Tail)
	} else {
		in.returned, in.tail = top, s.Tail
		return tailCalling
	}
	in.returned = top
	return returning
}

// round runs a loop's body once. It reports whether the loop goes on and, if not, how it ends.
func (in *Interp) round(loop ast.Stmt, body *ast.Block) (signal, bool) {
	s := in.block(body, 0)
	if s == next {
		in.statement = loop
		in.Spend(1)
		return next, true
	}
	if s == breaking {
		s = next
	}
	return s, false
}

func (in *Interp) loop(s *ast.Loop) signal {
	for s.Cond == nil || in.eval(s.Cond).Truthy() {
		if end, again := in.round(s, s.Body); !again {
			return end
		}
	}
	return next
}

func (in *Interp) count(s *ast.Count) signal {
	start, stop, step := in.eval(s.Start), in.eval(s.Stop), Int(1)
	if s.Step != nil {
		step = in.eval(s.Step)
	}
	first, startIsInt := start.AsInt()
	by, stepIsInt := step.AsInt()
	stop = in.bound(stop, "limit", s.Stop)
	fstep, _ := in.bound(step, "step", s.Step).real()
	fstart, _ := in.bound(start, "initial value", s.Start).real()
	if fstep == 0 {
		in.Fail(s.Step.At(), "'for' step is zero")
	}
	if startIsInt && stepIsInt {
		return in.countInts(s, first, stop, by)
	}
	fstop, _ := stop.real()
	if fstep > 0 && fstop < fstart || fstep < 0 && fstart < fstop {
		return next
	}
	for f, more := fstart, true; more; more = fstep > 0 && f <= fstop || fstep < 0 && f >= fstop {
		in.declare(s.Variable, Float(f).At(s.Start.At()))
		if end, again := in.round(s, s.Body); !again {
			return end
		}
		f += fstep
	}
	return next
}

func (in *Interp) bound(v Value, what string, e ast.Expr) Value {
	number, ok := in.ToNumber(v)
	if !ok {
		in.Fail(e.At(), "bad 'for' %s (number expected, got %s)", what, in.TypeName(v))
	}
	return number
}

func (in *Interp) countInts(s *ast.Count, i int64, stop Value, step int64) signal {
	site := s.Start.At().Derived()
	for step > 0 && lessEqualNumbers(Int(i), stop) || step < 0 && lessEqualNumbers(stop, Int(i)) {
		in.declare(s.Variable, Int(i).At(site))
		if end, again := in.round(s, s.Body); !again {
			return end
		}
		if step > 0 && i > math.MaxInt64-step || step < 0 && i < math.MinInt64-step {
			break
		}
		i += step
	}
	return next
}

func (in *Interp) iterate(s *ast.Iterate) signal {
	top := len(in.stack)
	in.evalList(s.Values)
	in.resize(top + 4)
	fn, state, control, closer := in.stack[top], in.stack[top+1], in.stack[top+2], in.stack[top+3]
	in.stack = in.stack[:top]
	site := s.Values[0].At()
	if !fn.IsFunction() && in.Metafield(fn, "__call").IsNil() {
		err := &Error{Site: site, Message: "attempt to call a " + in.TypeName(fn) + " value (for iterator 'for iterator')"}
		if fn.AsTable() != nil {
			err.Help = "to go through a table, write `ipairs(…)` or `pairs(…)` around it"
		}
		in.Throw(err)
	}
	return in.closing(closer, "(for state)", func() signal {
		for {
			in.pushValue(fn)
			in.pushValue(state)
			in.pushValue(control)
			in.invoke(top, in.callable(top, nil), frame{site: site}, nil)
			if len(in.stack) == top || in.stack[top].IsNil() {
				in.stack = in.stack[:top]
				return next
			}
			control = in.stack[top]
			in.declareFrom(top, s.Variables)
			if end, again := in.round(s, s.Body); !again {
				return end
			}
		}
	})
}
