package dataflow

// A key is the number of an object's key, in order of first use.
type key uint32

// A table maps keys to values and never changes: a write copies one short path
// of it. Two tables are compared only where they share nothing, so joining the
// arms of a branch costs what the arms wrote.
type table struct {
	value value
	next  [fanOut]*table
}

const fanOut = 8

var emptyTable table

func (t *table) get(k key) value {
	for ; t != nil; k = (k - 1) / fanOut {
		if k == 0 {
			return t.value
		}
		t = t.next[(k-1)%fanOut]
	}
	return nil
}

func (t *table) orEmpty() *table {
	if t == nil {
		return &emptyTable
	}
	return t
}

func (t *table) with(k key, v value) *table {
	c := *t.orEmpty()
	if k == 0 {
		c.value = v
	} else {
		i := (k - 1) % fanOut
		c.next[i] = c.next[i].with((k-1)/fanOut, v)
	}
	return &c
}

// combine returns a table of both's keys, with join deciding where they differ.
func (t *table) combine(u *table, join func(a, b value) value) *table {
	if t == u {
		return t
	}
	t, u = t.orEmpty(), u.orEmpty()
	c := *t
	if !t.value.same(u.value) {
		c.value = join(t.value, u.value)
	}
	for i, next := range t.next {
		if next != u.next[i] {
			c.next[i] = next.combine(u.next[i], join)
		}
	}
	return &c
}

func (t *table) each(visit func(key, value)) { t.eachFrom(0, 1, visit) }

func (t *table) eachFrom(k, stride key, visit func(key, value)) {
	if t == nil {
		return
	}
	if t.value != nil {
		visit(k, t.value)
	}
	for i, next := range t.next {
		next.eachFrom(k+key(i+1)*stride, stride*fanOut, visit)
	}
}
