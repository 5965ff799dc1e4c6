package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/symbols"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/syntax/edit"
)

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
	p.eachDispatch(func(d symbols.Dispatch, after *continuation) {
		if i, ok := fixers[d.Step]; ok && (p.mayEditFiles(d.Agent) || p.fateOf(d.Out.(*blueprint.PathExpr).Path, after).read) {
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
		About(p.agents.Get(r.fixer.Ref.String())).Labelled("the fix goes to %s", shownPath(out.Path)).
		Relate(r.judged.At, "%s reads the first answer again", writerCalled(r.judge))
	help, redirect := r.advice()
	f.Helped("%s; or, if the fixer edits files, list its `tools`", help)
	if !redirect {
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
