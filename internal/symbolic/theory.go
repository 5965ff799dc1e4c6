package symbolic

import (
	"maps"
	"math"
	"slices"
	"unicode/utf8"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/linear"
)

// A theory checks that the relations and definitions of one assignment can all hold.
// It turns them into linear constraints: strings by their rank, lists and objects by an identity.
type theory struct {
	*Space
	fuel *int

	constraints []linear.Constraint
	// reasons has, for each constraint, the conditions under which it holds.
	reasons   [][]Cond
	integer   []bool
	variables map[facet]linear.Sum
	// because has the conditions under which a sum of other numbers stands for a number.
	because map[*Value][]Cond
	// ranked are the variables that stand for each constant that is no number.
	ranked    map[*Value][]linear.Sum
	products  []product
	relations []*relation
	checked   map[*relation]bool
	lemmas    []Cond

	solution linear.Solution
	// texts are the string constants, in order.
	texts []*Value
}

// A facet is a value taken as one kind.
type facet struct {
	v    *Value
	kind Traits
}

// A product is a definition that is not linear.
type product struct {
	op           blueprint.Op
	result, l, r linear.Sum
}

// rankGap leaves room for some whole numbers between the ranks of two strings.
const rankGap = 64

func newTheory(s *Space, fuel *int) *theory {
	return &theory{
		Space: s, fuel: fuel, variables: map[facet]linear.Sum{}, ranked: map[*Value][]linear.Sum{},
		because: map[*Value][]Cond{}, checked: map[*relation]bool{},
	}
}

// check returns conditions that hold in every run and not in the assignment, or nil if the assignment
// is a run. If that could not be decided, they only lead away from the assignment.
func (t *theory) check() (lemmas []Cond, decided bool) {
	// Following a choice assigns more variables, so the list grows.
	for i := 0; i < len(t.assignment.Assigned()); i++ {
		switch atom := t.atoms[t.assignment.Assigned()[i]]; {
		case atom.defined != nil:
			t.variable(atom.defined.Value(), Number)
		case atom.relation != nil && !t.checked[atom.relation]:
			t.checked[atom.relation], t.relations = true, append(t.relations, atom.relation)
			t.relate(atom.relation)
		}
	}
	if t.lemmas != nil {
		return t.lemmas, true
	}
	t.rankConstants()
	*t.fuel -= 16 * len(t.constraints)
	t.solution = linear.Solve(t.constraints, t.integer, t.fuel)
	for _, conflict := range t.solution.Conflicts {
		lemmas = append(lemmas, t.ruleOut(conflict))
	}
	if lemmas != nil {
		return lemmas, true
	}
	given := make([]int, len(t.constraints))
	for i := range given {
		given[i] = i
	}
	if t.solution.Found && t.solveProducts() {
		return nil, true
	}
	return []Cond{t.ruleOut(given)}, false
}

func (t *theory) ruleOut(conflict []int) Cond {
	all := Always
	for _, i := range conflict {
		for _, reason := range t.reasons[i] {
			all = t.And(all, reason)
		}
	}
	return all.Not()
}

func (t *theory) require(sum linear.Sum, relation linear.Relation, reasons ...Cond) {
	t.constraints, t.reasons = append(t.constraints,
		linear.Constraint{Sum: sum, Relation: relation}), append(t.reasons, slices.Clone(reasons))
}

func (t *theory) fresh(integer bool) linear.Sum {
	t.integer = append(t.integer, integer)
	return linear.Variable(len(t.integer) - 1)
}

// decide follows c in the assignment, and notes which way it goes as a reason.
func (t *theory) decide(c Cond, reasons *[]Cond) bool {
	holds := t.assignment.Decide(c)
	if !holds {
		c = c.Not()
	}
	*reasons = append(*reasons, c)
	return holds
}

// term returns what v is in the assignment, or false if that is not of the kind.
func (t *theory) term(v *Value, kind Traits, reasons *[]Cond) (linear.Sum, bool) {
	for v = v.bare(); v.May(kind) && v.form != shifted; {
		v = t.open(v)
		if kind == String && t.cases(v, kind) != nil {
			v = t.cases(v, kind)
		}
		if v.form != choice {
			break
		}
		if t.decide(v.cond, reasons) {
			v = v.a.bare()
		} else {
			v = v.b.bare()
		}
	}
	switch {
	case !v.May(kind):
		return linear.Sum{}, false
	case v.form == shifted:
		sum, ok := t.term(v.a, kind, reasons)
		if !ok {
			return sum, false
		}
		return sum.Plus(linear.Constant(v.b.lo)), true
	case v.form == constant:
		return t.constant(v), true
	}
	x := t.variable(v, kind)
	*reasons = append(*reasons, t.because[v]...)
	return x, true
}

func (t *theory) constant(c *Value) linear.Sum {
	if c.May(Number) {
		return linear.Constant(c.lo)
	}
	rank := t.fresh(false)
	t.ranked[c] = append(t.ranked[c], rank)
	return rank
}

