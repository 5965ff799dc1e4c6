package config

import (
	"path"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// A glob matches slash-separated paths below some folder.
type glob string

// newGlob anchors a pattern as git does: one with no slash matches at any depth.
func newGlob(pattern string) glob {
	if !strings.Contains(pattern, "/") {
		return glob("**/" + pattern)
	}
	return glob(strings.TrimPrefix(strings.TrimPrefix(pattern, "./"), "/"))
}

func (g glob) matches(rel string) bool {
	ok, _ := doublestar.Match(string(g), rel) // a malformed pattern matches nothing
	return ok
}

type globs []glob

// cover reports whether one of the globs matches rel or a folder that holds it.
func (list globs) cover(rel string) bool {
	for ; rel != "." && rel != "/"; rel = path.Dir(rel) {
		for _, g := range list {
			if g.matches(rel) {
				return true
			}
		}
	}
	return false
}
