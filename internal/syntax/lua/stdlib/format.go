package stdlib

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/bpc/bpc/internal/syntax/lua/interp"
)

// A conversion is one % of a format, as C reads it.
type conversion struct {
	flags            string
	width, precision int // precision is -1 if not given
	verb             byte
}

func stringFormat(a args) []value {
	out, format := a.NewBuffer(), a.String(1)
	for n := 2; ; {
		text, rest, found := strings.Cut(format, "%")
		out.Add(text)
		if !found {
			return a.Return(out.Value())
		}
		format, found = strings.CutPrefix(rest, "%")
		if found {
			out.Add("%")
			continue
		}
		if n > len(a.Values) {
			a.Bad(n, "no value")
		}
		length := min(len(rest), len(rest)-len(strings.TrimLeft(rest, "-+ #0123456789."))+1)
		a.Spend(8 + length/8)
		out.Add(convert(a, n, rest[:length]))
		format = rest[length:]
		n++
	}
}

// convert formats an argument by a specification, given without its %.
func convert(a args, n int, spec string) string {
	if len(spec) > 21 {
		a.Errorf("invalid format string to 'format'")
	}
	switch spec[max(0, len(spec)-1):] {
	case "c":
		return readConversion(a, spec, "-", false).pad("", string([]byte{byte(a.Int(n))}))
	case "d", "i":
		i := a.Int(n)
		return readConversion(a, spec, "-+ 0", true).integer(i)
	case "u":
		i := a.Int(n)
		return readConversion(a, spec, "-0", true).integer(i)
	case "o", "x", "X":
		i := a.Int(n)
		return readConversion(a, spec, "-#0", true).integer(i)
	case "a", "A", "e", "E", "f", "g", "G":
		f := a.Float(n)
		c := readConversion(a, spec, "-+ #0", true)
		_, exponent := math.Frexp(f)
		a.Spend(20 + 4*c.precision + 3*max(exponent, -exponent))
		return c.float(f)
	case "p":
		return readConversion(a, spec, "-", false).pad("", address(a, a.Get(n)))
	case "q":
		if len(spec) > 1 {
			a.Errorf("specifier '%%q' cannot have modifiers")
		}
		return literal(a, n)
	case "s":
		return formatString(a, n, spec)
	}
	a.Errorf("invalid conversion '%%%s' to 'format'", spec)
	return ""
}

func readConversion(a args, spec, flags string, precise bool) conversion {
	rest := strings.TrimLeft(spec, flags)
	c := conversion{flags: spec[:len(spec)-len(rest)], precision: -1, verb: spec[len(spec)-1]}
	if rest[0] != '0' {
		c.width, rest = twoDigits(rest)
		if precise && rest[0] == '.' {
			c.precision, rest = twoDigits(rest[1:])
		}
	}
	if len(rest) > 1 {
		a.Errorf("invalid conversion specification: '%%%s'", spec)
	}
	return c
}

func twoDigits(s string) (n int, rest string) {
	for range 2 {
		if '0' <= s[0] && s[0] <= '9' {
			n, s = n*10+int(s[0]-'0'), s[1:]
		}
	}
	return n, s
}

func (c conversion) has(flag string) bool { return strings.Contains(c.flags, flag) }

// pad fills the width, with zeros going between the prefix and the body.
func (c conversion) pad(prefix, body string) string {
	missing := max(0, c.width-len(prefix)-len(body))
	switch {
	case c.has("-"):
		return prefix + body + strings.Repeat(" ", missing)
	case c.has("0"):
		return prefix + strings.Repeat("0", missing) + body
	}
	return strings.Repeat(" ", missing) + prefix + body
}

func (c conversion) withoutZeros() conversion {
	c.flags = strings.ReplaceAll(c.flags, "0", "")
	return c
}

func (c conversion) sign(negative bool) string {
	switch {
	case negative:
		return "-"
	case c.has("+"):
		return "+"
	case c.has(" "):
		return " "
	}
	return ""
}

// cased puts text in the case of the verb.
func (c conversion) cased(text string) string {
	if c.verb < 'a' {
		return strings.ToUpper(text)
	}
	return text
}

