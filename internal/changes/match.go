package changes

import (
	"strconv"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/meaning"
	"github.com/bpc/bpc/internal/syntax"
)

// A node is a node of a flow with its surroundings.
type node struct {
	*meaning.Node
	// index is its place in side.nodes, where what it holds follows it, up to end.
	index, end int
	parent     *node
	// arm is the arm of the parent that holds it.
	arm int
	// maker is the part of a Lua pipeline that generated it, or nil.
	maker *syntax.Maker
	// twin is the same node in the other version, or nil.
	twin *node
	// nearest is set on an old node: it is its twin or, without one, that of a node before it.
	nearest *node
}

func (s *side) list(nodes []*meaning.Node, parent *node, arm int) {
	for _, described := range nodes {
		n := &node{Node: described, index: len(s.nodes), parent: parent, arm: arm, maker: syntax.MakerOf(described.Src.Source())}
		s.nodes = append(s.nodes, n)
		if n.Kind == meaning.Step {
			s.steps[n.agent()] = append(s.steps[n.agent()], n)
		}
		if n.maker != nil {
			s.stages[n.maker.Stage] = append(s.stages[n.maker.Stage], n)
		}
		for i, held := range n.Arms {
			s.list(held, n, i)
		}
		n.end = len(s.nodes)
	}
}

// agent returns the name of the agent that a step calls, and "" for any other node.
func (n *node) agent() string {
	if step, ok := n.Src.(*blueprint.Step); ok {
		return step.Ref.String()
	}
	return ""
}

// isRepeat reports whether n is the copy of a stage's step that the stage's retry makes.
func (n *node) isRepeat() bool {
	return n.parent != nil && n.parent.maker.Is(syntax.OptionRetry) && n.maker != nil && n.maker.Stage == n.parent.maker.Stage
}

// key joins the node's kind and some of its fields.
func (n *node) key(fields ...string) string {
	key := string(n.Kind)
	for _, field := range fields {
		key += "\n" + n.Field(field)
	}
	return key
}

func (n *node) wholeKey() string {
	var key strings.Builder
	key.WriteString(string(n.Kind))
	for _, field := range n.Fields {
		key.WriteString("\n" + field.Text)
	}
	return key.String()
}

func ofKind(kind meaning.Kind, fields ...string) func(*node) string {
	return func(n *node) string {
		if n.Kind != kind {
			return ""
		}
		return n.key(fields...)
	}
}

// likenesses are the ways to know a node again after an edit, the surest first. Each gives "" for a node that it says nothing of.
var likenesses = []func(*node) string{
	stageKey,
	(*node).wholeKey,
	ofKind(meaning.Step, "ref", "out"), ofKind(meaning.Step, "ref", "in"), ofKind(meaning.Step, "in", "out"), ofKind(meaning.Step, "ref"),
	ofKind(meaning.Set, "at"), ofKind(meaning.Loop, "counter"), ofKind(meaning.Fanout, "out"), ofKind(meaning.Fanout, "items"),
}

func stageKey(n *node) string {
	if n.maker == nil || n.maker.Stage == nil {
		return ""
	}
	return strings.Join([]string{
		string(n.Kind), n.maker.Stage.ID, string(n.maker.Option), n.maker.Lane, strconv.FormatBool(n.isRepeat()),
	}, "\n")
}

// match gives each node that both versions have its twin.
func match(old, now []*node) {
	// Nodes that are alike are told apart by their order, so this comes first.
	keys := func(nodes []*node) []string {
		list := make([]string, len(nodes))
		for i, n := range nodes {
			list[i] = n.wholeKey()
			if n.parent != nil && n.parent.Kind != meaning.Branch {
				list[i] += "\nin " + string(n.parent.Kind)
			}
		}
		return list
	}
	oldKeys, newKeys := keys(old), keys(now)
	i, j := 0, 0
	for _, gap := range append(lcs.DiffLines(oldKeys, newKeys), lcs.Diff{Start: len(old)}) {
		for ; i < gap.Start; i, j = i+1, j+1 {
			old[i].twin, now[j].twin = now[j], old[i]
		}
		i, j = gap.End, gap.ReplEnd
	}
	for _, likeness := range likenesses {
		matchBy(old, now, likeness, likeness)
	}
	// What is left is the same node if it is of one kind and follows the same node, unless it is a step.
	matchBy(old, now, afterKey(old, func(n *node) *node { return n.twin }), afterKey(now, func(n *node) *node { return n }))
}

// matchBy pairs, in order, the nodes that have no twin yet and get the same key.
func matchBy(old, now []*node, oldKey, newKey func(*node) string) {
	free := map[string][]*node{}
	for _, n := range old {
		if n.twin == nil {
			key := oldKey(n)
			free[key] = append(free[key], n)
		}
	}
	delete(free, "")
	for _, n := range now {
		if n.twin != nil || len(free) == 0 {
			continue
		}
		if key := newKey(n); len(free[key]) > 0 {
			n.twin, free[key] = free[key][0], free[key][1:]
			n.twin.twin = n
		}
	}
}

// afterKey returns a key made of a node's kind and of the last node before it that has a twin.
func afterKey(nodes []*node, inNewVersion func(*node) *node) func(*node) string {
	after, last := make([]int, len(nodes)), -1
	for i, n := range nodes {
		after[i] = last
		if n.twin != nil {
			last = inNewVersion(n).index
		}
	}
	return func(n *node) string {
		if n.Kind == meaning.Step {
			return ""
		}
		return string(n.Kind) + strconv.Itoa(after[n.index])
	}
}
