package simulate

import (
	"hash/maphash"
	"iter"
	"math"
	"strconv"

	"github.com/bpc/bpc/internal/syntax"
)

// A Value is a JSON value that never changes. A write makes a new ctx that shares
// the rest of the old one, so a lane's copy and a try's rollback cost nothing.
type Value struct {
	Kind syntax.Kind
	// Text is as in syntax.Node.
	Text    string
	Items   []*Value
	members *member
	// size is about the length of the value as JSON, and depth its nesting.
	size, depth int
	// standsInFor is the agent of which this is a made-up answer, and keptAsText the one whose JSON it is.
	standsInFor, keptAsText *agent
}

// A member is a node of a persistent treap, ordered by key as the engine's objects are.
type member struct {
	key                string
	value              *Value
	priority           uint64
	left, right        *member
	count, size, depth int
}

// hugeSize is where sizes stop. A value that is shared many times over would overflow them.
const hugeSize = 16 * MaxCtxSize

var prioritySeed = maphash.MakeSeed()

func (m *member) totals() (count, size, depth int) {
	if m == nil {
		return 0, 0, 0
	}
	return m.count, m.size, m.depth
}

// over returns a copy of m with other subtrees.
func (m member) over(left, right *member) *member {
	leftCount, leftSize, leftDepth := left.totals()
	rightCount, rightSize, rightDepth := right.totals()
	m.left, m.right = left, right
	m.count = leftCount + rightCount + 1
	m.size = min(leftSize+rightSize+len(m.key)+len(`"":,`)+m.value.size, hugeSize)
	m.depth = max(leftDepth, rightDepth, m.value.depth)
	return &m
}

func (m *member) with(key string, value *Value) *member {
	switch {
	case m == nil:
		return member{key: key, value: value, priority: maphash.String(prioritySeed, key)}.over(nil, nil)
	case key == m.key:
		return member{key: key, value: value, priority: m.priority}.over(m.left, m.right)
	case key < m.key:
		left := m.left.with(key, value)
		if left.priority > m.priority {
			return left.over(left.left, m.over(left.right, m.right))
		}
		return m.over(left, m.right)
	}
	right := m.right.with(key, value)
	if right.priority > m.priority {
		return right.over(m.over(m.left, right.left), right.right)
	}
	return m.over(m.left, right)
}

func (m *member) each(yield func(string, *Value) bool) bool {
	return m == nil || m.left.each(yield) && yield(m.key, m.value) && m.right.each(yield)
}

var emptyObject = &Value{Kind: syntax.Object, size: 2, depth: 1}

func scalar(kind syntax.Kind, text string) *Value {
	return &Value{Kind: kind, Text: text, size: len(text) + 2}
}

func text(s string) *Value  { return scalar(syntax.String, s) }
func boolean(b bool) *Value { return scalar(syntax.Bool, strconv.FormatBool(b)) }
func integer(n int) *Value  { return scalar(syntax.Number, strconv.Itoa(n)) }

func list(items []*Value) *Value {
	v := &Value{Kind: syntax.Array, Items: items, size: 2, depth: 1}
	for _, item := range items {
		v.size = min(v.size+item.size+1, hugeSize)
		v.depth = max(v.depth, item.depth+1)
	}
	return v
}

// ValueOf returns the value of a tree.
func ValueOf(n *syntax.Node) *Value {
	switch n.Kind {
	case syntax.Array:
		items := make([]*Value, len(n.Children))
		for i, child := range n.Children {
			items[i] = ValueOf(child)
		}
		return list(items)
	case syntax.Object:
		v := emptyObject
		for _, child := range n.Children {
			v = v.with(child.Key, ValueOf(child))
		}
		return v
	default:
		return scalar(n.Kind, n.Text)
	}
}

// with returns the object v with one member set.
func (v *Value) with(key string, value *Value) *Value {
	m := v.members.with(key, value)
	return &Value{Kind: syntax.Object, members: m, size: m.size + 2, depth: m.depth + 1}
}

// Get returns the value that keys lead to through objects, or nil.
func (v *Value) Get(keys ...string) *Value {
	for _, key := range keys {
		m := v.members
		for m != nil && m.key != key {
			if key < m.key {
				m = m.left
			} else {
				m = m.right
			}
		}
		if m == nil {
			return nil
		}
		v = m.value
	}
	return v
}

// Members yields an object's members in byte order of their keys.
func (v *Value) Members() iter.Seq2[string, *Value] {
	return func(yield func(string, *Value) bool) { v.members.each(yield) }
}

func (v *Value) float() float64 {
	f, _ := strconv.ParseFloat(v.Text, 64) // readers refuse what does not parse
	return f
}

func (v *Value) truthy() bool {
	return v.Kind != syntax.Null && (v.Kind != syntax.Bool || v.Text == "true")
}

// MarshalJSON writes the value as compact JSON.
func (v *Value) MarshalJSON() ([]byte, error) { return v.appendJSON(nil, math.MaxInt), nil }

// JSON returns what MarshalJSON writes.
func (v *Value) JSON() string { return string(v.appendJSON(nil, math.MaxInt)) }

// Equal is the engine's `eq`.
func (v *Value) Equal(other *Value) bool { return equal(v, other) }

// Tree returns the value as a tree with no places.
func (v *Value) Tree() *syntax.Node {
	n := &syntax.Node{Kind: v.Kind, Text: v.Text}
	var children []*syntax.Node
	for _, item := range v.Items {
		children = append(children, item.Tree())
	}
	for key, value := range v.Members() {
		child := value.Tree()
		child.Key = key
		children = append(children, child)
	}
	syntax.Adopt(n, children)
	return n
}

// Brief returns the value as JSON, cut to fit in a line of a trace.
func (v *Value) Brief() string {
	const most = 60
	runes := []rune(string(v.appendJSON(nil, 4*most+4)))
	if len(runes) > most {
		return string(runes[:most-1]) + "…"
	}
	return string(runes)
}

// appendJSON may stop anywhere once out is longer than limit.
func (v *Value) appendJSON(out []byte, limit int) []byte {
	quoted := func(s string) { out = syntax.AppendQuoted(out, s[:min(len(s), limit)]) }
	switch v.Kind {
	case syntax.String:
		quoted(v.Text)
	case syntax.Bool, syntax.Number:
		out = append(out, v.Text...)
	case syntax.Array:
		out = append(out, '[')
		for i := 0; i < len(v.Items) && len(out) <= limit; i++ {
			out = v.Items[i].appendJSON(append(out, ","[:min(i, 1)]...), limit)
		}
		out = append(out, ']')
	case syntax.Object:
		out = append(out, '{')
		comma := ""
		for key, value := range v.Members() {
			if len(out) > limit {
				break
			}
			out = append(out, comma...)
			quoted(key)
			out, comma = value.appendJSON(append(out, ':'), limit), ","
		}
		out = append(out, '}')
	default:
		out = append(out, "null"...)
	}
	return out
}
