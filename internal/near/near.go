// Package near finds the name that an author probably meant.
package near

import (
	"slices"
	"strings"
	"unicode"
)

// Typo reports whether got is so near to want that a warning may rest on it:
// they differ in case alone, or by one edit or swap after the first letter of a
// name of five or more. A plural or another digit is a different name.
func Typo(got, want string) bool {
	if got == want {
		return false
	}
	if strings.EqualFold(got, want) {
		return true
	}
	a, b := []rune(got), []rune(want)
	if len(a) == 0 || len(b) < 5 || a[0] != b[0] || distance(a, b, 1) > 1 {
		return false
	}
	return got != want+"s" && want != got+"s" && digits(got) == digits(want)
}

func digits(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsDigit(r) {
			return r
		}
		return -1
	}, s)
}

// Suggest returns the one of a few names that is nearest to got, for the help of
// an error; the first wins a tie. For many names, or many questions, use an Index.
func Suggest(got string, names []string) (string, bool) {
	if len(got) > longest {
		return "", false
	}
	a := []rune(fold(got))
	most := max(1, min(len(a)/3, 3))
	best, bestDistance := "", most+1
	for _, name := range names {
		if name == got || len(name) > longest {
			continue
		}
		b := []rune(fold(name))
		// Two names with nothing in common are not near, however short.
		if d := distance(a, b, most); d < bestDistance && d < max(len(a), len(b)) {
			best, bestDistance = name, d
		}
	}
	return best, bestDistance <= most
}

// longest bounds the names that are compared, since the cost is quadratic in their length.
const longest = 128

// fold removes the differences between snake_case, kebab-case and camelCase.
func fold(s string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || r == '-' || r == ' ' {
			return -1
		}
		return unicode.ToLower(r)
	}, s)
}

// distance counts the edits and swaps from a to b; past most, it is only known to be more.
func distance(a, b []rune, most int) int {
	if len(a)-len(b) > most || len(b)-len(a) > most {
		return most + 1
	}
	for len(a) > 0 && len(b) > 0 && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	if len(a) == 0 || len(b) == 0 {
		return len(a) + len(b)
	}
	if most == 0 {
		return 1
	}
	best := min(distance(a[1:], b, most-1), distance(a, b[1:], most-1), distance(a[1:], b[1:], most-1))
	if len(a) > 1 && len(b) > 1 && a[0] == b[1] && a[1] == b[0] {
		best = min(best, distance(a[2:], b[2:], most-1))
	}
	return best + 1
}

// An Index answers for many names in time that does not grow with their number.
// It is not safe for concurrent use.
type Index struct {
	names []string
	// byVariant lists the names under their folded form, whole and with each
	// one letter left out: names one edit apart share such a variant.
	byVariant map[string][]int32
}

// few is how many names are simply compared one by one, and how many share a variant at most.
const few = 64

// NewIndex returns an index of names. It costs nothing until it is asked.
func NewIndex(names []string) *Index { return &Index{names: names} }

// Suggest is the function Suggest over the index. Among many names it finds only those one edit away.
func (x *Index) Suggest(got string) (string, bool) { return Suggest(got, x.candidates(got)) }

// Typos returns the names of which got is a Typo, in their order.
func (x *Index) Typos(got string) []string {
	var found []string
	for _, name := range x.candidates(got) {
		if Typo(got, name) {
			found = append(found, name)
		}
	}
	return found
}

func (x *Index) candidates(got string) []string {
	if len(x.names) <= few {
		return x.names
	}
	if x.byVariant == nil {
		x.byVariant = make(map[string][]int32, len(x.names)*4)
		for i, name := range x.names {
			for _, v := range variants(name) {
				if list := x.byVariant[v]; len(list) < few {
					x.byVariant[v] = append(list, int32(i))
				}
			}
		}
	}
	var found []int32
	for _, v := range variants(got) {
		found = append(found, x.byVariant[v]...)
	}
	slices.Sort(found)
	var names []string
	for _, i := range slices.Compact(found) {
		names = append(names, x.names[i])
	}
	return names
}

func variants(name string) []string {
	name = fold(name)
	all := []string{name}
	if len(name) <= longest {
		for i, r := range name {
			all = append(all, name[:i]+name[min(len(name), i+len(string(r))):])
		}
	}
	return all
}
