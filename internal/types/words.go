package types

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/bpc/bpc/internal/syntax"
)

// String describes the type in a few words, such as `a list of strings or null`,
// `an integer from 0 to 10` or `"low" or "high"`.
func (t *Type) String() string { return t.describe(false) }

func (t *Type) describe(plural bool) string {
	const most = 8
	var parts []string
	for _, v := range t.Alternatives() {
		for _, part := range v.parts(plural) {
			if len(parts) <= most && !slices.Contains(parts, part) {
				parts = append(parts, part)
			}
		}
	}
	if len(parts) > most {
		parts[most] = "others"
	}
	last := len(parts) - 1
	switch last {
	case -1:
		return "nothing"
	case 0:
		return parts[0]
	}
	return strings.Join(parts[:last], ", ") + " or " + parts[last]
}

func (t *Type) parts(plural bool) []string {
	noun := func(one, many string) string {
		if plural {
			return many
		}
		return one
	}
	var parts []string
	if t.Enum != nil {
		for _, v := range t.Enum {
			parts = append(parts, brief(v))
		}
		return parts
	}
	if t.Kinds == AnyKind {
		return []string{noun("any value", "any values")}
	}
	add := func(kind Kinds, words string) {
		if t.May(kind) {
			parts = append(parts, words)
		}
	}
	add(String, noun("a string", "strings"))
	if t.Integer {
		add(Number, noun("an integer", "integers")+t.bounds())
	} else {
		add(Number, noun("a number", "numbers")+t.bounds())
	}
	add(Bool, noun("a boolean", "booleans"))
	add(Object, noun("an object", "objects"))
	if t.Items != nil && !plural {
		add(Array, "a list of "+t.Items.describe(true))
	} else {
		add(Array, noun("a list", "lists"))
	}
	add(Null, "null")
	return parts
}

func (t *Type) bounds() string {
	hasMin, hasMax := !math.IsInf(t.Min, 0), !math.IsInf(t.Max, 0)
	switch {
	case hasMin && hasMax:
		return fmt.Sprintf(" from %s to %s", bound(t.Min), bound(t.Max))
	case hasMin:
		return " from " + bound(t.Min)
	case hasMax:
		return " up to " + bound(t.Max)
	}
	return ""
}

// bound rounds away the last bit by which an exclusive bound differs from the one that was written.
func bound(n float64) string {
	if math.Abs(n) == math.SmallestNonzeroFloat64 {
		return "0"
	}
	return fmt.Sprintf("%.15g", n)
}

func brief(v *syntax.Node) string {
	const most = 40
	if v.Kind == syntax.String {
		return syntax.Quote(v.Text)
	}
	if text := syntax.Compact(v); len(text) <= most {
		return text
	}
	return v.Kind.String()
}
