package stdlib

import (
	"math"
	"math/bits"

	"github.com/bpc/bpc/internal/syntax/lua/ast"
	"github.com/bpc/bpc/internal/syntax/lua/interp"
)

func openMath(in *interp.Interp) *interp.Table {
	random := new(generator)
	random.seed(0, 0)
	t := newLibrary(in, functions{
		"abs":        mathAbs,
		"acos":       ofFloat(math.Acos),
		"asin":       ofFloat(math.Asin),
		"atan":       mathAtan,
		"ceil":       rounded(math.Ceil),
		"cos":        ofFloat(math.Cos),
		"deg":        ofFloat(func(x float64) float64 { return x * (180 / math.Pi) }),
		"exp":        ofFloat(math.Exp),
		"floor":      rounded(math.Floor),
		"fmod":       mathFmod,
		"log":        mathLog,
		"max":        func(a args) []value { return extreme(a, a.Less) },
		"min":        func(a args) []value { return extreme(a, func(x, y value) bool { return a.Less(y, x) }) },
		"modf":       mathModf,
		"rad":        ofFloat(func(x float64) float64 { return x * (math.Pi / 180) }),
		"random":     random.random,
		"randomseed": random.randomSeed,
		"sin":        ofFloat(math.Sin),
		"sqrt":       ofFloat(math.Sqrt),
		"tan":        ofFloat(math.Tan),
		"tointeger":  mathToInteger,
		"type":       mathType,
		"ult":        func(a args) []value { return a.Return(interp.Bool(uint64(a.Int(1)) < uint64(a.Int(2)))) },

		// The engine's Lua keeps these from 5.3.
		"cosh":  ofFloat(math.Cosh),
		"frexp": mathFrexp,
		"ldexp": func(a args) []value { return a.Return(interp.Float(math.Ldexp(a.Float(1), int(int32(a.Int(2)))))) },
		"log10": ofFloat(log10),
		"pow":   mathPow,
		"sinh":  ofFloat(math.Sinh),
		"tanh":  ofFloat(math.Tanh),
	})
	in.SetField(t, "huge", interp.Float(math.Inf(1)))
	in.SetField(t, "maxinteger", interp.Int[int64](math.MaxInt64))
	in.SetField(t, "mininteger", interp.Int[int64](math.MinInt64))
	in.SetField(t, "pi", interp.Float(math.Pi))
	return t
}

func ofFloat(f func(float64) float64) interp.Native {
	return func(a args) []value { return a.Return(interp.Float(f(a.Float(1)))) }
}

// wholeNumber returns f as an integer if one can hold it.
func wholeNumber(f float64) value {
	if n, ok := interp.FloatToInt(f); ok {
		return interp.Int(n)
	}
	return interp.Float(f)
}

func rounded(round func(float64) float64) interp.Native {
	return func(a args) []value {
		if n, ok := a.Get(1).AsInt(); ok {
			return a.Return(interp.Int(n))
		}
		return a.Return(wholeNumber(round(a.Float(1))))
	}
}

func mathAbs(a args) []value {
	if n, ok := a.Get(1).AsInt(); ok {
		return a.Return(interp.Int(max(n, -n)))
	}
	return a.Return(interp.Float(math.Abs(a.Float(1))))
}

func mathAtan(a args) []value {
	y, x := a.Float(1), 1.0
	if !a.Get(2).IsNil() {
		x = a.Float(2)
	}
	return a.Return(interp.Float(math.Atan2(y, x)))
}

func mathFmod(a args) []value {
	x, xIsInt := a.Get(1).AsInt()
	y, yIsInt := a.Get(2).AsInt()
	if !xIsInt || !yIsInt {
		return a.Return(interp.Float(a.Remainder(a.Float(1), a.Float(2))))
	}
	if y == 0 {
		a.Bad(2, "zero")
	}
	return a.Return(interp.Int(x % y))
}

