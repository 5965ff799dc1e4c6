// Package symbolic represents JSON values that depend on how a run goes, and finds runs.
//
// A Cond is a set of runs, held as a decision diagram. A Value is a constant, a
// Symbol (an unknown value of some type, such as one answer of an agent), or a choice
// between two values by a Cond. An operation on values gives a Value or a Cond that
// is right in every run at once:
//
//	score := s.NewSymbol(types.Of(types.Number)).Value()
//	low := s.Less(score, s.Number(5))
//	grade := s.Choose(low, s.String("fail"), s.String("pass"))
//	s.Equal(grade, s.String("pass")) // is low.Not()
//
// Every variable of a Cond stands for a test of a symbol, or for a choice that the
// caller made it for. Tests against constants agree with each other by construction:
// `score < 3` implies `score < 5` as a diagram. Tests between two symbols, and tests of
// arithmetic on symbols, are free variables at first. Solve checks them in each model that
// it finds; if they contradict each other, it rules that combination out and looks again.
// The Model that it returns gives every symbol a concrete value.
//
// Choices are built without any work on diagrams, and are shared, so a value that is
// never tested costs one node for each place where runs meet.
package symbolic
