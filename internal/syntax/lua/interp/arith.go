package interp

import (
	"math"

	"github.com/bpc/bpc/internal/syntax/lua/ast"
)

var metamethods = [...]string{
	ast.Add: "__add", ast.Sub: "__sub", ast.Mul: "__mul", ast.Mod: "__mod", ast.Pow: "__pow", ast.Div: "__div",
	ast.FloorDiv: "__idiv", ast.Negate: "__unm", ast.BitAnd: "__band", ast.BitOr: "__bor", ast.BitXor: "__bxor",
	ast.ShiftLeft: "__shl", ast.ShiftRight: "__shr", ast.BitNot: "__bnot",
}

// Metamethod returns the name of an arithmetic or bitwise operator's metamethod.
func Metamethod(op ast.Op) string { return metamethods[op] }

// operands says where an operation was written, if it was.
type operands struct {
	left, right ast.Expr
	site        *ast.Site
}

// Arithmetic applies an arithmetic or bitwise operator. A unary one takes its operand twice.
func (in *Interp) Arithmetic(op ast.Op, a, b Value) Value { return in.arithmetic(op, a, b, operands{}) }

func (in *Interp) arithmetic(op ast.Op, a, b Value, at operands) Value {
	if op >= ast.BitAnd {
		x, xOK := a.whole()
		if y, yOK := b.whole(); xOK && yOK {
			return Int(bitwise(op, x, y))
		}
		return in.overloaded(op, a, b, at)
	}
	if x, ok := a.AsInt(); ok && op != ast.Div && op != ast.Pow {
		if y, ok := b.AsInt(); ok {
			return Int(in.integer(op, x, y, at.site))
		}
	}
	x, xOK := a.real()
	if y, yOK := b.real(); xOK && yOK {
		return Float(in.floating(op, x, y))
	}
	return in.overloaded(op, a, b, at)
}

func (in *Interp) overloaded(op ast.Op, a, b Value, at operands) Value {
	if handler := in.either(a, b, metamethods[op]); !handler.IsNil() {
		return in.callMeta(at.site, handler, a, b)
	}
	if a.IsNumber() && b.IsNumber() {
		culprit := at.left
		if _, ok := a.whole(); ok {
			culprit = at.right
		}
		in.Fail(at.site, "number%s has no integer representation", describe(culprit))
	}
	action := "perform arithmetic on"
	if op >= ast.BitAnd {
		action = "perform bitwise operation on"
	}
	err := in.misused(action, a, at.left)
	if a.IsNumber() {
		err = in.misused(action, b, at.right)
	}
	err.Operator, err.Operands = new(op), [2]Value{a, b}
	in.Throw(err)
	return Value{}
}

func (in *Interp) integer(op ast.Op, x, y int64, site *ast.Site) int64 {
	switch op {
	case ast.Add:
		return x + y
	case ast.Sub:
		return x - y
	case ast.Mul:
		return x * y
	case ast.Negate:
		return -x
	case ast.Mod:
		if y == 0 {
			in.Fail(site, "attempt to perform 'n%%0'")
		}
		if r := x % y; r != 0 && (r < 0) != (y < 0) {
			return r + y
		}
		return x % y
	default:
		if y == 0 {
			in.Fail(site, "attempt to divide by zero")
		}
		if x%y != 0 && (x < 0) != (y < 0) {
			return x/y - 1
		}
		return x / y
	}
}

func (in *Interp) floating(op ast.Op, x, y float64) float64 {
	switch op {
	case ast.Add:
		return x + y
	case ast.Sub:
		return x - y
	case ast.Mul:
		return x * y
	case ast.Div:
		return x / y
	case ast.FloorDiv:
		return math.Floor(x / y)
	case ast.Negate:
		return -x
	case ast.Pow:
		return in.power(x, y)
	default:
		r := in.Remainder(x, y)
		if r != 0 && (r < 0) != (y < 0) {
			r += y
		}
		return r
	}
}

// Remainder is C's fmod, whose work grows with the quotient's exponent.
func (in *Interp) Remainder(x, y float64) float64 {
	_, high := math.Frexp(x)
	_, low := math.Frexp(y)
	in.Spend(2 + max(0, high-low))
	return math.Mod(x, y)
}

func bitwise(op ast.Op, x, y int64) int64 {
	switch op {
	case ast.BitAnd:
		return x & y
	case ast.BitOr:
		return x | y
	case ast.BitXor:
		return x ^ y
	case ast.BitNot:
		return ^x
	default:
		distance := uint64(y)
		if y < 0 {
			distance = -distance
		}
		if (op == ast.ShiftLeft) == (y >= 0) {
			return int64(uint64(x) << distance)
		}
		return int64(uint64(x) >> distance)
	}
}
