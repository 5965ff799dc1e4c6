package meaning

import (
	"slices"

	"github.com/bpc/bpc/blueprint"
)

// outline writes a list of nodes. Exit is the line that says "run none of the rest of this list".
//
// A gated pipeline nests one level deeper with each stage. Written so, a new stage would
// indent all the later ones, so a gate is written as an early exit and the rest stays level.
func (w *writer) outline(list []*Node, exit string) {
	for len(list) > 0 {
		n := list[0]
		list = list[1:]
		keyword, leaves, goesOn := asGate(n)
		if keyword == "" || len(list) > 0 {
			w.node(n)
			continue
		}
		w.block(keyword+" "+n.Field("cond")+":", func() {
			w.outline(leaves, skipArm)
			w.line(exit)
		})
		list = goesOn
	}
}

// The lines that leave the whole flow, and an arm of a branch.
const (
	endRun  = "end the run"
	skipArm = "skip the rest of the outer block"
)

// asGate sorts the arms of a branch into one that leaves and one that goes on. The keyword is
// "if" when `then` leaves, "unless" when `else` does, and empty when n does not look like a gate.
func asGate(n *Node) (keyword string, leaves, goesOn []*Node) {
	if n.Kind != Branch {
		return "", nil, nil
	}
	then, otherwise := n.Arms[0], n.Arms[1]
	onlySets := len(then) > 0 && !slices.ContainsFunc(then, func(n *Node) bool { return n.Kind != Set })
	switch {
	case onlySets, !endsInBranch(then) && endsInBranch(otherwise) && len(otherwise) > 1:
		return "if", then, otherwise
	case endsInBranch(then) && !endsInBranch(otherwise):
		return "unless", otherwise, then
	}
	return "", nil, nil
}

func endsInBranch(list []*Node) bool { return len(list) > 0 && list[len(list)-1].Kind == Branch }

func (w *writer) node(n *Node) {
	switch n.Kind {
	case Step:
		w.withInput(n, "in", "step "+n.Field("ref")+": ", " -> "+n.Field("out"))
	case Set:
		w.withInput(n, "value", "set "+n.Field("at")+" = ", "")
	case Branch:
		w.branch(n)
	case Loop:
		w.arm("loop while "+n.Field("cond")+" (max "+n.Field("max")+", counter "+n.Field("counter")+"):", n.Arms[0], "end the round")
	case Fanout:
		w.arm("fanout over "+n.Field("items")+" as "+n.Field("bind")+", join "+n.Field("join")+" -> "+n.Field("out")+":",
			n.Arms[0], "end the lane")
	case Try:
		w.arm("try:", n.Arms[0], "end the try")
		head := "catch:"
		if errAt := n.Field("err_at"); errAt != "" {
			head = "catch -> " + errAt + ":"
		}
		w.arm(head, n.Arms[1], "end the catch")
	case Unreadable:
		w.line("(could not be read)")
	}
}

// branch writes a chain of branches, such as the lanes of a fanout stage, on one level.
func (w *writer) branch(n *Node) {
	for keyword := "if "; ; keyword = "else if " {
		w.arm(keyword+n.Field("cond")+":", n.Arms[0], skipArm)
		otherwise := n.Arms[1]
		if len(otherwise) != 1 || otherwise[0].Kind != Branch {
			if len(otherwise) > 0 {
				w.arm("else:", otherwise, skipArm)
			}
			return
		}
		n = otherwise[0]
	}
}

func (w *writer) arm(head string, list []*Node, exit string) {
	w.block(head, func() {
		if len(list) == 0 {
			w.line("nothing")
		}
		w.outline(list, exit)
	})
}

// withInput writes the line of a node round its input. A long literal goes on lines of its own.
func (w *writer) withInput(n *Node, key, before, after string) {
	if lit, ok := blueprint.Input(n.Src).(*blueprint.Lit); ok {
		if value := normal(lit.Value); !fitsOneLine(value) {
			w.block(before+"this value"+after, func() { w.value("value:", value) })
			return
		}
	}
	w.line(before + n.Field(key) + after)
}

// Outline returns the flow as a golden file has it.
func (d *Description) Outline() string {
	w := new(writer)
	w.outline(d.Flow, endRun)
	return w.String()
}
