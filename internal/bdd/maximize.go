package bdd

import (
	"container/heap"
	"math"
	"slices"
)

// A Term is a weight that counts where a formula holds. The weight is not negative.
type Term struct {
	When   Ref
	Weight int64
}

// Plus adds two weights, and stops at the largest int64.
func Plus(x, y int64) int64 { return x + min(y, math.MaxInt64-x) }

// Maximize returns the most that the terms add up to in any assignment, and formulas that
// lead to such an assignment if they are satisfied in order. It takes its steps off work.
// If that runs out, the result is only a sum that no assignment exceeds.
//
// It eliminates one variable after another, from the root down: the terms that test it are
// replaced by the better of their two sums, which is again some terms.
func (m *Manager) Maximize(terms []Term, work *int) (most int64, best []Ref) {
	b := &buckets{m: m, terms: map[Var][]Term{}, index: map[Ref]int{}}
	for _, t := range terms {
		b.add(t)
		most = Plus(most, t.Weight)
	}
	if all, found := m.allOf(terms, work); found {
		return most, []Ref{all}
	}
	for b.Len() > 0 {
		v := heap.Pop(b).(Var)
		cells, ok := m.sums(v, b.terms[v], work)
		if !ok {
			for _, t := range b.terms[v] {
				b.constant = Plus(b.constant, t.Weight)
			}
			continue
		}
		allowsLow, allowsHigh := True, True
		for _, c := range cells {
			b.add(Term{c.when, max(c.low, c.high)})
			if c.low < c.high {
				allowsLow = m.And(allowsLow, c.when.Not())
			} else if c.high < c.low {
				allowsHigh = m.And(allowsHigh, c.when.Not())
			}
		}
		best = append(best, m.Ite(m.Formula(v), allowsHigh, allowsLow))
	}
	slices.Reverse(best)
	return min(b.constant, most), best
}

// allOf returns the formula in which all of a few terms count, if it has a model. That is so of the rounds of a retry,
// and takes no walk down the long condition that they share.
func (m *Manager) allOf(terms []Term, work *int) (all Ref, found bool) {
	const few = 64
	if len(terms) > few || *work <= 0 {
		return False, false
	}
	m.Refuel(max(*work-m.fuel, 0))
	all, fuel, approximations := True, m.fuel, m.Approximations
	for _, t := range terms {
		all = m.And(all, t.When)
	}
	*work -= fuel - m.fuel
	return all, all != False && m.Approximations == approximations
}

// A cell is the assignments of the lower variables in which some terms have one sum if a variable is false, and one if it is true.
type cell struct {
	when      Ref
	low, high int64
}

// sums divides the assignments into cells, for terms whose top variable is v. It is false if the work runs out.
func (m *Manager) sums(v Var, terms []Term, work *int) (cells []cell, ok bool) {
	cells = []cell{{when: True}}
	approximations := m.Approximations
	for _, t := range terms {
		if *work <= 0 {
			return nil, false
		}
		m.Refuel(max(*work-m.fuel, 0))
		fuel := m.fuel
		low, high := m.cofactors(t.When, v)
		cells = m.split(m.split(cells, low, t.Weight, 0), high, 0, t.Weight)
		*work -= 4*len(cells) + fuel - m.fuel
		if m.Approximations != approximations {
			return nil, false
		}
	}
	return cells, true
}

// split adds to the sums of the cells where f holds.
func (m *Manager) split(cells []cell, f Ref, low, high int64) []cell {
	if f == False {
		return cells
	}
	var result []cell
	index := map[[2]int64]int{}
	for _, c := range cells {
		for _, part := range [...]cell{{m.And(c.when, f.Not()), c.low, c.high}, {m.And(c.when, f), Plus(c.low, low), Plus(c.high, high)}} {
			if i, seen := index[[2]int64{part.low, part.high}]; seen {
				result[i].when = m.Or(result[i].when, part.when)
			} else if part.when != False {
				index[[2]int64{part.low, part.high}], result = len(result), append(result, part)
			}
		}
	}
	return result
}

// buckets holds terms by their top variable. As a heap, it gives the variable that is nearest the root.
type buckets struct {
	m        *Manager
	open     []Var
	terms    map[Var][]Term
	index    map[Ref]int
	constant int64
}

func (b *buckets) add(t Term) {
	v := b.m.Top(t.When)
	switch i, seen := b.index[t.When]; {
	case t.When == True:
		b.constant = Plus(b.constant, t.Weight)
	case t.When == False || t.Weight == 0:
	case seen:
		b.terms[v][i].Weight = Plus(b.terms[v][i].Weight, t.Weight)
	default:
		if b.terms[v] == nil {
			heap.Push(b, v)
		}
		b.index[t.When], b.terms[v] = len(b.terms[v]), append(b.terms[v], t)
	}
}

func (b *buckets) Len() int           { return len(b.open) }
func (b *buckets) Less(i, j int) bool { return b.m.higher(b.open[i], b.open[j]) == b.open[i] }
func (b *buckets) Swap(i, j int)      { b.open[i], b.open[j] = b.open[j], b.open[i] }
func (b *buckets) Push(v any)         { b.open = append(b.open, v.(Var)) }

func (b *buckets) Pop() any {
	v := b.open[len(b.open)-1]
	b.open = b.open[:len(b.open)-1]
	return v
}
