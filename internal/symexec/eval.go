package symexec

import (
	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/symbolic"
)

const ordered = symbolic.Number | symbolic.String

// eval returns the value of e, which is never unset.
func (x *executor) eval(e blueprint.Expr) *symbolic.Value {
	x.visit(e)
	switch e := e.(type) {
	case *blueprint.PathExpr:
		return x.read(e)
	case *blueprint.Lit:
		return x.Literal(e.Value)
	case *blueprint.Unary:
		return x.unary(e)
	case *blueprint.Binary:
		return x.binary(e)
	case *blueprint.Logic:
		return x.logical(e)
	case *blueprint.Extern:
		return x.extern(e)
	}
	x.mayFail(x.Ambiguous)
	return x.Unreadable()
}

// misfit returns the runs in which v has none of the traits, and those of them in which v is no guess.
func (x *executor) misfit(v *symbolic.Value, traits symbolic.Traits) (when, known Cond) {
	when = x.Has(v, symbolic.AnyValue&^traits)
	if when == never {
		return never, never
	}
	return when, x.And(when, x.Has(v, symbolic.Guess).Not())
}

// demand fails the runs in which v has none of the traits. It returns those that are known to fail.
func (x *executor) demand(f Failure, v *symbolic.Value, traits symbolic.Traits) Cond {
	f.Operands[0], f.Needs[0] = v, traits
	f.When, f.Known = x.misfit(v, traits)
	return x.check(f)
}

// check records the failure of an operation, and returns the runs that are known to meet it.
func (x *executor) check(f Failure) Cond {
	if f.When == never {
		return never
	}
	switch path := x.here().Path; {
	case !x.Meets(path, f.Known):
		f.Known = never
		// Even a guess is wrong, if the conditions on the way here leave nothing else.
		if path != never && x.Within(path, f.When) {
			f.Known = f.When
		}
	case x.Within(path, f.When):
		f.Known = f.When
	}
	x.fail(f)
	return f.Known
}

func (x *executor) unary(e *blueprint.Unary) *symbolic.Value {
	switch e.Op {
	case blueprint.OpExists:
		return x.exists(e.Arg)
	case blueprint.OpNot:
		return x.Boolean(x.Has(x.eval(e.Arg), symbolic.Truthy).Not())
	}
	v := x.eval(e.Arg)
	wrong := x.demand(Failure{Cause: WrongType, Expr: e}, v, symbolic.String|symbolic.List|symbolic.Object)
	return x.unless(wrong, x.Length(v))
}

func (x *executor) exists(arg blueprint.Expr) *symbolic.Value {
	path, notFound, probing := x.Path, x.notFound, x.probing
	x.Path, x.notFound, x.probing = x.here().Path, never, true
	failures := len(x.Failures)
	isNull := x.Has(x.eval(arg), symbolic.Null)
	missed := x.notFound
	// For a plain path, the condition need not repeat the way here.
	if _, isRead := arg.(*blueprint.PathExpr); isRead && len(x.Failures) > failures {
		missed = x.Failures[failures].When
	}
	x.Path, x.notFound, x.probing = path, notFound, probing
	return x.Boolean(x.Or(missed, isNull).Not())
}

func (x *executor) logical(e *blueprint.Logic) *symbolic.Value {
	goesOnAt := symbolic.Truthy
	if e.Op == blueprint.OpOr {
		goesOnAt = symbolic.Null | symbolic.False
	}
	// goesOn is when no operand so far has decided it.
	path, goesOn := x.Path, always
	for _, arg := range e.Args {
		x.restrict(x.And(path, goesOn))
		if x.Path == never {
			x.restrict(path)
			x.skip(func() { x.eval(arg) })
			continue
		}
		goesOn = x.And(goesOn, x.Has(x.eval(arg), goesOnAt))
	}
	x.restrict(path)
	if e.Op == blueprint.OpOr {
		return x.Boolean(goesOn.Not())
	}
	return x.Boolean(goesOn)
}

func (x *executor) binary(e *blueprint.Binary) *symbolic.Value {
	l, r := x.eval(e.LHS), x.eval(e.RHS)
	f := Failure{Cause: WrongType, Expr: e, Operands: [2]*symbolic.Value{l, r}}
	switch e.Op {
	case blueprint.OpEq:
		return x.Boolean(x.Equal(l, r))
	case blueprint.OpNe:
		return x.Boolean(x.Equal(l, r).Not())
	case blueprint.OpIn:
		f.Needs[1] = symbolic.List
		f.When, f.Known = x.misfit(r, symbolic.List)
		return x.unless(x.check(f), x.Boolean(x.Contains(r, l)))
	case blueprint.OpLt, blueprint.OpGte, blueprint.OpGt, blueprint.OpLte:
		return x.order(e.Op, f)
	}
	return x.calculate(e.Op, f)
}

// bothAre returns the runs in which both operands are of a kind.
func (x *executor) bothAre(f *Failure, kind symbolic.Traits) Cond {
	if !f.Operands[0].May(kind) || !f.Operands[1].May(kind) {
		return never
	}
	return x.And(x.Has(f.Operands[0], kind), x.Has(f.Operands[1], kind))
}

// knownMisfits returns the runs in which an operand that is no guess has none of the traits.
func (x *executor) knownMisfits(f *Failure, traits symbolic.Traits) Cond {
	known := never
	for _, v := range f.Operands {
		if guess := x.Has(v, symbolic.Guess); guess != always {
			known = x.Or(known, x.And(guess.Not(), x.Has(v, traits).Not()))
		}
	}
	return known
}

func (x *executor) order(op blueprint.Op, f Failure) *symbolic.Value {
	l, r := f.Operands[0], f.Operands[1]
	for i, other := range []*symbolic.Value{r, l} {
		for _, kind := range []symbolic.Traits{symbolic.Number, symbolic.String} {
			if other.May(kind) {
				f.Needs[i] |= kind
			}
		}
	}
	f.When = x.Or(x.bothAre(&f, symbolic.Number), x.bothAre(&f, symbolic.String)).Not()
	if f.When != never {
		guessed := x.Or(x.Has(l, symbolic.Guess), x.Has(r, symbolic.Guess))
		f.Known = x.Or(x.knownMisfits(&f, ordered), x.And(f.When, guessed.Not()))
	}
	wrong := x.check(f)
	if op == blueprint.OpGt || op == blueprint.OpLte {
		l, r = r, l
	}
	holds := x.Less(l, r)
	if op == blueprint.OpGte || op == blueprint.OpLte {
		holds = holds.Not()
	}
	return x.unless(wrong, x.Boolean(holds))
}

func (x *executor) calculate(op blueprint.Op, f Failure) *symbolic.Value {
	l, r := f.Operands[0], f.Operands[1]
	f.Needs = [2]symbolic.Traits{symbolic.Number, symbolic.Number}
	f.When, f.Known = x.bothAre(&f, symbolic.Number).Not(), x.knownMisfits(&f, symbolic.Number)
	wrong := x.check(f)
	f.Needs = [2]symbolic.Traits{}
	if op == blueprint.OpDiv || op == blueprint.OpMod {
		f.Cause, f.When = ZeroDivisor, x.And(x.Equal(r, x.Number(0)), wrong.Not())
		f.Known = x.And(f.When, x.Has(r, symbolic.Untyped).Not())
		wrong = x.Or(wrong, x.check(f))
	}
	result := x.Arithmetic(op, l, r)
	f.Cause, f.When = Overflow, x.And(x.Has(result, symbolic.Overflow), wrong.Not())
	f.Known = f.When
	return x.unless(x.Or(wrong, x.check(f)), result)
}
