package interp

import (
	"math"
	"math/big"
)

// power is x^y. For a whole y it is rounded once, as C's pow is; math.Pow rounds
// at each squaring, which would change the digits of 10^-5 or 1.1^10 in a Blueprint.
func (in *Interp) power(x, y float64) float64 {
	in.Spend(5)
	rough := math.Pow(x, y)
	n, whole := FloatToInt(math.Abs(y))
	mantissa, _ := math.Frexp(x)
	if !whole || y == 2 || mantissa == 0.5 || rough == 0 || n == 0 || math.IsInf(rough, 0) || math.IsNaN(rough) {
		return rough
	}
	const precision = 192
	result, square := big.NewFloat(1).SetPrec(precision), big.NewFloat(x).SetPrec(precision)
	for ; n > 0; n >>= 1 {
		in.Spend(30)
		if n&1 == 1 {
			result.Mul(result, square)
		}
		square.Mul(square, square)
	}
	if y < 0 {
		result.Quo(big.NewFloat(1), result)
	}
	f, _ := result.Float64()
	return f
}