func (c conversion) integer(i int64) string {
	prefix, magnitude, base := "", uint64(i), 10
	switch c.verb {
	case 'd', 'i':
		prefix = c.sign(i < 0)
		if i < 0 {
			magnitude = -magnitude
		}
	case 'o':
		base = 8
	case 'x', 'X':
		base = 16
		if c.has("#") && i != 0 {
			prefix = "0x"
		}
	}
	digits := strconv.FormatUint(magnitude, base)
	if c.precision >= 0 {
		digits = strings.TrimLeft(digits, "0")
		digits = strings.Repeat("0", max(0, c.precision-len(digits))) + digits
		c = c.withoutZeros()
	}
	if base == 8 && c.has("#") && !strings.HasPrefix(digits, "0") {
		digits = "0" + digits
	}
	return c.cased(c.pad(prefix, digits))
}

func (c conversion) float(f float64) string {
	prefix := c.sign(math.Signbit(f))
	f = math.Abs(f)
	if math.IsInf(f, 0) || math.IsNaN(f) {
		return c.cased(c.withoutZeros().pad(prefix, interp.NonFinite(f)))
	}
	var body string
	if c.verb|0x20 == 'a' {
		prefix, body = prefix+"0x", hexFloat(f, c.precision)
	} else {
		body = c.decimal(f)
	}
	if c.has("#") && !strings.Contains(body, ".") {
		at := strings.IndexAny(body+"e", "ep")
		body = body[:at] + "." + body[at:]
	}
	return c.cased(c.pad(prefix, body))
}

func (c conversion) decimal(f float64) string {
	verb, precision := c.verb|0x20, c.precision
	if precision < 0 {
		precision = 6
	}
	if verb != 'g' {
		return strconv.FormatFloat(f, verb, precision, 64)
	}
	precision = max(precision, 1)
	mantissa, power, _ := strings.Cut(strconv.FormatFloat(f, 'e', precision-1, 64), "e")
	exponent, _ := strconv.Atoi(power)
	power = "e" + power
	if -4 <= exponent && exponent < precision {
		mantissa, power = strconv.FormatFloat(f, 'f', precision-1-exponent, 64), ""
	}
	if !c.has("#") && strings.Contains(mantissa, ".") {
		mantissa = strings.TrimSuffix(strings.TrimRight(mantissa, "0"), ".")
	}
	return mantissa + power
}

// hexFloat is %a of a positive number, without the 0x.
func hexFloat(f float64, precision int) string {
	mantissa, power, _ := strings.Cut(strconv.FormatFloat(f, 'x', precision, 64)[2:], "p")
	exponent, _ := strconv.Atoi(power)
	return fmt.Sprintf("%sp%+d", mantissa, exponent)
}

func address(a args, v value) string {
	if t := v.Type(); t == "nil" || t == "boolean" || t == "number" {
		return "(null)"
	}
	return a.Address(v)
}

func formatString(a args, n int, spec string) string {
	s := a.ToString(a.Get(n))
	if spec == "s" {
		return s
	}
	a.Spend(len(s) / 64)
	if strings.Contains(s, "\x00") {
		a.Bad(n, "string contains zeros")
	}
	c := readConversion(a, spec, "-", true)
	if c.precision >= 0 {
		s = s[:min(len(s), c.precision)]
	}
	return c.pad("", s)
}

// literal is %q: text that Lua reads back as the same value.
func literal(a args, n int) string {
	v := a.Get(n)
	if _, ok := v.AsString(); ok {
		return quoted(a, a.String(n))
	}
	f, isFloat := v.AsFloat()
	switch i, isInt := v.AsInt(); {
	case isInt && i == math.MinInt64:
		return "0x8000000000000000"
	case isFloat && math.IsNaN(f):
		return "(0/0)"
	case isFloat && math.IsInf(f, 0):
		return conversion{}.sign(f < 0) + "1e9999"
	case isFloat:
		return conversion{precision: -1, verb: 'a'}.float(f)
	case !isInt && !v.IsNil() && v.Type() != "boolean":
		a.Bad(n, "value has no literal form")
	}
	return a.ToString(v)
}

func quoted(a args, s string) string {
	a.Allocate(len(s))
	a.Spend(len(s))
	out := []byte{'"'}
	for i, c := range []byte(s) {
		switch {
		case c == '"' || c == '\\' || c == '\n':
			out = append(out, '\\', c)
		case c >= ' ' && c != 0x7F:
			out = append(out, c)
		case i+1 < len(s) && '0' <= s[i+1] && s[i+1] <= '9':
			out = append(out, '\\', '0'+c/100, '0'+c/10%10, '0'+c%10)
		default:
			out = strconv.AppendUint(append(out, '\\'), uint64(c), 10)
		}
	}
	return string(append(out, '"'))
}
