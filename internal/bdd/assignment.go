package bdd

// An Assignment gives values to some variables. It is grown one formula at a time,
// and visits a node once however many formulas share it.
type Assignment struct {
	// Forbidden, if set, names the variables that must stay false.
	Forbidden func(Var) bool
	// Steps counts the nodes that were visited.
	Steps int

	m     *Manager
	trail []Var
	// marks says of each formula whether it is met or dead, if its generation is the current one.
	marks      []mark
	generation uint32
}

type mark struct {
	generation uint32
	// met is set if the formula is true whatever is added. If not, nothing that is added makes it true.
	met bool
}

// NewAssignment returns an empty assignment.
func (m *Manager) NewAssignment() *Assignment { return &Assignment{m: m, generation: 1} }

// Reset empties the assignment.
func (a *Assignment) Reset() { a.trail, a.generation = a.trail[:0], a.generation+1 }

// Assigned lists the variables that have a value, in the order in which they got it.
func (a *Assignment) Assigned() []Var { return a.trail }

func (a *Assignment) known(f Ref) (met, known bool) {
	if f <= True {
		return f == True, true
	}
	if int(f) >= len(a.marks) {
		a.marks = append(a.marks, make([]mark, 2*len(a.m.nodes)-len(a.marks))...)
	}
	return a.marks[f].met, a.marks[f].generation == a.generation
}

func (a *Assignment) meet(f Ref) {
	a.marks[f], a.marks[f.Not()] = mark{a.generation, true}, mark{a.generation, false}
}

// value returns the value of v, and whether it has one.
func (a *Assignment) value(v Var) (value, assigned bool) {
	value = a.isMet(a.m.Formula(v))
	return value, value || a.isMet(a.m.Formula(v).Not())
}

func (a *Assignment) isMet(f Ref) bool {
	met, known := a.known(f)
	return met && known
}

func (a *Assignment) assign(v Var, value bool) {
	a.meet(a.m.Formula(v) ^ Of(!value))
	a.trail = append(a.trail, v)
}

// Satisfy assigns more variables so that f holds whatever the others are, and prefers false.
// If that cannot be done, it changes nothing and returns false.
func (a *Assignment) Satisfy(f Ref) bool {
	if met, known := a.known(f); known {
		return met
	}
	a.Steps++
	v := a.m.Top(f)
	low, high := a.m.cofactors(f, v)
	value, assigned := a.value(v)
	if value || !a.Satisfy(low) {
		mayBeTrue := value || !assigned && (a.Forbidden == nil || !a.Forbidden(v))
		if !mayBeTrue || !a.Satisfy(high) {
			a.marks[f] = mark{a.generation, false}
			return false
		}
		value = true
	}
	if !assigned {
		a.assign(v, value)
	}
	a.meet(f)
	return true
}

// Decide reports whether f is true, and assigns false to the variables that this needs and that have no value.
func (a *Assignment) Decide(f Ref) bool {
	if a.isMet(f) || a.isMet(f.Not()) {
		return a.isMet(f)
	}
	a.Steps++
	v := a.m.Top(f)
	next, high := a.m.cofactors(f, v)
	switch value, assigned := a.value(v); {
	case value:
		next = high
	case !assigned:
		a.assign(v, false)
	}
	holds := a.Decide(next)
	a.meet(f ^ Of(!holds))
	return holds
}
