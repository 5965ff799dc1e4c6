package symbolic

import (
	"slices"

	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/types"
)

// An overlay is any value seen as a record: one that is no record has no members, in no run.
type overlay struct {
	cond    Cond
	base    *Value
	members table
}

func asRecord(v *Value) overlay {
	if v != nil && v.form == record {
		return overlay{v.cond, v.a, v.members}
	}
	return overlay{Never, v, 0}
}

func (s *Space) record(c Cond, base *Value, members table) *Value {
	r := *plain(0)
	if c != Always {
		r = like(record, base)
	}
	r.form, r.cond, r.a, r.members, r.traits = record, c, base, members, r.traits|Object
	return s.newValue(r)
}

// merge chooses between two records of one base member by member, so that a lookup need not go through the choice.
func (s *Space) merge(c Cond, yes, no overlay) *Value {
	members := s.combine(yes.members, no.members, func(a, b *Value) *Value { return s.Choose(c, a, b) })
	return s.record(s.Ite(c, yes.cond, no.cond), yes.base, members)
}

// With returns the object that has the keys of v, if it has any, and x under name.
func (s *Space) With(v *Value, name string, x *Value) *Value {
	r := asRecord(v)
	return s.record(Always, r.base, s.set(r.members, s.key(name), x))
}

// Member returns what v has under name.
func (s *Space) Member(v *Value, name string) *Value { return s.lookup(v, s.key(name)) }

// Lookup returns what keys lead to from v. The result is right only in the given runs.
func (s *Space) Lookup(v *Value, keys []string, runs Cond) *Value {
	for _, name := range keys {
		k := s.key(name)
		// What these runs have all written need not be looked for in the launch.
		if entry := s.get(asRecord(v).members, k); entry != fromBase && entry.May(inherited) && !s.Meets(runs, s.Has(entry, inherited)) {
			v = s.without(entry, inherited)
		} else {
			v = s.lookup(v, k)
		}
	}
	return v
}

func (s *Space) lookup(v *Value, k key) *Value {
	switch {
	case v == absentValue:
		return v
	case !v.May(Object | Absent):
		return nil
	case v.form == constant:
		return s.literalMember(v, s.names[k])
	case v.form == record:
		entry := s.get(v.members, k)
		if !entry.May(inherited) {
			return entry
		}
		return s.fill(entry, s.lookup(v.a, k))
	case v.form == unknown && !v.sym.listed:
		if m := s.member(v.sym, k); m != nil {
			return m.slot
		}
		if !v.May(Guess) {
			return nil
		}
	}
	return remember(s, s.results, operation{op: opMember, arg: uint32(k), l: v}, func() *Value { return s.lookupWithin(v, k) })
}

func (s *Space) lookupWithin(v *Value, k key) *Value {
	switch {
	case v.form == written:
		if found := s.lookup(v.a, k); found != nil {
			return s.tag(found, v.by, true)
		}
		return nil
	case v.form == optional:
		found := s.lookup(v.a, k)
		if found != nil && found.form == optional && found.a.form == unknown {
			return s.optional(s.And(v.cond, found.cond), found.a, found.a.sym)
		}
		return s.Choose(v.cond, found, absentValue)
	case v.form == unknown && !v.sym.listed:
		return s.Choose(s.is(v.sym, syntax.Object), nil, absentValue)
	case v.form == unknown:
		return s.lookup(s.unfold(v), k)
	case s.exhausted() && v.a.May(Object) && v.b.May(Object) && (v.a.form == record || v.b.form == record):
		return s.Choose(s.Choice(), nil, s.TopValue())
	}
	return s.mapSides(v, func(side *Value) *Value { return s.lookup(side, k) })
}

func (s *Space) literalMember(v *Value, name string) *Value {
	const few = 8
	var member *syntax.Node
	if len(v.src.Children) <= few {
		member = v.src.Get(name)
	} else {
		if s.indexes[v] == nil {
			s.indexes[v] = make(map[string]*syntax.Node, len(v.src.Children))
			for _, child := range v.src.Children {
				s.indexes[v][child.Key] = child
			}
		}
		member = s.indexes[v][name]
	}
	if member == nil {
		return nil
	}
	return s.Literal(member)
}

