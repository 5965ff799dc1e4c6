package symbolic

import (
	"math/rand/v2"
	"testing"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/types"
)

func newSpace() *Space { return New(1<<20, 0) }

func integers(lo, hi float64) *types.Type {
	t := types.Of(types.Number)
	t.Integer, t.Min, t.Max = true, lo, hi
	return t
}

func TestTestsAgainstConstantsAgreeAsDiagrams(t *testing.T) {
	s := newSpace()
	score := s.NewSymbol(types.Of(types.Number)).Value()
	low := s.Less(score, s.Number(5))
	if grade := s.Choose(low, s.String("fail"), s.String("pass")); s.Equal(grade, s.String("pass")) != low.Not() {
		t.Error("the grade does not tell the score")
	}
	if !s.Within(s.Less(score, s.Number(3)), low) || !s.Within(s.Equal(score, s.Number(4.5)), low) || s.Within(low, s.Less(score, s.Number(4.9))) {
		t.Error("the thresholds are not in order")
	}
	if whole := s.NewSymbol(integers(0, 9)).Value(); s.Meets(s.Less(s.Number(4), whole), s.Less(whole, s.Number(5))) {
		t.Error("a whole number lies between 4 and 5")
	}
}

func TestTiedStringsGetValuesThatFit(t *testing.T) {
	s := newSpace()
	x, y := s.NewSymbol(nil), s.NewSymbol(nil)
	bothGo := s.And(s.Equal(x.Value(), s.String("go")), s.Equal(y.Value(), s.String("go")))
	if _, answer := s.Solve(Query{Goal: s.And(bothGo, s.Equal(x.Value(), y.Value()).Not())}); answer != None {
		t.Errorf("two strings that are both go can differ: %d", answer)
	}
	between := s.And(s.Less(s.String("a"), x.Value()), s.And(s.Less(x.Value(), y.Value()), s.Less(y.Value(), s.String("b"))))
	model, answer := s.Solve(Query{Goal: between})
	if answer != Found {
		t.Fatalf("no two strings lie between a and b: %d", answer)
	}
	if first, second := model.Node(x, "x").Text, model.Node(y, "y").Text; first <= "a" || second <= first || second >= "b" {
		t.Errorf("got %q and %q", first, second)
	}
}

func TestAWriteInOneArmIsThereOnlyInItsRuns(t *testing.T) {
	s := newSpace()
	arm, empty := s.Choice(), s.Literal(&syntax.Node{Kind: syntax.Object})
	ctx := s.Choose(arm, s.Store(empty, []string{"a", "b"}, s.Number(1), func(*Value, int) {}), empty)
	found := s.Lookup(ctx, []string{"a", "b"}, Always)
	if s.Has(found, Missing) != arm.Not() || s.Equal(s.Length(ctx), s.Number(1)) != arm {
		t.Error("the key does not follow the arm")
	}
	if _, answer := s.Solve(Query{Goal: s.Has(found, Missing), Exclusions: []Exclusion{{Always, arm.Not()}}}); answer != None {
		t.Errorf("an excluded run was found: %d", answer)
	}
}

func TestALikelyRunHasNoNullAnswer(t *testing.T) {
	s := newSpace()
	isNull := s.Has(s.NewSymbol(nil).Value(), Null)
	_, likely := s.Solve(Query{Goal: isNull, Likely: true})
	_, at := s.Solve(Query{Goal: isNull})
	if likely != None || at != Found {
		t.Errorf("got %d and %d", likely, at)
	}
}

// A term is a value, and how to work it out from three numbers.
type term struct {
	v  *Value
	of func([3]float64) float64
}

func TestSolveAgreesWithTryingEveryValue(t *testing.T) {
	const most = 4
	for seed := range uint64(300) {
		s, random := newSpace(), rand.New(rand.NewPCG(seed, 3))
		var symbols [3]*Symbol
		var terms []term
		for i := range symbols {
			symbols[i] = s.NewSymbol(integers(0, most))
			terms = append(terms, term{symbols[i].Value(), func(x [3]float64) float64 { return x[i] }},
				term{s.Number(float64(i + 1)), func([3]float64) float64 { return float64(i + 1) }})
		}
		pick := func() term { return terms[random.IntN(len(terms))] }
		for range 4 {
			l, r, op := pick(), pick(), []blueprint.Op{blueprint.OpAdd, blueprint.OpSub}[random.IntN(2)]
			terms = append(terms, term{s.Arithmetic(op, l.v, r.v), func(x [3]float64) float64 { return op.Apply(l.of(x), r.of(x)) }})
		}
		goal, holds := Always, func([3]float64) bool { return true }
		for range 3 {
			l, r, equal, wanted, others := pick(), pick(), random.IntN(2) == 0, random.IntN(3) > 0, holds
			c := s.Less(l.v, r.v)
			if equal {
				c = s.Equal(l.v, r.v)
			}
			if !wanted {
				c = c.Not()
			}
			goal, holds = s.And(goal, c), func(x [3]float64) bool {
				return others(x) && wanted == (equal && l.of(x) == r.of(x) || !equal && l.of(x) < r.of(x))
			}
		}
		want := None
		for i := range (most + 1) * (most + 1) * (most + 1) {
			if holds([3]float64{float64(i % (most + 1)), float64(i / (most + 1) % (most + 1)), float64(i / (most + 1) / (most + 1))}) {
				want = Found
			}
		}
		model, got := s.Solve(Query{Goal: goal})
		if got != want {
			t.Errorf("seed %d: got %d, want %d", seed, got, want)
		} else if got == Found {
			var x [3]float64
			for i, y := range symbols {
				x[i] = syntax.Float(model.Node(y, ""))
			}
			if !holds(x) {
				t.Errorf("seed %d: %v does not meet the goal", seed, x)
			}
		}
	}
}
