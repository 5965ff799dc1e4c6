package rules

import (
	"github.com/bpc/bpc/blueprint"
)

var verdictWithoutContract = &Rule{
	Name: "verdict-without-contract", Category: Suspicious,
	Summary: "A condition reads `.parts.verdict` of an agent that declares no `verdict`.",
	Why: "Nothing then holds the agent to giving that part, or to any spelling of it. If it leaves it out, the run ends " +
		"with `PathNotFound`; if it answers `Blocked`, a test for `BLOCKED` lets the work through. Declare " +
		"`verdict: {channel: part, values: […]}` on the agent.",
	Examples: func() (bad, good Example) {
		return gatedReview.with("\n    verdict: {channel: part, values: [PASS, BLOCKED]}", ""), gatedReview
	},
	Check: func(p *Pass) {
		reported := map[*blueprint.Agent]bool{}
		for _, cond := range p.conds {
			blueprint.WalkExpr(cond, func(e blueprint.Expr) bool {
				if read, ok := e.(*blueprint.PathExpr); ok {
					p.checkContractOf(read, reported)
				}
				return true
			})
		}
	},
}

func (p *Pass) checkContractOf(read *blueprint.PathExpr, reported map[*blueprint.Agent]bool) {
	out, isVerdict := blueprint.Path{Keys: read.Path.Keys}.CutVerdict()
	if !isVerdict {
		return
	}
	if p.looseOuts == nil {
		p.looseOuts = map[string]bool{}
		for _, d := range p.dispatches {
			if e, ok := d.Out.(*blueprint.PathExpr); ok && d.Agent != nil && d.Agent.Verdict == nil {
				p.looseOuts[blueprint.Path{Keys: e.Path.Keys}.String()] = true
			}
		}
	}
	if !p.looseOuts[out.String()] || !p.Flow.At(read).Reached() {
		return
	}
	for _, w := range p.Flow.Writers(read) {
		step, ok := w.(*blueprint.Step)
		if !ok {
			continue
		}
		a := p.agents.Get(step.Ref.String())
		if e, ok := step.Out.(*blueprint.PathExpr); !ok || !e.Path.Equal(out) ||
			a == nil || a.Verdict != nil || a.Unknown("verdict") || reported[a] {
			continue
		}
		reported[a] = true
		p.Report(read.At, "%s reads the verdict of %s, which declares none, so nothing makes it give one",
			conditionCalled(read.Src), agentCalled(a)).
			About(a).Relate(agentPlace(a), "it has no `verdict`").
			Helped("give the agent a `verdict` with `%s` and its `values`", spelt(a.Src, "channel: part", `channel = "part"`))
	}
}
