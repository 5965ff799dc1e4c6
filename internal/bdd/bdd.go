package bdd

import "slices"

// A Ref is a formula. Its lowest bit negates it.
type Ref int32

// The constant formulas.
const (
	False Ref = 0
	True  Ref = 1
)

// Not returns the negation of f.
func (f Ref) Not() Ref { return f ^ 1 }

// Of returns the constant b.
func Of(b bool) Ref {
	if b {
		return True
	}
	return False
}

// A node tests a variable. Its low edge is never negated, which keeps the form canonical.
type node struct {
	variable  Var
	low, high Ref
}

type cached struct{ f, g, h, result Ref }

// A Manager holds formulas that can be combined. It is not safe for concurrent use.
type Manager struct {
	// Approximations counts the operations that gave a fresh variable in place of their result.
	Approximations int

	nodes []node
	// unique is an open-addressed set of the nodes that are more than a variable.
	unique []int32
	hashed int
	cache  []cached
	order
	// fuel is the number of steps left in all, and steps that for the operation in progress.
	fuel, steps int
	// walks counts the calls of Support, and walked has for each node the last of them that saw it.
	walks  uint32
	walked []uint32
}

const (
	// stepsPerOperation bounds one operation, beyond a few passes over all variables.
	stepsPerOperation = 1 << 17
	// stepsWithoutFuel lets simple operations succeed after a costly one has used up the fuel.
	stepsWithoutFuel = 64
	// Past mostNodes, which take some 150 MB, only trivial operations succeed.
	mostNodes, stepsWithoutRoom = 1 << 22, 4
	largestCache                = 1 << 18
)

// New returns a manager that may take this many steps.
func New(fuel int) *Manager {
	return &Manager{
		nodes: make([]node, 1, 64), unique: make([]int32, 64), cache: make([]cached, 64),
		order: order{variables: make([]variable, 1, 32)}, fuel: fuel,
	}
}

// Refuel allows this many more steps, and forgives any that were overdrawn.
func (m *Manager) Refuel(steps int) { m.fuel = max(m.fuel, 0) + steps }

// Fuel returns the steps that are left.
func (m *Manager) Fuel() int { return m.fuel }

// Spend charges work that a caller did, and reports whether fuel is left.
func (m *Manager) Spend(steps int) bool {
	m.fuel -= steps
	return m.fuel > 0
}

// NewVar returns a fresh variable as a formula. It is ordered just above the top
// variable of near and those made near that before, or above all if near is constant.
// Diagrams stay small when a variable is near the condition under which it matters.
func (m *Manager) NewVar(near Ref) Ref { return m.variable(m.insertNear(m.Top(near))) }

// NewVarAbove is NewVar, but puts the variable right above the top variable of f, whatever was made near that.
func (m *Manager) NewVarAbove(f Ref) Ref { return m.variable(m.insertAbove(m.Top(f))) }

func (m *Manager) variable(v Var) Ref {
	f := m.add(node{v, False, True})
	m.variables[v].formula = f
	return f
}

// Top returns the variable that f tests first, or 0 if f is constant.
func (m *Manager) Top(f Ref) Var { return m.nodes[f>>1].variable }

// Split returns the variable that f tests first, and f with that false and with it true.
func (m *Manager) Split(f Ref) (v Var, low, high Ref) {
	low, high = m.cofactors(f, m.Top(f))
	return m.Top(f), low, high
}

// Formula returns the formula that is just v.
func (m *Manager) Formula(v Var) Ref { return m.variables[v].formula }

// And returns the conjunction of f and g.
func (m *Manager) And(f, g Ref) Ref { return m.Ite(f, g, False) }

// Or returns the disjunction of f and g.
func (m *Manager) Or(f, g Ref) Ref { return m.Ite(f, True, g) }

// Meets reports whether f and g may have a model in common.
func (m *Manager) Meets(f, g Ref) bool { return m.And(f, g) != False }

// Ite returns the formula "if f then g else h".
func (m *Manager) Ite(f, g, h Ref) Ref {
	switch {
	case f == True || g == h:
		return g
	case f == False:
		return h
	}
	allowed := min(max(m.fuel, stepsWithoutFuel), stepsPerOperation+4*len(m.variables))
	if len(m.nodes) > mostNodes {
		allowed = stepsWithoutRoom
	}
	m.steps = allowed
	result := m.ite(f, g, h)
	m.fuel -= allowed - m.steps
	if m.steps < 0 {
		return m.Approximate()
	}
	return result
}

// Approximate returns a fresh variable to stand for a formula that was not worked out.
func (m *Manager) Approximate() Ref {
	m.Approximations++
	return m.NewVar(True)
}

// normalize rewrites a triple so that equivalent ones share a cache entry. The result is negated if flip is 1.
func normalize(f, g, h Ref) (_, _, _, flip Ref) {
	switch {
	case g == True:
		f, g, h, flip = f.Not(), h.Not(), False, 1
	case h == True:
		g, h, flip = g.Not(), False, 1
	case g == False:
		f, g, h = f.Not(), h, False
	}
	if h == False && g < f {
		f, g = g, f
	}
	return f, g, h, flip
}

