package symbolic

import (
	"math"
	"unicode/utf8"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/types"
)

// A joinedList has an item for each lane, or one that stands for each.
type joinedList struct {
	length  *Value
	items   []*Value
	uniform bool
	// singledOut is that of the list whose typical item the lane was run on, or else its own.
	singledOut *bool
}

// listItems are the items of a symbol that have been looked at.
type listItems struct {
	// numbered are the items of a short list, by index.
	numbered []*Symbol
	// wanted are items that a longer list has in some runs, and typical is the latest that stands for each.
	wanted  []wantedItem
	typical *Value
	// singledOut is set while a use depends on one item in particular.
	singledOut bool
}

type wantedItem struct {
	item *Symbol
	when Cond
	// needle is what the item was made to be compared with, or nil. When is then also when the list has that.
	needle *Value
}

// mostNumbered is the longest that an unknown list may be for its items to be told apart.
const mostNumbered = 6

// Joined returns a list of the first length items.
func (s *Space) Joined(length *Value, items []*Value) *Value {
	v := s.newValue(*plain(List))
	v.form, v.list = joined, &joinedList{length: length, items: items}
	return v
}

// Uniform returns a list in which one value stands for each item. It was made from the typical items of some lists.
func (s *Space) Uniform(length, item *Value, from []Alternative) *Value {
	v := s.Joined(length, []*Value{item})
	v.list.uniform, v.list.singledOut = true, new(len(from) > 1)
	if len(from) == 1 && s.Width(from[0].Value) < 0 {
		v.list.singledOut = singledOut(from[0].Value)
	}
	return v
}

// Width returns how many items a list may have, or -1 if they cannot be told apart.
// Here and below, a list is the Value of an Alternative.
func (s *Space) Width(list *Value) int {
	switch {
	case list.form == constant:
		return len(list.src.Children)
	case list.form == joined && !list.list.uniform:
		return len(list.list.items)
	case list.form == unknown && list.sym.Type != nil && list.sym.Type.MaxItems <= mostNumbered:
		return list.sym.Type.MaxItems
	}
	return -1
}

// Item returns item i of a list that has a width, and the runs in which the list is that long.
func (s *Space) Item(list *Value, i int) (item *Value, there Cond) {
	if list.form == constant {
		return s.Literal(list.src.Children[i]), Always
	}
	there = s.Less(s.Number(float64(i)), s.lengthAs(list, List))
	if list.form == joined {
		return list.list.items[i], there
	}
	items := &list.sym.details().items
	for len(items.numbered) <= i {
		items.numbered = append(items.numbered, s.newItem(list.sym))
	}
	return items.numbered[i].Value(), there
}

func (s *Space) newItem(list *Symbol) *Symbol {
	if list.Type == nil {
		return s.part(list, Item, nil)
	}
	return s.part(list, Item, list.Type.Items)
}

// TypicalItem returns a value that stands for each item of a list that is not empty, and its index if that is known.
//
// The item is singled out, so the next use of the list may be about another. Calling generalize says that
// every item has gone the way of this one, which so serves the next use too.
func (s *Space) TypicalItem(list *Value) (item, index *Value, generalize func()) {
	if width := s.Width(list); width > 0 {
		item, _ = s.Item(list, 0)
		index = s.Number(0)
		for i := 1; i < width; i++ {
			nth, there := s.Item(list, i)
			taken := s.And(there, s.Choice())
			item, index = s.Choose(taken, nth, item), s.Choose(taken, s.Number(float64(i)), index)
		}
		return item, index, func() {}
	}
	another := func(choice Cond) Cond { return s.And(choice, s.Less(s.Number(1), s.lengthAs(list, List))) }
	flag := singledOut(list)
	was := *flag
	*flag, generalize = true, func() { *flag = was }
	if list.form == joined {
		item = list.list.items[0]
		if was {
			item = s.Choose(another(s.Choice()), s.NewSymbol(nil).Value(), item)
		}
		return item, nil, generalize
	}
	items := &list.sym.details().items
	if items.typical == nil || was {
		wanted := wantedItem{item: s.newItem(list.sym), when: Always}
		if items.typical != nil {
			wanted.when = another(s.Choice())
		}
		s.want(list, wanted)
		items.typical = s.Choose(wanted.when, wanted.item.Value(), items.typical)
	}
	return items.typical, nil, generalize
}

func singledOut(list *Value) *bool {
	if list.form == joined {
		return list.list.singledOut
	}
	return &list.sym.details().items.singledOut
}

// mostTied is how many items of one list are held to what `in` has found of it.
const mostTied = 16

// want gives a list one more item in some runs. Where `in` has not found its needle, no item equals that.
func (s *Space) want(list *Value, next wantedItem) {
	items, filled := &list.sym.details().items, s.Less(s.Number(0), s.lengthAs(list, List))
	for _, earlier := range items.wanted[:min(len(items.wanted), mostTied)] {
		for _, pair := range [][2]wantedItem{{earlier, next}, {next, earlier}} {
			sought, other := pair[0], pair[1]
			// The first item is there in any case: it fills a list in which nothing was found.
			if other.item == items.wanted[0].item {
				other.when = Always
			}
			if sought.needle != nil {
				s.axioms = append(s.axioms,
					Exclusion{s.And(s.And(filled, other.when), sought.when.Not()), s.Equal(sought.needle, other.item.Value())})
			}
		}
	}
	items.wanted = append(items.wanted, next)
}

