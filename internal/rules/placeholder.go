package rules

import (
	"iter"
	"slices"

	"github.com/bpc/bpc/blueprint"
)

// A placeholder is a {name} in a string, and the bytes that it takes with its braces.
type placeholder struct {
	name     string
	from, to int
}

// braced yields each innermost pair of braces in text.
func braced(text string) iter.Seq[placeholder] {
	return func(yield func(placeholder) bool) {
		open := -1
		for i := range len(text) {
			if text[i] == '{' {
				open = i
			} else if text[i] == '}' && open >= 0 {
				if !yield(placeholder{text[open+1 : i], open, i + 1}) {
					return
				}
				open = -1
			}
		}
	}
}

// A use is a placeholder in one of a template's strings.
type use struct {
	in *blueprint.String
	placeholder
}

// firstUse finds the first of the named placeholders in the strings.
func firstUse(list []*blueprint.String, names ...string) *use {
	for _, s := range list {
		for h := range braced(s.String()) {
			if slices.Contains(names, h.name) {
				return &use{s, h}
			}
		}
	}
	return nil
}
