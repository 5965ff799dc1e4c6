package linear

import (
	"maps"
	"math/big"
	"slices"
)

type solver struct {
	integer []bool
	fuel    *int
}

// A result has values, or a conflict, or neither if the solver gave up.
type result struct {
	values   map[int]*big.Rat
	conflict []int
}

// deepestBranch bounds the case splits, of which unbounded integers could need any number.
const deepestBranch = 48

// branch solves the rows over the rationals, and splits cases on what that solution breaks:
// a disequality, or a variable that must be whole.
func (s *solver) branch(rows []row, depth int) result {
	relaxed := s.eliminate(rows)
	if relaxed.values == nil {
		return relaxed
	}
	cases, broken := s.split(rows, relaxed.values)
	if !broken {
		return relaxed
	}
	if depth == deepestBranch {
		return result{}
	}
	first := s.branch(append(slices.Clip(rows), cases[0]), depth+1)
	if first.values != nil {
		return first
	}
	second := s.branch(append(slices.Clip(rows), cases[1]), depth+1)
	if second.conflict == nil {
		return second
	}
	if first.conflict == nil {
		return first
	}
	return result{conflict: union(first.conflict, second.conflict)}
}

func (s *solver) split(rows []row, values map[int]*big.Rat) (cases [2]row, broken bool) {
	for _, v := range slices.Sorted(maps.Keys(values)) {
		if value := values[v]; s.integer[v] && !value.IsInt() {
			over := Variable(v).Minus(Sum{constant: floor(value)})
			return [2]row{{Constraint: Constraint{over, AtMost}}, {Constraint: Constraint{Constant(1).Minus(over), AtMost}}}, true
		}
	}
	for _, r := range rows {
		if r.Relation == Unequal && r.Sum.at(values).Sign() == 0 {
			return [2]row{{Constraint{r.Sum, Less}, r.from}, {Constraint{r.Sum.times(minusOne), Less}, r.from}}, true
		}
	}
	return cases, false
}

func floor(n *big.Rat) *big.Rat { return new(big.Rat).SetInt(new(big.Int).Div(n.Num(), n.Denom())) }

// A stage is a variable that was eliminated, and the rows that had it then.
type stage struct {
	variable int
	rows     []row
}

// eliminate takes one variable after another out of the rows, and then picks their values in reverse.
func (s *solver) eliminate(rows []row) result {
	var stages []stage
	var open []row
	for {
		for _, r := range rows {
			r = s.tighten(r)
			if len(r.Sum.terms) > 0 {
				open = append(open, r)
			} else if !r.Relation.holds(r.Sum.constant.Sign()) {
				return result{conflict: union(r.from, nil)}
			}
		}
		if len(open) == 0 {
			break
		}
		next := stage{variable: s.cheapest(open)}
		open = slices.DeleteFunc(open, func(r row) bool {
			has := r.Sum.terms[next.variable] != nil
			if has {
				next.rows = append(next.rows, r)
			}
			return has
		})
		stages, rows = append(stages, next), s.project(next)
		if *s.fuel < 0 {
			return result{}
		}
	}
	values := map[int]*big.Rat{}
	for _, stage := range slices.Backward(stages) {
		values[stage.variable] = pick(stage, values)
	}
	return result{values: values}
}

// tighten uses that a sum of whole variables with whole coefficients is whole.
func (s *solver) tighten(r row) row {
	divisor := new(big.Int)
	for v, coefficient := range r.Sum.terms {
		if !s.integer[v] || !coefficient.IsInt() {
			return r
		}
		divisor.GCD(nil, nil, divisor, coefficient.Num())
	}
	if divisor.Sign() == 0 || r.Relation == Unequal {
		return r
	}
	sum := r.Sum.times(new(big.Rat).SetFrac(big.NewInt(1), divisor))
	switch whole := sum.constant.IsInt(); {
	case r.Relation == Equal && whole:
	case r.Relation == Equal:
		sum = Constant(1)
	case r.Relation == Less || !whole:
		sum.constant, r.Relation = new(big.Rat).Add(floor(sum.constant), one), AtMost
	}
	r.Sum = sum
	return r
}

