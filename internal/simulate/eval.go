package simulate

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/syntax"
)

// bytesPerStep is how much of a value can be scanned for the price of one step.
const bytesPerStep = 64

func (p *play) eval(e blueprint.Expr, ctx *Value) (*Value, *Failure) {
	v, f := p.evaluate(e, ctx)
	return v, f.in(e)
}

func (p *play) evaluate(e blueprint.Expr, ctx *Value) (*Value, *Failure) {
	if f := p.spend(1, e.Source()); f != nil {
		return nil, f
	}
	if p.Observe != nil {
		p.Observe(e, ctx)
	}
	switch e := e.(type) {
	case *blueprint.PathExpr:
		p.steps += len(e.At.Text) / bytesPerStep
		return p.read(e, ctx)
	case *blueprint.Lit:
		return p.value(e.Value), nil
	case *blueprint.Unary:
		return p.unary(e, ctx)
	case *blueprint.Binary:
		return p.binary(e, ctx)
	case *blueprint.Logic:
		stopAt := e.Op == blueprint.OpOr
		for _, arg := range e.Args {
			if v, f := p.eval(arg, ctx); f != nil {
				return nil, f
			} else if v.truthy() == stopAt {
				return boolean(stopAt), nil
			}
		}
		return boolean(!stopAt), nil
	case *blueprint.Extern:
		for _, arg := range e.Args {
			if _, f := p.eval(arg, ctx); f != nil {
				return nil, f
			}
		}
		return p.callExtern(e)
	}
	return nil, unreadable(e.Source())
}

func (p *play) unary(e *blueprint.Unary, ctx *Value) (*Value, *Failure) {
	v, f := p.eval(e.Arg, ctx)
	switch {
	case e.Op == blueprint.OpExists && (f == nil || f.Kind == PathNotFound):
		return boolean(f == nil && v.Kind != syntax.Null), nil
	case f != nil:
		return nil, f
	case e.Op == blueprint.OpNot:
		return boolean(!v.truthy()), nil
	case v.Kind == syntax.Array:
		return integer(len(v.Items)), nil
	case v.Kind == syntax.Object:
		count, _, _ := v.members.totals()
		return integer(count), nil
	case v.Kind == syntax.String:
		p.steps += v.size / bytesPerStep
		return integer(utf8.RuneCountInString(v.Text)), nil
	}
	return nil, fail(TypeError, e.Src, "`len` needs a list, an object or a string, and got %s", describe(v))
}

func (p *play) binary(e *blueprint.Binary, ctx *Value) (*Value, *Failure) {
	a, f := p.eval(e.LHS, ctx)
	if f != nil {
		return nil, f
	}
	b, f := p.eval(e.RHS, ctx)
	if f != nil {
		return nil, f
	}
	if f := p.spend(min(a.size, b.size)/bytesPerStep, e.Src); f != nil {
		return nil, f
	}
	switch e.Op {
	case blueprint.OpEq, blueprint.OpNe:
		return boolean(equal(a, b) == (e.Op == blueprint.OpEq)), nil
	case blueprint.OpIn:
		if b.Kind != syntax.Array {
			return nil, fail(TypeError, e.RHS.Source(), "`in` looks in a list, and this is %s", describe(b)).blame(b)
		}
		if f := p.spend(b.size/bytesPerStep, e.Src); f != nil {
			return nil, f
		}
		return boolean(slices.ContainsFunc(b.Items, func(item *Value) bool { return equal(a, item) })), nil
	case blueprint.OpLt, blueprint.OpLte, blueprint.OpGt, blueprint.OpGte:
		return compare(e, a, b)
	default:
		return calculate(e, a, b)
	}
}

func equal(a, b *Value) bool {
	if a == b || a.Kind != b.Kind {
		return a == b
	}
	switch a.Kind {
	case syntax.Number:
		return a.float() == b.float()
	case syntax.Array:
		return slices.EqualFunc(a.Items, b.Items, equal)
	case syntax.Object:
		countA, _, _ := a.members.totals()
		countB, _, _ := b.members.totals()
		return countA == countB && a.members.each(func(key string, value *Value) bool {
			other := b.Get(key)
			return other != nil && equal(value, other)
		})
	default:
		return a.Text == b.Text
	}
}

func compare(e *blueprint.Binary, a, b *Value) (*Value, *Failure) {
	var order int
	switch {
	case a.Kind == syntax.Number && b.Kind == syntax.Number:
		order = cmp.Compare(a.float(), b.float())
	case a.Kind == syntax.String && b.Kind == syntax.String:
		order = strings.Compare(a.Text, b.Text)
	default:
		return nil, fail(TypeError, e.Src, "`%s` needs two numbers or two strings, and got %s and %s",
			e.Op, describe(a), describe(b)).blame(a).blame(b)
	}
	if order == 0 {
		return boolean(e.Op == blueprint.OpLte || e.Op == blueprint.OpGte), nil
	}
	return boolean(order < 0 == (e.Op == blueprint.OpLt || e.Op == blueprint.OpLte)), nil
}

func calculate(e *blueprint.Binary, a, b *Value) (*Value, *Failure) {
	if a.Kind != syntax.Number || b.Kind != syntax.Number {
		return nil, fail(TypeError, e.Src, "`%s` needs two numbers, and got %s and %s", e.Op, describe(a), describe(b)).blame(a).blame(b)
	}
	x, y := a.float(), b.float()
	if y == 0 && (e.Op == blueprint.OpDiv || e.Op == blueprint.OpMod) {
		return nil, fail(ArithError, e.RHS.Source(), "`%s` divides by this, which is zero", e.Op)
	}
	x = e.Op.Apply(x, y)
	if math.IsInf(x, 0) || math.IsNaN(x) {
		return nil, fail(ArithError, e.Src, "the result of `%s` is too large for a number", e.Op)
	}
	return scalar(syntax.Number, syntax.FloatText(x)), nil
}
