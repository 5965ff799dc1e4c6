package changes

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/meaning"
	"github.com/bpc/bpc/internal/report"
	"github.com/bpc/bpc/internal/syntax"
)

// unworded tells a change to a flow for which there are no better words.
const unworded = "the flow has changed"

// editsOfFlow finds the nodes that came, went, moved or changed.
func (c *comparison) editsOfFlow() {
	match(c.old.nodes, c.new.nodes)
	var last *node
	for _, n := range c.old.nodes {
		if n.twin != nil && n.twin.isLandmark() {
			last = n.twin
		}
		n.nearest = cmp.Or(n.twin, last)
	}
	if meaning.SameFlow(c.old.Description.Flow, c.new.Description.Flow) {
		return
	}
	moved, order := c.renames(), orderOf(c.new.nodes)
	for _, n := range c.new.nodes {
		if n.twin == nil {
			c.nodeAdded(n)
		} else {
			c.nodeMoved(n, order)
			c.nodeChanged(n, moved)
		}
	}
	for _, n := range c.old.nodes {
		if n.twin == nil {
			c.nodeRemoved(n)
		}
	}
	if len(c.edits) == 0 { // the words for a pipeline leave some of its nodes out
		c.edits = append(c.edits, &edit{Change: report.Change{
			Kind: flowChanged, Message: unworded, Span: syntax.Mark(c.new.Blueprint.Flow.Source()),
			Diff: shortDiff(c.old.Outline(), c.new.Outline()),
		}})
	}
}

func (c *comparison) addFlowEdit(e *edit, kind string, at diag.Span, message string) {
	e.Kind, e.Span, e.Message, e.Subject = kind, at, message, cmp.Or(e.new, e.old).agent()
	c.edits = append(c.edits, e)
}

// renames notes the agents that another has replaced, and returns the new path of each that a node no longer writes.
func (c *comparison) renames() map[string]string {
	moved := map[string]string{}
	for _, n := range c.new.nodes {
		if n.twin == nil {
			continue
		}
		if was := n.twin.agent(); was != n.agent() && c.new.steps[was] == nil {
			c.renamed[was] = n.agent()
		}
		for i, field := range n.Fields {
			if was := n.twin.Fields[i].Text; isWrite(field.Key) && was != field.Text {
				moved[was] = field.Text
			}
		}
	}
	return moved
}

// isHalt reports whether n is the assignment with which a stage's gate halts.
func (n *node) isHalt() bool { return n.Kind == meaning.Set && n.maker.Is(syntax.OptionGate) }

// isImplied reports whether a node of a pipeline comes and goes with another that is told.
func (n *node) isImplied() bool {
	return n.isRepeat() || n.isHalt() || n.Kind == meaning.Branch && n.maker.Is(syntax.OptionLane)
}

// isOptionOfLoneStage reports whether n is the gate, retry or `skip_on` of a stage that the other version lacks.
func (s *side) isOptionOfLoneStage(n *node) bool {
	if n.maker == nil || n.maker.Stage == nil || n.maker.Option == syntax.OptionNone || n.maker.Option == syntax.OptionLane {
		return false
	}
	return slices.ContainsFunc(s.stages[n.maker.Stage], func(own *node) bool {
		return own.maker.Is(syntax.OptionNone) && !own.isRepeat() && own.twin == nil
	})
}

func (c *comparison) nodeAdded(n *node) {
	switch {
	case n.isImplied() || c.new.isOptionOfLoneStage(n):
	case n.Kind == meaning.Step:
		c.addFlowEdit(&edit{new: n}, stepAdded, n.place(),
			fmt.Sprintf("%s is new%s: it %s", c.new.called(n), c.new.whereabouts(n), n.does("gives", "writes"))+c.new.options(n))
	default:
		c.addFlowEdit(&edit{new: n}, flowChanged, n.place(), c.new.arrival(n)+c.new.options(n))
	}
}

// placeInNew returns the place of an old node in the new version. If it is gone, that is the place of the node before it.
func (c *comparison) placeInNew(old *node) diag.Span {
	if old.nearest == nil {
		return c.marks.of(c.new.Blueprint.Flow.Source())
	}
	if n := old.nearest; n.maker == nil && n.Kind != meaning.Step {
		return c.marks.of(n.Src.Source())
	}
	return old.nearest.place()
}

func (c *comparison) nodeRemoved(n *node) {
	place := c.placeInNew(n)
	switch {
	case n.isImplied() || c.old.isOptionOfLoneStage(n):
	case n.Kind == meaning.Step:
		c.addFlowEdit(&edit{old: n}, stepRemoved, place,
			fmt.Sprintf("%s is gone: it %s", c.old.called(n), n.does("gave", "wrote"))+c.old.options(n))
	default:
		c.addFlowEdit(&edit{old: n}, flowChanged, place, c.old.departure(n)+c.old.options(n))
	}
}

// pathInText finds a path in the text of an expression, or else a string, which is to be left alone.
var pathInText = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`"(?:[^"\\]|\\.)*"|(?:\$|ctx)(?:\.[^\s.,()\[\]]+|\["[^"]*"\])+`)
})

// follows reports whether an expression changed only in that it reads the moved paths at their new places.
func follows(was, now string, moved map[string]string) bool {
	return len(moved) > 0 && now == pathInText().ReplaceAllStringFunc(was, func(path string) string {
		for end := len(path); end > 0 && path[0] != '"'; end = strings.LastIndexAny(path[:end], ".[") {
			if to, ok := moved[path[:end]]; ok {
				return to + path[end:]
			}
		}
		return path
	})
}

// nodeChanged tells each field of n that differs. A read that only follows a write to its new path is part of that edit.
func (c *comparison) nodeChanged(n *node, moved map[string]string) {
	if n.isRepeat() && n.twin.isRepeat() {
		return
	}
	for i, field := range n.Fields {
		was := n.twin.Fields[i].Text
		if n.maker.Is(syntax.OptionRetry) && n.twin.maker.Is(syntax.OptionRetry) && field.Key == "cond" {
			was = strings.Replace(was, fmt.Sprint(" < ", n.twin.maker.Stage.Retries, " and "),
				fmt.Sprint(" < ", n.maker.Stage.Retries, " and "), 1)
		}
		if was == field.Text || isRead(field.Key) && follows(was, field.Text, moved) {
			continue
		}
		e := &edit{old: n.twin, new: n, field: field.Key}
		var message string
		message, e.Diff = c.new.fieldChange(n, field.Key, was)
		c.addFlowEdit(e, flowChanged, n.placeOf(field.Key), message)
	}
}
