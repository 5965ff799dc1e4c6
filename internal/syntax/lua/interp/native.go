package interp

import (
	"maps"
	"slices"

	"github.com/bpc/bpc/internal/syntax/lua/ast"
)

// A Native is a function written in Go. Results with no site get that of the call.
type Native func(a Args) []Value

// NewFunction returns a Native as a value. Errors about its arguments use name.
func (in *Interp) NewFunction(name string, fn Native) Value {
	in.Allocate(2 * closureSize)
	return Value{ref: &Function{name: name, native: fn}}
}

// Register sets fields of t to functions, in the order of their names.
func (in *Interp) Register(t *Table, functions map[string]Native) *Table {
	for _, name := range slices.Sorted(maps.Keys(functions)) {
		in.SetField(t, name, in.NewFunction(name, functions[name]))
	}
	return t
}

// Args are the arguments of a Native, which its methods count from 1.
type Args struct {
	*Interp
	Values []Value
	fn     *Function
	call   *ast.Call
}

// Return returns its arguments, in memory that the next call reuses.
func (in *Interp) Return(values ...Value) []Value {
	in.results = append(in.results[:0], values...)
	return in.results
}

// Get returns an argument, or nil.
func (a Args) Get(n int) Value {
	if n > len(a.Values) {
		return Value{}
	}
	return a.Values[n-1]
}

// Bad raises the error of a bad argument.
func (a Args) Bad(n int, reason string) {
	if a.call != nil && a.call.Method != nil {
		n--
		if n == 0 {
			a.Errorf("calling '%s' on bad self (%s)", a.fn.name, reason)
		}
	}
	name := a.fn.name
	if a.call == nil && !a.frames[len(a.frames)-1].hosted {
		name = "for iterator"
	}
	a.Errorf("bad argument #%d to '%s' (%s)", n, name, reason)
}

// Expected raises the error of an argument of the wrong type.
func (a Args) Expected(n int, want string) {
	got := "no value"
	if n <= len(a.Values) {
		got = a.TypeName(a.Get(n))
	}
	a.Bad(n, want+" expected, got "+got)
}

// Any returns an argument that must be given, even if as nil.
func (a Args) Any(n int) Value {
	if n > len(a.Values) {
		a.Bad(n, "value expected")
	}
	return a.Values[n-1]
}

// Table returns an argument that must be a table.
func (a Args) Table(n int) *Table {
	t := a.Get(n).AsTable()
	if t == nil {
		a.Expected(n, "table")
	}
	return t
}

// String returns an argument that must be a string or a number.
func (a Args) String(n int) string {
	s, ok := a.Text(a.Get(n))
	if !ok {
		a.Expected(n, "string")
	}
	return s
}

// OptString is String for an argument that may be nil.
func (a Args) OptString(n int, otherwise string) string {
	if a.Get(n).IsNil() {
		return otherwise
	}
	return a.String(n)
}

// Number returns an argument that must be a number, or spell one.
func (a Args) Number(n int) Value {
	v, ok := a.ToNumber(a.Get(n))
	if !ok {
		a.Expected(n, "number")
	}
	return v
}

// Float is Number as a float.
func (a Args) Float(n int) float64 {
	f, _ := a.Number(n).real()
	return f
}

// Int is Number for one that must be whole.
func (a Args) Int(n int) int64 {
	i, ok := a.Number(n).whole()
	if !ok {
		a.Bad(n, "number has no integer representation")
	}
	return i
}

// OptInt is Int for an argument that may be nil.
func (a Args) OptInt(n int, otherwise int64) int64 {
	if a.Get(n).IsNil() {
		return otherwise
	}
	return a.Int(n)
}
