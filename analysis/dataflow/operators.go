package dataflow

import (
	"math"
	"unicode/utf8"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/syntax"
)

// An identity is equal for atoms that are surely one value.
type identity struct {
	rank    rank
	number  float64
	text    string
	members table
	sym     *symbol
}

func (a *analysis) identity(x *atom) identity {
	if x.src == nil {
		return identity{x.rank, x.number, x.text, x.members, x.sym}
	}
	text, ok := a.texts[x.src]
	if !ok {
		text = syntax.Compact(x.src)
		a.texts[x.src] = text
	}
	return identity{rank: x.rank, text: text}
}

// A derivation names an operation on values that are not known. Doing it again
// gives the same symbol, which is how a repeated condition is recognised.
type derivation struct {
	op   blueprint.Op
	x, y identity
}

func (a *analysis) derive(d derivation, build func() *atom) *atom {
	if a.derived[d] == nil {
		a.derived[d] = build()
	}
	return a.derived[d]
}

// choiceOf says whether some run gives each outcome of an operation on atoms.
func choiceOf(atoms ...*atom) choice {
	for _, x := range atoms {
		if x.form == unknown && x.sym.choice == vague || x.form == object && x.src == nil {
			return vague
		}
	}
	return free
}

func (a *analysis) binary(e *blueprint.Binary) value {
	l, r := a.eval(e.LHS), a.eval(e.RHS)
	both := func(k rank) cond { return a.and(a.ranked(l, k, k+1), a.ranked(r, k, k+1)) }
	switch e.Op {
	case blueprint.OpEq, blueprint.OpNe:
		return boolean(a.pairs(l, r, a.equal) ^ truth(e.Op == blueprint.OpNe))
	case blueprint.OpIn:
		if a.require(a.ranked(r, rankArray, rankObject), WrongType, e, l, r) {
			return boolean(a.pairs(l, r, a.contained))
		}
	case blueprint.OpLt, blueprint.OpGte, blueprint.OpGt, blueprint.OpLte:
		if a.require(a.or(both(rankNumber), both(rankString)), WrongType, e, l, r) {
			if e.Op == blueprint.OpGt || e.Op == blueprint.OpLte {
				l, r = r, l
			}
			return boolean(a.pairs(l, r, a.less) ^ truth(e.Op == blueprint.OpGte || e.Op == blueprint.OpLte))
		}
	default:
		divides := e.Op == blueprint.OpDiv || e.Op == blueprint.OpMod
		if a.require(both(rankNumber), WrongType, e, l, r) &&
			(!divides || a.require(a.pairs(r, only(numberAtom(0)), a.equal).not(), ZeroDivisor, e, l, r)) {
			return a.calculate(e, l, r)
		}
	}
	return only(anything(vague))
}

func (a *analysis) pairs(l, r value, test func(x, y *atom) cond) cond {
	return a.where(l, func(x *atom) cond { return a.where(r, func(y *atom) cond { return test(x, y) }) })
}

func (a *analysis) equal(x, y *atom) cond {
	xFrom, xTo := x.ranks()
	yFrom, yTo := y.ranks()
	if y.form == unknown {
		x, y = y, x
	}
	switch {
	case x == y:
		return always
	case xTo <= yFrom || yTo <= xFrom:
		return never
	case x.form == constant && x.rank < rankArray:
		return truth(x.number == y.number && x.text == y.text)
	case x.src != nil && y.src != nil:
		return a.equalLiterals(x, y)
	case x.form != unknown || y.form == unknown:
		return a.ordered(x, y, false)
	case y.rank < rankArray:
		return a.between(x.sym, y.cut(false), y.cut(true))
	}
	alike := a.is(x, y.rank, y.rank+1)
	if y.src == nil {
		return a.and(alike, a.ordered(x, y, false))
	}
	alike = a.and(alike, a.pairs(a.lengthOf(x), a.lengthOf(y), a.equal))
	if len(y.src.Children) == 0 {
		return alike
	}
	return a.and(alike, a.ordered(x, y, false))
}

func (a *analysis) equalLiterals(x, y *atom) cond {
	if len(x.src.Children) != len(y.src.Children) {
		return never
	}
	if a.fuel -= len(x.src.Children); a.fuel < 0 {
		return a.ordered(x, y, false)
	}
	for i, child := range x.src.Children {
		var other *atom
		if x.rank == rankArray {
			other = a.literal(y.src.Children[i])
		} else if member := a.get(y.members, a.key(child.Key)); member != nil {
			other = member[0].atom
		} else {
			return never
		}
		if c := a.equal(a.literal(child), other); c != always {
			return c
		}
	}
	return always
}

// less is by the order of all values, so that `x < 3` and `x >= 3` leave nothing out.
func (a *analysis) less(x, y *atom) cond {
	switch {
	case x == y:
		return never
	case x.form == unknown && y.form == unknown:
		return a.ordered(x, y, true)
	case x.form == unknown:
		return a.below(x.sym, y.cut(false))
	case y.form == unknown:
		return a.below(y.sym, x.cut(true)).not()
	}
	return truth(x.cut(false).compare(y.cut(false)) < 0)
}

