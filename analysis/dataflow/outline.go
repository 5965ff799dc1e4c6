package dataflow

import "github.com/bpc/bpc/blueprint"

// An outline says how the nodes of a flow stand to each other. It is worked out as far as it is asked.
type outline struct {
	flow  blueprint.Node
	loops map[*blueprint.Loop]*loopShape
	spots map[blueprint.Node]*spot
}

// A spot is a node's place in document order. Those inside it have the numbers from first to last.
type spot struct {
	node        blueprint.Node
	parent      *spot
	first, last int
}

func (s *spot) holds(t *spot) bool { return s.first <= t.first && t.first <= s.last }

func (o *outline) spot(n blueprint.Node) *spot {
	if o.spots == nil {
		o.spots = map[blueprint.Node]*spot{}
		o.number(o.flow, nil)
	}
	return o.spots[n]
}

func (o *outline) number(n blueprint.Node, parent *spot) {
	s := &spot{node: n, parent: parent, first: len(o.spots)}
	o.spots[n] = s
	blueprint.Walk(n, func(inner blueprint.Node) bool {
		if inner != n {
			o.number(inner, s)
		}
		return inner == n
	})
	s.last = len(o.spots) - 1
}

// obstacle says what keeps a write from a read of path, and names the fanout or the try if it is one of those.
func (o *outline) obstacle(writer, reader blueprint.Node, path blueprint.Path) (FaultKind, blueprint.Node) {
	w, r := o.spot(writer), o.spot(reader)
	var lanes blueprint.Node
	if f, ok := writer.(*blueprint.Fanout); ok && !o.spot(f.Body).holds(r) {
		if out, ok := destination(f.Out); !ok || !out.Overlaps(path) {
			lanes = f
		}
	}
	common := w
	for ; !common.holds(r); common = common.parent {
		if _, ok := common.node.(*blueprint.Fanout); ok && common != w {
			lanes = common.node
		}
	}
	if lanes != nil {
		return LaneOnly, lanes
	}
	switch n := common.node.(type) {
	case *blueprint.Try:
		if o.spot(n.Body).holds(w) {
			return RolledBack, n
		}
		if common == w && o.spot(n.Body).holds(r) {
			return WrittenLater, nil
		}
	case *blueprint.Branch:
		if common != r {
			return MaybeUnset, nil
		}
	case *blueprint.Fanout:
		if bind, ok := destination(n.Bind); common == w && (!ok || !bind.Overlaps(path)) {
			return WrittenLater, nil
		}
	}
	if w.first >= r.first {
		return WrittenLater, nil
	}
	return MaybeUnset, nil
}
