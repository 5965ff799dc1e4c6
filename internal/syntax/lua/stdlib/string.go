package stdlib

import (
	"slices"
	"strings"

	"github.com/bpc/bpc/internal/syntax/lua/ast"
	"github.com/bpc/bpc/internal/syntax/lua/interp"
)

func openString(in *interp.Interp) *interp.Table {
	t := newLibrary(in, functions{
		"byte":    stringByte,
		"char":    stringChar,
		"find":    func(a args) []value { return search(a, true) },
		"format":  stringFormat,
		"gmatch":  stringGmatch,
		"gsub":    stringGsub,
		"len":     func(a args) []value { return a.Return(interp.Int(len(a.String(1)))) },
		"lower":   func(a args) []value { return changed(a, each(lower)) },
		"match":   func(a args) []value { return search(a, false) },
		"rep":     stringRep,
		"reverse": func(a args) []value { return changed(a, slices.Reverse) },
		"sub":     stringSub,
		"upper":   func(a args) []value { return changed(a, each(upper)) },
	})
	in.SetField(in.StringMeta, "__index", t.Value())
	for op := ast.Add; op <= ast.Negate; op++ {
		name := interp.Metamethod(op)
		in.SetField(in.StringMeta, name, in.NewFunction(name, func(a args) []value { return a.Return(coerced(a, op)) }))
	}
	return leaveOut(in, t, "string", "dump", "pack", "packsize", "unpack")
}

// coerced is arithmetic on a string: on its number or, failing that, by the other operand's metamethod.
func coerced(a args, op ast.Op) value {
	x, xOK := a.ToNumber(a.Get(1))
	if y, yOK := a.ToNumber(a.Get(2)); xOK && yOK {
		return a.Arithmetic(op, x, y)
	}
	name := interp.Metamethod(op)
	handler := a.Metafield(a.Get(2), name)
	if _, isString := a.Get(2).AsString(); isString || handler.IsNil() {
		a.Errorf("attempt to %s a '%s' with a '%s'", name[2:], a.Get(1).Type(), a.Get(2).Type())
	}
	return a.Call1(handler, a.Get(1), a.Get(2))
}

func lower(c byte) byte {
	if 'A' <= c && c <= 'Z' {
		return c + 'a' - 'A'
	}
	return c
}

func upper(c byte) byte {
	if 'a' <= c && c <= 'z' {
		return c - ('a' - 'A')
	}
	return c
}

func each(change func(byte) byte) func([]byte) {
	return func(text []byte) {
		for i, c := range text {
			text[i] = change(c)
		}
	}
}

// changed returns a copy of the first argument, changed in place.
func changed(a args, change func([]byte)) []value {
	s := a.String(1)
	a.Spend(len(s) / 8)
	a.Allocate(len(s))
	text := []byte(s)
	change(text)
	return a.Return(a.NewString(string(text)))
}

// offsetFrom converts the position that a range starts at to an offset, which may be past the end.
func offsetFrom(position int64, length int) int {
	if position < 0 {
		position += int64(length) + 1
	}
	return int(min(max(position, 1), int64(length)+2)) - 1
}

// slice returns s from position i to position j.
func slice(s string, i, j int64) string {
	if j < 0 {
		j += int64(len(s)) + 1
	}
	start, end := offsetFrom(i, len(s)), int(max(0, min(j, int64(len(s)))))
	if start >= end {
		return ""
	}
	return s[start:end]
}

func stringSub(a args) []value {
	return a.Return(a.Substring(slice(a.String(1), a.Int(2), a.OptInt(3, -1))))
}

func stringByte(a args) []value {
	s, i := a.String(1), a.OptInt(2, 1)
	s = slice(s, i, a.OptInt(3, i))
	if len(s) >= maxResults {
		a.Errorf("string slice too long")
	}
	results := a.Return()
	for _, c := range []byte(s) {
		results = a.Append(results, interp.Int(int(c)))
	}
	return results
}

func stringChar(a args) []value {
	text := make([]byte, len(a.Values))
	for i := range text {
		c := a.Int(i + 1)
		if c < 0 || c > 0xFF {
			a.Bad(i+1, "value out of range")
		}
		text[i] = byte(c)
	}
	return a.Return(a.NewString(string(text)))
}

func stringRep(a args) []value {
	s, n, separator := a.String(1), a.Int(2), a.OptString(3, "")
	unit := int64(len(s) + len(separator))
	if n <= 0 || unit == 0 {
		return a.Return(interp.String(""))
	}
	count := min(n, interp.MaxMemory+1)
	a.Allocate(int(min(count*unit, interp.MaxMemory+1)))
	text := strings.Repeat(s+separator, int(count))
	return a.Return(a.Substring(text[:len(text)-len(separator)]))
}
