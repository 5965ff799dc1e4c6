package dataflow

// A key is the number of an object's key, in order of first use.
type key uint32

// A table maps keys to values and never changes: a write copies one short path
// of it. Two tables are compared only where they share nothing, so joining the
// arms of a branch costs what the arms wrote. The zero table is empty.
type table int32

type tableNode struct {
	// value is an index in tables.values, where 0 is none.
	value int32
	next  [fanOut]table
}

const (
	fanOut        = 8
	nodesPerChunk = 256
)

// tables holds every table of one analysis, with no pointers for the collector to follow.
type tables struct {
	chunks []*[nodesPerChunk]tableNode
	last   table
	values []value
}

func newTables(size int) tables {
	return tables{chunks: []*[nodesPerChunk]tableNode{{}}, values: make([]value, 1, size+1)}
}

func (s *tables) at(t table) *tableNode { return &s.chunks[t/nodesPerChunk][t%nodesPerChunk] }

func (s *tables) clone(t table) (table, *tableNode) {
	if s.last++; s.last%nodesPerChunk == 0 {
		s.chunks = append(s.chunks, new([nodesPerChunk]tableNode))
	}
	n := s.at(s.last)
	*n = *s.at(t)
	return s.last, n
}

func (s *tables) keep(v value) int32 {
	s.values = append(s.values, v)
	return int32(len(s.values) - 1)
}

func (s *tables) get(t table, k key) value {
	for ; k > 0 && t != 0; k = (k - 1) / fanOut {
		t = s.at(t).next[(k-1)%fanOut]
	}
	return s.values[s.at(t).value]
}

func (s *tables) with(t table, k key, v value) table {
	root, n := s.clone(t)
	for ; k > 0; k = (k - 1) / fanOut {
		next := &n.next[(k-1)%fanOut]
		*next, n = s.clone(*next)
	}
	n.value = s.keep(v)
	return root
}

// combine returns a table of both's keys, with join deciding where they differ.
func (s *tables) combine(t, u table, join func(a, b value) value) table {
	if t == u {
		return t
	}
	both, n := s.clone(t)
	other := s.at(u)
	if n.value != other.value {
		n.value = s.keep(join(s.values[n.value], s.values[other.value]))
	}
	for i, next := range other.next {
		if n.next[i] != next {
			n.next[i] = s.combine(n.next[i], next, join)
		}
	}
	return both
}

// each visits the members of t until visit returns false.
func (s *tables) each(t table, visit func(key, value) bool) { s.eachFrom(t, 0, 1, visit) }

func (s *tables) eachFrom(t table, k, stride key, visit func(key, value) bool) bool {
	n := s.at(t)
	if n.value != 0 && !visit(k, s.values[n.value]) {
		return false
	}
	for i, next := range n.next {
		if next != 0 && !s.eachFrom(next, k+key(i+1)*stride, stride*fanOut, visit) {
			return false
		}
	}
	return true
}