// fill returns an entry of a record with base in the runs in which nothing was written there.
func (s *Space) fill(entry, base *Value) *Value {
	switch {
	case entry == fromBase:
		return base
	case !entry.May(inherited):
		return entry
	}
	return remember(s, s.results, operation{op: opFill, l: entry, r: base}, func() *Value {
		no := s.fill(entry.b, base)
		return s.Choose(entry.cond, s.fill(entry.a, base), no)
	})
}

// Store returns v with x written at keys. It shows each value on the way to through, with its depth.
// Where that is no object, the result has a new one in its place.
func (s *Space) Store(v *Value, keys []string, x *Value, through func(holder *Value, depth int)) *Value {
	return s.store(v, keys, 0, x, through)
}

func (s *Space) store(v *Value, keys []string, depth int, x *Value, through func(*Value, int)) *Value {
	if depth == len(keys) {
		return x
	}
	through(v, depth)
	if depth+1 < len(keys) {
		x = s.store(s.Member(v, keys[depth]), keys, depth+1, x, through)
	}
	return s.With(v, keys[depth], x)
}

// An Input is a member of the launch that a lookup goes to in some runs.
type Input struct {
	Symbol *Symbol
	When   Cond
}

// Inputs appends those that the result of a lookup has.
func (s *Space) Inputs(inputs []Input, found *Value) []Input {
	only := found.input()
	if only == nil {
		return inputs
	}
	if only != several {
		return append(inputs, Input{only, s.Has(found, Passed)})
	}
	for _, alternative := range s.alternatives(found, Always, Passed) {
		if !slices.ContainsFunc(inputs, func(in Input) bool { return in.Symbol == alternative.input }) {
			inputs = append(inputs, Input{alternative.input, s.leadsTo(found, alternative.input, map[*Value]Cond{})})
		}
	}
	return inputs
}

func (s *Space) leadsTo(v *Value, m *Symbol, done map[*Value]Cond) Cond {
	v = v.bare()
	switch {
	case v.input() == m:
		return s.Has(v, Passed)
	case v.input() != several:
		return Never
	}
	c, ok := done[v]
	if !ok {
		parts := s.open(v)
		c = s.Ite(parts.cond, s.leadsTo(parts.a, m, done), s.leadsTo(parts.b, m, done))
		done[v] = c
	}
	return c
}

// Keys returns the keys that are known to be possible in v, in order, and whether it can have no others.
func (s *Space) Keys(v *Value) (names []string, all bool) {
	all = true
	seen := map[*Value]bool{}
	var visit func(*Value)
	visit = func(v *Value) {
		v = v.bare()
		if !v.May(Object) || seen[v] {
			return
		}
		seen[v] = true
		switch v.form {
		case constant:
			for _, member := range v.src.Children {
				names = append(names, member.Key)
			}
		case unknown:
			names = append(names, v.sym.Type.Keys()...)
			for _, m := range v.sym.Members() {
				names = append(names, m.Key)
			}
			for _, t := range v.sym.Type.Alternatives() {
				for _, value := range t.Enum {
					visit(s.Literal(value))
				}
				all = all && (t.Closed || t.Enum != nil || !t.May(types.Object))
			}
		case record:
			s.each(v.members, func(k key, _ *Value) bool { names = append(names, s.names[k]); return true })
			visit(v.a)
		default:
			visit(v.a)
			visit(v.b)
		}
	}
	visit(v)
	s.Spend(len(names) + len(seen))
	slices.Sort(names)
	return slices.Compact(names), all
}

// Entries visits what With has put in the record v, until visit returns false.
func (s *Space) Entries(v *Value, visit func(name string, entry *Value) bool) {
	s.each(asRecord(v).members, func(k key, entry *Value) bool { return visit(s.names[k], entry) })
}
