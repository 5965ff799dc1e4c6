package stdlib

import (
	"strings"

	"github.com/bpc/bpc/internal/syntax/lua/interp"
)

func openBase(in *interp.Interp) {
	next, step := in.NewFunction("next", baseNext), in.NewFunction("for iterator", ipairsStep)
	in.Register(in.Globals, functions{
		"assert":         baseAssert,
		"collectgarbage": baseCollectGarbage,
		"error":          func(a args) []value { a.Raise(a.Get(1), a.OptInt(2, 1)); return nil },
		"getmetatable":   baseGetMetatable,
		"ipairs":         func(a args) []value { return a.Return(step, a.Any(1), interp.Int(0)) },
		"pairs":          func(a args) []value { return basePairs(a, next) },
		"pcall":          func(a args) []value { return protected(a, value{}, a.Any(1), a.Values[1:]) },
		"rawequal":       func(a args) []value { return a.Return(interp.Bool(a.RawEqual(a.Any(1), a.Any(2)))) },
		"rawget":         func(a args) []value { return a.Return(a.RawGet(a.Table(1), a.Any(2))) },
		"rawlen":         baseRawLen,
		"rawset":         func(a args) []value { a.RawSet(a.Table(1), a.Any(2), a.Any(3)); return a.Values[:1] },
		"select":         baseSelect,
		"setmetatable":   baseSetMetatable,
		"tonumber":       baseToNumber,
		"tostring":       baseToString,
		"type":           func(a args) []value { return a.Return(interp.String(a.Any(1).Type())) },
		"warn":           func(a args) []value { a.String(1); return nil }, // warnings start switched off
		"xpcall":         baseXpcall,
	})
	in.SetField(in.Globals, "next", next)
	in.SetField(in.Globals, "_G", in.Globals.Value())
	in.SetField(in.Globals, "_VERSION", interp.String("Lua 5.4"))
}

func baseAssert(a args) []value {
	if a.Any(1).Truthy() {
		return a.Values
	}
	message := interp.String("assertion failed!")
	if len(a.Values) > 1 {
		message = a.Get(2)
	}
	a.Raise(message, 1)
	return nil
}

// baseCollectGarbage does nothing: a script is done before collecting could matter.
func baseCollectGarbage(a args) []value {
	switch option := a.OptString(1, "collect"); option {
	case "count":
		return a.Return(interp.Float(0))
	case "step", "isrunning":
		return a.Return(interp.Bool(true))
	case "incremental", "generational":
		return a.Return(interp.String("incremental"))
	case "collect", "stop", "restart", "setpause", "setstepmul":
	default:
		a.Bad(1, "invalid option '"+option+"'")
	}
	return a.Return(interp.Int(0))
}

func baseGetMetatable(a args) []value {
	meta := a.Metatable(a.Any(1))
	if shown := meta.Field("__metatable"); meta == nil || !shown.IsNil() {
		return a.Return(shown)
	}
	return a.Return(meta.Value())
}

func baseSetMetatable(a args) []value {
	t, meta := a.Table(1), a.Get(2).AsTable()
	if len(a.Values) < 2 || meta == nil && !a.Get(2).IsNil() {
		a.Expected(2, "nil or table")
	}
	if !t.Meta.Field("__metatable").IsNil() {
		a.Errorf("cannot change a protected metatable")
	}
	t.Meta = meta
	return a.Values[:1]
}

func baseNext(a args) []value {
	key, v := a.Next(a.Table(1), a.Get(2))
	if key.IsNil() {
		return a.Return(key)
	}
	return a.Return(key, v)
}

func basePairs(a args, next value) []value {
	if handler := a.Metafield(a.Any(1), "__pairs"); !handler.IsNil() {
		return append(a.Call(handler, a.Get(1)), value{}, value{}, value{})[:3]
	}
	return a.Return(next, a.Get(1), value{})
}

func ipairsStep(a args) []value {
	i := interp.Int(a.Int(2) + 1)
	v := a.Index(a.Get(1), i)
	if v.IsNil() {
		return a.Return(v)
	}
	return a.Return(i, v)
}

func baseRawLen(a args) []value {
	if s, ok := a.Get(1).AsString(); ok {
		return a.Return(interp.Int(len(s)))
	}
	if a.Get(1).AsTable() == nil {
		a.Expected(1, "table or string")
	}
	return a.Return(interp.Int(a.Table(1).Len()))
}

func baseSelect(a args) []value {
	count := int64(len(a.Values))
	if s, _ := a.Get(1).AsString(); strings.HasPrefix(s, "#") {
		return a.Return(interp.Int(count - 1))
	}
	n := a.Int(1)
	if n < 0 {
		n += count
	}
	if n < 1 {
		a.Bad(1, "index out of range")
	}
	return a.Values[min(n, count):]
}

func baseToString(a args) []value {
	if _, ok := a.Any(1).AsString(); ok && a.Metafield(a.Get(1), "__tostring").IsNil() {
		a.String(1)
		return a.Values[:1]
	}
	return a.Return(a.NewString(a.ToString(a.Get(1))))
}

func baseToNumber(a args) []value {
	if a.Get(2).IsNil() {
		if v, ok := a.ToNumber(a.Any(1)); ok {
			return a.Return(v)
		}
		return a.Return(value{})
	}
	base := a.Int(2)
	s, ok := a.Get(1).AsString()
	if !ok {
		a.Expected(1, "string")
	}
	if base < 2 || base > 36 {
		a.Bad(2, "base out of range")
	}
	a.Spend(len(s))
	return a.Return(parseInBase(strings.Trim(s, " \t\n\v\f\r"), base))
}

func parseInBase(s string, base int64) value {
	digits, negative := strings.CutPrefix(s, "-")
	if !negative {
		digits = strings.TrimPrefix(s, "+")
	}
	var n int64
	for _, c := range []byte(digits) {
		digit := strings.IndexByte("0123456789abcdefghijklmnopqrstuvwxyz"[:base], lower(c))
		if digit < 0 {
			return value{}
		}
		n = n*base + int64(digit)
	}
	switch {
	case digits == "":
		return value{}
	case negative:
		return interp.Int(-n)
	}
	return interp.Int(n)
}

func baseXpcall(a args) []value {
	if !a.Get(2).IsFunction() {
		a.Expected(2, "function")
	}
	return protected(a, a.Get(2), a.Get(1), a.Values[2:])
}

func protected(a args, handler, fn value, arguments []value) []value {
	var results []value
	if err := a.Protect(handler, func() { results = a.Call(fn, arguments...) }); err != nil {
		return a.Return(interp.Bool(false), err.Value)
	}
	return append(a.Return(interp.Bool(true)), results...)
}
