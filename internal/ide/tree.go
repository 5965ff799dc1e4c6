package ide

import (
	"strconv"
	"strings"

	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/syntax"
)

// formatOf returns the notation of the Blueprint's file or of a Lua module, and Text for any other file.
func (v *View) formatOf(f *diag.File) syntax.Format {
	format, named := syntax.FormatOfName(f.Name)
	own, _ := syntax.FormatOfName(v.result.File.Name)
	switch {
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

var pointerUnescaper = strings.NewReplacer("~1", "/", "~0", "~")

// follow returns the value at a pointer, or nil.
func follow(n *syntax.Node, pointer string) *syntax.Node {
	if n, whole := followAsFar(n, pointer); whole {
		return n
	}
	return nil
}

// followAsFar returns the last value on the way to a pointer, and whether that is the end of it.
func followAsFar(n *syntax.Node, pointer string) (*syntax.Node, bool) {
	for _, part := range strings.Split(pointer, "/")[1:] {
		next := n.Get(pointerUnescaper.Replace(part))
		if i, err := strconv.Atoi(part); err == nil && n.Is(syntax.Array) && 0 <= i && i < len(n.Children) {
			next = n.Children[i]
		}
		if next == nil {
			return n, false
		}
		n = next
	}
	return n, true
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
