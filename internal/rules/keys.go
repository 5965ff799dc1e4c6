package rules

import (
	"slices"
	"strings"
)

var categories = []Category{Correctness, Suspicious, Style, Contract, Migration}

// serverOnly are the engine's rules that need a running server, so that bpc never raises them.
var serverOnly = []string{"unknown-agent-kind", "halted-at-missing", "binding-resolution-error", "wrapper-only-drift"}

// CategoryOfKey returns the category that a key such as "category:style" names, in any letter case.
func CategoryOfKey(key string) (Category, bool) {
	name, ok := strings.CutPrefix(key, "category:")
	category := Category(strings.ToLower(name))
	return category, ok && slices.Contains(categories, category)
}

// KnownLintKey reports whether a layer of levels may have this key: a rule's name, "category:<c>" or "all".
func KnownLintKey(key string) bool {
	_, isCategory := CategoryOfKey(key)
	return isCategory || key == "all" || Named(key) != nil || slices.Contains(serverOnly, key)
}

// LintKeys lists the keys that KnownLintKey accepts: the rules, the categories, and "all".
func LintKeys() []string {
	var keys []string
	for _, r := range All() {
		keys = append(keys, r.Name)
	}
	keys = append(keys, serverOnly...)
	for _, c := range categories {
		keys = append(keys, "category:"+string(c))
	}
	return append(keys, "all")
}
