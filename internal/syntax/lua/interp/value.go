package interp

import (
	"math"
	"strconv"
	"strings"

	"github.com/bpc/bpc/internal/syntax/lua/ast"
	"github.com/bpc/bpc/internal/syntax/lua/token"
)

// A Value is a Lua value and the place where it was made. The zero Value is nil.
type Value struct {
	// ref is nil, a tag for what bits holds, a string, a *Table, a *Function or a *Userdata.
	ref  any
	bits uint64
	// Site is nil on a value that Go made, until it is returned to the script.
	Site *ast.Site
}

type (
	boolTag  struct{}
	intTag   struct{}
	floatTag struct{}
)

// A Function is a closure, or a function written in Go.
type Function struct {
	code     *ast.Function
	upvalues []*Value
	name     string
	native   Native
}

// Userdata is an object of the host, such as an open file.
type Userdata struct {
	Meta *Table
	Data any
}

// Bool returns a boolean.
func Bool(b bool) Value {
	if b {
		return Value{ref: boolTag{}, bits: 1}
	}
	return Value{ref: boolTag{}}
}

// Int returns an integer.
func Int[T int | int64](n T) Value { return Value{ref: intTag{}, bits: uint64(n)} }

// Float returns a float.
func Float(f float64) Value { return Value{ref: floatTag{}, bits: math.Float64bits(f)} }

// String returns a string. Whoever built its bytes accounts for them.
func String(s string) Value { return Value{ref: s} }

// Number returns the integer or float that was read from text.
func Number(n token.Numeral) Value {
	if n.IsFloat {
		return Float(n.Float)
	}
	return Int(n.Int)
}

// Value returns the table as a value.
func (t *Table) Value() Value { return Value{ref: t, Site: t.Site} }

// Value returns the object as a value.
func (u *Userdata) Value() Value { return Value{ref: u} }

// At returns v as if it had been made at site.
func (v Value) At(site *ast.Site) Value {
	v.Site = site
	return v
}

// IsNil reports whether v is nil.
func (v Value) IsNil() bool { return v.ref == nil }

// Truthy reports whether v is neither nil nor false.
func (v Value) Truthy() bool {
	_, isBool := v.ref.(boolTag)
	return v.ref != nil && (!isBool || v.bits != 0)
}

// AsBool returns v if it is a boolean.
func (v Value) AsBool() (value, ok bool) {
	_, ok = v.ref.(boolTag)
	return ok && v.bits != 0, ok
}

// AsInt returns v if it is an integer.
func (v Value) AsInt() (int64, bool) {
	_, ok := v.ref.(intTag)
	return int64(v.bits), ok
}

// AsFloat returns v if it is a float.
func (v Value) AsFloat() (float64, bool) {
	_, ok := v.ref.(floatTag)
	return math.Float64frombits(v.bits), ok
}

// AsString returns v if it is a string.
func (v Value) AsString() (string, bool) {
	s, ok := v.ref.(string)
	return s, ok
}

// AsTable returns v if it is a table, or nil.
func (v Value) AsTable() *Table {
	t, _ := v.ref.(*Table)
	return t
}

// AsUserdata returns v if it is userdata, or nil.
func (v Value) AsUserdata() *Userdata {
	u, _ := v.ref.(*Userdata)
	return u
}

// IsFunction reports whether v is a function.
func (v Value) IsFunction() bool {
	_, ok := v.ref.(*Function)
	return ok
}

// IsNumber reports whether v is an integer or a float.
func (v Value) IsNumber() bool {
	_, ok := v.real()
	return ok
}

// Type returns the name that Lua's `type` gives.
func (v Value) Type() string {
	switch v.ref.(type) {
	case nil:
		return "nil"
	case boolTag:
		return "boolean"
	case intTag, floatTag:
		return "number"
	case string:
		return "string"
	case *Table:
		return "table"
	case *Function:
		return "function"
	}
	return "userdata"
}

// real returns a number of either kind as a float.
func (v Value) real() (float64, bool) {
	if n, ok := v.AsInt(); ok {
		return float64(n), true
	}
	return v.AsFloat()
}

// whole returns a number of either kind as an integer, if it is exactly one.
func (v Value) whole() (int64, bool) {
	if f, ok := v.AsFloat(); ok {
		return FloatToInt(f)
	}
	return v.AsInt()
}

// FloatToInt converts f if it is exactly an integer.
func FloatToInt(f float64) (int64, bool) {
	if f >= -0x1p63 && f < 0x1p63 && f == math.Floor(f) {
		return int64(f), true
	}
	return 0, false
}

// ToNumber returns a number as it is, and the number that a string spells.
func (in *Interp) ToNumber(v Value) (Value, bool) {
	if s, ok := v.AsString(); ok {
		in.Spend(5 + len(s))
		n, ok := token.ParseNumber(s)
		in.Spend(n.Effort)
		return Number(n), ok
	}
	return v, v.IsNumber()
}

// ToInt returns the integer that a number or a string is exactly.
func (in *Interp) ToInt(v Value) (int64, bool) {
	if v, ok := in.ToNumber(v); ok {
		return v.whole()
	}
	return 0, false
}

// Text returns a string as it is, and a number as Lua prints it. It notes that
// the script relies on v being a string.
func (in *Interp) Text(v Value) (string, bool) {
	switch ref := v.ref.(type) {
	case string:
		if v.Site != nil {
			v.Site.Read = true
		}
		return ref, true
	case intTag:
		in.Spend(2)
		return strconv.FormatInt(int64(v.bits), 10), true
	case floatTag:
		in.Spend(15)
		return floatText(math.Float64frombits(v.bits)), true
	}
	return "", false
}

func floatText(f float64) string {
	if math.IsInf(f, 0) || math.IsNaN(f) {
		return NonFinite(f)
	}
	s := strconv.FormatFloat(f, 'g', 14, 64)
	if !strings.ContainsAny(s, ".e") {
		s += ".0"
	}
	return s
}

// NonFinite prints an infinity or a NaN as C does.
func NonFinite(f float64) string {
	s := "inf"
	if math.IsNaN(f) {
		s = "nan"
	}
	if math.Signbit(f) {
		return "-" + s
	}
	return s
}
