package dataflow

import (
	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/symexec"
)

// An outline says how the nodes of a flow stand to each other. It is worked out as far as it is asked.
type outline struct {
	flow  blueprint.Node
	spans map[blueprint.Node]*span
}

// A span is a node's place in document order. Those inside it have the numbers from first to last.
type span struct {
	node        blueprint.Node
	parent      *span
	first, last int
}

func (s *span) holds(t *span) bool { return s.first <= t.first && t.first <= s.last }

func (o *outline) span(n blueprint.Node) *span {
	if o.spans == nil {
		o.spans = map[blueprint.Node]*span{}
		o.number(o.flow, nil)
	}
	return o.spans[n]
}

func (o *outline) number(n blueprint.Node, parent *span) {
	s := &span{node: n, parent: parent, first: len(o.spans)}
	o.spans[n] = s
	blueprint.Walk(n, func(inner blueprint.Node) bool {
		if inner != n {
			o.number(inner, s)
		}
		return inner == n
	})
	s.last = len(o.spans) - 1
}

// obstacle says what keeps a write from a read of path, and names the fanout or the try if it is one of those.
func (o *outline) obstacle(writer, reader blueprint.Node, path blueprint.Path) (FaultKind, blueprint.Node) {
	w, r := o.span(writer), o.span(reader)
	var lanes blueprint.Node
	if f, ok := writer.(*blueprint.Fanout); ok && !o.span(f.Body).holds(r) {
		if out, ok := symexec.Destination(f.Out); !ok || !out.Overlaps(path) {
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
		if o.span(n.Body).holds(w) {
			return RolledBack, n
		}
		if common == w && o.span(n.Body).holds(r) {
			return WrittenLater, nil
		}
	case *blueprint.Branch:
		if common != r {
			return MaybeUnset, nil
		}
	case *blueprint.Fanout:
		if bind, ok := symexec.Destination(n.Bind); common == w && (!ok || !bind.Overlaps(path)) {
			return WrittenLater, nil
		}
	}
	if w.first >= r.first {
		return WrittenLater, nil
	}
	return MaybeUnset, nil
}

// turnsTo returns the turns that a run must take for a writer's write to last, innermost first.
func (o *outline) turnsTo(writer blueprint.Node) (turns []Turn) {
	w := o.span(writer)
	for s := w; s != nil; s = s.parent {
		switch n := s.node.(type) {
		case *blueprint.Branch:
			turns = append(turns, Turn{n, o.span(n.Then).holds(w)})
		case *blueprint.Try:
			turns = append(turns, Turn{n, o.span(n.Body).holds(w)})
		case *blueprint.Loop:
			if s != w {
				turns = append(turns, Turn{n, true})
			}
		}
	}
	return turns
}
