package suite

import (
	"context"
	"sync"

	"github.com/bpc/bpc/analysis/dataflow"
	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/phrase"
	"github.com/bpc/bpc/internal/report"
	"github.com/bpc/bpc/internal/syntax"
)

// reached holds the nodes that some case entered.
type reached map[blueprint.Node]bool

// A coverer counts the steps, the arms of branches, the bodies of loops and the catches of one flow.
type coverer struct {
	report.Coverage
	reached reached
	// runs is asked only of what no case reaches. What it cannot decide is counted.
	runs func() *dataflow.Reach
	// outer is the index of the missed part that holds the node at hand, or -1.
	outer int
}

func (s *subject) cover(ctx context.Context) *report.Coverage {
	b := s.unit.Result.Blueprint
	c := &coverer{Coverage: report.Coverage{Blueprint: s.path, Missed: []report.Missed{}}, reached: s.reached, outer: -1}
	c.runs = sync.OnceValue(func() *dataflow.Reach { return dataflow.NewReach(ctx, b) })
	c.node(b.Flow)
	return &c.Coverage
}

func (c *coverer) node(n blueprint.Node) {
	maker := syntax.MakerOf(n.Source())
	switch n := n.(type) {
	case *blueprint.Step:
		c.count(n, "step", func() (diag.Span, string) { return callOf(n) }, func() {})
	case *blueprint.Seq:
		for _, child := range n.Children {
			c.node(child)
		}
	case *blueprint.Branch:
		c.part(n.Then, "arm", func() (diag.Span, string) { return armOf(n, n.Then, true) })
		c.part(n.Else, "arm", func() (diag.Span, string) { return armOf(n, n.Else, false) })
	case *blueprint.Loop:
		c.part(n.Body, "body", func() (diag.Span, string) {
			if maker != nil {
				return syntax.Mark(n.Src), "needs " + maker.String()
			}
			return keyOf(n.Body), "runs a round of this loop, which needs " + phrase.Expr(n.Cond)
		})
	case *blueprint.Fanout:
		c.node(n.Body)
	case *blueprint.Try:
		c.node(n.Body)
		c.part(n.Catch, "catch", func() (diag.Span, string) { return keyOf(n.Catch), "makes this `try` fail" })
	}
}

func (c *coverer) part(n blueprint.Node, kind string, tell func() (diag.Span, string)) {
	c.count(n, kind, tell, func() { c.node(n) })
}

// count counts n, and then what is inside it. If n is missed, tell says where and how, to follow "no case".
func (c *coverer) count(n blueprint.Node, kind string, tell func() (diag.Span, string), inside func()) {
	switch {
	case c.reached[n]:
		c.Total, c.Reached = c.Total+1, c.Reached+1
	case !c.runs().MayReach(n):
		return
	default:
		span, words := tell()
		c.Total++
		c.Missed = append(c.Missed, report.Missed{
			Kind: kind, Message: "no case " + words, Pointer: n.Source().Pointer(), Place: span.Place(), Span: span, Nested: c.outer >= 0,
		})
		if c.outer >= 0 {
			c.Missed[c.outer].Within++
		} else {
			c.outer = len(c.Missed) - 1
			defer func() { c.outer = -1 }()
		}
	}
	inside()
}

func callOf(step *blueprint.Step) (diag.Span, string) {
	words := "calls " + phrase.Step(step)
	// A retry has a second copy of its stage's step.
	own, around := syntax.MakerOf(step.Src), syntax.MakerOf(step.Src.Parent().Parent().Parent())
	if own != nil && around.Is(syntax.OptionRetry) && own.Stage == around.Stage {
		words += " again, in its retry"
	}
	return syntax.Mark(step.Ref.Src), words
}

// keyOf returns the key under which a node is written, such as `else`, or else the node.
func keyOf(n blueprint.Node) diag.Span {
	if key := n.Source().KeySpan; key.File != nil && key.End > key.Start {
		return key
	}
	return syntax.Mark(n.Source())
}

func armOf(branch *blueprint.Branch, arm blueprint.Node, then bool) (diag.Span, string) {
	pick := func(ifThen, ifElse string) string {
		if then {
			return ifThen
		}
		return ifElse
	}
	switch maker := syntax.MakerOf(branch.Src); {
	case maker.Is(syntax.OptionGate):
		return syntax.Mark(branch.Src), pick("halts at ", "gets past ") + maker.String()
	case maker.Is(syntax.OptionSkipOn):
		return syntax.Mark(branch.Src), pick("skips", "runs") + " stage " + syntax.Quote(maker.Stage.ID)
	}
	return keyOf(arm), "takes this arm, for which " + phrase.Expr(branch.Cond) + " is " + pick("true", "false")
}
