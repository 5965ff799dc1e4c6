package yaml

import (
	"math/big"
	"strconv"
	"strings"

	"github.com/bpc/bpc/internal/syntax"
)

// A scalar is a typed value. An Invalid one has the reason as its text.
type scalar struct {
	kind syntax.Kind
	text string
}

// resolve gives unquoted text its type, as serde_yaml does.
func resolve(text string) scalar {
	if text == "" {
		return scalar{kind: syntax.Null}
	}
	if c := text[0]; '0' <= c && c <= '9' || c == '-' || c == '+' || c == '.' {
		if v, ok := integer(text); ok {
			return v
		}
		if v, ok := float(text); ok && !zeroPadded(text) {
			return v
		}
	} else if v, ok := keyword(text); ok {
		return v
	}
	return scalar{syntax.String, text}
}

// resolveAs reads text as the type that a tag such as `!!int` names. Any tag but
// the four below makes a string.
func resolveAs(tag, text string) scalar {
	var v scalar
	var ok bool
	var want string
	switch tag {
	case coreTag + "int":
		want = "a whole number"
		v, ok = integer(text)
	case coreTag + "float":
		want = "a number"
		v, ok = float(text)
	case coreTag + "bool":
		want = "`true` or `false`"
		v, _ = keyword(text)
		ok = v.kind == syntax.Bool
	case coreTag + "null":
		want = "`null`"
		v, _ = keyword(text)
		ok = v.kind == syntax.Null
	default:
		return scalar{syntax.String, text}
	}
	if !ok {
		return scalar{text: syntax.Quote(text) + " is not " + want + ", which its tag says it is"}
	}
	return v
}

func keyword(text string) (scalar, bool) {
	switch text {
	case "~", "null", "Null", "NULL":
		return scalar{kind: syntax.Null}, true
	case "true", "True", "TRUE":
		return scalar{syntax.Bool, "true"}, true
	case "false", "False", "FALSE":
		return scalar{syntax.Bool, "false"}, true
	}
	return scalar{}, false
}

func unsigned(text string) string {
	if text != "" && (text[0] == '-' || text[0] == '+') {
		return text[1:]
	}
	return text
}

// zeroPadded reports whether text is digits with a leading zero, which is a string.
func zeroPadded(text string) bool {
	digits := unsigned(text)
	return len(digits) > 1 && digits[0] == '0' && strings.Trim(digits, "0123456789") == ""
}

// integer reads a whole number. One that needs 65 to 128 bits is refused, and a
// longer one is not an integer at all.
func integer(text string) (scalar, bool) {
	digits, base, negative := unsigned(text), 10, strings.HasPrefix(text, "-")
	if len(digits) > 2 && digits[0] == '0' {
		if i := strings.IndexByte("xob", digits[1]); i >= 0 {
			digits, base = digits[2:], [...]int{16, 8, 2}[i]
		}
	}
	if zeroPadded(text) || digits == "" || unsigned(digits) != digits {
		return scalar{}, false
	}
	if n, err := strconv.ParseUint(digits, base, 64); err == nil && (!negative || n <= 1<<63) {
		if negative && n > 0 {
			return scalar{syntax.Number, "-" + strconv.FormatUint(n, 10)}, true
		}
		return scalar{syntax.Number, strconv.FormatUint(n, 10)}, true
	}
	digits = strings.TrimLeft(digits, "0")
	if len(digits) > 128 || unsigned(digits) != digits {
		return scalar{}, false
	}
	n, ok := new(big.Int).SetString(digits, base)
	if ok && negative {
		n.Sub(n, big.NewInt(1)).Lsh(n, 1) // the sign takes a bit
	}
	return scalar{text: "this whole number needs more than the 64 bits that the engine reads"}, ok && n.BitLen() <= 128
}

// float reads a number with a fraction or an exponent. JSON has no infinity or
// NaN, so the engine makes those null.
func float(text string) (scalar, bool) {
	switch unsigned(text) {
	case ".inf", ".Inf", ".INF":
		return scalar{kind: syntax.Null}, true
	case ".nan", ".NaN", ".NAN":
		return scalar{kind: syntax.Null}, text[0] == '.'
	}
	if strings.Trim(text, "0123456789+-.eE") != "" {
		return scalar{}, false
	}
	f, err := strconv.ParseFloat(text, 64)
	if err != nil || strings.ContainsAny(text, "_xX") {
		return scalar{}, false
	}
	return scalar{syntax.Number, syntax.FloatText(f)}, true
}
