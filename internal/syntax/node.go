// Package syntax is the format-neutral tree that JSON, YAML and Lua are read into.
//
// Invariants that every reader keeps:
//   - It returns a tree and its problems, never one without the other.
//   - The tree is a tree: a value used twice (an alias, a shared Lua table) is copied.
//   - An object has no two members with one key, and at most MaxDepth containers nest.
//   - Every Invalid or Partial node has a problem that explains it.
//
// Node is public as blueprint.Value, so what only the compiler needs is a
// function of this package, and no method.
package syntax

import (
	"slices"
	"strconv"
	"strings"

	"github.com/bpc/bpc/diag"
)

// Kind is the JSON type of a Node.
type Kind uint8

// The kinds. Invalid stands for a value that could not be read.
const (
	Invalid Kind = iota
	Null
	Bool
	Number
	String
	Array
	Object
)

// String names the kind in an author's words, with its article.
func (k Kind) String() string {
	return [...]string{"an unreadable value", "null", "a boolean", "a number", "a string", "a list", "an object"}[k]
}

// A Node is one JSON value and the place where it was written. Is, Get, Parent
// and Pointer accept a nil receiver, which stands for an absent value.
type Node struct {
	Kind Kind
	// Partial marks a container that may have lost children to a reading error.
	Partial bool

	formats formats
	quote   uint8 // bytes of Span before, and after, a verbatim string's text
	index   int32

	// Text is a string's value, a number as JSON (so 1 and 1.0 differ), "true" or "false".
	Text string
	// Span covers the value as written, quotes and brackets included.
	Span diag.Span
	// Key and KeySpan are set on the members of an object.
	Key     string
	KeySpan diag.Span
	// Children are a list's items or an object's members, in order.
	Children []*Node

	parent *Node
	rare   *rare
}

// rare holds what few nodes have, to keep the others small.
type rare struct {
	shifts []Shift
	via    *Via
	words  map[string]string
	maker  *Maker
	wrap   *Wrap
}

func (n *Node) ensureRare() *rare {
	if n.rare == nil {
		n.rare = new(rare)
	}
	return n.rare
}

// Is reports whether the value is present and of kind k.
func (n *Node) Is(k Kind) bool { return n != nil && n.Kind == k }

// Get returns an object's member, or nil. It scans the members.
func (n *Node) Get(key string) *Node {
	if n.Is(Object) {
		for _, member := range n.Children {
			if member.Key == key {
				return member
			}
		}
	}
	return nil
}

// Parent returns the container that holds the value, or nil.
func (n *Node) Parent() *Node {
	if n == nil {
		return nil
	}
	return n.parent
}

var pointerEscaper = strings.NewReplacer("~", "~0", "/", "~1")

// Pointer returns the value's RFC 6901 pointer.
func (n *Node) Pointer() string {
	var parts []string
	for ; n.Parent() != nil; n = n.parent {
		if n.parent.Kind == Object {
			parts = append(parts, "/"+pointerEscaper.Replace(n.Key))
		} else {
			parts = append(parts, "/"+strconv.Itoa(int(n.index)))
		}
	}
	slices.Reverse(parts)
	return strings.Join(parts, "")
}

var pointerUnescaper = strings.NewReplacer("~1", "/", "~0", "~")

// Find returns the value at an RFC 6901 pointer below n, or nil.
func Find(n *Node, pointer string) *Node {
	for _, token := range strings.Split(pointer, "/")[1:] {
		if i, err := strconv.Atoi(token); err == nil && n.Is(Array) && i >= 0 && i < len(n.Children) {
			n = n.Children[i]
		} else {
			n = n.Get(pointerUnescaper.Replace(token))
		}
	}
	return n
}

// Adopt makes children the children of n.
func Adopt(n *Node, children []*Node) {
	n.Children = children
	for i, child := range children {
		child.parent, child.index = n, int32(i)
	}
}

// Replace puts with where old stands, under old's key.
func Replace(old, with *Node) {
	SetKey(with, old.Key, old.KeySpan, KeyFormatOf(old))
	with.parent, with.index = old.parent, old.index
	if old.parent != nil {
		old.parent.Children[old.index] = with
	}
}

// Clone returns a deep copy of n that has no parent.
func Clone(n *Node) *Node {
	c := *n
	c.parent = nil
	if n.rare != nil {
		c.rare = new(*n.rare)
	}
	if len(n.Children) > 0 {
		children := make([]*Node, len(n.Children))
		for i, child := range n.Children {
			children[i] = Clone(child)
		}
		Adopt(&c, children)
	}
	return &c
}

// Walk calls visit on n and, while it returns true, on what n holds, in order.
func Walk(n *Node, visit func(*Node) bool) {
	if n != nil && visit(n) {
		for _, child := range n.Children {
			Walk(child, visit)
		}
	}
}

// Whole reports whether all of n was read.
func Whole(n *Node) bool {
	return n.Kind != Invalid && !n.Partial && !slices.ContainsFunc(n.Children, func(c *Node) bool { return !Whole(c) })
}

// Unclosed reports whether n opens with a bracket that is never closed. It may
// have been meant as text, so not even its kind is sure.
func Unclosed(n *Node) bool {
	if n == nil || !n.Partial {
		return false
	}
	text := n.Span.Text()
	return strings.HasPrefix(text, "[") && !strings.HasSuffix(text, "]") || strings.HasPrefix(text, "{") && !strings.HasSuffix(text, "}")
}
