// Package bdd implements reduced ordered binary decision diagrams with complement edges.
//
// A diagram is a formula over boolean variables in a canonical form: two formulas
// are equivalent just when their Refs are equal, and a formula has no model just
// when it is False. For example:
//
//	m := bdd.New(1000)
//	passed, urgent := m.NewVar(bdd.True), m.NewVar(bdd.True)
//	ships := m.And(passed, urgent)
//	m.And(ships, passed.Not()) // is False: nothing ships without a pass
//
// A new variable goes near the root, so a formula that adds it to a long older
// one costs one node. An Assignment finds a model of several formulas without
// building their conjunction.
//
// Diagrams can grow exponentially, so work is metered. An operation that would
// cost too much gives a fresh variable in place of its result. That loses models
// of no formula, but may add some; Manager.Approximations counts how often it happened.
package bdd
