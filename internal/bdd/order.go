package bdd

import "math"

// A Var is a variable. They are numbered from 1, in the order of their making.
type Var int32

type variable struct {
	// level is greater for a variable that is nearer the root.
	level   uint64
	formula Ref
	// above is the next variable up, and lastNear the latest one that was made near this one.
	above, lastNear Var
}

// An order ranks the variables. A new one can go between any two, since no diagram has it yet.
// Variable 0 stands for the constants, and is below all others.
type order struct {
	variables []variable
	highest   Var
}

// Vars returns a number that is greater than every variable.
func (o *order) Vars() int { return len(o.variables) }

func (o *order) higher(a, b Var) Var {
	if o.variables[a].level > o.variables[b].level {
		return a
	}
	return b
}

// insertNear adds a variable above near, and above all that were made near that, directly or not.
func (o *order) insertNear(near Var) Var {
	below := o.highest
	if near != 0 {
		for below = near; o.variables[below].lastNear != 0; {
			below = o.variables[below].lastNear
		}
	}
	v := o.insertAbove(below)
	o.variables[near].lastNear = v
	return v
}

func (o *order) insertAbove(below Var) Var {
	// Taking a small share of the gap leaves room for the many that usually follow.
	const share, widest = 1024, 1 << 36
	if o.gapAbove(below) < share {
		o.spread()
	}
	v := Var(len(o.variables))
	level := o.variables[below].level + min(o.gapAbove(below)/share, widest)
	o.variables = append(o.variables, variable{level: level, above: o.variables[below].above})
	o.variables[below].above = v
	if below == o.highest {
		o.highest = v
	}
	return v
}

func (o *order) gapAbove(v Var) uint64 {
	if v == o.highest {
		return math.MaxUint64 - o.variables[v].level
	}
	return o.variables[o.variables[v].above].level - o.variables[v].level
}

// spread spaces the levels evenly, and keeps their order.
func (o *order) spread() {
	gap := math.MaxUint64 / 2 / uint64(len(o.variables))
	level := gap
	for v := o.variables[0].above; v != 0; v = o.variables[v].above {
		o.variables[v].level = level
		level += gap
	}
}