// Contains returns the runs in which list has an item equal to needle. It is right only where list is a list.
func (s *Space) Contains(list, needle *Value) Cond {
	if !list.May(List) {
		return Never
	}
	list, needle = s.narrow(list, List), needle.bare()
	return remember(s, s.conds, operation{op: opContains, l: list, r: needle}, func() Cond {
		found := Never
		switch {
		case !list.May(List):
		case list.form == choice:
			return s.eitherSide(list, func(side *Value) Cond { return s.Contains(side, needle) })
		case s.Width(list) >= 0:
			for i := range s.Width(list) {
				item, there := s.Item(list, i)
				found = s.Or(found, s.And(there, s.Equal(needle, item)))
			}
		case list.form == joined:
			found = s.And(s.Has(needle, Object), s.Approximate())
		case s.open(needle).form == choice:
			return s.eitherSide(s.open(needle), func(side *Value) Cond { return s.Contains(list, side) })
		default:
			// The needle is in the list if some item, which is made for the purpose, equals it.
			item := s.newItem(list.sym)
			found = s.And(s.Less(s.Number(0), s.lengthAs(list, List)), s.Equal(needle, item.Value()))
			s.want(list, wantedItem{item, found, needle})
		}
		return found
	})
}

// Length returns what `len` gives of v. It is some number in the runs in which that fails.
func (s *Space) Length(v *Value) *Value {
	var length *Value
	for _, kind := range []Traits{String, List, Object} {
		switch {
		case !v.May(kind):
		case length == nil:
			length = s.lengthAs(v, kind)
		default:
			length = s.Choose(s.Has(v, kind), s.lengthAs(v, kind), length)
		}
	}
	if length == nil {
		return s.Number(0)
	}
	return length
}

// ItemCount is Length for the runs in which v is a list.
func (s *Space) ItemCount(v *Value) *Value { return s.lengthAs(v, List) }

// lengthAs is Length for the runs in which v is of a kind.
func (s *Space) lengthAs(v *Value, kind Traits) *Value {
	if v.May(kind) {
		v = s.narrow(v, kind)
	}
	switch {
	case !v.May(kind):
		return s.Number(0)
	case v.form == constant && kind == String:
		return s.Number(float64(utf8.RuneCountInString(v.src.Text)))
	case v.form == constant:
		return s.Number(float64(len(v.src.Children)))
	case v.form == joined:
		return v.list.length
	}
	return remember(s, s.results, operation{op: opLength, arg: uint32(kind), l: v}, func() *Value {
		switch v.form {
		case choice:
			return s.mapSides(v, func(side *Value) *Value { return s.lengthAs(side, kind) })
		case record:
			return s.countKeys(v)
		}
		return s.symbolLength(v.sym, kind)
	})
}

func (s *Space) countKeys(r *Value) *Value {
	count := s.Choose(s.Has(r.a, Object), s.lengthAs(r.a, Object), s.Number(0))
	s.each(r.members, func(k key, entry *Value) bool {
		added := s.And(s.Has(entry, inherited).Not(), s.Has(s.lookup(r.a, k), Unset))
		count = s.Choose(added, s.shift(count, 1), count)
		return true
	})
	return count
}

func (s *Space) symbolLength(y *Symbol, kind Traits) *Value {
	t := y.Type
	if t == nil {
		t = types.Of(types.AnyKind)
	}
	unknown := func(lo, hi float64, k syntax.Kind) *Value {
		n := s.number(lo, hi, y.Value())
		n.value.traits &^= fraction
		y.details().lengths[k] = n.Value()
		if kind != List {
			n.details().definition = &definition{op: blueprint.OpLen, l: y.Value(), kind: kind}
		}
		return n.Value()
	}
	switch {
	case kind == List:
		return unknown(float64(t.MinItems), bound(t.MaxItems), syntax.Array)
	case kind == String && t.Enum != nil:
		return s.lengthAs(s.cases(y.Value(), String), String)
	case kind == String:
		// The zero is a symbol too, so that it is as much of a guess as the string.
		none := s.number(0, 0, y.Value())
		none.value.traits &^= fraction
		return s.Choose(s.at(s.partition(y, String), s.String("")), none.Value(),
			unknown(float64(max(t.MinLength, 1)), bound(max(t.MaxLength, t.MinLength, 1)), syntax.String))
	}
	count := s.Number(0)
	for _, field := range t.Fields {
		if m := s.member(y, s.key(field.Name)); m != nil {
			count = s.Choose(m.presence, s.shift(count, 1), count)
		}
	}
	if t.Closed {
		return count
	}
	return unknown(count.lo, math.Inf(1), syntax.Object)
}

// bound returns a greatest length as a number, which is infinite if there is none.
func bound(most int) float64 {
	if most == types.Unbounded {
		return math.Inf(1)
	}
	return float64(most)
}
