package symbolic

import (
	"github.com/bpc/bpc/internal/bdd"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/types"
)

// A Cond is a set of runs.
type Cond = bdd.Ref

// The empty set of runs, and that of all.
const (
	Never  = bdd.False
	Always = bdd.True
)

// A Space holds the values and conditions of one analysis. It is not safe for concurrent use.
type Space struct {
	*bdd.Manager
	// Near is the condition under which the next variables will matter. It affects only cost.
	Near Cond
	// Verdicts are the types that list a contract's values, each of which may arrive as the JSON that it spells.
	Verdicts map[*types.Type]bool
	// Rounds lets the result of arithmetic on unknown fractions be a little off, as it is in the engine.
	Rounds bool
	// LostValues counts the Approximations in which TopValue has stood in for a value.
	LostValues int

	tables
	values  []Value
	symbols []Symbol

	numbers    map[float64]*Value
	strings    map[string]*Value
	containers map[string]*Value
	literals   map[*syntax.Node]*Value
	indexes    map[*Value]map[string]*syntax.Node
	domains    map[*types.Type][]string
	members    map[memberKey]*Symbol
	conds      map[operation]Cond
	results    map[operation]*Value
	relations  map[operation]*relation

	// anchor is the condition beside which the next variables go, or Never if they go by Near.
	anchor Cond
	// axioms are runs that cannot be, although their conditions do not show it.
	axioms    []Exclusion
	classes   []class
	atoms     map[bdd.Var]atom
	ambiguous bool

	assignment *bdd.Assignment
	plainlyMet map[Cond]bool
}

// An operation is the key of a result that is remembered.
type operation struct {
	op   opcode
	arg  uint32
	l, r *Value
}

type opcode uint8

const (
	opHas opcode = iota
	opEqual
	opLess
	opContains
	opMember
	opFill
	opWithout
	opLength
	opShift
	opCases
	opThere
	opChoice
	opIntern
	opArithmetic
)

// costOfRemembering is what one remembered result costs, in steps of a diagram.
const costOfRemembering = 4

// New returns a space that may take this many steps before it starts to approximate. It makes room for about so many writes.
func New(fuel, writes int) *Space {
	s := &Space{
		Manager: bdd.New(fuel), Near: Always, Verdicts: map[*types.Type]bool{}, tables: newTables(writes),
		numbers: map[float64]*Value{}, strings: map[string]*Value{}, containers: map[string]*Value{},
		literals: map[*syntax.Node]*Value{},
		indexes:  map[*Value]map[string]*syntax.Node{}, domains: map[*types.Type][]string{}, members: map[memberKey]*Symbol{},
		conds: map[operation]Cond{}, results: map[operation]*Value{}, relations: map[operation]*relation{}, atoms: map[bdd.Var]atom{},
	}
	s.assignment = s.NewAssignment()
	return s
}

// A class says how far a warning may rest on a variable.
type class uint8

const (
	free class = iota
	// unlikely can be true, but is taken as false where a Query asks for likely runs.
	unlikely
	// ambiguous stands for what is not known of the Blueprint itself; see Surely.
	ambiguous
)

// Choice returns the runs in which a new free choice goes the less usual way.
func (s *Space) Choice() Cond { return s.variable(free) }

// Unlikely is Choice for what a warning must not rest on.
func (s *Space) Unlikely() Cond { return s.variable(unlikely) }

// Ambiguous is Choice for what a warning must hold in spite of.
func (s *Space) Ambiguous() Cond { return s.variable(ambiguous) }

func (s *Space) classify(variable Cond, c class) {
	if c == free || variable <= Always {
		return
	}
	if missing := s.Vars() - len(s.classes); missing > 0 {
		s.classes = append(s.classes, make([]class, missing)...)
	}
	s.classes[s.Top(variable)] = c
	s.ambiguous = s.ambiguous || c == ambiguous
}

func (s *Space) classOf(v bdd.Var) class {
	if int(v) < len(s.classes) {
		return s.classes[v]
	}
	return free
}

// HasTheory reports whether some conditions are tied together in a way that only Solve knows.
func (s *Space) HasTheory() bool { return len(s.atoms)+len(s.axioms) > 0 }

// Surely returns the runs that are in c however the ambiguous choices go.
func (s *Space) Surely(c Cond) Cond {
	if !s.ambiguous {
		return c
	}
	return s.ForAll(c, func(v bdd.Var) bool { return s.classOf(v) == ambiguous })
}

// Within reports whether every run of c is surely one of d.
func (s *Space) Within(c, d Cond) bool { return !s.Meets(c, d.Not()) }

// next takes one element from a pool, which grows by larger and larger blocks.
func next[T any](pool *[]T) *T {
	const smallest, largest = 16, 512
	if len(*pool) == cap(*pool) {
		*pool = make([]T, 0, min(max(2*cap(*pool), smallest), largest))
	}
	*pool = (*pool)[:len(*pool)+1]
	return &(*pool)[len(*pool)-1]
}

func remember[T any](s *Space, memo map[operation]T, key operation, compute func() T) T {
	result, ok := memo[key]
	if !ok {
		s.Spend(costOfRemembering)
		result = compute()
		memo[key] = result
	}
	return result
}

func (s *Space) exhausted() bool { return !s.Spend(0) }

func (s *Space) isUnlikely(v bdd.Var) bool { return s.classOf(v) == unlikely }
