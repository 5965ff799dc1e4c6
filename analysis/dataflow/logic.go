package dataflow

// A cond is a set of runs: a formula over the choices that launches and agents
// make, held as a binary decision diagram. Its lowest bit negates it.
type cond int32

const (
	never  cond = 0
	always cond = 1
)

func (c cond) not() cond { return c ^ 1 }

func truth(b bool) cond {
	if b {
		return always
	}
	return never
}

// A choice says what a variable stands for, and so whether a fault may rest on it.
type choice uint8

const (
	// free is up to the launch or an agent: some run goes each way.
	free choice = iota
	// vague stands for what was not worked out. A fault must show both ways.
	vague
	// unlikely can happen, but a fault must show without it.
	unlikely
)

// A fork tests a variable. Newer variables are nearer the root, so that
// conditions on recent answers cost nothing for the length of the flow.
type fork struct {
	variable int32
	no, yes  cond
}

type memo struct{ a, b, both cond }

// logic holds every cond of one analysis.
type logic struct {
	forks []fork
	// firstForks holds the first few forks on each variable, which are all that most have, and unique the rest.
	firstForks [][4]cond
	unique     map[fork]cond
	choices    []choice
	// plain holds each variable as a cond.
	plain []cond
	memos []memo
	// fuel is the work left for the whole analysis, and steps for one operation.
	fuel, steps int
	// credit is like fuel, but grows only with the nodes visited. Without it, the ctx itself is forgotten.
	credit  int
	givenUp int
}

const (
	stepsPerOperation = 4096
	stepsWithoutFuel  = 8
)

func newLogic(size int) logic {
	memos := 64
	for memos < 16*size && memos < 1<<14 {
		memos *= 2
	}
	return logic{
		forks: make([]fork, 1, size+1), choices: make([]choice, 1, size/2+1), plain: make([]cond, 1, size/2+1),
		firstForks: make([][4]cond, 1, size/2+1), unique: map[fork]cond{},
		memos: make([]memo, memos), fuel: 200_000 + 30*size, credit: 250_000 + 30*size,
	}
}

func (l *logic) choose(c choice) cond {
	l.forks = append(l.forks, fork{int32(len(l.choices)), never, always})
	l.choices, l.firstForks = append(l.choices, c), append(l.firstForks, [4]cond{})
	l.plain = append(l.plain, cond(len(l.forks)-1)<<1)
	return l.plain[len(l.plain)-1]
}

func (l *logic) fork(variable int32, no, yes cond) cond {
	if no == yes {
		return no
	}
	flip := no & 1
	f := fork{variable, no ^ flip, yes ^ flip}
	if f.no == never && f.yes == always {
		return l.plain[variable] ^ flip
	}
	for i, c := range l.firstForks[variable] {
		if c == never {
			c = cond(len(l.forks)) << 1
			l.forks, l.firstForks[variable][i] = append(l.forks, f), c
		}
		if l.forks[c>>1] == f {
			return c ^ flip
		}
	}
	c, ok := l.unique[f]
	if !ok {
		c = cond(len(l.forks)) << 1
		l.forks = append(l.forks, f)
		l.unique[f] = c
	}
	return c ^ flip
}

func (l *logic) top(c cond) int32 { return l.forks[c>>1].variable }

// split returns c with a variable, no older than its top, false and true.
func (l *logic) split(c cond, variable int32) (no, yes cond) {
	if f := l.forks[c>>1]; f.variable == variable {
		return f.no ^ c&1, f.yes ^ c&1
	}
	return c, c
}

func (l *logic) allowance() int { return min(max(l.fuel, stepsWithoutFuel), stepsPerOperation) }

// refuel lets simple things be worked out after something costly has used up the fuel.
func (l *logic) refuel(least int) { l.fuel = max(l.fuel, least) }

// and returns a vague variable where the true answer would cost too much.
func (l *logic) and(a, b cond) cond {
	if a == always {
		return b
	}
	if b == always {
		return a
	}
	l.steps = l.allowance()
	c := l.conjoin(a, b)
	if l.steps < 0 {
		l.givenUp++
		return l.choose(vague)
	}
	return c
}

func (l *logic) or(a, b cond) cond { return l.and(a.not(), b.not()).not() }

func (l *logic) meets(a, b cond) bool { return l.and(a, b) != never }

func (l *logic) conjoin(a, b cond) cond {
	if a > b {
		a, b = b, a
	}
	switch {
	case a == never || a == b.not():
		return never
	case a == always || a == b:
		return b
	}
	m := &l.memos[(uint32(a)*0x9E3779B1+uint32(b)*0x85EBCA6B)>>16&uint32(len(l.memos)-1)]
	if m.a == a && m.b == b {
		return m.both
	}
	if l.steps--; l.steps < 0 {
		return never
	}
	l.fuel--
	l.credit--
	variable := max(l.top(a), l.top(b))
	aNo, aYes := l.split(a, variable)
	bNo, bYes := l.split(b, variable)
	no, yes := l.conjoin(aNo, bNo), l.conjoin(aYes, bYes)
	if l.steps < 0 {
		return never
	}
	c := l.fork(variable, no, yes)
	*m = memo{a, b, c}
	return c
}

// surely returns the free choices that lead into c whatever the vague ones
// are, and with nothing unlikely. It returns never if that costs too much.
func (l *logic) surely(c cond) cond {
	if c <= always {
		return c
	}
	givenUp, most := l.givenUp, l.allowance()
	done := map[cond]cond{never: never, always: always}
	var visit func(cond) cond
	visit = func(c cond) cond {
		sure, ok := done[c]
		if ok || l.givenUp != givenUp {
			return sure
		}
		l.fuel--
		if most--; most < 0 {
			l.givenUp++
			return never
		}
		variable := l.top(c)
		no, yes := l.split(c, variable)
		switch l.choices[variable] {
		case free:
			no, yes = visit(no), visit(yes)
			if l.givenUp == givenUp {
				sure = l.fork(variable, no, yes)
			}
		case vague:
			sure = l.and(visit(no), visit(yes))
		case unlikely:
			sure = visit(no)
		}
		done[c] = sure
		return sure
	}
	if sure := visit(c); l.givenUp == givenUp {
		return sure
	}
	return never
}

// variables lists those that c depends on, or reports false if they are too many.
func (l *logic) variables(c cond) ([]int32, bool) {
	var found []int32
	seen, listed := map[cond]bool{0: true}, map[int32]bool{}
	for todo := []cond{c >> 1}; len(todo) > 0; todo = todo[1:] {
		if seen[todo[0]] {
			continue
		}
		seen[todo[0]] = true
		if l.fuel--; len(seen) > l.allowance() {
			return nil, false
		}
		f := l.forks[todo[0]]
		if !listed[f.variable] {
			listed[f.variable] = true
			found = append(found, f.variable)
		}
		todo = append(todo, f.no>>1, f.yes>>1)
	}
	return found, true
}

// An example is one run: the variables that are true in it.
type example map[int32]bool

// example returns a run in c, which must not be never.
func (l *logic) example(c cond) example {
	run := example{}
	for c != always {
		variable := l.top(c)
		no, yes := l.split(c, variable)
		if c = no; no == never || yes == always {
			c, run[variable] = yes, true
		}
	}
	return run
}

func (l *logic) holds(c cond, run example) bool {
	for c > always {
		variable := l.top(c)
		no, yes := l.split(c, variable)
		if c = no; run[variable] {
			c = yes
		}
	}
	return c == always
}