// ordered says when x is less than y, or else equal to it, by the sign of their unknown difference.
func (a *analysis) ordered(x, y *atom, less bool) cond {
	zero := numberAtom(0)
	xID, yID := a.identity(x), a.identity(y)
	d, flipped := a.derived[derivation{blueprint.OpLt, yID, xID}]
	if !flipped {
		d = a.derive(derivation{blueprint.OpLt, xID, yID}, func() *atom {
			if x.form != unknown && y.form != unknown {
				return wholeNumber(vague, -1, 1)
			}
			return wholeNumber(choiceOf(x, y), -1, 1)
		})
	}
	switch {
	case !less:
		return a.equal(d, zero)
	case flipped:
		return a.less(zero, d)
	}
	return a.less(d, zero)
}

// mostItems is how many items of a literal list are looked at one by one.
const mostItems = 256

func (a *analysis) contained(x, list *atom) cond {
	if list.src != nil && len(list.src.Children) <= mostItems {
		found := never
		for _, item := range list.src.Children {
			found = a.or(found, a.equal(x, a.literal(item)))
		}
		return found
	}
	found := a.derive(derivation{blueprint.OpIn, a.identity(x), a.identity(list)}, func() *atom {
		if list.form != unknown || list.sym.from > rankNull {
			return unknownOf(vague, rankFalse, rankNumber)
		}
		return unknownOf(choiceOf(x, list), rankFalse, rankNumber)
	})
	return a.and(a.is(found, rankTrue, rankEnd), a.filled(a.lengthOf(list)))
}

// filled returns the runs in which a length is not zero.
func (a *analysis) filled(length value) cond { return a.pairs(only(numberAtom(0)), length, a.less) }

func (a *analysis) length(v value) value {
	var result value
	for _, x := range v {
		for _, n := range a.lengthOf(x.atom) {
			result = a.add(result, alt{when: a.and(x.when, n.when), atom: n.atom})
		}
	}
	return result.settled()
}

func (a *analysis) lengthOf(x *atom) value {
	const longest = 1 << 40
	switch {
	case x.src != nil:
		return only(numberAtom(float64(len(x.src.Children))))
	case x.form == constant:
		return only(numberAtom(float64(utf8.RuneCountInString(x.text))))
	case x.form == object:
		return only(a.derive(derivation{op: blueprint.OpLen, x: a.identity(x)}, func() *atom { return wholeNumber(vague, 0, longest) }))
	}
	if x.sym.length == nil {
		// A string is empty just when it equals "".
		empty := never
		if x.sym.canBe(rankString) {
			empty = a.equal(x, stringAtom(""))
		}
		empty = a.or(empty, a.and(a.is(x, rankArray, rankEnd), a.choose(x.sym.choice)))
		x.sym.length = a.either(empty, only(numberAtom(0)), only(wholeNumber(x.sym.choice, 1, longest)))
	}
	return x.sym.length
}

func (a *analysis) calculate(e *blueprint.Binary, l, r value) value {
	var result value
	finite := always
	for _, x := range l {
		for _, y := range r {
			when := a.and(x.when, y.when)
			if when == never {
				continue
			}
			if x.rank == rankNumber && y.rank == rankNumber {
				if n := arithmetic(e.Op, x.number, y.number); !math.IsInf(n, 0) && !math.IsNaN(n) {
					result = a.add(result, alt{when: when, atom: numberAtom(n)})
					continue
				}
				finite = a.and(finite, when.not())
			} else if a.catching {
				a.mayFail(a.and(a.live(), a.choose(unlikely)))
			}
			n := a.derive(derivation{e.Op, a.identity(x.atom), a.identity(y.atom)}, func() *atom { return outcome(e.Op, x.atom, y.atom) })
			result = a.add(result, alt{when: when, atom: n})
		}
	}
	a.require(finite, Overflow, e, l, r)
	return result.settled()
}

// outcome is the result of arithmetic on what is not all known.
func outcome(op blueprint.Op, x, y *atom) *atom {
	n := unknownOf(vague, rankNumber, rankString)
	if x.form != unknown && op != blueprint.OpDiv {
		x, y = y, x
	}
	// Two unknowns may cancel out if they have a source in common.
	apart := y.form == unknown && x.form == unknown && x != y && x.sym.from == rankNull && y.sym.from == rankNull
	scales := op == blueprint.OpMul || op == blueprint.OpDiv
	if x.form == unknown && op != blueprint.OpMod && (y.form == constant && (y.number != 0 || !scales) || apart && !scales) {
		n.sym.source = x.sym
	}
	return n
}

func arithmetic(op blueprint.Op, x, y float64) float64 {
	switch op {
	case blueprint.OpAdd:
		return x + y
	case blueprint.OpSub:
		return x - y
	case blueprint.OpMul:
		return x * y
	case blueprint.OpDiv:
		return x / y
	}
	return x - float64(math.Floor(x/y)*y) // the conversion forbids a fused multiply-add
}
