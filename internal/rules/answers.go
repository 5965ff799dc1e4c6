package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/syntax/edit"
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
			f := p.Report(v.Ref.Src, "nothing tests the verdict of %s, so %s runs whatever it answers", writerCalled(v.Step), writerCalled(v.next)).
				About(v.agent).Relate(v.test.path.At, "another step of %s is tested here", agentCalled(v.agent)).
				Helped("test %s in a `branch`, or pass it on", shownPath(v.path))
			if maker := syntax.MakerOf(v.Src); maker.Is(syntax.OptionNone) && maker.Stage.Fixes == nil {
				f.Helped("add `gate = true` to the stage, or pass its answer on with `B.from`")
			}
		}
	},
}

// An ignoredVerdict is a step whose verdict, at path, is never read. The test is of another step of its agent.
type ignoredVerdict struct {
	dispatch
	path blueprint.Path
	test *comparison
	next *blueprint.Step
}

func (p *Pass) ignoredVerdicts() (found []ignoredVerdict) {
	steps, tests := map[*blueprint.Agent]int{}, map[*blueprint.Agent]*comparison{}
	for _, d := range p.dispatches {
		if d.agent != nil && d.agent.Verdict != nil {
			steps[d.agent]++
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
	p.eachDispatch(func(d dispatch, after *continuation) {
		a, test := d.agent, tests[d.agent]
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
	return slices.DeleteFunc(found, func(v ignoredVerdict) bool { return !tested[v.agent] || !p.Flow.Before(v.Step).Reached() })
}

var fixedDraft = luaPipeline(`
    B.stage "draft" { agent = "writer" },
    B.stage "review" {
      agent = "judge", input = B.from "draft",
      retry = { max = 2, fix = B.stage "fix" { agent = "writer", input = B.from "review", out = "$.draft" } },
    },
    halt_on = { "BLOCKED" },`)

var fixDiscarded = &Rule{
	Name: "fix-discarded", Category: Suspicious,
	Summary: "A retry judges the same answer again, because the fix goes where nothing reads it.",
	Why: "A fixer writes to its own `out`, and the judge goes on reading the first answer. Every round judges the same text, and " +
		"the steps after it get the unfixed one. Let the fixer write to the path that is judged. Nothing is said of a fixer " +
		"that may edit files instead: a command, a script, or an agent with tools other than those that only read.",
	Examples: func() (bad, good Example) {
		return fixedDraft.with(`, out = "$.draft"`, ""), fixedDraft
	},
	Check: func(p *Pass) {
		for _, r := range p.idleRetries() {
			if r.discards {
				p.reportDiscardedFix(r)
			}
		}
	},
}

// An idleRetry is a loop in which nothing writes what its judge reads.
type idleRetry struct {
	loop         *blueprint.Loop
	judge, fixer *blueprint.Step
	judged       *blueprint.PathExpr
	// author is the step whose answer is judged, or nil.
	author *blueprint.Step
	// discards is set if the fixer's work is certainly lost.
	discards bool
}

// idleRetries returns those whose fixers' answers are not read in the loop.
func (p *Pass) idleRetries() (found []idleRetry) {
	if len(p.loops) == 0 || p.wiringInDoubt() {
		return nil
	}
	fixers := map[*blueprint.Step]int{}
	for _, loop := range p.loops {
		if r, steps := p.idleRetry(loop); r.fixer != nil {
			for _, step := range steps {
				fixers[step] = len(found)
			}
			found = append(found, r)
		}
	}
	if found == nil {
		return nil
	}
	p.eachDispatch(func(d dispatch, after *continuation) {
		if i, ok := fixers[d.Step]; ok && (p.mayEditFiles(d.agent) || p.fateOf(d.Out.(*blueprint.PathExpr).Path, after).read) {
			found[i].discards = false
		}
	})
	return found
}

// idleRetry also returns the steps that are not tested. Its fixer is nil if the loop is no idle retry.
func (p *Pass) idleRetry(loop *blueprint.Loop) (r idleRetry, fixers []*blueprint.Step) {
	const mostNodes = 64 // the search is quadratic
	var nodes []blueprint.Node
	blueprint.Walk(loop, func(n blueprint.Node) bool {
		nodes = append(nodes, n)
		return len(nodes) <= mostNodes
	})
	if len(nodes) > mostNodes || len(nodes) < 3 {
		return idleRetry{}, nil
	}
	r.loop = loop
	for _, n := range nodes {
		step, isStep := n.(*blueprint.Step)
		if _, bad := n.(*blueprint.BadNode); bad {
			return idleRetry{}, nil
		} else if !isStep {
			continue
		}
		out, hasOut := step.Out.(*blueprint.PathExpr)
		in, hasIn := step.In.(*blueprint.PathExpr)
		isRead := func(n blueprint.Node) bool { return n != step && p.mayRead(blueprint.Input(n), out.Path.Overlaps) }
		switch {
		case !hasOut:
			return idleRetry{}, nil
		case !slices.ContainsFunc(nodes, isRead):
			r.fixer, fixers = step, append(fixers, step)
		case isRead(loop) && hasIn && !slices.ContainsFunc(nodes, func(n blueprint.Node) bool { return mayWrite(n, in.Path) }):
			r.judge, r.judged = step, in
		default:
			return idleRetry{}, nil
		}
	}
	if r.judge == nil || r.fixer == nil || !p.Flow.Before(loop.Body).Reached() {
		return idleRetry{}, nil
	}
	for _, writer := range p.Flow.Writers(r.judged) {
		if step, ok := writer.(*blueprint.Step); ok {
			r.author, r.discards = step, true
		}
	}
	return r, fixers
}

func mayWrite(n blueprint.Node, path blueprint.Path) bool {
	return slices.ContainsFunc(blueprint.Targets(n), func(target blueprint.Expr) bool {
		e, ok := target.(*blueprint.PathExpr)
		return !ok || e.Path.Overlaps(path)
	})
}

var readingTools = []string{"Read", "Grep", "Glob", "LS", "WebFetch", "WebSearch", "NotebookRead", "TodoWrite"}

// mayEditFiles reports whether an agent can do its work on files, and not in its answer.
func (p *Pass) mayEditFiles(a *blueprint.Agent) bool {
	if a == nil || a.Kind == "" || a.Kind == blueprint.AgentSubprocess || a.Spec.Get("script_path") != nil || profileUnknown(a, "tools") {
		return true
	}
	edits := func(tool *blueprint.String) bool {
		return !slices.Contains(readingTools, tool.Text) && !strings.HasPrefix(tool.Text, mcpPrefix)
	}
	b := p.bindingOf(a)
	return b.unknown || slices.ContainsFunc(grantedTools(a, b), edits) || a.Profile != nil && slices.ContainsFunc(a.Profile.Tools, edits)
}

func (p *Pass) reportDiscardedFix(r idleRetry) {
	out, judged := r.fixer.Out.(*blueprint.PathExpr), r.judged.Path
	f := p.Report(out.At, "nothing reads the answer of %s, so every round judges the same %s", writerCalled(r.fixer), shownPath(judged)).
		About(p.agents.get(r.fixer.Ref.String())).Labelled("the fix goes to %s", shownPath(out.Path)).
		Relate(r.judged.At, "%s reads the first answer again", writerCalled(r.judge))
	help, redirect := r.advice()
	if f.Helped("%s; or, if the fixer edits files, list its `tools`", help); !redirect {
		return
	}
	agent := r.fixer.Ref.Src
	if maker := syntax.MakerOf(r.fixer.Src); maker == nil || edit.Editable(out.At) {
		f.guessText(out.At, judged.String())
	} else if out.At.Span == maker.Stage.IDSpan && isAgentOption(agent, maker.Stage) { // the stage has no `out`
		after := agent.Span.File.Span(agent.Span.End, agent.Span.End)
		f.Guess("write to "+shownPath(judged), diag.Edit{Span: after, NewText: ", out = " + edit.Quote(syntax.Lua, judged.String(), `""`)})
	}
}

// isAgentOption reports whether n is written in the stage, as the whole of `agent = "…"`.
func isAgentOption(n *syntax.Node, stage *syntax.Stage) bool {
	if !edit.Editable(n) || !syntax.Covers(stage.Span, n.Span) {
		return false
	}
	before := n.Span.File.Text[stage.Span.Start:n.Span.Start]
	return strings.HasSuffix(strings.TrimRight(before, " ="), "agent")
}

// advice says how the judge gets the fix, and whether it is enough to change the fixer's `out`.
func (r idleRetry) advice() (help string, redirect bool) {
	judged := r.judged.Path
	// Two agents that write one top-level path would both claim its name.
	if len(judged.Keys) == 1 && r.author != nil && r.author.Ref.String() != r.fixer.Ref.String() {
		return fmt.Sprintf("make %s the `out` of both %s and the fixer, and read that in place of %s",
			shownPath(judged.Child("text")), writerCalled(r.author), shownPath(judged)), false
	}
	return fmt.Sprintf("make %s the fixer's `out`", shownPath(judged)), true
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
			if told[r.fixer] = r.discards; !r.discards && syntax.MakerOf(r.loop.Src).Is(syntax.OptionRetry) {
				told[r.fixer] = true
				help, _ := r.advice()
				p.Report(exprPlace(r.fixer.Out), "the next round reads nothing that %s writes", writerCalled(r.fixer)).
					About(p.agents.get(r.fixer.Ref.String())).Relate(r.judged.At, "%s reads this, unchanged", writerCalled(r.judge)).
					Helped("%s; or, if the fixer works on files, allow this rule for its agent", help)
			}
		}
		replaceable := p.replaceableTargets()
		p.eachDispatch(func(d dispatch, after *continuation) {
			out, ok := d.Out.(*blueprint.PathExpr)
			if !ok || told[d.Step] || !replaceable(out) {
				return
			}
			if fate := p.fateOf(out.Path, after); !fate.read && fate.replacedBy != nil && p.Flow.Before(d.Step).Reached() {
				p.Report(out.At, "the answer of %s is replaced before anything reads it", writerCalled(d.Step)).About(d.agent).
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
