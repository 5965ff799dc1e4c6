package yaml

import (
	"fmt"
	"strings"
	"testing"

	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/syntax"
)

// numbered repeats format, giving it each number from 1 to count and the one before.
func numbered(format string, count int) string {
	var b strings.Builder
	for i := range count {
		fmt.Fprintf(&b, format, i+1, i)
	}
	return b.String()
}

func rulesOf(text string) (rules string) {
	for _, p := range parse(text).Problems {
		rules += p.Rule
	}
	return rules
}

func brackets(n int) string { return strings.Repeat("[", n) + strings.Repeat("]", n) }

func TestLimits(t *testing.T) {
	const deep, exceeded = "nesting-too-deep", "limit-exceeded"
	for name, c := range map[string]struct {
		most int
		rule string
		text func(n int) string
	}{
		"brackets": {syntax.MaxDepth, deep, brackets},
		"dashes":   {syntax.MaxDepth, deep, func(n int) string { return strings.Repeat("- ", n) + "a" }},
		"depth through an alias": {syntax.MaxDepth, deep, func(n int) string {
			return "- &a " + brackets(n-2) + "\n- [*a]"
		}},
		"values": {syntax.MaxNodes, exceeded, func(n int) string { return "[" + strings.Repeat("a,", n-1) + "]" }},
		"values through aliases": {syntax.MaxNodes, exceeded, func(n int) string {
			return "[&a [" + strings.Repeat("a,", 999) + "]," + strings.Repeat("*a,", 998) + strings.Repeat("b,", n-999_001) + "]"
		}},
		"aliases of aliases": {10, exceeded, func(n int) string { // 4,072 followed of 5,600 allowed, then 8,166 of 6,100
			return "a0: &a0 [x]\n" + numbered("a%[1]d: &a%[1]d [*a%[2]d, *a%[2]d]\n", n)
		}},
		"text through aliases": {syntax.MaxText >> 16, exceeded, func(n int) string {
			return "- &a " + strings.Repeat("a", 1<<16) + strings.Repeat("\n- *a", n)
		}},
	} {
		if within, past := rulesOf(c.text(c.most)), rulesOf(c.text(c.most+1)); within != "" || past != c.rule {
			t.Errorf("%s: %q at the limit and %q past it, want nothing and %s", name, within, past, c.rule)
		}
	}
}

func TestAnObjectMayHaveManyKeys(t *testing.T) {
	const count = 20_000
	for _, text := range []string{numbered("k%d: %d\n", count), numbered("? k%d\n: %d\n", count), "{" + numbered("k%d: %d,", count) + "}"} {
		if doc := parse(text); len(doc.Problems) > 0 || len(doc.Root.Children) != count {
			t.Errorf("%.20q gives %d members and %v", text, len(doc.Root.Children), doc.Problems)
		}
	}
}

func TestFarPastTheLimits(t *testing.T) {
	for text, want := range map[string]string{
		brackets(100_000):               "nesting-too-deep",
		strings.Repeat("{a: ", 100_000): "nesting-too-deep",
		strings.Repeat("- ", 100_000):   "nesting-too-deep",
		strings.Repeat("? ", 100_000):   "nesting-too-deep",
		"a0: &a0 [x]\n" + numbered("a%[1]d: &a%[1]d [*a%[2]d, *a%[2]d, *a%[2]d]\n", 40): "limit-exceeded",
	} {
		if got := rulesOf(text); got != want {
			t.Errorf("%.30q gives %q, want %s", text, got, want)
		}
	}
}

func TestSkimKeepsWhatComesBeforeALimit(t *testing.T) {
	for _, rest := range []string{
		brackets(200), strings.Repeat("{a: ", 200), strings.Repeat("[a: ", 200), strings.Repeat("{? ", 200),
		"\n" + strings.Repeat("- ", 200), "\n " + strings.Repeat("? ", 200), "\n" + strings.Repeat("- ", 126) + "a: b",
	} {
		doc := Skim(&diag.File{Text: "first: 1\nrest: " + rest})
		if first := doc.Root.Get("first"); !doc.Garbled || !first.Is(syntax.Number) {
			t.Errorf("before %.30q: %v, garbled %v", rest, first, doc.Garbled)
		}
	}
}

func TestSyntaxErrorsShown(t *testing.T) {
	for n, want := range map[int]int{maxProblems - 1: maxProblems - 1, maxProblems: maxProblems, maxProblems + 1: maxProblems} {
		if got := len(parse(strings.Repeat("- \"\\q\"\n", n)).Problems); got != want {
			t.Errorf("%d of %d are shown, want %d", got, n, want)
		}
	}
}
