package bdd

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// A formula of six variables is checked against its truth table, which has one bit for each model.
const tableVars = 6

type sample struct {
	f     Ref
	table uint64
}

func randomFormulas(seed uint64) (*Manager, []sample) {
	random, m := rand.New(rand.NewPCG(seed, 1)), New(1<<30)
	samples := []sample{{False, 0}, {True, ^uint64(0)}}
	pick := func() sample {
		s := samples[random.IntN(len(samples))]
		if random.IntN(2) == 0 {
			return sample{s.f.Not(), ^s.table}
		}
		return s
	}
	for v := range tableVars {
		s := sample{f: m.NewVar(pick().f)}
		for model := range 64 {
			s.table |= uint64(model>>v&1) << model
		}
		samples = append(samples, s)
		for range 40 {
			f, g, h := pick(), pick(), pick()
			samples = append(samples, sample{m.Ite(f.f, g.f, h.f), f.table&g.table | ^f.table&h.table})
		}
	}
	return m, samples
}

func TestEquivalentFormulasAreEqual(t *testing.T) {
	for seed := range uint64(50) {
		_, samples := randomFormulas(seed)
		for _, a := range samples {
			for _, b := range samples {
				if (a.f == b.f) != (a.table == b.table) {
					t.Fatalf("seed %d: %+v and %+v", seed, a, b)
				}
			}
		}
	}
}

func TestSatisfyFindsAModelIfThereIsOne(t *testing.T) {
	const firstIsFalse = 0x5555555555555555
	for seed := range uint64(50) {
		m, samples := randomFormulas(seed)
		a := m.NewAssignment()
		a.Forbidden = func(v Var) bool { return v == 1 }
		for _, s := range samples {
			a.Reset()
			found, model := a.Satisfy(s.f), 0
			for v := range tableVars {
				if a.Decide(m.Formula(Var(v + 1))) {
					model |= 1 << v
				}
			}
			if found != (s.table&firstIsFalse != 0) || found != (s.table>>model&1 == 1) {
				t.Fatalf("seed %d: found is %v for %x, with the model %b", seed, found, s.table, model)
			}
		}
	}
}

func TestForAll(t *testing.T) {
	m := New(100)
	a, b := m.NewVar(True), m.NewVar(True)
	bound := func(v Var) bool { return v == m.Top(a) }
	if m.ForAll(m.Or(a, b), bound) != b || m.ForAll(m.And(a, b), bound) != False {
		t.Error("a was not eliminated")
	}
}

// The disjunction of n pairs has 2^n nodes unless the variables of each pair are neighbours.
func TestVariablesThatAreNearKeepADiagramSmall(t *testing.T) {
	for _, near := range []bool{true, false} {
		m, some := New(1<<20), False
		firsts := make([]Ref, 40)
		for i := range firsts {
			firsts[i] = m.NewVar(True)
		}
		for _, first := range firsts {
			anchor := True
			if near {
				anchor = first
			}
			some = m.Or(some, m.And(first, m.NewVar(anchor)))
		}
		if exact := m.Approximations == 0; exact != near {
			t.Errorf("near is %v, and there are %d approximations", near, m.Approximations)
		}
	}
}

func TestTheOrderSurvivesManyInsertions(t *testing.T) {
	m := New(0)
	anchor := m.NewVar(True)
	for range 200 {
		next := m.NewVar(anchor)
		m.NewVar(anchor)
		anchor = next
	}
	for v := m.variables[0].above; v != m.highest; v = m.variables[v].above {
		if m.higher(v, m.variables[v].above) == v || m.gapAbove(v) == 0 {
			t.Fatalf("variable %d is out of order", v)
		}
	}
}

func TestMaximizeFindsTheBestAssignment(t *testing.T) {
	for seed := range uint64(50) {
		m, samples := randomFormulas(seed)
		random := rand.New(rand.NewPCG(seed, 2))
		var terms []Term
		var sums [64]int64
		for range 12 {
			s, weight := samples[random.IntN(len(samples))], random.Int64N(5)
			terms = append(terms, Term{s.f, weight})
			for model := range sums {
				sums[model] += weight * int64(s.table>>model&1)
			}
		}
		want := slices.Max(sums[:])
		got, best := m.Maximize(terms, new(1<<20))
		a, reached := m.NewAssignment(), int64(0)
		for _, f := range best {
			a.Satisfy(f)
		}
		for _, term := range terms {
			if a.Decide(term.When) {
				reached += term.Weight
			}
		}
		if got != want || reached != want {
			t.Errorf("seed %d: got %d and reached %d, want %d", seed, got, reached, want)
		}
		if bound, _ := m.Maximize(terms, new(40)); bound < want {
			t.Errorf("seed %d: with little work the bound is %d, below %d", seed, bound, want)
		}
	}
}
