package symbolic

// A Query asks for a run.
type Query struct {
	// Goal is the runs that are wanted.
	Goal Cond
	// Exclusions are runs that are not, oldest first. One is conjoined with the goal only if it gets in the way.
	Exclusions []Exclusion
	// Wishes are met in order, each if it still can be.
	Wishes []Cond
	// Likely leaves out the runs that rest on something unlikely.
	Likely bool
}

// An Exclusion is the runs that are in both of two conditions.
type Exclusion struct{ Where, When Cond }

// Answer says whether a run exists.
type Answer uint8

// The answers.
const (
	None Answer = iota
	Found
	// Unknown is the answer when the search would cost too much, or the arithmetic is beyond it.
	Unknown
)

// fuelPerQuery and mostRefinements bound one search.
const (
	fuelPerQuery    = 1_000_000
	mostRefinements = 1000
)

// Work returns the steps that searches have taken so far.
func (s *Space) Work() int { return s.assignment.Steps }

// Solve looks for a run. The Model is good until the next search.
func (s *Space) Solve(q Query) (*Model, Answer) {
	a, goal, failed := s.assignment, q.Goal, None
	a.Forbidden = nil
	if q.Likely {
		a.Forbidden = s.isUnlikely
	}
	limit, approximations := a.Steps+fuelPerQuery+16*len(q.Exclusions), s.Approximations
	defer func() { s.Approximations = approximations }()
	for range mostRefinements {
		a.Reset()
		if !a.Satisfy(goal) {
			return nil, failed
		}
		chosen := len(a.Assigned())
		for _, wish := range q.Wishes {
			a.Satisfy(wish)
		}
		a.Steps += len(q.Wishes) + len(q.Exclusions) + len(s.axioms)
		s.Refuel(max(limit-a.Steps-s.Fuel(), 0))
		lemmas := append(s.violated(q.Exclusions), s.violated(s.axioms)...)
		if lemmas == nil {
			fuel := limit - a.Steps
			t := newTheory(s, &fuel)
			var decided bool
			lemmas, decided = t.check()
			a.Steps = limit - fuel
			if decided && lemmas == nil {
				return &Model{theory: t, chosen: chosen, positions: map[*Symbol]int{}}, Found
			}
			if !decided {
				failed = Unknown
			}
		}
		before, learnt := s.Fuel(), Always
		for _, lemma := range lemmas {
			learnt = s.And(learnt, lemma)
		}
		goal = s.And(goal, learnt)
		a.Steps += before - s.Fuel()
		if s.Approximations != approximations || a.Steps > limit {
			break
		}
	}
	return nil, Unknown
}

// IsPlainlyMet reports whether c has a likely run that rests on no arithmetic, which Solve would find if it had no
// Exclusions. Unlike a search, it visits a node once for all the conditions that share it.
func (s *Space) IsPlainlyMet(c Cond) bool {
	if c == Never || c == Always {
		return c == Always
	}
	met, known := s.plainlyMet[c]
	if !known {
		v, low, high := s.Split(c)
		met = s.atoms[v] == atom{} && (s.IsPlainlyMet(low) || s.classOf(v) != unlikely && s.IsPlainlyMet(high))
		if s.plainlyMet == nil {
			s.plainlyMet = map[Cond]bool{}
		}
		s.plainlyMet[c] = met
	}
	return met
}

// violated extends the assignment to keep out of the exclusions. For each that it cannot, it returns what a run must meet.
func (s *Space) violated(exclusions []Exclusion) (lemmas []Cond) {
	for _, e := range exclusions {
		if s.assignment.Decide(e.Where) && !s.assignment.Satisfy(e.When.Not()) {
			lemmas = append(lemmas, s.And(e.Where, e.When).Not())
		}
	}
	return lemmas
}

// Expect makes likely what it takes for some run of c to be likely.
func (s *Space) Expect(c Cond) {
	if _, answer := s.Solve(Query{Goal: c, Likely: true}); answer != None {
		return
	}
	if model, _ := s.Solve(Query{Goal: c}); model != nil {
		for _, v := range s.assignment.Assigned() {
			if s.isUnlikely(v) && model.Holds(s.Formula(v)) {
				s.classes[v] = free
			}
		}
	}
}
