package bdd

import "testing"

func TestARenamingMatchesACopyAndThenNothingElse(t *testing.T) {
	for seed := range uint64(20) {
		from, originals := randomFormulas(seed)
		to, copies := randomFormulas(seed)
		r := NewRenaming(from, to)
		for i := range originals {
			if !r.Matches(originals[i].f, copies[i].f) {
				t.Fatalf("seed %d: %+v does not match its copy", seed, originals[i])
			}
		}
		for _, a := range originals {
			for _, b := range copies {
				if r.Matches(a.f, b.f) != (a.table == b.table) {
					t.Fatalf("seed %d: %+v and %+v", seed, a, b)
				}
			}
		}
	}
}

func TestAVariableHasOneImage(t *testing.T) {
	from, to := New(100), New(100)
	x, y, z := from.NewVar(True), to.NewVar(True), to.NewVar(True)
	if r := NewRenaming(from, to); !r.Matches(x, z) || r.Matches(x.Not(), y.Not()) || !r.Matches(x.Not(), z.Not()) {
		t.Error("x should stand for z alone")
	}
}
