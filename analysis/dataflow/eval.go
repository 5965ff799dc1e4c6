package dataflow

import (
	"fmt"

	"github.com/bpc/bpc/blueprint"
)

// live returns the runs that reach the expression being evaluated.
func (a *analysis) live() cond { return a.and(a.runs, a.notFound.not()) }

func (a *analysis) eval(e blueprint.Expr) value {
	a.record(e)
	switch e := e.(type) {
	case *blueprint.PathExpr:
		return a.read(e)
	case *blueprint.Lit:
		return only(a.literal(e.Value))
	case *blueprint.Unary:
		return a.unary(e)
	case *blueprint.Binary:
		return a.binary(e)
	case *blueprint.Logic:
		return a.logical(e)
	case *blueprint.Extern:
		return a.extern(e)
	}
	if a.catching {
		a.mayFail(a.and(a.live(), a.choose(vague)))
	}
	return only(anything(vague))
}

func (a *analysis) unary(e *blueprint.Unary) value {
	if e.Op == blueprint.OpExists {
		runs, notFound, probing := a.runs, a.notFound, a.probing
		a.runs, a.notFound, a.probing = a.live(), never, true
		v := a.eval(e.Arg)
		exists := a.and(a.notFound.not(), a.ranked(v, rankFalse, rankEnd))
		a.runs, a.notFound, a.probing = runs, notFound, probing
		return boolean(exists)
	}
	v := a.eval(e.Arg)
	if e.Op == blueprint.OpNot {
		return boolean(a.truthy(v).not())
	}
	if !a.require(a.ranked(v, rankString, rankEnd), WrongType, e, v) {
		return only(anything(vague))
	}
	return a.length(v)
}

func (a *analysis) logical(e *blueprint.Logic) value {
	// goesOn is when no operand so far has decided it.
	runs, goesOn, flip := a.runs, always, truth(e.Op == blueprint.OpOr)
	for _, arg := range e.Args {
		if a.runs = a.and(runs, goesOn); a.runs == never {
			a.runs = runs
			a.visitUnreached(func() { a.eval(arg) })
			continue
		}
		goesOn = a.and(goesOn, a.truthy(a.eval(arg))^flip)
	}
	a.runs = runs
	return boolean(goesOn ^ flip)
}

// extern takes a host's function to give one answer to one question, within a round.
func (a *analysis) extern(e *blueprint.Extern) value {
	question := fmt.Sprintf("%q %d", e.Ref, a.rounds)
	for _, arg := range e.Args {
		question += ";"
		for _, x := range a.eval(arg) {
			id := a.identity(x.atom)
			question += fmt.Sprintf("%d %p %d %v %d %q,", x.when, id.sym, id.members, id.number, id.rank, id.text)
		}
	}
	if a.catching {
		a.mayFail(a.and(a.live(), a.choose(free)))
	}
	return only(a.derive(derivation{op: "extern", x: identity{text: question}}, func() *atom { return anything(free) }))
}

// require notes that e fails unless ok, and reports whether some run gets past it.
func (a *analysis) require(ok cond, kind FaultKind, e blueprint.Expr, operands ...value) bool {
	live := a.live()
	fails := a.and(live, ok.not())
	a.mayFail(fails)
	if fails == never || a.meets(live, ok) {
		if fails != never && !a.catching {
			a.assumed.add(fails.not())
		}
		a.passed(e, kind)
		return true
	}
	fault := Fault{Kind: kind, Expr: e}
	for _, v := range operands {
		fault.Got = append(fault.Got, a.describe(v))
	}
	a.report(fault, live, !a.probing)
	return false
}
