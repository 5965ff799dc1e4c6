package linear

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestRationalsLieBetweenIntegers(t *testing.T) {
	x := Variable(0)
	system := []Constraint{{Constant(1).Minus(x), Less}, {x.Minus(Constant(2)), Less}, {x.Minus(Constant(7)), Less}}
	if got := Solve(system, []bool{false}, new(1000)); !got.Found || got.At(x) != 1.5 {
		t.Errorf("over the rationals: %+v", got)
	}
	if got := Solve(system, []bool{true}, new(1000)); !slices.Equal(slices.Concat(got.Conflicts...), []int{0, 1}) {
		t.Errorf("over the integers: %+v", got)
	}
	if got := Solve(system, []bool{true}, new(0)); got.Found || got.Conflicts != nil {
		t.Errorf("with no fuel: %+v", got)
	}
}

// Three integers from -2 to 2 have few enough values to try them all.
func TestAgreesWithExhaustiveSearch(t *testing.T) {
	const box = 6
	holdsAt := func(system []Constraint, at func(Sum) float64) bool {
		return !slices.ContainsFunc(system, func(c Constraint) bool { return !c.Relation.holds(int(at(c.Sum))) })
	}
	solvable := func(system []Constraint) bool {
		for point := range 125 {
			values := []float64{float64(point%5 - 2), float64(point/5%5 - 2), float64(point/25 - 2)}
			if holdsAt(system, func(s Sum) float64 {
				total, _ := s.Value()
				for v, coefficient := range s.terms {
					total += float64(coefficient.Num().Int64()) * values[v]
				}
				return total
			}) {
				return true
			}
		}
		return false
	}
	for seed := range uint64(400) {
		random := rand.New(rand.NewPCG(seed, 2))
		small := func() float64 { return float64(random.IntN(5) - 2) }
		var system []Constraint
		for v := range 3 {
			system = append(system, Constraint{Variable(v).Minus(Constant(2)), AtMost}, Constraint{Constant(-2).Minus(Variable(v)), AtMost})
		}
		for range 2 + random.IntN(4) {
			sum := Constant(small()).Plus(Variable(0).Times(small())).Plus(Variable(1).Times(small())).Plus(Variable(2).Times(small()))
			system = append(system, Constraint{sum, Relation(random.IntN(4))})
		}
		got := Solve(system, []bool{true, true, true}, new(1_000_000))
		core := slices.Clone(system[:box])
		for _, i := range slices.Concat(got.Conflicts...) {
			core = append(core, system[i])
		}
		if got.Found && !holdsAt(system, got.At) || !got.Found && solvable(core) {
			t.Errorf("seed %d: %+v", seed, got)
		}
	}
}