func (t *theory) rankConstants() {
	for i, c := range slices.SortedFunc(maps.Keys(t.ranked), func(a, b *Value) int { return compareNodes(a.src, b.src) }) {
		if c.May(String) {
			t.texts = append(t.texts, c)
		}
		for _, rank := range t.ranked[c] {
			t.require(rank.Minus(linear.Constant(float64(i*rankGap))), linear.Equal)
		}
	}
}

// variable returns the variable of a value that has no alternatives, with all that is known of it required.
func (t *theory) variable(v *Value, kind Traits) linear.Sum {
	x, ok := t.variables[facet{v, kind}]
	if ok {
		return x
	}
	if x, ok = t.substitute(v, kind); ok {
		t.variables[facet{v, kind}] = x
		if t.Rounds {
			t.confine(v, x, t.because[v])
		}
		t.bound(t.partition(v.sym, kind), func(c *Value) linear.Sum { return x.Minus(t.constant(c)) }, t.because[v])
		return x
	}
	x = t.fresh(kind == Number && !v.May(fraction))
	t.variables[facet{v, kind}] = x
	switch kind {
	case String:
		t.require(t.constant(t.String("")).Minus(x), linear.AtMost)
	case Number:
		t.confine(v, x, nil)
	default:
		return x
	}
	t.bound(t.partition(v.sym, kind), func(c *Value) linear.Sum { return x.Minus(t.constant(c)) }, nil)
	if d := v.sym.details().definition; d != nil {
		t.define(v.sym, x, d)
	}
	return x
}

// confine requires that x is within the bounds of the number v.
func (t *theory) confine(v *Value, x linear.Sum, reasons []Cond) {
	if !math.IsInf(v.lo, 0) {
		t.require(linear.Constant(v.lo).Minus(x), linear.AtMost, reasons...)
	}
	if !math.IsInf(v.hi, 0) {
		t.require(x.Minus(linear.Constant(v.hi)), linear.AtMost, reasons...)
	}
}

// substitute returns a number that is defined as a sum or a difference in terms of its operands, which spares the solver a variable.
func (t *theory) substitute(v *Value, kind Traits) (linear.Sum, bool) {
	if kind != Number {
		return linear.Sum{}, false
	}
	d := v.sym.details().definition
	if d == nil || d.op != blueprint.OpAdd && d.op != blueprint.OpSub {
		return linear.Sum{}, false
	}
	var reasons []Cond
	l, lIsNumber := t.term(d.l, Number, &reasons)
	r, rIsNumber := t.term(d.r, Number, &reasons)
	if !lIsNumber || !rIsNumber {
		return linear.Sum{}, false
	}
	slices.Sort(reasons)
	t.because[v] = slices.Clip(slices.Compact(reasons))
	*t.fuel -= l.Size() + r.Size() + len(reasons)
	if d.op == blueprint.OpSub {
		return t.rounded(v, l.Minus(r)), true
	}
	return t.rounded(v, l.Plus(r)), true
}

// roundingError is the most by which one operation is taken to be off. It covers numbers up to a million.
const roundingError = 1e-9

// rounded returns a sum that is as near to an exact one as the number v may be.
func (t *theory) rounded(v *Value, exact linear.Sum) linear.Sum {
	if !t.Rounds || !v.May(fraction) {
		return exact
	}
	off := t.fresh(false)
	t.require(off.Minus(linear.Constant(roundingError)), linear.AtMost)
	t.require(linear.Constant(-roundingError).Minus(off), linear.AtMost)
	return exact.Plus(off)
}

// bound requires that a symbol is where the assignment puts it. over gives a sum with the sign of the symbol minus a constant.
func (t *theory) bound(p *partition, over func(c *Value) linear.Sum, reasons []Cond) {
	i, point := p.locate(t.assignment.Decide)
	require := func(sum linear.Sum, relation linear.Relation, reason Cond) {
		t.assignment.Decide(reason)
		t.require(sum, relation, append(reasons, reason)...)
	}
	if point != nil {
		require(over(point), linear.Equal, p.points[point])
		return
	}
	in := p.cells[i]
	if in.threshold != nil {
		require(over(in.threshold).Times(-1), linear.AtMost, in.below.Not())
	}
	if end := p.end(i); end != nil {
		require(over(end), linear.Less, p.cells[i+1].below)
	}
	for _, other := range in.points {
		require(over(other), linear.Unequal, p.points[other].Not())
	}
}

func (t *theory) define(y *Symbol, x linear.Sum, d *definition) {
	switch d.op {
	case blueprint.OpLen:
		t.measure(x, d)
		return
	case blueprint.OpAdd, blueprint.OpSub:
		return // an operand is no number, or it would have been substituted
	default:
	}
	var reasons []Cond
	l, lIsNumber := t.term(d.l, Number, &reasons)
	r, rIsNumber := t.term(d.r, Number, &reasons)
	if !lIsNumber || !rIsNumber {
		return
	}
	if _, isConstant := l.Value(); isConstant && d.op == blueprint.OpMul {
		l, r = r, l
	}
	switch n, isConstant := r.Value(); {
	case isConstant:
		if d.op != blueprint.OpMod {
			x = t.rounded(y.Value(), x)
		}
		t.scale(d.op, x, l, n, reasons)
	case d.op == blueprint.OpMul:
		t.products = append(t.products, product{d.op, x, l, r})
	case !t.decide(t.compare(opEqual, Number, d.r, t.Number(0)), &reasons):
		t.products = append(t.products, product{d.op, x, l, r})
		t.divide(y, x, l, r, d, reasons)
	}
}

