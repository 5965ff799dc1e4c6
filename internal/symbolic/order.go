package symbolic

// The size of a diagram depends on the order of its variables: those that are combined must be close.
// A diagram for "some pair (a, b) is true" is linear if each a is beside its b, and exponential if all
// the a's come before all the b's. This file decides where a new variable goes. It affects only cost.

// variable returns a new variable, by default on top: what happens later mostly combines with what happened last.
func (s *Space) variable(c class) Cond {
	var v Cond
	switch {
	case s.anchor != Never:
		v = s.NewVarAbove(s.anchor)
	case s.IsSmall(s.Near):
		v = s.NewVar(s.Near)
	default:
		v = s.NewVar(Always)
	}
	s.classify(v, c)
	return v
}

// ChoiceBeside is Choice for one that will be combined with c.
func (s *Space) ChoiceBeside(c Cond) Cond {
	if c <= Always {
		return s.Choice()
	}
	return s.NewVarAbove(c)
}

// clustered is how many variables of one symbol are kept together. More are the routes of a router, each of which belongs with its arm.
const clustered = 8

// variableOf returns a new variable for a test of y.
func (s *Space) variableOf(y *Symbol, c class) Cond {
	t := y.tested()
	if t.variables == 0 || t.variables >= clustered && s.anchor == Never {
		t.latest = s.variable(c)
	} else {
		t.latest = s.NewVar(t.latest)
		s.classify(t.latest, c)
	}
	t.variables = min(t.variables+1, clustered)
	return t.latest
}

// deepChoice is how many choices a value may be under before the variables of its alternatives need a place of their own.
const deepChoice = 6

// anchorAt makes the next variables for a choice's alternatives go beside its condition. It returns the anchor to go back to.
// If each of many arms has written its own answer to a path, a test of that path needs a variable for each answer.
func (s *Space) anchorAt(choice *Value) (outer Cond) {
	outer = s.anchor
	if outer != Never || choice.depth > deepChoice {
		s.anchor = choice.cond
	}
	return outer
}