// cheapest returns the variable whose elimination makes the fewest new rows.
func (s *solver) cheapest(rows []row) int {
	type use struct{ lower, upper, equal, unit int }
	uses := map[int]use{}
	for _, r := range rows {
		*s.fuel -= len(r.Sum.terms)
		for v, coefficient := range r.Sum.terms {
			u := uses[v]
			switch {
			case r.Relation == Equal && (!s.integer[v] || new(big.Rat).Abs(coefficient).Cmp(one) == 0):
				u.unit++
			case r.Relation == Equal:
				u.equal++
			case r.Relation == Unequal:
			case coefficient.Sign() < 0:
				u.lower++
			default:
				u.upper++
			}
			uses[v] = u
		}
	}
	// Substituting by a unit coefficient keeps the other coefficients whole.
	cost := func(v int) int {
		if u := uses[v]; u.unit+u.equal == 0 {
			return u.lower * u.upper
		}
		return -1 - min(uses[v].unit, 1)
	}
	return slices.MinFunc(slices.Collect(maps.Keys(uses)), func(a, b int) int {
		if cost(a) != cost(b) {
			return cost(a) - cost(b)
		}
		return b - a
	})
}

// project returns what the rows of a stage say of the other variables. Disequalities are left to branch.
func (s *solver) project(st stage) []row {
	v := st.variable
	var derived []row
	cancel := func(a, b row, relation Relation) {
		*s.fuel -= 8 * (len(a.Sum.terms) + len(b.Sum.terms))
		factor := new(big.Rat).Quo(a.Sum.terms[v], b.Sum.terms[v])
		derived = append(derived, row{Constraint{a.Sum.plusTimes(b.Sum, factor.Neg(factor)), relation}, union(a.from, b.from)})
	}
	if i := slices.IndexFunc(st.rows, func(r row) bool { return r.Relation == Equal }); i >= 0 {
		for _, r := range st.rows {
			cancel(r, st.rows[i], r.Relation)
		}
		return derived
	}
	bounds := slices.DeleteFunc(slices.Clone(st.rows), func(r row) bool { return r.Relation == Unequal })
	for _, lower := range bounds {
		for _, upper := range bounds {
			if *s.fuel >= 0 && lower.Sum.terms[v].Sign() < 0 && upper.Sum.terms[v].Sign() > 0 {
				cancel(lower, upper, min(lower.Relation, upper.Relation))
			}
		}
	}
	return derived
}

// pick returns a value for the variable of a stage that is within its bounds, given the later ones.
func pick(st stage, values map[int]*big.Rat) *big.Rat {
	var low, high *big.Rat
	roots := make([]*big.Rat, len(st.rows))
	for i, r := range st.rows {
		coefficient := r.Sum.terms[st.variable]
		root := r.Sum.at(values)
		roots[i] = root.Neg(root.Quo(root, coefficient))
		switch {
		case r.Relation == Equal:
			return root
		case r.Relation == Unequal:
		case coefficient.Sign() < 0 && (low == nil || root.Cmp(low) > 0):
			low = root
		case coefficient.Sign() > 0 && (high == nil || root.Cmp(high) < 0):
			high = root
		}
	}
	fits := func(value *big.Rat) bool {
		for i, r := range st.rows {
			if !r.Relation.holds(value.Cmp(roots[i]) * r.Sum.terms[st.variable].Sign()) {
				return false
			}
		}
		return true
	}
	start, inside := one, one
	switch {
	case low != nil && low.Cmp(one) >= 0:
		start, inside = floor(low), new(big.Rat).Add(low, one)
	case high != nil && high.Cmp(one) <= 0:
		start, inside = floor(high), new(big.Rat).Sub(high, one)
	}
	const tries = 8
	for distance := range int64(tries) {
		for _, offset := range []int64{distance, -distance} {
			if value := new(big.Rat).Add(start, big.NewRat(offset, 1)); fits(value) {
				return value
			}
		}
	}
	if low != nil && high != nil {
		inside = new(big.Rat).Add(low, high)
		inside.Quo(inside, big.NewRat(2, 1))
	}
	return inside
}
