package interp

import (
	"iter"
	"math"
	"slices"

	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/syntax/lua/ast"
)

// A Table is a Lua table. Its order is fixed: the sequence, then the other keys
// in the order in which they were first set.
type Table struct {
	Meta *Table
	// Site is the constructor or the call that made it.
	Site *ast.Site
	// Note is what a builder has to say of it.
	Note *Note

	items   []Value // the keys from 1 up; some may be nil
	entries []entry // a removed one stays, with a nil value, so that `next` can go on from it
	index   *index  // only past fewEntries
}

// A Note describes a table that a builder made, for messages about it.
type Note struct {
	// Words are the author's words for its keys.
	Words map[string]string
	// Maker is the part of a pipeline that generated it.
	Maker *syntax.Maker
	// Caller is the call of the author's function in which it was built.
	Caller *ast.Site
	// Slips are the keys that it needs, and lacks because they were misspelt.
	Slips []Slip
}

// A Slip is the problem of a table that still lacks the engine's Key when the script ends.
type Slip struct {
	Key     string
	Problem diag.Diagnostic
}

type entry struct{ key, value Value }

type index struct {
	strings map[string]int32
	others  map[identity]int32
}

// identity is a value without its site.
type identity struct {
	ref  any
	bits uint64
}

const fewEntries = 8

// NewTable returns an empty table with room for some items and some keys. It is
// placed at the call being made.
func (in *Interp) NewTable(items, keys int) *Table {
	in.Allocate(tableSize + items*valueSize + keys*entrySize)
	t := &Table{Site: in.Site()}
	if items > 0 {
		t.items = make([]Value, 0, items)
	}
	if keys > 0 {
		t.entries = make([]entry, 0, keys)
	}
	return t
}

// NewList returns a table of the given items.
func (in *Interp) NewList(items ...Value) *Table {
	t := in.NewTable(len(items), 0)
	t.items = append(t.items, items...)
	return t
}

// normal turns a float key that is a whole number into that integer.
func normal(key Value) Value {
	if f, ok := key.AsFloat(); ok {
		if n, ok := FloatToInt(f); ok {
			return Int(n).At(key.Site)
		}
	}
	return key
}

func (t *Table) findString(key string) int {
	if t.index != nil {
		return int(t.index.strings[key]) - 1
	}
	for i := range t.entries {
		if s, ok := t.entries[i].key.ref.(string); ok && s == key {
			return i
		}
	}
	return -1
}

// find returns the position of a normal key among the entries, or -1.
func (t *Table) find(key Value) int {
	if s, ok := key.AsString(); ok {
		return t.findString(s)
	}
	if t.index != nil {
		return int(t.index.others[identity{key.ref, key.bits}]) - 1
	}
	for i := range t.entries {
		if k := &t.entries[i].key; k.bits == key.bits && k.ref == key.ref {
			return i
		}
	}
	return -1
}

// Field returns the value of a string key, without metamethods. A nil table has none.
func (t *Table) Field(name string) Value {
	_, value := t.Entry(name)
	return value
}

// Entry is Field that also returns the key, which knows where it was written.
func (t *Table) Entry(name string) (key, value Value) {
	if t != nil {
		if i := t.findString(name); i >= 0 {
			return t.entries[i].key, t.entries[i].value
		}
	}
	return Value{}, Value{}
}

// Names returns the first string keys of a table, which may be nil.
func (t *Table) Names(most int) []string {
	var names []string
	for i := 0; t != nil && i < min(len(t.entries), most); i++ {
		if name, ok := t.entries[i].key.AsString(); ok && !t.entries[i].value.IsNil() {
			names = append(names, name)
		}
	}
	return names
}

// Item returns the value of an integer key, without metamethods.
func (t *Table) Item(n int64) Value {
	if uint64(n-1) < uint64(len(t.items)) {
		return t.items[n-1]
	}
	if i := t.find(Int(n)); i >= 0 {
		return t.entries[i].value
	}
	return Value{}
}

// RawGet returns t[key], without metamethods.
func (in *Interp) RawGet(t *Table, key Value) Value {
	key = normal(key)
	if n, ok := key.AsInt(); ok {
		return t.Item(n)
	}
	if i := in.lookUp(t, key); i >= 0 {
		return t.entries[i].value
	}
	return Value{}
}

// lookUp is find, paid for.
func (in *Interp) lookUp(t *Table, key Value) int {
	s, _ := key.AsString()
	if cost := len(s)/16 + min(len(t.entries)/1024, 8); cost > 0 {
		in.Spend(cost)
	}
	return t.find(key)
}

// SetField sets a string key, without metamethods.
func (in *Interp) SetField(t *Table, name string, value Value) { in.RawSet(t, String(name), value) }

