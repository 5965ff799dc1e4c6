package config

import (
	"path"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// A Glob matches slash-separated paths below some folder.
type Glob string

// NewGlob anchors a pattern as git does: one with no slash matches at any depth.
func NewGlob(pattern string) Glob {
	if !strings.Contains(pattern, "/") {
		return Glob("**/" + pattern)
	}
	return Glob(strings.TrimPrefix(strings.TrimPrefix(pattern, "./"), "/"))
}

// Matches reports whether the glob matches a path.
func (g Glob) Matches(rel string) bool {
	ok, _ := doublestar.Match(string(g), rel) // a malformed pattern matches nothing
	return ok
}

type globs []Glob

// cover reports whether one of the globs matches rel or a folder that holds it.
func (list globs) cover(rel string) bool {
	for ; rel != "." && rel != "/"; rel = path.Dir(rel) {
		for _, g := range list {
			if g.Matches(rel) {
				return true
			}
		}
	}
	return false
}
