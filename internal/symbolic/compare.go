package symbolic

import (
	"github.com/bpc/bpc/internal/bdd"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/types"
)

// Equal returns the runs in which l and r are equal.
func (s *Space) Equal(l, r *Value) Cond {
	if l.bare() == r.bare() {
		return Always
	}
	return s.byKind(opEqual, l, r, AnyValue)
}

// Less returns the runs in which l and r are two numbers or two strings, and l is the lesser.
func (s *Space) Less(l, r *Value) Cond { return s.byKind(opLess, l, r, Number|String) }

func (s *Space) byKind(op opcode, l, r *Value, kinds Traits) Cond {
	holds := Never
	for kind := Null; kind <= Object; kind <<= 1 {
		if kinds&kind == 0 || !l.May(kind) || !r.May(kind) {
			continue
		}
		both := s.And(s.Has(l, kind), s.Has(r, kind))
		if kind >= Number && both != Never {
			both = s.And(both, s.compare(op, kind, l, r))
		}
		holds = s.Or(holds, both)
	}
	return holds
}

// mostPairs is the most pairs of symbols that one comparison is split into. Past it, the two
// values get one relation as they stand, which keeps "the best so far" from growing exponentially.
const mostPairs = 4

// compare is right in the runs in which both l and r are of the kind.
func (s *Space) compare(op opcode, kind Traits, l, r *Value) Cond {
	l, r = l.bare(), r.bare()
	if kind == Number {
		l, r = s.gatherShifts(l, r)
		switch {
		case l.lo > r.hi, l.lo == r.hi && op == opLess:
			return Never
		case l.hi < r.lo:
			return bdd.Of(op == opLess)
		}
	}
	if l == r {
		return bdd.Of(op == opEqual)
	}
	if kind <= String && int(l.unknowns)*int(r.unknowns) > mostPairs {
		return s.related(op, kind, l, r)
	}
	x, y := s.narrow(l, kind), s.narrow(r, kind)
	switch {
	case !x.May(kind) || !y.May(kind):
		return Never
	case x.form != choice && y.form != choice && (x != l || y != r):
		return s.compare(op, kind, x, y)
	case x.form != choice && y.form != choice:
		return s.compareLeaves(op, kind, x, y)
	case x.shallow() && y.shallow():
		return s.compareChoices(op, kind, x, y)
	}
	return remember(s, s.conds, operation{op, uint32(kind), x, y}, func() Cond {
		if s.exhausted() {
			return s.related(op, kind, x, y)
		}
		return s.compareChoices(op, kind, x, y)
	})
}

// shallow reports whether v is a constant, or a choice of two, which is not worth remembering results for.
func (v *Value) shallow() bool {
	return v.form == constant || v.form == choice && orMissing(v.a).form == constant && orMissing(v.b).form == constant
}

// gatherShifts moves what is added to l over to r, or from r to a constant l, so that equal questions look alike.
func (s *Space) gatherShifts(l, r *Value) (_, _ *Value) {
	if l.form == shifted {
		l, r = l.a, s.shift(r, -l.b.lo)
	}
	if r.form == shifted && (l.form == constant || r.b.lo == 0) {
		return s.shiftConstant(l, -r.b.lo), r.a
	}
	return l, r
}

func (s *Space) shiftConstant(v *Value, by float64) *Value {
	if by == 0 {
		return v
	}
	return s.shift(v, by)
}

func (s *Space) compareChoices(op opcode, kind Traits, l, r *Value) Cond {
	// The newer choice is split first, so two tallies of one series of answers are gone through in step.
	split := r
	if l.form == choice && (r.form != choice || s.Top(l.cond) >= s.Top(r.cond)) {
		split = l
	}
	c, outer := split.cond, s.anchorAt(split)
	side := func(v *Value) (yes, no *Value) {
		if v.form == choice && v.cond == c {
			return v.a, v.b
		}
		return v, v
	}
	lYes, lNo := side(l)
	rYes, rNo := side(r)
	no := s.compare(op, kind, lNo, rNo)
	yes := s.compare(op, kind, lYes, rYes)
	s.anchor = outer
	return s.Ite(c, yes, no)
}

