package rules

import (
	"slices"

	"github.com/bpc/bpc/analysis/dataflow"
	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/near"
	"github.com/bpc/bpc/internal/syntax"
)

func bugOrDocs(inner string) Example {
	return flowExample(yamlStep("triage", "$.issue", "$.kind"),
		yamlBranch(yamlEquals("$.kind", "bug"), yamlStep("fixer", "$.issue", "$.patch"),
			yamlBranch(yamlEquals("$.kind", inner), yamlStep("writer", "$.issue", "$.page"), yamlNothing)))
}

var constantCondition = &Rule{
	Name: "constant-condition", Category: Suspicious,
	Summary: "A `branch` can go only one way, or a loop never runs.",
	Why: "Part of the flow never runs, whatever the launch passes and the agents answer. The rule leaves alone what is " +
		"usually meant: a loop on `true`, a switch that the flow sets itself, and the last test of a chain that handles " +
		"each of a verdict's values.",
	Examples: func() (bad, good Example) {
		return bugOrDocs("bug"), bugOrDocs("docs")
	},
	Check: func(p *Pass) {
		for _, c := range p.Flow.Constants {
			cond := blueprint.Input(c.Node)
			if p.holdsQuotedPath(cond) || p.readerRaised(dslLuaOperator, dslUnknownKey, dslNilHole) {
				continue
			}
			var f *Finding
			switch loop, isLoop := c.Node.(*blueprint.Loop); {
			case isLoop && loop.Max == 0:
				p.Report(memberPlace(loop, "max"), "this loop never runs, because `max` is 0").Helped("raise `max`, or remove the loop")
				continue
			case isEmptyGate(cond):
				f = p.Report(exprPlace(cond), "%s has no verdict to test for, so it never does anything", conditionCalled(cond.Source())).
					Helped("list the verdicts in `halt_on`")
			case syntax.MakerOf(c.Node.Source()) != nil:
				when := "never"
				if c.Taken {
					when = "always"
				}
				f = p.Report(exprPlace(cond), "%s %s applies", syntax.MakerOf(c.Node.Source()), when).
					Helped("change what it tests for, or remove it")
			case isLoop && !readsCtx(c.Turn):
				f = p.Report(exprPlace(cond), "this loop never runs, because its `cond` is %s", shownExpr(cond)).
					Helped("a loop runs while its `cond` holds: change the condition, or remove the loop")
			case isLoop:
				f = p.Report(exprPlace(cond), "this loop never runs, because %s is false at the start", shownExpr(cond)).
					Helped("a loop runs while its `cond` holds: change the condition, or remove the loop")
			default:
				is, dead := "false", "then"
				if c.Taken {
					is, dead = "true", "else"
				}
				dead = syntax.Word(c.Node.Source(), dead)
				what := shownExpr(cond)
				if !readsCtx(c.Turn) {
					what = "this condition"
				}
				f = p.Report(exprPlace(cond), "%s is always %s here, so `%s` never runs", what, is, dead).
					Helped("change the condition, or keep only the arm that runs")
			}
			if c.Because != nil {
				f.relateTurn(*c.Because, "a run gets here only when "+p.describeTurn(*c.Because))
			} else if c.Declared != nil && c.Declared.Src != nil {
				f.blameSchema(c)
			}
		}
	},
}

// blameSchema explains a condition that is constant only by the author's word.
func (f *Finding) blameSchema(c dataflow.Constant) {
	f.relateSchema(c.Declared.Src, "this schema decides it")
	f.Helped("the engine does not enforce the schema: if this test is a guard, keep it, and loosen the schema or ignore this warning")
	if c.Lacks != "" {
		advice := "declare it there, or test another"
		if meant, ok := near.Suggest(c.Lacks, c.Declared.Keys()); ok {
			advice = "did you mean " + syntax.Quote(meant) + "?"
		}
		f.Helped("the schema has no key %s: %s", syntax.Quote(c.Lacks), advice)
		return
	}
	var texts []string
	values, _ := c.Declared.Values()
	for _, value := range values {
		texts = append(texts, value.Text)
	}
	blueprint.WalkExpr(blueprint.Input(c.Node), func(e blueprint.Expr) bool {
		if lit, ok := e.(*blueprint.Lit); ok && lit.Value.Is(syntax.String) && !slices.Contains(texts, lit.Value.Text) {
			if meant, ok := near.Suggest(lit.Value.Text, texts); ok {
				f.suggest(lit.Value, meant)
			}
		}
		return true
	})
}

// isEmptyGate reports whether cond is what a Lua pipeline makes of an empty `halt_on`.
func isEmptyGate(cond blueprint.Expr) (found bool) {
	blueprint.WalkExpr(cond, func(e blueprint.Expr) bool {
		logic, ok := e.(*blueprint.Logic)
		found = found || ok && len(logic.Args) == 0
		return ok
	})
	return found && conditionCalled(cond.Source()) != writtenCondition
}

func reviewLoop(body string) Example {
	return flowExample(yamlStep("reviewer", "$.patch", "$.review"), yamlLoop(yamlEquals("$.review", "BLOCKED"), body))
}

