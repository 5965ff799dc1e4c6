package contract

import (
	"math"
	regexpsyntax "regexp/syntax"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/types"
)

// longestExample bounds the characters of a string that is made up.
const longestExample = 1024

// exampleOf returns a value that heeds the keywords that t cannot express, so that
// placeholders and witnesses fit the schema. It is nil if any sample of t will do.
func exampleOf(t *types.Type, c conjunction) *syntax.Node {
	has := func(keywords ...string) bool {
		for _, keyword := range keywords {
			if c.values(keyword) != nil {
				return true
			}
		}
		return false
	}
	narrowsText := t.May(types.String) && has("pattern", "minLength", "maxLength")
	narrowsNumber := t.May(types.Number) && has("multipleOf")
	narrowsOtherwise := has("allOf", "not", "if", "prefixItems", "contains", "uniqueItems", "minProperties", "dependentRequired")
	if !narrowsText && !narrowsNumber && !narrowsOtherwise {
		return nil
	}
	for _, examples := range c.values("examples") {
		if len(examples.Children) > 0 && t.Admits(examples.Children[0]) {
			return examples.Children[0]
		}
	}
	switch {
	case t.Enum != nil:
	case narrowsText:
		return types.StringValue(exampleText(c))
	case narrowsNumber:
		return exampleMultiple(t, syntax.Float(c.values("multipleOf")[0]))
	}
	return nil
}

func exampleMultiple(t *types.Type, of float64) *syntax.Node {
	for _, times := range []float64{1, math.Ceil(t.Min / of), math.Floor(t.Max / of)} {
		if n := times * of; !math.IsInf(n, 0) && t.Admits(types.NumberValue(n)) {
			return types.NumberValue(n)
		}
	}
	return nil
}

func exampleText(c conjunction) string {
	least, most := c.counts("minLength", "maxLength")
	least = min(least, longestExample)
	expr, err := regexpsyntax.Parse(annotation(c, "pattern"), regexpsyntax.Perl)
	if err != nil || expr.Op == regexpsyntax.OpEmptyMatch {
		return strings.Repeat("x", min(max(least, 1), most))
	}
	shortest := matchOf(expr, 0)
	if missing := least - utf8.RuneCountInString(shortest); missing > 0 {
		return matchOf(expr, missing)
	}
	return shortest
}

// matchOf returns a text that matches expr. Its repeats are the fewest, but for extra more.
func matchOf(expr *regexpsyntax.Regexp, extra int) string {
	var out strings.Builder
	var write func(e *regexpsyntax.Regexp)
	repeat := func(e *regexpsyntax.Regexp, least, most int) {
		more := extra
		if most >= 0 {
			more = min(more, most-least)
		}
		extra -= more
		for i := 0; i < least+more && out.Len() <= longestExample; i++ {
			write(e.Sub[0])
		}
	}
	write = func(e *regexpsyntax.Regexp) {
		switch e.Op {
		case regexpsyntax.OpLiteral:
			out.WriteString(string(e.Rune))
		case regexpsyntax.OpCharClass:
			out.WriteRune(plainRuneOf(e.Rune))
		case regexpsyntax.OpAnyChar, regexpsyntax.OpAnyCharNotNL:
			out.WriteByte('x')
		case regexpsyntax.OpCapture, regexpsyntax.OpAlternate:
			write(e.Sub[0])
		case regexpsyntax.OpConcat:
			for _, part := range e.Sub {
				write(part)
			}
		case regexpsyntax.OpStar:
			repeat(e, 0, -1)
		case regexpsyntax.OpPlus:
			repeat(e, 1, -1)
		case regexpsyntax.OpQuest:
			repeat(e, 0, 1)
		case regexpsyntax.OpRepeat:
			repeat(e, e.Min, e.Max)
		}
	}
	write(expr)
	return out.String()
}

// plainRuneOf picks a character that reads well from a class, which is a list of ranges.
func plainRuneOf(ranges []rune) rune {
	for _, r := range "xaA1" {
		for i := 0; i < len(ranges); i += 2 {
			if ranges[i] <= r && r <= ranges[i+1] {
				return r
			}
		}
	}
	if len(ranges) == 0 {
		return unicode.ReplacementChar
	}
	return ranges[0]
}
