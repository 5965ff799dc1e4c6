package rules

import (
	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/syntax/lua"
)

var luaAgentExample = plannerExample(`
agents:
  - name: planner
    kind: lua
    spec:
      source: |
        if _PROMPT == "" then
          return { value = "nothing to plan", ok = false }
        end
        return { value = _PROMPT, ok = true }`)

var agentSourceSyntax = &Rule{
	Name: "agent-source-syntax", Category: Correctness,
	Summary: "A `lua` agent's `spec.source` is not Lua.",
	Why: "The engine first parses the code when a step dispatches the agent, so the run fails there, after the steps before " +
		"it have been paid for. In YAML, write the code under `|`: other styles join its lines, so that a comment takes the rest.",
	Examples: func() (bad, good Example) {
		return luaAgentExample.with("        end\n", ""), luaAgentExample
	},
	Check: func(p *Pass) {
		var problems memo[string, *diag.Diagnostic]
		for _, a := range p.Blueprint.Agents {
			if a.Kind != blueprint.AgentLua || !a.Spec.Get("source").Is(syntax.String) {
				continue
			}
			code := a.Spec.Get("source")
			problem := problems.get(code.Text, func() *diag.Diagnostic { return lua.SyntaxError(code.Text) })
			if problem == nil {
				continue
			}
			// The parser's message counts lines from the start of the code.
			line := problem.Span.File.Position(problem.Span.Start).Line
			f := p.ReportWithin(code, problem.Span.Start, problem.Span.End,
				"this agent's code does not parse, at its line %d: %s", line, problem.Message).About(a)
			f.Label, f.Help = problem.Label, problem.Help
			for _, related := range problem.Related {
				related.Span = syntax.Within(code, related.Span.Start, related.Span.End)
				f.Related = append(f.Related, related)
			}
		}
	},
}