func (s *Space) compareLeaves(op opcode, kind Traits, l, r *Value) Cond {
	switch {
	case kind > String:
		l, r = s.interned(l), s.interned(r)
		return remember(s, s.conds, operation{op, uint32(kind), l, r}, func() Cond { return s.equalContainers(kind, l, r) })
	case l.form == constant && r.form == constant:
		order := compareConstants(l, r)
		return bdd.Of(op == opLess && order < 0 || op == opEqual && order == 0)
	case op == opEqual && l.form == unknown && r.form == constant:
		return s.at(s.partition(l.sym, kind), r)
	case op == opEqual && l.form == constant && r.form == unknown:
		return s.at(s.partition(r.sym, kind), l)
	case l.form == unknown && r.form == constant:
		return s.below(s.partition(l.sym, kind), r)
	case l.form == constant && r.form == unknown:
		return s.above(s.partition(r.sym, kind), l)
	}
	if kind == String {
		if cases := s.cases(l, kind); cases != nil {
			return s.compare(op, kind, cases, r)
		}
		if cases := s.cases(r, kind); cases != nil {
			return s.compare(op, kind, l, cases)
		}
	}
	return s.related(op, kind, l, r)
}

// interned returns one value for all the lists and objects that are written alike, so that their tests agree.
func (s *Space) interned(v *Value) *Value {
	if v.form != constant {
		return v
	}
	return remember(s, s.results, operation{op: opIntern, l: v}, func() *Value {
		text := syntax.Compact(v.src)
		if s.containers[text] == nil {
			s.containers[text] = v
		}
		return s.containers[text]
	})
}

func (s *Space) equalContainers(kind Traits, l, r *Value) Cond {
	if l.form == constant && r.form == constant {
		return bdd.Of(types.Equal(l.src, r.src))
	}
	lengths := s.Equal(s.lengthAs(l, kind), s.lengthAs(r, kind))
	switch {
	case lengths == Never:
		return Never
	case s.exhausted():
	case kind == List:
		if equal, ok := s.equalItems(l, r); ok {
			return s.And(lengths, equal)
		}
	default:
		// Two symbols are not taken apart, since their types may have no end.
		for _, v := range []*Value{l, r} {
			if names, all := s.Keys(v); all && v.form != unknown {
				return s.And(lengths, s.equalMembers(l, r, names))
			}
		}
	}
	return s.And(lengths, s.Or(s.Equal(s.lengthAs(l, kind), s.Number(0)), s.related(opEqual, kind, l, r)))
}

func (s *Space) equalItems(l, r *Value) (Cond, bool) {
	if min(s.lengthAs(l, List).hi, s.lengthAs(r, List).hi) == 0 {
		return Always, true
	}
	if l.form == unknown && r.form == unknown || s.Width(l) < 0 || s.Width(r) < 0 {
		return Never, false
	}
	equal := Always
	for i := range min(s.Width(l), s.Width(r)) {
		item, there := s.Item(l, i)
		other, _ := s.Item(r, i)
		equal = s.And(equal, s.Or(there.Not(), s.Equal(item, other)))
	}
	return equal, true
}

func (s *Space) equalMembers(l, r *Value, names []string) Cond {
	equal := Always
	for _, name := range names {
		a, b := s.Member(l, name), s.Member(r, name)
		aUnset, bUnset := s.Has(a, Unset), s.Has(b, Unset)
		equal = s.And(equal, s.Ite(aUnset, bUnset, s.And(bUnset.Not(), s.Equal(s.Present(a), s.Present(b)))))
	}
	return equal
}

// A relation says how two values of one kind stand to each other. Its variables are free until Solve checks them.
type relation struct {
	kind Traits
	l, r *Value
	// equal is a variable. So is less, once it has been asked for; it counts only where equal is false.
	equal, less Cond
}

// An atom is what a variable stands for, if Solve has to check that.
type atom struct {
	relation *relation
	defined  *Symbol
}

func (s *Space) related(op opcode, kind Traits, l, r *Value) Cond {
	class := max(classOfValue(l), classOfValue(r))
	rel := s.relations[operation{arg: uint32(kind), l: r, r: l}]
	if rel == nil {
		rel = remember(s, s.relations, operation{arg: uint32(kind), l: l, r: r}, func() *relation {
			return &relation{kind: kind, l: l, r: r, equal: s.variable(class)}
		})
		s.atoms[s.Top(rel.equal)] = atom{relation: rel}
	}
	if op == opEqual {
		return rel.equal
	}
	if rel.less == Never {
		rel.less = s.variable(class)
		s.atoms[s.Top(rel.less)] = atom{relation: rel}
	}
	return s.And(rel.equal.Not(), rel.less^bdd.Of(rel.l != l))
}
