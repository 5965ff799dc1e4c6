package ide

import (
	"slices"
	"strings"

	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/syntax"
)

// formatOf returns the notation of the Blueprint's file, a test file or a Lua module, and Text for any other file.
func (v *View) formatOf(f *diag.File) syntax.Format {
	format, named := syntax.FormatOfName(f.Name)
	own, _ := syntax.FormatOfName(v.result.File.Name)
	switch {
	case isTest(f):
		return format
	case !sameFile(f, v.result.File):
		if format == syntax.Lua && own == syntax.Lua {
			return syntax.Lua
		}
		return syntax.Text
	case named:
		return format
	case strings.HasPrefix(strings.TrimSpace(f.Text), "{"):
		return syntax.JSON
	}
	return syntax.YAML
}

// find returns the first value in a tree that passes a test, or nil.
func find(root *syntax.Node, test func(*syntax.Node) bool) (found *syntax.Node) {
	syntax.Walk(root, func(n *syntax.Node) bool {
		if found == nil && test(n) {
			found = n
		}
		return found == nil
	})
	return found
}

// textAt returns the string at a key of n, or "".
func textAt(n *syntax.Node, key string) string {
	if member := n.Get(key); member.Is(syntax.String) {
		return member.Text
	}
	return ""
}

// keyOf returns n's key; n may be nil.
func keyOf(n *syntax.Node) string {
	if n == nil {
		return ""
	}
	return n.Key
}

// keysFrom returns the keys that lead from top down to n, and whether n lies at or below top.
func keysFrom(top, n *syntax.Node) (keys []string, below bool) {
	for ; n != nil && n != top; n = n.Parent() {
		keys = append(keys, n.Key)
	}
	slices.Reverse(keys)
	return keys, n != nil
}

// rootOf returns the top of the tree that n is in.
func rootOf(n *syntax.Node) *syntax.Node {
	for n.Parent() != nil {
		n = n.Parent()
	}
	return n
}
