package decode

import (
	"slices"

	"github.com/bpc/bpc/internal/shape"
	"github.com/bpc/bpc/internal/syntax"
)

// A key that is one level off is unknown in one object and missing in another. That is one
// mistake, which is reported where the key stands.

// homeOf says where a key that is one level off belongs, or returns "".
func (e *explainer) homeOf(member *syntax.Node, t *shape.Type) string {
	n := member.Parent()
	for _, f := range t.Fields {
		if inner := n.Get(f.Key); inner.Is(syntax.Array) && len(inner.Children) > 0 &&
			e.needs(inner.Children[len(inner.Children)-1], member.Key) {
			return "inside the last item of `" + f.Key + "`"
		} else if e.needs(inner, member.Key) {
			return "inside `" + syntax.Word(n, f.Key) + "`"
		}
	}
	if inner := homesIn(t, member.Key); len(inner) > 0 {
		return "inside " + syntax.List(inner, "or")
	}
	if outer := e.around(n); outer != nil && e.typeOf(outer).Field(member.Key) != nil && outer.Get(member.Key) == nil {
		return "further out, among the keys of " + kindOf(outer, e.typeOf(outer))
	}
	return ""
}

// needs reports whether n is an object that lacks key, and must have it.
func (e *explainer) needs(n *syntax.Node, key string) bool {
	if !n.Is(syntax.Object) || !e.misfits[n] || n.Get(key) != nil {
		return false
	}
	f := e.typeOf(n).Field(key)
	return f != nil && f.Required && n.Get("$agent_md") == nil
}

// around returns the object that holds n, directly or in a list, or nil.
func (e *explainer) around(n *syntax.Node) *syntax.Node {
	for n != e.top {
		n = n.Parent()
		if n.Kind != syntax.Array {
			return n
		}
	}
	return nil
}

// strayedOut reports whether the object around n has key, where it is unknown. In a list, only
// the last item can lose a key to its indentation.
func (e *explainer) strayedOut(n *syntax.Node, key string) bool {
	outer := e.around(n)
	if list := n.Parent(); outer == nil || list.Kind == syntax.Array && list.Children[len(list.Children)-1] != n {
		return false
	}
	return e.isStray(outer, key)
}

// strayedInto reports whether an object directly in n has key, where it is unknown.
func (e *explainer) strayedInto(n *syntax.Node, key string) bool {
	has := func(inner *syntax.Node) bool { return e.isStray(inner, key) }
	return slices.ContainsFunc(n.Children, func(member *syntax.Node) bool {
		return has(member) || member.Kind == syntax.Array && slices.ContainsFunc(member.Children, has)
	})
}

// isStray reports whether n has key, and is refused for that.
func (e *explainer) isStray(n *syntax.Node, key string) bool {
	if !e.misfits[n] || n.Get(key) == nil {
		return false
	}
	t := e.typeOf(n)
	return t != nil && len(t.Fields) > 0 && t.Field(key) == nil && (t.Tag == "" || t != e.typeAt(n)) && !isOpen(t)
}

// flattened deals with n if its unknown keys are those of the one object that it lacks.
func (e *explainer) flattened(n *syntax.Node, t *shape.Type, strays []*syntax.Node, missing []string) bool {
	if len(missing) != 1 {
		return false
	}
	inner, keys := t.Child(missing[0]), keysOf(strays)
	if !slices.Contains(keys, inner.Tag) || slices.ContainsFunc(keys, func(key string) bool { return !hasKey(inner, key) }) {
		return false
	}
	e.unknownKey(strays[0], t).help("put %s inside `%s`", syntax.List(keys, "and"), syntax.Word(n, missing[0]))
	return true
}

func keysOf(members []*syntax.Node) []string {
	keys := make([]string, len(members))
	for i, member := range members {
		keys[i] = member.Key
	}
	return keys
}
