package rules

import (
	"slices"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/syntax/edit"
)

// The rules in the host_ files are about what the engine's host needs to run an agent.

func scriptBesideOperator(plannerKeys, topKeys string) Example {
	return yamlExample(`
agents:
  - name: planner
    kind: operator
    spec: {operator_ref: main}`+plannerKeys+`
  - {name: checker, kind: rust_fn, spec: {fn_id: identity}}
operators:
  - name: main
runners:
  - {name: claude, runner: {backend: ws_operator, variant: claude}}`+topKeys,
		yamlStep("planner", "$.issue", "$.plan"), yamlStep("checker", "$.plan", "$.checked"))
}

var bindingTargetMissing = &Rule{
	Name: "binding-target-missing", Category: Correctness,
	Summary: "An agent falls to a `ws_operator` or `ws_claude_code` runner, and has no `spec.operator_ref`.",
	Why: "The engine compiles the Blueprint, but its server then refuses every launch: it asks an operator about each agent " +
		"with such a runner, whatever the agent's kind and whether or not a step uses it. Usually `default_runner` has reached " +
		"a script, since it applies to every agent with no runner of its own. Give the operator agents a `runner_ref` instead.",
	Examples: func() (bad, good Example) {
		return scriptBesideOperator("", "\ndefault_runner: claude"), scriptBesideOperator("\n    runner_ref: claude", "")
	},
	Check: func(p *Pass) {
		var reached []*blueprint.Agent
		for _, a := range p.Blueprint.Agents {
			if !p.lacksOperator(a) {
				continue
			}
			switch b := p.bindingOf(a); {
			case b.backend() != blueprint.BackendWSOperator && b.backend() != blueprint.BackendWSClaudeCode:
			case b.ref != nil && b.ref == p.Blueprint.DefaultRunner:
				reached = append(reached, a)
			default:
				p.reportOwnBinding(a, b)
			}
		}
		if len(reached) > 0 {
			p.reportDefaultBinding(reached)
		}
	},
}

// lacksOperator is false where a missing or empty `operator_ref` is an error already.
func (p *Pass) lacksOperator(a *blueprint.Agent) bool {
	if a.Kind == blueprint.AgentOperator && p.operators.Get("") == nil {
		return false
	}
	if ref := a.Spec.Get("operator_ref"); ref.Is(syntax.String) {
		return ref.Text == ""
	}
	unknown := a.Kind == "" || a.Unknown("spec") || a.Src.Get("name").Is(syntax.Invalid) || p.likelyKind(a) != ""
	return !unknown && a.Kind != blueprint.AgentOperator
}

const refusedLaunch = "so the engine's server refuses every launch"

func (p *Pass) reportOwnBinding(a *blueprint.Agent, b binding) {
	at := a.Src.Get("runner")
	if b.ref != nil {
		at = b.ref.Src
	} else if b.legacy != nil {
		at = b.legacy.Src
	}
	f := p.ReportKey(at, "%s has a `%s` runner but no `spec.operator_ref`, %s", agentCalled(a), b.backend(), refusedLaunch).About(a).
		Helped("remove `%s`: an agent of kind `%s` needs none. Or make it an `operator`, with a `spec.operator_ref`", at.Key, a.Kind)
	if a.Kind == blueprint.AgentOperator {
		f.Helped("give the operator a name, and put that in `spec.operator_ref`")
	}
}

func (p *Pass) reportDefaultBinding(reached []*blueprint.Agent) {
	name, who := p.Blueprint.DefaultRunner, agentCalled(reached[0])+", which has"
	if len(reached) > 1 {
		who = agentCalled(reached[0]) + " and " + syntax.Count(len(reached)-1, "other") + ", which have"
	}
	f := p.ReportKey(name.Src, "`default_runner` also reaches %s no `spec.operator_ref`, %s", who, refusedLaunch).About(reached[0]).
		Helped("remove `default_runner`, and give each operator agent the `runner_ref` %s", syntax.Quote(name.Text))
	for _, a := range reached[:min(len(reached), mostRelated)] {
		f.Relate(agentPlace(a), "this `%s` agent has no runner of its own", a.Kind)
	}
	if edits, ok := p.replaceDefaultRunner(); ok {
		f.Guess("use `runner_ref` instead", edits...)
	}
	for _, a := range reached {
		p.repeat(f, a)
	}
}

// replaceDefaultRunner moves the default runner's name to the agents that rightly fall to it.
func (p *Pass) replaceDefaultRunner() ([]diag.Edit, bool) {
	const mostAgents = 100 // each edit looks at the file's layout
	name := p.Blueprint.DefaultRunner
	served := slices.DeleteFunc(slices.Clone(p.Blueprint.Agents), func(a *blueprint.Agent) bool {
		return p.bindingOf(a).ref != name || p.lacksOperator(a)
	})
	if len(served) > mostAgents {
		return nil, false
	}
	written := map[*syntax.Node]*syntax.Node{}
	for _, ref := range p.References {
		written[ref.Value] = ref.Written
	}
	edits, ok := edit.Remove(name.Src)
	for _, a := range served {
		object := a.Src
		if written[object] != nil {
			object = written[object]
		}
		more, set := edit.Set(object, nil, edit.Str("runner_ref", name.Text))
		edits, ok = append(edits, more...), ok && set
	}
	// A Lua function that makes many agents is edited once.
	slices.SortFunc(edits, func(a, b diag.Edit) int { return a.Span.Start - b.Span.Start })
	return slices.Compact(edits), ok
}
