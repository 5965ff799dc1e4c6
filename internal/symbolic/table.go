package symbolic

// A key is the number of an object's key, in order of first use.
type key uint32

// A table maps keys to values and never changes: a write copies one short path
// of it. Two tables are compared only where they share nothing, so joining the
// arms of a branch costs what the arms wrote. The zero table is empty.
type table int32

type tableNode struct {
	// value is an index in tables.entries, where 0 is none.
	value int32
	next  [fanOut]table
}

const (
	fanOut        = 4
	nodesPerChunk = 128
)

// tables holds every table of one analysis, with no pointers for the collector to follow.
type tables struct {
	chunks  []*[nodesPerChunk]tableNode
	last    table
	entries []*Value
	keys    map[string]key
	names   []string
}

func newTables(writes int) tables {
	return tables{
		chunks: []*[nodesPerChunk]tableNode{{}}, entries: append(make([]*Value, 0, 2*writes+1), fromBase),
		keys: make(map[string]key, writes), names: make([]string, 0, writes),
	}
}

func (s *tables) key(name string) key {
	// Most paths are read soon after they are first written.
	for i := len(s.names) - 1; i >= max(len(s.names)-4, 0); i-- {
		if s.names[i] == name {
			return key(i)
		}
	}
	k, ok := s.keys[name]
	if !ok {
		k = key(len(s.names))
		s.keys[name], s.names = k, append(s.names, name)
	}
	return k
}

func (s *tables) at(t table) *tableNode { return &s.chunks[t/nodesPerChunk][t%nodesPerChunk] }

func (s *tables) clone(t table) (table, *tableNode) {
	s.last++
	if s.last%nodesPerChunk == 0 {
		s.chunks = append(s.chunks, new([nodesPerChunk]tableNode))
	}
	n := s.at(s.last)
	*n = *s.at(t)
	return s.last, n
}

func (s *tables) keep(v *Value) int32 {
	s.entries = append(s.entries, v)
	return int32(len(s.entries) - 1)
}

// get returns what t has under k, or fromBase.
func (s *tables) get(t table, k key) *Value {
	for ; k > 0 && t != 0; k = (k - 1) / fanOut {
		t = s.at(t).next[(k-1)%fanOut]
	}
	return s.entries[s.at(t).value]
}

func (s *tables) set(t table, k key, v *Value) table {
	root, n := s.clone(t)
	for ; k > 0; k = (k - 1) / fanOut {
		next := &n.next[(k-1)%fanOut]
		*next, n = s.clone(*next)
	}
	n.value = s.keep(v)
	return root
}

// combine returns a table of both's keys, with join deciding where they differ.
func (s *tables) combine(t, u table, join func(a, b *Value) *Value) table {
	if t == u {
		return t
	}
	both, n := s.clone(t)
	other := s.at(u)
	if n.value != other.value {
		n.value = s.keep(join(s.entries[n.value], s.entries[other.value]))
	}
	for i, next := range other.next {
		if n.next[i] != next {
			n.next[i] = s.combine(n.next[i], next, join)
		}
	}
	return both
}

// each visits the members of t until visit returns false.
func (s *tables) each(t table, visit func(key, *Value) bool) { s.eachFrom(t, 0, 1, visit) }

func (s *tables) eachFrom(t table, k, stride key, visit func(key, *Value) bool) bool {
	n := s.at(t)
	if n.value != 0 && !visit(k, s.entries[n.value]) {
		return false
	}
	for i, next := range n.next {
		if next != 0 && !s.eachFrom(next, k+key(i+1)*stride, stride*fanOut, visit) {
			return false
		}
	}
	return true
}
