package dataflow

import (
	"math"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/syntax"
)

// A value is what a place may hold: one alternative for each set of runs.
type value []alt

type alt struct {
	when cond
	// unchecked marks a member of an unknown value, which may not be there.
	unchecked bool
	*atom
	// by wrote it. If nil, whoever wrote the object that holds it did.
	by blueprint.Node
}

type form uint8

const (
	// unwritten is what an object holds under a key that nothing wrote.
	unwritten form = iota
	// constant is a scalar or a list that is known.
	constant
	// object has known members, over a base that may have more.
	object
	unknown
)

type channel uint8

const (
	noVerdict channel = iota
	inBody
	inPart
)

// An atom is one JSON value, known in whole, in part or not at all.
type atom struct {
	form form
	rank rank
	// verdict is the channel of the contract that gives this value, if any.
	verdict channel
	members table
	number  float64
	text    string
	// src is set for a list or an object that is just as it was written.
	src *blueprint.Value
	// sym is the unknown value, or an object's base.
	sym *symbol
}

var (
	nothing   = &atom{}
	nullAtom  = &atom{form: constant, rank: rankNull, number: math.Inf(-1)}
	falseAtom = &atom{form: constant, rank: rankFalse, number: math.Inf(-1)}
	trueAtom  = &atom{form: constant, rank: rankTrue, number: math.Inf(-1)}

	noValue, falseValue, trueValue = only(nothing), only(falseAtom), only(trueAtom)
)

const (
	// mostAlternatives is how many are told apart in one place.
	mostAlternatives = 24
	// mostDebt is how far credit may be overdrawn while only inner objects are forgotten, and not the whole ctx.
	mostDebt = 50_000
	// creditPerVisit is several times what a node of a usual flow costs.
	creditPerVisit = 32
)

func only(x *atom) value { return value{{when: always, atom: x}} }

func numberAtom(n float64) *atom { return &atom{form: constant, rank: rankNumber, number: n} }

func stringAtom(text string) *atom {
	return &atom{form: constant, rank: rankString, text: text, number: math.Inf(-1)}
}

func boolean(c cond) value {
	if c == never {
		return falseValue
	}
	if c == always {
		return trueValue
	}
	return value{{when: c, atom: trueAtom}, {when: c.not(), atom: falseAtom}}
}

func (v value) same(w value) bool { return len(v) == len(w) && (len(v) == 0 || &v[0] == &w[0]) }

// writtenBy returns a copy of v that names its writer.
func (v value) writtenBy(n blueprint.Node) value {
	w := make(value, len(v))
	for i, x := range v {
		x.by = n
		w[i] = x
	}
	return w
}

// ranks returns the range that x's rank lies in.
func (x *atom) ranks() (from, to rank) {
	if x.form == unknown {
		return x.sym.from, x.sym.to
	}
	return x.rank, x.rank + 1
}

func (x *atom) cut(after bool) cut {
	if after && x.rank < rankNumber {
		return startOf(x.rank + 1)
	}
	return cut{x.rank, after, x.number, x.text}
}

func (a *analysis) key(name string) key {
	// Most paths are read soon after they are first written.
	for i := len(a.names) - 1; i >= max(len(a.names)-4, 0); i-- {
		if a.names[i] == name {
			return key(i)
		}
	}
	k, ok := a.keys[name]
	if !ok {
		k = key(len(a.names))
		a.keys[name], a.names = k, append(a.names, name)
	}
	return k
}

func (a *analysis) literal(src *blueprint.Value) *atom {
	switch src.Kind {
	case blueprint.NullValue:
		return nullAtom
	case blueprint.BoolValue:
		if src.Text == "true" {
			return trueAtom
		}
		return falseAtom
	case blueprint.NumberValue:
		return numberAtom(syntax.Float(src))
	case blueprint.StringValue:
		return stringAtom(src.Text)
	case blueprint.ArrayValue:
		return &atom{form: constant, rank: rankArray, src: src}
	case blueprint.ObjectValue:
		if a.objects[src] == nil {
			a.objects[src] = &atom{form: object, rank: rankObject, src: src, members: a.withMembers(0, src)}
		}
		return a.objects[src]
	}
	return anything(vague)
}

