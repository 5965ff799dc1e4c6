package rules

import (
	"slices"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/syntax"
)

func twoPipelines(second string) Example {
	e := luaPipeline(`
    B.stage "review" { agent = "judge", gate = true },
    halt_on = { "BLOCKED" },`)
	return e.with(`local B`, "local F = require(\"flow_dsl\")\nlocal B").with("flow = B.pipeline {", "flow = F.seq { B.pipeline {").
		with("  },\n  agents", "  }, "+second+" },\n  agents")
}

const commitPipeline = `B.pipeline {
    B.stage "commit" { agent = "writer" },
  }`

var haltFallsThrough = &Rule{
	Name: "halt-falls-through", Category: Suspicious,
	Summary: "A pipeline can halt, and another runs after it with no test of `halted_at`.",
	Why: "A gate skips only the rest of its own pipeline, and writes the stage's id to `halted_at`. What follows the pipeline " +
		"still runs. Put all the stages in one pipeline, or run the second only if `halted_at` is not set. Nothing is said " +
		"once the flow reads `halted_at` or `done`, or tests a gated stage's answer again.",
	Examples: func() (bad, good Example) {
		return twoPipelines(commitPipeline),
			twoPipelines(`F.branch { cond = F.p("$.halted_at"):exists(), on_true = F.seq {}, on_false = ` + commitPipeline + " }")
	},
	Check: func(p *Pass) {
		if syntax.NamedAsLua(p.File.Name) && !p.wiringInDoubt() {
			p.followHalts(p.Blueprint.Flow, nil)
		}
	},
}

// A halt is a pipeline that has gates.
type halt struct {
	// gate is the assignment of the first gate.
	gate *blueprint.Assign
	// signs are the paths that tell whether it halted, and verdicts those that its gates test.
	signs, verdicts []blueprint.Path
	// noticed is set once the flow has looked at one of them.
	noticed bool
}

// followHalts goes through the nodes that the author wrote. It takes and returns the latest pipeline that may have halted.
func (p *Pass) followHalts(n blueprint.Node, pending *halt) *halt {
	if syntax.MakerOf(n.Source()) != nil {
		return p.followPipeline(n, pending)
	}
	p.notice(n, pending)
	either := func(a, b blueprint.Node) *halt {
		first, second := p.followHalts(a, pending), p.followHalts(b, pending)
		if first == pending {
			return second
		}
		return first
	}
	switch n := n.(type) {
	case *blueprint.Seq:
		for _, child := range n.Children {
			pending = p.followHalts(child, pending)
		}
	case *blueprint.Branch:
		return either(n.Then, n.Else)
	case *blueprint.Try:
		return either(n.Body, n.Catch)
	case *blueprint.Loop:
		pending = p.followHalts(n.Body, pending)
		p.notice(n, pending)
	case *blueprint.Fanout:
		p.followHalts(n.Body, pending)
	}
	return pending
}

// notice records whether a node itself looks at the outcome of a pipeline.
func (p *Pass) notice(n blueprint.Node, h *halt) {
	if h == nil || h.noticed {
		return
	}
	_, isStep := n.(*blueprint.Step)
	_, isBad := n.(*blueprint.BadNode)
	h.noticed = isBad || p.mayRead(blueprint.Input(n), func(path blueprint.Path) bool {
		return slices.ContainsFunc(h.signs, path.Overlaps) || !isStep && slices.ContainsFunc(h.verdicts, path.Overlaps)
	})
}

func (p *Pass) followPipeline(root blueprint.Node, pending *halt) *halt {
	own := new(halt)
	var first *blueprint.Step
	blueprint.Walk(root, func(n blueprint.Node) bool {
		if first == nil {
			p.notice(n, pending)
			first, _ = n.(*blueprint.Step)
		}
		own.note(n)
		return true
	})
	if pending != nil && !pending.noticed && first != nil && p.Flow.Before(pending.gate).Reached() && p.Flow.Before(first).Reached() {
		pending.noticed = true
		gate, sign := syntax.MakerOf(pending.gate.Src), pending.signs[0]
		p.Report(first.Src, "%s runs even when %s has halted the pipeline before it", writerCalled(first), gate).
			Relate(pending.gate.Src, "this skips only the rest of its own pipeline").
			Helped("make them one pipeline, or put this one in the `on_false` of an `F.branch` on `F.p(%s):exists()`",
				syntax.Quote(sign.String()))
	}
	if own.gate == nil {
		return pending
	}
	return own
}

// note takes from a generated node what tells whether its pipeline halted.
func (h *halt) note(n blueprint.Node) {
	maker := syntax.MakerOf(n.Source())
	switch n := n.(type) {
	case *blueprint.Assign:
		at, ok := n.At.(*blueprint.PathExpr)
		if ok && maker.Is(syntax.OptionGate) && h.gate == nil {
			h.gate, h.signs = n, append([]blueprint.Path{at.Path}, h.signs...)
		} else if ok && maker.Is(syntax.OptionDone) {
			h.signs = append(h.signs, at.Path)
		}
	case *blueprint.Step:
		if out, ok := n.Out.(*blueprint.PathExpr); ok && maker != nil && maker.Stage.Gated {
			h.verdicts = append(h.verdicts, out.Path)
		}
	}
}
