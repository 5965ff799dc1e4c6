// Package linear decides small systems of linear constraints over the rationals and
// the integers, by Fourier–Motzkin elimination with branching.
//
// For x + y > 2, x ≤ 1 and y ≤ 1 it adds the last two, finds that this contradicts the
// first, and names all three as the conflict. Without y ≤ 1, it gives x = 1 and y = 2.
package linear

import (
	"maps"
	"math/big"
	"slices"
	"strconv"
)

// A Sum is a constant plus a multiple of each of some variables. It is never changed.
type Sum struct {
	terms    map[int]*big.Rat
	constant *big.Rat
}

var zero, one, minusOne = new(big.Rat), big.NewRat(1, 1), big.NewRat(-1, 1)

// decimal takes a finite number as it is written, so that 0.1 is a tenth.
func decimal(n float64) *big.Rat {
	r, _ := new(big.Rat).SetString(strconv.FormatFloat(n, 'g', -1, 64))
	return r
}

// Constant returns the sum that is just the finite number n.
func Constant(n float64) Sum { return Sum{constant: decimal(n)} }

// Variable returns the sum that is just variable v.
func Variable(v int) Sum { return Sum{map[int]*big.Rat{v: one}, zero} }

// Value returns the constant of s, and whether s has no variable.
func (s Sum) Value() (n float64, isConstant bool) {
	n, _ = s.constant.Float64()
	return n, len(s.terms) == 0
}

// Size returns the number of variables in s.
func (s Sum) Size() int { return len(s.terms) }

// Plus returns s + t.
func (s Sum) Plus(t Sum) Sum { return s.plusTimes(t, one) }

// Minus returns s - t.
func (s Sum) Minus(t Sum) Sum { return s.plusTimes(t, minusOne) }

// Times returns s times the finite number n.
func (s Sum) Times(n float64) Sum { return s.times(decimal(n)) }

func (s Sum) times(factor *big.Rat) Sum { return Sum{constant: zero}.plusTimes(s, factor) }

func (s Sum) plusTimes(t Sum, factor *big.Rat) Sum {
	combine := func(a, b *big.Rat) *big.Rat {
		product := new(big.Rat).Mul(b, factor)
		if a == nil {
			return product
		}
		return product.Add(product, a)
	}
	sum := Sum{make(map[int]*big.Rat, len(s.terms)+len(t.terms)), combine(s.constant, t.constant)}
	maps.Copy(sum.terms, s.terms)
	for v, coefficient := range t.terms {
		sum.terms[v] = combine(s.terms[v], coefficient)
		if sum.terms[v].Sign() == 0 {
			delete(sum.terms, v)
		}
	}
	return sum
}

// at evaluates s, with the variables that have no value as zero.
func (s Sum) at(values map[int]*big.Rat) *big.Rat {
	total := new(big.Rat).Set(s.constant)
	for v, coefficient := range s.terms {
		if values[v] != nil {
			total.Add(total, new(big.Rat).Mul(coefficient, values[v]))
		}
	}
	return total
}

// Relation says how a sum stands to zero.
type Relation uint8

// The relations.
const (
	Less Relation = iota
	AtMost
	Equal
	Unequal
)

func (r Relation) holds(sign int) bool {
	return [...]bool{Less: sign < 0, AtMost: sign <= 0, Equal: sign == 0, Unequal: sign != 0}[r]
}

// A Constraint says that Sum is in some relation to zero.
type Constraint struct {
	Sum      Sum
	Relation Relation
}

// A Solution is the answer to a system.
type Solution struct {
	values map[int]*big.Rat
	// Conflicts each have the indexes of some constraints that cannot all hold.
	Conflicts [][]int
	// Found is set if every constraint is met. With neither this nor a conflict, the system was too costly.
	Found bool
}

// At returns the value of a sum in a solution that was found.
func (s Solution) At(sum Sum) float64 {
	n, _ := sum.at(s.values).Float64()
	return n
}

// Solve decides a system over the variables from 0 to len(integer)-1. It prefers small whole
// values. It takes its steps off fuel, and gives up when that is spent.
func Solve(constraints []Constraint, integer []bool, fuel *int) Solution {
	all, s := Solution{values: map[int]*big.Rat{}, Found: true}, solver{integer, fuel}
	for _, rows := range components(constraints, len(integer)) {
		part := s.branch(rows, 0)
		maps.Copy(all.values, part.values)
		all.Found = all.Found && part.values != nil
		if part.conflict != nil {
			all.Conflicts = append(all.Conflicts, part.conflict)
		}
	}
	return all
}

// components splits a system into parts that share no variable.
func components(constraints []Constraint, variables int) [][]row {
	// Sets of constraints are joined through the first constraint that has each variable.
	parent, first := make([]int, len(constraints)), slices.Repeat([]int{-1}, variables)
	find := func(i int) int {
		for parent[i] != i {
			parent[i] = parent[parent[i]]
			i = parent[i]
		}
		return i
	}
	for i, c := range constraints {
		parent[i] = i
		for v := range c.Sum.terms {
			if first[v] < 0 {
				first[v] = i
			}
			a, b := find(first[v]), find(i)
			parent[max(a, b)] = min(a, b)
		}
	}
	parts := make([][]row, len(constraints))
	for i, c := range constraints {
		parts[find(i)] = append(parts[find(i)], row{c, []int{i}})
	}
	return slices.DeleteFunc(parts, func(rows []row) bool { return rows == nil })
}

// A row is a constraint, and the indexes of the given ones that it follows from.
type row struct {
	Constraint
	from []int
}

func union(a, b []int) []int {
	both := append(append([]int{}, a...), b...)
	slices.Sort(both)
	return slices.Compact(both)
}
