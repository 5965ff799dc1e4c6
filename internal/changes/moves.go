package changes

import (
	"cmp"
	"sort"

	"github.com/bpc/bpc/internal/meaning"
	"github.com/bpc/bpc/internal/syntax"
)

// A list is an arm of a node of the new version or, with no holder, the top of the flow.
type list struct {
	holder *node
	arm    int
}

// isOption reports whether both versions generate n from an option of a stage, so that it goes where the stage goes.
func (n *node) isOption() bool {
	generated := func(n *node) bool {
		return n.maker != nil && n.maker.Stage != nil && (n.maker.Option != syntax.OptionNone || n.isRepeat())
	}
	return generated(n) && generated(n.twin)
}

// isLandmark reports whether n is a node by which an author knows a place in the flow.
func (n *node) isLandmark() bool {
	return n.maker == nil || n.maker.Is(syntax.OptionNone) && n.maker.Stage.Fixes == nil && !n.isRepeat()
}

// holder returns the nearest node around n that both versions have, and the arm of it that holds n.
// If flat is set, it passes over the branches of a pipeline, whose stages an author sees as one list.
func (n *node) holder(flat bool) (*node, int) {
	for n.parent != nil && (n.parent.twin == nil || flat && n.parent.Kind == meaning.Branch && n.parent.isOption()) {
		n = n.parent
	}
	if n.parent == nil {
		return nil, 0
	}
	return n.parent, n.arm
}

// lists returns where a node of the new version was, and where it is.
func (n *node) lists(flat bool) (was, now list) {
	now.holder, now.arm = n.holder(flat)
	was.holder, was.arm = n.twin.holder(flat)
	if was.holder != nil {
		was.holder = was.holder.twin
	}
	return was, now
}

// An order says which nodes have changed places within their list.
type order struct {
	moved map[*node]bool
	// shuffled has the lists in which some node has moved.
	shuffled map[list]bool
}

func orderOf(nodes []*node) order {
	staying := map[list][]*node{}
	for _, n := range nodes {
		if n.twin == nil || n.isOption() {
			continue
		}
		if was, now := n.lists(true); was == now {
			staying[now] = append(staying[now], n)
		}
	}
	o := order{map[*node]bool{}, map[list]bool{}}
	for where, members := range staying {
		for _, n := range outOfOrder(members) {
			o.moved[n], o.shuffled[where] = true, true
		}
	}
	return o
}

// outOfOrder returns the fewest nodes whose moves explain the order of a list:
// all but a longest subsequence in which the old places increase.
func outOfOrder(nodes []*node) (moved []*node) {
	// tails[k] ends the best subsequence of length k+1 so far, and before leads back through each.
	var tails []int
	before := make([]int, len(nodes))
	for i, n := range nodes {
		length := sort.Search(len(tails), func(k int) bool { return nodes[tails[k]].twin.index > n.twin.index })
		before[i] = -1
		if length > 0 {
			before[i] = tails[length-1]
		}
		if length == len(tails) {
			tails = append(tails, 0)
		}
		tails[length] = i
	}
	for i, kept := len(nodes)-1, tails[len(tails)-1]; i >= 0; i-- {
		if i == kept {
			kept = before[i]
		} else {
			moved = append(moved, nodes[i])
		}
	}
	return moved
}

// nodeMoved tells if n has another place in its list, or is in another list.
func (c *comparison) nodeMoved(n *node, o order) {
	if n.isOption() {
		return
	}
	was, now := n.lists(true)
	if was == now && !o.shuffled[now] {
		was, now = n.lists(false) // it may have left a pipeline, and so its gates
	}
	var message string
	switch {
	case o.moved[n]:
		message = " now comes " + cmp.Or(c.overtaken(n), "at another place")
	case was == now:
		return
	case now.holder == nil:
		message = " is no longer " + c.new.within(was.holder, was.arm)
	default:
		message = " is now " + c.new.within(now.holder, now.arm)
	}
	if overtaken := c.overtaken(n); !o.moved[n] && overtaken != "" {
		message += ", and now comes " + overtaken
	}
	c.addFlowEdit(&edit{old: n.twin, new: n}, flowChanged, n.place(), c.new.called(n)+message)
}

// overtaken names the nearest node that has changed places with n, or is empty.
func (c *comparison) overtaken(n *node) string {
	const lookedAt = 200 // so that a shuffled flow costs no more than its length
	nodes := c.new.nodes
	for distance := 1; distance <= lookedAt; distance++ {
		if i := n.end - 1 + distance; i < len(nodes) && nodes[i].twin != nil && nodes[i].isLandmark() && nodes[i].twin.end <= n.twin.index {
			return "before " + c.new.called(nodes[i])
		}
		if i := n.index - distance; i >= 0 && nodes[i].twin != nil && nodes[i].isLandmark() && nodes[i].twin.index >= n.twin.end {
			return "after " + c.new.called(nodes[i])
		}
	}
	return ""
}