func (a *analysis) withMembers(t table, src *blueprint.Value) table {
	for _, member := range src.Children {
		t = a.with(t, a.key(member.Key), only(a.literal(member)))
	}
	return t
}

// either is yes in the runs of c, and no in the others.
func (a *analysis) either(c cond, yes, no value) value {
	switch {
	case c == always || yes.same(no):
		return yes
	case c == never:
		return no
	}
	a.fuel--
	a.credit -= len(yes) + len(no)
	v := make(value, 0, min(len(yes)+len(no), mostAlternatives))
	for _, x := range no {
		x.when = a.and(x.when, c.not())
		v = a.add(v, x)
	}
	for _, x := range yes {
		x.when = a.and(x.when, c)
		v = a.add(v, x)
	}
	return v.settled()
}

// add puts an alternative in a value that is being built.
func (a *analysis) add(v value, x alt) value {
	if x.when == never {
		return v
	}
	for i, y := range v {
		if x.by != y.by || x.unchecked != y.unchecked || x.form != y.form {
			continue
		}
		switch {
		case x.atom == y.atom, x.form == constant && *x.atom == *y.atom:
		case x.form == object && (a.credit < 0 && a.merging > 0 || a.credit < -mostDebt):
			v[i].atom = unknownOf(vague, rankObject, rankEnd)
		case x.form == object && x.sym == y.sym && x.verdict == y.verdict && (a.fuel > 0 || a.merging < 2):
			a.merging++
			v[i].atom = &atom{form: object, rank: rankObject, sym: x.sym, verdict: x.verdict,
				members: a.combine(x.members, y.members, func(p, q value) value { return a.either(x.when, p.orNone(), q.orNone()) })}
			a.merging--
		default:
			continue
		}
		v[i].when = a.or(x.when, y.when)
		return v
	}
	if v = append(v, x); len(v) > mostAlternatives {
		return a.blur(v)
	}
	return v
}

func (v value) orNone() value {
	if v == nil {
		return noValue
	}
	return v
}

// settled finishes a value: a lone alternative needs no condition.
func (v value) settled() value {
	switch len(v) {
	case 0:
		return only(anything(vague))
	case 1:
		v[0].when = always
	}
	return v
}

// blur forgets which of its older alternatives v holds.
func (a *analysis) blur(v value) value {
	var kept value
	blurred := alt{}
	from, to := rankEnd, rankNull
	for i, x := range v {
		// Whether the path is set at all is what matters most.
		if x.form == unwritten || x.unchecked && x.sym.place != nil && len(kept) < 2 || i >= len(v)-mostAlternatives/2 {
			kept = append(kept, x)
			continue
		}
		blurred.unchecked = blurred.unchecked || x.unchecked
		blurred.when, blurred.by = a.or(blurred.when, x.when), x.by
		xFrom, xTo := x.ranks()
		if x.verdict == inBody {
			xFrom, xTo = rankNull, rankEnd
		}
		from, to = min(from, xFrom), max(to, xTo)
	}
	if len(kept) == len(v) {
		return v
	}
	blurred.atom = unknownOf(vague, from, to)
	if blurred.unchecked {
		blurred.sym.parent = a.chaos.sym
	}
	return append(value{blurred}, kept...)
}

// is returns the runs in which x has a rank of at least from, and less than to.
func (a *analysis) is(x *atom, from, to rank) cond {
	if x.form == unknown {
		return a.between(x.sym, startOf(from), startOf(to))
	}
	return truth(from <= x.rank && x.rank < to)
}

// where returns the runs in which v passes a test.
func (a *analysis) where(v value, test func(*atom) cond) cond {
	passes, all := never, true
	for _, x := range v {
		c := test(x.atom)
		passes, all = a.or(passes, a.and(x.when, c)), all && c == always
	}
	if all {
		return always
	}
	return passes
}

func (a *analysis) ranked(v value, from, to rank) cond {
	return a.where(v, func(x *atom) cond { return a.is(x, from, to) })
}

func (a *analysis) truthy(v value) cond { return a.ranked(v, rankTrue, rankEnd) }