func mathFrexp(a args) []value {
	fraction, exponent := math.Frexp(a.Float(1))
	return a.Return(interp.Float(fraction), interp.Int(exponent))
}

func mathPow(a args) []value {
	return a.Return(a.Arithmetic(ast.Pow, interp.Float(a.Float(1)), interp.Float(a.Float(2))))
}

// log10 is exact on powers of ten, as C's is and math.Log10 is not: scripts count digits with it.
func log10(x float64) float64 {
	log := math.Log10(x)
	if whole := math.Round(log); math.Abs(whole) < 309 && math.Pow10(int(whole)) == x {
		return whole
	}
	return log
}

func mathLog(a args) []value {
	x := a.Float(1)
	log := math.Log(x)
	if !a.Get(2).IsNil() {
		switch base := a.Float(2); base {
		case 2:
			log = math.Log2(x)
		case 10:
			log = log10(x)
		default:
			log /= math.Log(base)
		}
	}
	return a.Return(interp.Float(log))
}

func extreme(a args, worse func(x, y value) bool) []value {
	best := a.Any(1)
	for _, v := range a.Values[1:] {
		if worse(best, v) {
			best = v
		}
	}
	return a.Return(best)
}

func mathModf(a args) []value {
	if n, ok := a.Get(1).AsInt(); ok {
		return a.Return(interp.Int(n), interp.Float(0))
	}
	f := a.Float(1)
	whole, fraction := math.Trunc(f), 0.0
	if whole != f {
		fraction = f - whole
	}
	return a.Return(wholeNumber(whole), interp.Float(fraction))
}

func mathToInteger(a args) []value {
	if n, ok := a.ToInt(a.Any(1)); ok {
		return a.Return(interp.Int(n))
	}
	return a.Return(value{})
}

func mathType(a args) []value {
	if _, ok := a.Any(1).AsInt(); ok {
		return a.Return(interp.String("integer"))
	}
	if a.Get(1).IsNumber() {
		return a.Return(interp.String("float"))
	}
	return a.Return(value{})
}

// A generator is xoshiro256**, as in Lua, so that a seeded script draws the
// engine's numbers. An unseeded one draws the same numbers in every run.
type generator [4]uint64

func (g *generator) next() uint64 {
	result, shifted := bits.RotateLeft64(g[1]*5, 7)*9, g[1]<<17
	g[2] ^= g[0]
	g[3] ^= g[1]
	g[1] ^= g[2]
	g[0] ^= g[3]
	g[2] ^= shifted
	g[3] = bits.RotateLeft64(g[3], 45)
	return result
}

func (g *generator) seed(x, y int64) {
	*g = generator{uint64(x), 0xFF, uint64(y), 0}
	for range 16 {
		g.next()
	}
}

func (g *generator) randomSeed(a args) []value {
	var x, y int64
	if f, isFloat := a.Get(1).AsFloat(); isFloat {
		x, _ = interp.FloatToInt(math.Floor(f))
	} else if len(a.Values) > 0 {
		x = a.Int(1)
	}
	y = a.OptInt(2, 0)
	g.seed(x, y)
	return a.Return(interp.Int(x), interp.Int(y))
}

func (g *generator) random(a args) []value {
	drawn, low, high := g.next(), int64(1), int64(0)
	switch len(a.Values) {
	case 0:
		return a.Return(interp.Float(float64(drawn>>11) * 0x1p-53))
	case 1:
		high = a.Int(1)
		if high == 0 {
			return a.Return(interp.Int(int64(drawn)))
		}
	case 2:
		low, high = a.Int(1), a.Int(2)
	default:
		a.Errorf("wrong number of arguments")
	}
	if low > high {
		a.Bad(1, "interval is empty")
	}
	width := uint64(high - low)
	mask := uint64(1)<<bits.Len64(width) - 1
	for drawn&mask > width {
		drawn = g.next()
	}
	return a.Return(interp.Int(low + int64(drawn&mask)))
}