// RawSet sets t[key], without metamethods.
func (in *Interp) RawSet(t *Table, key, value Value) {
	key = normal(key)
	n, isInt := key.AsInt()
	if isInt && uint64(n-1) < uint64(len(t.items)) {
		t.items[n-1] = value
		return
	}
	if f, isFloat := key.AsFloat(); key.IsNil() {
		in.Fail(key.Site, "table index is nil")
	} else if isFloat && math.IsNaN(f) {
		in.Fail(key.Site, "table index is NaN")
	}
	at := in.lookUp(t, key)
	switch {
	case at >= 0 && !t.entries[at].value.IsNil():
		t.entries[at] = entry{key, value}
	case value.IsNil():
	case isInt && n == int64(len(t.items))+1:
		in.push(t, value)
		in.absorb(t)
	case at >= 0:
		t.entries[at] = entry{key, value}
	default:
		in.insert(t, entry{key, value})
	}
}

func (in *Interp) push(t *Table, value Value) {
	if n := len(t.items); n == cap(t.items) {
		in.Allocate(max(n, 4) * valueSize)
		t.items = append(make([]Value, 0, n+max(n, 4)), t.items...)
	}
	t.items = append(t.items, value)
}

// absorb moves the keys that now continue the sequence into it.
func (in *Interp) absorb(t *Table) {
	for len(t.entries) > 0 {
		i := t.find(Int(len(t.items) + 1))
		if i < 0 || t.entries[i].value.IsNil() {
			return
		}
		in.push(t, t.entries[i].value)
		t.entries[i].value = Value{}
	}
}

func (in *Interp) insert(t *Table, e entry) {
	if len(t.entries) == cap(t.entries) {
		in.regrow(t)
	}
	t.entries = append(t.entries, e)
	if len(t.entries) <= fewEntries {
		return
	}
	from := len(t.entries) - 1
	if t.index == nil {
		in.Allocate(tableSize * 4)
		t.index, from = &index{map[string]int32{}, map[identity]int32{}}, 0
	}
	for i := from; i < len(t.entries); i++ {
		in.Allocate(entrySize)
		key := t.entries[i].key
		if s, ok := key.AsString(); ok {
			in.Spend(8 + len(s)/16)
			t.index.strings[s] = int32(i + 1)
		} else {
			in.Spend(8)
			t.index.others[identity{key.ref, key.bits}] = int32(i + 1)
		}
	}
}

// regrow drops the removed entries, and leaves as much room again as the others take.
func (in *Interp) regrow(t *Table) {
	live := slices.DeleteFunc(t.entries, func(e entry) bool { return e.value.IsNil() })
	if len(live) < len(t.entries) {
		t.index = nil
	}
	t.entries = live
	if room := max(2*len(live), 4); room > cap(live) {
		in.Allocate((room - cap(live)) * entrySize)
		t.entries = append(make([]entry, 0, room), live...)
	}
}

// Shift moves the items from first to last one place up or down, at once. It
// reports false, having done nothing, unless t is a plain table that has them all.
func (in *Interp) Shift(t *Table, first, last, by int64) bool {
	if t.Meta != nil || first > last || first < 1 || first+by < 1 || last > int64(len(t.items)) {
		return false
	}
	in.Spend(int(last-first) / 8)
	if by > 0 {
		in.RawSet(t, Int(last+1), t.items[last-1])
		last--
	}
	copy(t.items[first-1+by:], t.items[first-1:last])
	return true
}

// Len returns a border of the table. For a constructor with holes it is the one that Lua finds.
func (t *Table) Len() int64 {
	n := len(t.items)
	if n == 0 || !t.items[n-1].IsNil() {
		return int64(n) // absorb leaves no key n+1 among the entries
	}
	if n > 1 && !t.items[n-2].IsNil() {
		return int64(n - 1)
	}
	low, high := 0, n
	for high-low > 1 {
		if middle := (low + high) / 2; t.items[middle-1].IsNil() {
			high = middle
		} else {
			low = middle
		}
	}
	return int64(low)
}

// Next returns the pair after key, or a nil key at the end.
func (in *Interp) Next(t *Table, key Value) (Value, Value) {
	key = normal(key)
	position := 0
	if n, ok := key.AsInt(); ok && uint64(n-1) < uint64(len(t.items)) {
		position = int(n)
	} else if !key.IsNil() {
		i := in.lookUp(t, key)
		if i < 0 {
			in.Raise(String("invalid key to 'next'"), 0)
		}
		position = len(t.items) + i + 1
	}
	for key, value := range in.pairsFrom(t, position) {
		return key, value
	}
	return Value{}, Value{}
}

// Pairs yields every key and value, without metamethods.
func (in *Interp) Pairs(t *Table) iter.Seq2[Value, Value] { return in.pairsFrom(t, 0) }

func (in *Interp) pairsFrom(t *Table, position int) iter.Seq2[Value, Value] {
	return func(yield func(Value, Value) bool) {
		for i := position; i < len(t.items)+len(t.entries); i++ {
			in.Spend(1)
			var e entry
			if i < len(t.items) {
				e = entry{Int(i + 1), t.items[i]}
			} else {
				e = t.entries[i-len(t.items)]
			}
			if !e.value.IsNil() && !yield(e.key, e.value) {
				return
			}
		}
	}
}
