package stdlib

import (
	"math"

	"github.com/bpc/bpc/internal/syntax/lua/interp"
)

func openTable(in *interp.Interp) *interp.Table {
	return newLibrary(in, functions{
		"concat": tableConcat,
		"insert": tableInsert,
		"move":   tableMove,
		"pack":   tablePack,
		"remove": tableRemove,
		"sort":   tableSort,
		"unpack": tableUnpack,
	})
}

// A list is an argument used by position, through its metamethods.
type list struct {
	in *interp.Interp
	v  value
}

func listArg(a args, n int) list {
	a.Table(n)
	return list{a.Interp, a.Get(n)}
}

func (l list) get(i int64) value    { return l.in.Index(l.v, interp.Int(i)) }
func (l list) set(i int64, v value) { l.in.SetIndex(l.v, interp.Int(i), v) }
func (l list) len() int64           { return l.in.Length(l.v) }

func tableConcat(a args) []value {
	l, out := listArg(a, 1), a.NewBuffer()
	length := l.len()
	separator := a.OptString(2, "")
	for i, last := a.OptInt(3, 1), a.OptInt(4, length); i <= last; i++ {
		v := l.get(i)
		s, ok := a.Text(v)
		if !ok {
			a.Errorf("invalid value (%s) at index %d in table for 'concat'", v.Type(), i)
		}
		out.Add(s)
		if i == last {
			break
		}
		out.Add(separator)
	}
	return a.Return(out.Value())
}

func tableInsert(a args) []value {
	l := listArg(a, 1)
	end := l.len() + 1
	at := end
	switch len(a.Values) {
	case 2:
	case 3:
		at = a.Int(2)
		if uint64(at-1) >= uint64(end) {
			a.Bad(2, "position out of bounds")
		}
	default:
		a.Errorf("wrong number of arguments to 'insert'")
	}
	if !a.Shift(a.Table(1), at, end-1, 1) {
		for i := end; i > at; i-- {
			l.set(i, l.get(i-1))
		}
	}
	l.set(at, a.Get(len(a.Values)))
	return nil
}

func tableRemove(a args) []value {
	l := listArg(a, 1)
	size := l.len()
	at := a.OptInt(2, size)
	if at != size && uint64(at-1) > uint64(size) {
		a.Bad(2, "position out of bounds")
	}
	removed := l.get(at)
	if at < size && a.Shift(a.Table(1), at+1, size, -1) {
		at = size
	}
	for ; at < size; at++ {
		l.set(at, l.get(at+1))
	}
	l.set(at, value{})
	return a.Return(removed)
}

func tableMove(a args) []value {
	first, last, to := a.Int(2), a.Int(3), a.Int(4)
	source := listArg(a, 1)
	target := source
	if !a.Get(5).IsNil() {
		target = listArg(a, 5)
	}
	if last < first {
		return a.Return(target.v)
	}
	if first <= 0 && last >= math.MaxInt64+first {
		a.Bad(3, "too many elements to move")
	}
	count := last - first + 1
	if to > math.MaxInt64-count+1 {
		a.Bad(4, "destination wrap around")
	}
	backward := first < to && to <= last && a.RawEqual(source.v, target.v)
	for i := range count {
		if backward {
			i = count - 1 - i
		}
		target.set(to+i, source.get(first+i))
	}
	return a.Return(target.v)
}

func tablePack(a args) []value {
	t := a.NewList(a.Values...)
	a.SetField(t, "n", interp.Int(len(a.Values)))
	return a.Return(t.Value())
}

func tableUnpack(a args) []value {
	l := list{a.Interp, a.Get(1)}
	first, last := a.OptInt(2, 1), a.OptInt(3, 0)
	if a.Get(3).IsNil() {
		last = l.len()
	}
	if first > last {
		return nil
	}
	if uint64(last-first) >= maxResults {
		a.Errorf("too many results to unpack")
	}
	a.Spend(int(last - first))
	var results []value // grown as it is paid for: a metamethod may call this again
	for i := range last - first + 1 {
		results = a.Append(results, l.get(first+i))
	}
	return results
}
