package interp

import (
	"cmp"
	"math"

	"github.com/bpc/bpc/internal/syntax/lua/ast"
)

// RawEqual is == without metamethods.
func (in *Interp) RawEqual(a, b Value) bool {
	if a.IsNumber() && b.IsNumber() {
		order, ordered := orderNumbers(a, b)
		return ordered && order == 0
	}
	s, _ := a.AsString()
	in.Spend(len(s) / 64)
	return a.bits == b.bits && a.ref == b.ref
}

func (in *Interp) equal(a, b Value, site *ast.Site) bool {
	if in.RawEqual(a, b) {
		return true
	}
	if a.AsTable() == nil || b.AsTable() == nil {
		return false
	}
	handler := in.either(a, b, "__eq")
	return !handler.IsNil() && in.callMeta(site, handler, a, b).Truthy()
}

// Less is a < b.
func (in *Interp) Less(a, b Value) bool { return in.compare(ast.Less, a, b, nil) }

func (in *Interp) compare(op ast.Op, a, b Value, site *ast.Site) bool {
	if op == ast.Greater || op == ast.GreaterEqual {
		a, b = b, a
	}
	strict := op == ast.Less || op == ast.Greater
	if a.IsNumber() && b.IsNumber() {
		order, ordered := orderNumbers(a, b)
		return ordered && (order < 0 || order == 0 && !strict)
	}
	x, xOK := a.AsString()
	if y, yOK := b.AsString(); xOK && yOK {
		in.Spend(min(len(x), len(y)) / 32)
		return x < y || !strict && x == y
	}
	name := "__le"
	if strict {
		name = "__lt"
	}
	if handler := in.either(a, b, name); !handler.IsNil() {
		return in.callMeta(site, handler, a, b).Truthy()
	}
	// The engine's Lua keeps 5.3's rule that a <= b is not (b < a).
	if handler := in.either(b, a, "__lt"); !strict && !handler.IsNil() {
		return !in.callMeta(site, handler, b, a).Truthy()
	}
	err := &Error{Site: site, Operator: new(op), Operands: [2]Value{a, b}}
	if x, y := in.TypeName(a), in.TypeName(b); x == y {
		err.Message = "attempt to compare two " + x + " values"
	} else {
		err.Message = "attempt to compare " + x + " with " + y
	}
	in.Throw(err)
	return false
}

func lessEqualNumbers(a, b Value) bool {
	order, ordered := orderNumbers(a, b)
	return ordered && order <= 0
}

// orderNumbers compares exactly, even an integer that no float can hold. NaN has no order.
func orderNumbers(a, b Value) (order int, ordered bool) {
	i, aIsInt := a.AsInt()
	j, bIsInt := b.AsInt()
	if aIsInt && bIsInt {
		return cmp.Compare(i, j), true
	}
	x, _ := a.real()
	y, _ := b.real()
	switch {
	case math.IsNaN(x) || math.IsNaN(y):
		return 0, false
	case x != y || aIsInt == bIsInt:
		return cmp.Compare(x, y), true
	case x == 0x1p63 && aIsInt:
		return -1, true
	case x == 0x1p63:
		return 1, true
	}
	i, _ = a.whole()
	j, _ = b.whole()
	return cmp.Compare(i, j), true
}
