package meaning

import (
	"slices"
	"strconv"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/phrase"
)

// Kind is the kind of a Node.
type Kind string

// The kinds. Set is both `assign` and `let`, and Unreadable stands for what could not be read.
const (
	Step       Kind = "step"
	Branch     Kind = "branch"
	Fanout     Kind = "fanout"
	Loop       Kind = "loop"
	Try        Kind = "try"
	Set        Kind = "set"
	Unreadable Kind = "unreadable"
)

// A Node is a node of the flow that is no `seq`.
type Node struct {
	Kind Kind
	// Fields are the node's keys that hold no nodes. All nodes of a kind have the same, in one order.
	Fields []Field
	// Arms are `then` and `else`, `body` and `catch`, or just `body`.
	Arms [][]*Node
	Src  blueprint.Node
}

// A Field is one key of a node, with its value as people read it. Text is empty if the key is absent.
type Field struct{ Key, Text string }

// Field returns the text of a key.
func (n *Node) Field(key string) string {
	for _, f := range n.Fields {
		if f.Key == key {
			return f.Text
		}
	}
	return ""
}

// SameFlow reports whether two lists of nodes are the same, with all that they hold.
func SameFlow(a, b []*Node) bool {
	return slices.EqualFunc(a, b, func(x, y *Node) bool {
		return x.Kind == y.Kind && slices.Equal(x.Fields, y.Fields) && slices.EqualFunc(x.Arms, y.Arms, SameFlow)
	})
}

// flatten appends n to list or, if n is a `seq`, what it holds.
func flatten(list []*Node, n blueprint.Node) []*Node {
	node := &Node{Kind: Unreadable, Src: n}
	switch n := n.(type) {
	case *blueprint.Seq:
		for _, child := range n.Children {
			list = flatten(list, child)
		}
		return list
	case *blueprint.Step:
		ref := "?"
		if n.Ref != nil {
			ref = Name(n.Ref.Text)
		}
		node.Kind, node.Fields = Step, []Field{{"ref", ref}, field("in", n.In), field("out", n.Out)}
	case *blueprint.Branch:
		node.Kind, node.Fields, node.Arms = Branch, []Field{field("cond", n.Cond)}, arms(n.Then, n.Else)
	case *blueprint.Fanout:
		node.Kind, node.Arms = Fanout, arms(n.Body)
		node.Fields = []Field{field("items", n.Items), field("bind", n.Bind), {"join", string(n.Join)}, field("out", n.Out)}
	case *blueprint.Loop:
		node.Kind, node.Arms = Loop, arms(n.Body)
		node.Fields = []Field{field("cond", n.Cond), {"max", strconv.FormatUint(uint64(n.Max), 10)}, field("counter", n.Counter)}
	case *blueprint.Try:
		node.Kind, node.Fields, node.Arms = Try, []Field{field("err_at", n.ErrAt)}, arms(n.Body, n.Catch)
	case *blueprint.Assign:
		node.Kind, node.Fields = Set, []Field{field("at", n.At), field("value", n.Value)}
	}
	return append(list, node)
}

func arms(nodes ...blueprint.Node) [][]*Node {
	lists := make([][]*Node, len(nodes))
	for i, n := range nodes {
		lists[i] = flatten(nil, n)
	}
	return lists
}

func field(key string, e blueprint.Expr) Field {
	if e == nil {
		return Field{Key: key}
	}
	return Field{key, Expr(e)}
}

// Expr writes an expression in full. Two that mean different things get different texts.
func Expr(e blueprint.Expr) string {
	return visible(phrase.Exact(e, func(v *blueprint.Value) string { return Inline(normal(v)) }))
}
