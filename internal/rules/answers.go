package rules

import (
	"slices"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/symbols"
	"github.com/bpc/bpc/internal/syntax"
)

// The rules in this file find answers that are paid for and then dropped.

var twoReviews = luaPipeline(`
    B.stage "design" { agent = "judge", gate = true },
    B.stage "security" { agent = "judge", gate = true },
    B.stage "code" { agent = "writer" },
    halt_on = { "BLOCKED" },`)

var verdictIgnored = &Rule{
	Name: "verdict-ignored", Category: Suspicious,
	Summary: "One step of an agent has its verdict tested, and another does not.",
	Why: "Nothing tests this step's verdict or passes it on, and more agents run after it, whatever it answers. The engine " +
		"sees only that the agent's verdict is tested somewhere. Usually a stage lacks `gate = true`, or a copied `branch` " +
		"still reads the first step's `out`.",
	Examples: func() (bad, good Example) {
		return twoReviews.with(`"security" { agent = "judge", gate = true }`, `"security" { agent = "judge" }`), twoReviews
	},
	Check: func(p *Pass) {
		for _, v := range p.ignoredVerdicts() {
			f := p.Report(v.Ref.Src, "nothing tests the verdict of %s, so %s runs whatever it answers",
				writerCalled(v.Step), writerCalled(v.next)).
				About(v.Agent).Relate(v.test.path.At, "another step of %s is tested here", agentCalled(v.Agent)).
				Helped("test %s in a `branch`, or pass it on", shownPath(v.path))
			if maker := syntax.MakerOf(v.Src); maker.Is(syntax.OptionNone) && maker.Stage.Fixes == nil {
				f.Helped("add `gate = true` to the stage, or pass its answer on with `B.from`")
			}
		}
	},
}

// An ignoredVerdict is a step whose verdict, at path, is never read. The test is of another step of its agent.
type ignoredVerdict struct {
	symbols.Dispatch
	path blueprint.Path
	test *comparison
	next *blueprint.Step
}

func (p *Pass) ignoredVerdicts() (found []ignoredVerdict) {
	steps, tests := map[*blueprint.Agent]int{}, map[*blueprint.Agent]*comparison{}
	for _, d := range p.dispatches {
		if d.Agent != nil && d.Agent.Verdict != nil {
			steps[d.Agent]++
		}
	}
	for i, c := range slices.Backward(p.verdicts.comparisons) {
		if c.contract != nil && steps[c.contract.agent] > 1 && !c.contract.excused && !c.contract.doubted {
			tests[c.contract.agent] = &p.verdicts.comparisons[i]
		}
	}
	if len(tests) == 0 || p.wiringInDoubt() {
		return nil
	}
	// tested holds the agents with a step whose verdict is read.
	tested := map[*blueprint.Agent]bool{}
	p.eachDispatch(func(d symbols.Dispatch, after *continuation) {
		a, test := d.Agent, tests[d.Agent]
		if test == nil {
			return
		}
		out, ok := d.Out.(*blueprint.PathExpr)
		if !ok {
			return
		}
		path := a.Verdict.At(out.Path)
		if fate := p.fateOf(path, after); fate.read {
			tested[a] = true
		} else if fate.next != nil {
			found = append(found, ignoredVerdict{d, path, test, fate.next})
		}
	})
	return slices.DeleteFunc(found, func(v ignoredVerdict) bool { return !tested[v.Agent] || !p.Flow.Before(v.Step).Reached() })
}

var twoSearches = flowExample(yamlStep("searcher", "$.topic", "$.found.first"), yamlStep("searcher", "$.subtopic", "$.found.second"),
	yamlStep("writer", "$.found", "$.report"))

var unreadAnswer = &Rule{
	Name: "unread-answer", Category: Suspicious, Standing: Pedantic,
	Summary: "An agent's answer is replaced before anything reads it, or a retry's next round does not read its fix.",
	Why: "The answer is paid for and lost. Usually a copied step still has the first one's `out`. An answer that is never read " +
		"and never replaced is part of the run's result, and is not reported. The rule is pedantic because an agent may do " +
		"its work in files.",
	Examples: func() (bad, good Example) {
		return twoSearches.with("$.found.second", "$.found.first"), twoSearches
	},
	Check: func(p *Pass) {
		if p.wiringInDoubt() {
			return
		}
		told := map[*blueprint.Step]bool{}
		for _, v := range p.ignoredVerdicts() {
			told[v.Step] = true
		}
		for _, r := range p.idleRetries() {
			told[r.fixer] = r.discards
			if !r.discards && syntax.MakerOf(r.loop.Src).Is(syntax.OptionRetry) {
				told[r.fixer] = true
				help, _ := r.advice()
				p.Report(exprPlace(r.fixer.Out), "the next round reads nothing that %s writes", writerCalled(r.fixer)).
					About(p.agents.Get(r.fixer.Ref.String())).Relate(r.judged.At, "%s reads this, unchanged", writerCalled(r.judge)).
					Helped("%s; or, if the fixer works on files, allow this rule for its agent", help)
			}
		}
		replaceable := p.replaceableTargets()
		p.eachDispatch(func(d symbols.Dispatch, after *continuation) {
			out, ok := d.Out.(*blueprint.PathExpr)
			if !ok || told[d.Step] || !replaceable(out) {
				return
			}
			if fate := p.fateOf(out.Path, after); !fate.read && fate.replacedBy != nil && p.Flow.Before(d.Step).Reached() {
				p.Report(out.At, "the answer of %s is replaced before anything reads it", writerCalled(d.Step)).About(d.Agent).
					Relate(fate.replacedBy.At, "replaced here").Helped("write one of them to another path, or read this one first")
			}
		})
	},
}

// replaceableTargets returns a test of whether another target is at the path of one, or above it.
// It spares following each result of a long flow to the end.
func (p *Pass) replaceableTargets() func(*blueprint.PathExpr) bool {
	writes := map[string]int{}
	blueprint.Walk(p.Blueprint.Flow, func(n blueprint.Node) bool {
		for _, target := range blueprint.Targets(n) {
			if e, ok := target.(*blueprint.PathExpr); ok {
				writes[blueprint.Path{Keys: e.Path.Keys}.String()]++
			}
		}
		return true
	})
	return func(out *blueprint.PathExpr) bool {
		count := 0
		for n := range len(out.Path.Keys) + 1 {
			count += writes[blueprint.Path{Keys: out.Path.Keys[:n]}.String()]
		}
		return count > 1
	}
}