// divide requires what is linear about a division by an unknown number that is not zero.
func (t *theory) divide(y *Symbol, x, l, r linear.Sum, d *definition, reasons []Cond) {
	sign := 1.0
	if t.decide(t.compare(opLess, Number, d.r, t.Number(0)), &reasons) {
		sign = -1
	}
	t.require(r.Times(-sign), linear.Less, reasons...)
	if d.op == blueprint.OpDiv {
		// l / r < c is l < c × r.
		t.bound(t.partition(y, Number), func(c *Value) linear.Sum { return l.Minus(r.Times(c.lo)).Times(sign) }, slices.Clip(reasons))
		return
	}
	t.require(x.Times(-sign), linear.AtMost, reasons...)
	t.require(x.Minus(r).Times(sign), linear.Less, reasons...)
}

// scale requires that x is l times, over or modulo the constant n.
func (t *theory) scale(op blueprint.Op, x, l linear.Sum, n float64, reasons []Cond) {
	switch {
	case op == blueprint.OpMul:
		t.require(l.Times(n).Minus(x), linear.Equal, reasons...)
	case n == 0:
	case op == blueprint.OpDiv:
		t.require(x.Times(n).Minus(l), linear.Equal, reasons...)
	default:
		sign := math.Copysign(1, n)
		t.require(t.fresh(true).Times(n).Plus(x).Minus(l), linear.Equal, reasons...)
		t.require(x.Times(-sign), linear.AtMost, reasons...)
		t.require(x.Minus(linear.Constant(n)).Times(sign), linear.Less, reasons...)
	}
}

// measure ties the length x to the string or the object that it is of.
func (t *theory) measure(x linear.Sum, d *definition) {
	if d.kind == String {
		p := t.partition(d.l.sym, String)
		if _, point := p.locate(t.assignment.Decide); point != nil && point.src.Text != "" {
			t.require(x.Minus(linear.Constant(float64(utf8.RuneCountInString(point.src.Text)))), linear.Equal, p.points[point])
		}
		return
	}
	var present []Cond
	for _, m := range d.l.sym.Members() {
		if t.assignment.Decide(m.presence) {
			present = append(present, m.presence)
		}
	}
	t.require(linear.Constant(float64(len(present))).Minus(x), linear.AtMost, present...)
}

// solveProducts makes each product linear by trying values for its right operand.
func (t *theory) solveProducts() bool {
	for _, p := range t.products {
		constraints := len(t.constraints)
		found := false
		for _, n := range []float64{t.solution.At(p.r), 1, 2, 3, 10, 100, 1000, 0.5, -1, 0} {
			t.require(p.r.Minus(linear.Constant(n)), linear.Equal)
			t.scale(p.op, p.result, p.l, n, nil)
			solution := linear.Solve(t.constraints, t.integer, t.fuel)
			found = solution.Found
			if found {
				t.solution = solution
				break
			}
			t.constraints, t.reasons = t.constraints[:constraints], t.reasons[:constraints]
		}
		if !found {
			return false
		}
	}
	return true
}

func (t *theory) relate(rel *relation) {
	var reasons []Cond
	l, lFits := t.term(rel.l, rel.kind, &reasons)
	r, rFits := t.term(rel.r, rel.kind, &reasons)
	switch {
	case !lFits || !rFits:
	case t.decide(rel.equal, &reasons):
		t.require(l.Minus(r), linear.Equal, reasons...)
		if lemma := t.Or(rel.equal.Not(), t.congruent(rel)); !t.assignment.Satisfy(lemma) {
			t.lemmas = append(t.lemmas, lemma)
		}
	case rel.less == Never:
		t.require(l.Minus(r), linear.Unequal, reasons...)
	case t.decide(rel.less, &reasons):
		t.require(l.Minus(r), linear.Less, reasons...)
	default:
		t.require(r.Minus(l), linear.Less, reasons...)
	}
}

// congruent returns the runs in which what has been tested of two equal values agrees.
func (t *theory) congruent(rel *relation) Cond {
	l, r := rel.l, rel.r
	var agree Cond
	switch {
	case rel.kind == String && l.form == unknown && r.form == unknown && (l.sym.details().lengths != r.sym.details().lengths):
		agree = t.Equal(t.lengthAs(l, String), t.lengthAs(r, String))
	case rel.kind == Object && l.form != choice && r.form != choice:
		agree = t.equalMembers(l, r, append(t.testedKeys(l), t.testedKeys(r)...))
	default:
		return Always
	}
	return t.Or(agree, t.And(t.Has(l, rel.kind), t.Has(r, rel.kind)).Not())
}

func (t *theory) testedKeys(v *Value) (names []string) {
	if v.form != unknown {
		names, _ = t.Keys(v)
		return names
	}
	for _, m := range v.sym.Members() {
		names = append(names, m.Key)
	}
	return names
}