var loopNeverProgresses = &Rule{
	Name: "loop-never-progresses", Category: Suspicious,
	Summary: "Nothing in a loop changes what its `cond` reads.",
	Why: "Such a loop runs no round, or all `max` of them, whatever its agents achieve. Usually the step that decides is " +
		"missing from the body, or writes to another path. A write in a fanout's lane does not count: it never leaves the lane.",
	Examples: func() (bad, good Example) {
		return reviewLoop(yamlStep("fixer", "$.patch", "$.patch")),
			reviewLoop(yamlSeq(yamlStep("fixer", "$.patch", "$.patch"), yamlStep("reviewer", "$.patch", "$.review")))
	},
	Check: func(p *Pass) {
		for _, loop := range p.loops {
			reads := stuckReads(loop)
			if len(reads) == 0 || loop.Max < 2 || p.explained(loop.Cond) || !p.Flow.Before(loop.Body).Reached() {
				continue
			}
			path := reads[0].Path
			p.Report(exprPlace(loop.Cond), "nothing in this loop writes %s, so once it starts it runs all %d rounds",
				shownPath(path), loop.Max).
				Labelled("never changes").relateWriters(p.Flow.Writers(reads[0]), path, ", outside the loop").
				Helped("write %s in the loop's body", shownPath(path))
		}
	},
}

// stuckReads returns the reads of a loop's condition if the loop changes none of them.
func stuckReads(loop *blueprint.Loop) []*blueprint.PathExpr {
	const mostReads = 32
	var reads []*blueprint.PathExpr
	moves := false
	blueprint.WalkExpr(loop.Cond, func(e blueprint.Expr) bool {
		switch e := e.(type) {
		case *blueprint.PathExpr:
			reads = append(reads, e)
		case *blueprint.Extern, *blueprint.BadExpr:
			moves = true
		}
		return true
	})
	moves = moves || len(reads) > mostReads
	blueprint.Walk(loop, func(n blueprint.Node) bool {
		targets := blueprint.Targets(n)
		_, isFanout := n.(*blueprint.Fanout)
		if _, bad := n.(*blueprint.BadNode); bad {
			moves = true
		} else if isFanout {
			targets = targets[1:]
		}
		for _, target := range targets {
			e, ok := target.(*blueprint.PathExpr)
			moves = moves || !ok || slices.ContainsFunc(reads, func(read *blueprint.PathExpr) bool { return read.Path.Overlaps(e.Path) })
		}
		return !moves && !isFanout
	})
	if moves {
		return nil
	}
	return reads
}

var fanoutItemUnused = &Rule{
	Name: "fanout-item-unused", Category: Suspicious,
	Summary: "No lane of a fanout reads its item.",
	Why: "A lane is told which item is its own only through `bind`. If nothing reads that path, or a parent of it, every " +
		"lane makes the same agent calls on the same input. To run different agents side by side, branch on the item.",
	Examples: func() (bad, good Example) {
		return flowExample(yamlFanout(yamlStep("linter", "$.files", "$.report"))),
			flowExample(yamlFanout(yamlStep("linter", "$.file", "$.report")))
	},
	Check: func(p *Pass) {
		for _, fanout := range p.fanouts {
			bind, ok := fanout.Bind.(*blueprint.PathExpr)
			if !ok {
				continue
			}
			step := p.blindStep(fanout, bind.Path)
			if step == nil || p.explained(fanout.Items) || !p.Flow.Before(fanout.Body).Reached() {
				continue
			}
			if items, ok := fanout.Items.(*blueprint.Lit); ok && len(items.Value.Children) < 2 {
				continue
			}
			p.Report(bind.At, "no lane reads its item at %s, so every lane does the same work", shownPath(bind.Path)).
				Labelled("never read").Relate(exprPlace(step.In), "%s gets this in every lane", writerCalled(step)).
				Helped("pass %s to a step, or branch on it", shownPath(bind.Path))
		}
	},
}

// blindStep returns the first step of a fanout's lanes if nothing in them reads the item, or nil.
func (p *Pass) blindStep(fanout *blueprint.Fanout, bind blueprint.Path) *blueprint.Step {
	var first *blueprint.Step
	// The result of an inner fanout holds whole ctxs, and the item in them.
	const mostHolders = 32
	holders, seen := []blueprint.Path{bind}, false
	holdsItem := func(path blueprint.Path) bool { return slices.ContainsFunc(holders, path.Overlaps) }
	blueprint.Walk(fanout.Body, func(n blueprint.Node) bool {
		switch n := n.(type) {
		case *blueprint.Step:
			if first == nil {
				first = n
			}
		case *blueprint.BadNode:
			seen = true
		case *blueprint.Fanout:
			if out, ok := n.Out.(*blueprint.PathExpr); ok {
				holders = append(holders, out.Path)
			}
			seen = seen || len(holders) > mostHolders
		}
		blueprint.WalkExpr(blueprint.Input(n), func(e blueprint.Expr) bool {
			switch e := e.(type) {
			case *blueprint.PathExpr:
				seen = seen || holdsItem(e.Path) || p.faultAt(e) != nil && p.faultAt(e).Near != nil && holdsItem(*p.faultAt(e).Near)
			case *blueprint.BadExpr:
				seen = true
			case *blueprint.Lit:
				seen = seen || p.mayRead(e, holdsItem)
			}
			return !seen
		})
		return !seen
	})
	if seen {
		return nil
	}
	return first
}