// ite is Ite for an f that is not constant. Its result means nothing once steps is negative.
func (m *Manager) ite(f, g, h Ref) Ref {
	if g>>1 == f>>1 {
		g = Of(g == f)
	}
	if h>>1 == f>>1 {
		h = Of(h != f)
	}
	switch {
	case g == h:
		return g
	case g <= True && h <= True:
		return f ^ h
	}
	f, g, h, flip := normalize(f, g, h)
	if c := m.cache[hash(f, g, h)&uint32(len(m.cache)-1)]; c.f == f && c.g == g && c.h == h {
		return c.result ^ flip
	}
	m.steps--
	if m.steps < 0 {
		return False
	}
	v := m.higher(m.Top(f), m.higher(m.Top(g), m.Top(h)))
	f0, f1 := m.cofactors(f, v)
	g0, g1 := m.cofactors(g, v)
	h0, h1 := m.cofactors(h, v)
	low, high := m.choose(f0, g0, h0), m.choose(f1, g1, h1)
	if m.steps < 0 {
		return False
	}
	result := m.node(v, low, high)
	m.cache[hash(f, g, h)&uint32(len(m.cache)-1)] = cached{f, g, h, result}
	return result ^ flip
}

func (m *Manager) choose(f, g, h Ref) Ref {
	switch f {
	case True:
		return g
	case False:
		return h
	}
	return m.ite(f, g, h)
}

// cofactors returns f with v false and with v true. No variable of f may be above v.
func (m *Manager) cofactors(f Ref, v Var) (low, high Ref) {
	if n := m.nodes[f>>1]; n.variable == v {
		return n.low ^ f&1, n.high ^ f&1
	}
	return f, f
}

func hash(a, b, c Ref) uint32 {
	h := uint64(a)*0x9E3779B97F4A7C15 + uint64(b)*0xC2B2AE3D27D4EB4F + uint64(c)*0x165667B19E3779F9
	return uint32(h >> 32)
}

// node returns the one formula that tests v and goes on to low or high.
func (m *Manager) node(v Var, low, high Ref) Ref {
	if low == high {
		return low
	}
	flip := low & 1
	n := node{v, low ^ flip, high ^ flip}
	if n.low == False && n.high == True {
		return m.variables[v].formula ^ flip
	}
	slot := m.slot(n)
	if *slot != 0 {
		return Ref(*slot)<<1 ^ flip
	}
	f := m.add(n)
	*slot = int32(f >> 1)
	m.hashed++
	if 2*m.hashed > len(m.unique) {
		m.grow()
	}
	return f ^ flip
}

func (m *Manager) add(n node) Ref {
	m.nodes = append(m.nodes, n)
	return Ref(len(m.nodes)-1) << 1
}

// slot returns the place of n in the unique table, which is empty if n is new.
func (m *Manager) slot(n node) *int32 {
	mask := uint32(len(m.unique) - 1)
	i := hash(Ref(n.variable), n.low, n.high) & mask
	for m.unique[i] != 0 && m.nodes[m.unique[i]] != n {
		i = (i + 1) & mask
	}
	return &m.unique[i]
}

func (m *Manager) grow() {
	old := m.unique
	m.unique = make([]int32, 4*len(old))
	for _, index := range old {
		if index != 0 {
			*m.slot(m.nodes[index]) = index
		}
	}
	if size := min(len(m.unique)/2, largestCache); size > len(m.cache) {
		entries := m.cache
		m.cache = make([]cached, size)
		for _, c := range entries {
			m.cache[hash(c.f, c.g, c.h)&uint32(size-1)] = c
		}
	}
}

// ForAll returns the formula that holds where f does for every value of the bound variables.
func (m *Manager) ForAll(f Ref, bound func(Var) bool) Ref {
	done := map[Ref]Ref{False: False, True: True}
	var visit func(Ref) Ref
	visit = func(f Ref) Ref {
		result, ok := done[f]
		if ok {
			return result
		}
		v := m.Top(f)
		low, high := m.cofactors(f, v)
		if bound(v) {
			result = m.And(visit(low), visit(high))
		} else {
			result = m.Ite(m.Formula(v), visit(high), visit(low))
		}
		done[f] = result
		return result
	}
	return visit(f)
}

// IsSmall reports whether f has only a few nodes.
func (m *Manager) IsSmall(f Ref) bool {
	const few = 24
	return m.nodesLeft(f, few) >= 0
}

// nodesLeft takes the nodes of f off an allowance, a shared one once for each way to it.
func (m *Manager) nodesLeft(f Ref, allowance int) int {
	if f <= True || allowance < 0 {
		return allowance
	}
	n := m.nodes[f>>1]
	return m.nodesLeft(n.high, m.nodesLeft(n.low, allowance-1))
}

// Support returns the variables that some formulas depend on. One may be there several times.
func (m *Manager) Support(formulas ...Ref) (variables []Var) {
	m.walks++
	m.walked = extended(m.walked, len(m.nodes))
	m.walked[0] = m.walks
	for open := slices.Clone(formulas); len(open) > 0; {
		index := open[len(open)-1] >> 1
		open = open[:len(open)-1]
		if m.walked[index] != m.walks {
			n := m.nodes[index]
			m.walked[index], variables, open = m.walks, append(variables, n.variable), append(open, n.low, n.high)
		}
	}
	return variables
}
