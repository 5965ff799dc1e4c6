package symbolic

import (
	"math"
	"slices"

	"github.com/bpc/bpc/blueprint"
)

// A definition says how a number is worked out from other values. For `len`, r is nil and kind is what l is taken as.
type definition struct {
	op   blueprint.Op
	l, r *Value
	kind Traits
}

var arithmeticOps = []blueprint.Op{blueprint.OpAdd, blueprint.OpSub, blueprint.OpMul, blueprint.OpDiv, blueprint.OpMod}

// exactly is the size up to which sums of whole numbers are not rounded.
const exactly = 1 << 50

// Arithmetic returns l op r. It is some number in the runs in which the operation fails.
func (s *Space) Arithmetic(op blueprint.Op, l, r *Value) *Value {
	l, r = l.bare(), r.bare()
	if !l.May(Number) || !r.May(Number) {
		return s.Number(0)
	}
	if op == blueprint.OpAdd && l.form == constant {
		l, r = r, l
	}
	switch {
	case l.form == constant && r.form == constant:
		return s.calculate(op, l.lo, r.lo)
	case op == blueprint.OpAdd && shifts(l, r):
		return s.shift(l, r.lo)
	case op == blueprint.OpSub && shifts(l, r):
		return s.shift(l, -r.lo)
	}
	key := operation{opArithmetic, uint32(slices.Index(arithmeticOps, op)), l, r}
	return remember(s, s.results, key, func() *Value { return s.distribute(op, l, r) })
}

// shifts reports whether adding r to l can be put off, and then be undone on the other side of a comparison.
func shifts(l, r *Value) bool {
	if r.form != constant || r.May(fraction) || math.Abs(r.lo) > exactly {
		return false
	}
	return l.unknowns > 0 || !l.May(fraction|Overflow) && max(-l.lo, l.hi) <= exactly
}

// shift returns the number v plus a whole number. The work is put off, so a tally costs one node for each vote.
func (s *Space) shift(v *Value, by float64) *Value {
	v = v.bare()
	switch {
	case !v.May(Number):
		return v
	case v.form == constant:
		return s.calculate(blueprint.OpAdd, v.lo, by)
	case v.form == shifted:
		v, by = v.a, by+v.b.lo
	}
	if by == 0 && v.traits&classes == Number {
		return v
	}
	offset := s.Number(by)
	return remember(s, s.results, operation{op: opShift, l: v, r: offset}, func() *Value {
		return s.newValue(Value{
			form: shifted, a: v, b: offset, traits: v.traits & (Number | Untyped | fraction),
			unknowns: v.unknowns, lo: v.lo + by, hi: v.hi + by,
		})
	})
}

// distribute does arithmetic on each pair of alternatives, or else gives a symbol that is defined by it.
func (s *Space) distribute(op blueprint.Op, l, r *Value) *Value {
	const mostUnknowns = 2
	if l.unknowns > mostUnknowns || r.unknowns > mostUnknowns || s.exhausted() {
		return s.define(op, l, r)
	}
	x, y := s.narrow(l, Number), s.narrow(r, Number)
	if op != blueprint.OpAdd && op != blueprint.OpSub {
		x, y = s.spelt(x), s.spelt(y)
	}
	// A tally is split last, so that it is only shifted by each value of the other side.
	switch splitsLeft := y.form != choice || x.form == choice && x.hi-x.lo < y.hi-y.lo; {
	case x.form == choice && splitsLeft:
		return s.mapSides(x, func(side *Value) *Value { return s.Arithmetic(op, side, r) })
	case y.form == choice:
		return s.mapSides(y, func(side *Value) *Value { return s.Arithmetic(op, l, side) })
	case x != l || y != r:
		return s.Arithmetic(op, x, y)
	}
	return s.define(op, l, r)
}

func (s *Space) spelt(v *Value) *Value {
	if cases := s.cases(v, Number); cases != nil {
		return cases
	}
	return v
}

func (s *Space) calculate(op blueprint.Op, x, y float64) *Value {
	if y == 0 && (op == blueprint.OpDiv || op == blueprint.OpMod) {
		return s.Number(0)
	}
	n := op.Apply(x, y)
	if math.IsInf(n, 0) || math.IsNaN(n) {
		return overflowValue
	}
	return s.Number(n)
}

func (s *Space) define(op blueprint.Op, l, r *Value) *Value {
	lo, hi := bounds(op, l, r)
	y := s.number(lo, hi, l, r)
	if op == blueprint.OpDiv {
		y.value.traits |= fraction
	}
	y.details().definition = &definition{op: op, l: l, r: r}
	return y.Value()
}

// bounds is interval arithmetic.
func bounds(op blueprint.Op, l, r *Value) (lo, hi float64) {
	switch {
	case op == blueprint.OpMod && r.lo >= 0 && r.hi >= 1 && !l.May(fraction) && !r.May(fraction):
		return 0, r.hi - 1
	case op == blueprint.OpMod:
		return min(r.lo, 0), max(r.hi, 0)
	case op == blueprint.OpDiv && r.lo <= 0 && r.hi >= 0:
		return math.Inf(-1), math.Inf(1)
	}
	lo, hi = math.Inf(1), math.Inf(-1)
	for _, x := range []float64{l.lo, l.hi} {
		for _, y := range []float64{r.lo, r.hi} {
			// A corner such as 0 × ∞ says nothing that the others do not.
			if n := op.Apply(x, y); !math.IsNaN(n) {
				lo, hi = min(lo, n), max(hi, n)
			}
		}
	}
	if lo > hi || math.IsInf(lo, 1) || math.IsInf(hi, -1) {
		return math.Inf(-1), math.Inf(1)
	}
	return lo, hi
}
