package rules

import (
	"slices"
	"strings"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/near"
	"github.com/bpc/bpc/internal/syntax"
)

var namedRunnerExample = operatorExample.with("runner: {backend: ws_operator, variant: claude}", `runner_ref: claude
runners:
  - {name: claude, runner: {backend: ws_operator, variant: claude}}`)

var boundAgentResolution = &Rule{
	Name: "bound-agent-resolution", Category: Correctness, Standing: Refused, Hides: HidesFindings,
	Summary: "The `runner_ref` or `default_runner` that an agent falls to names no entry of `runners`.",
	Why: "An agent's runner is the first of its `runner`, its `runner_ref`, its `profile.worker_binding` and the Blueprint's " +
		"`default_runner`. The engine checks the name that an agent arrives at, even for an agent that no step uses.",
	Examples: func() (bad, good Example) {
		return namedRunnerExample.with("runner_ref: claude", "runner_ref: cluade"), namedRunnerExample
	},
	Check: func(p *Pass) {
		defaultReported := false
		for _, a := range p.Blueprint.Agents {
			ref := p.bindingOf(a).ref
			isDefault := ref == p.Blueprint.DefaultRunner
			if ref == nil || !p.runners.Lacks(ref.Text) || isDefault && defaultReported {
				continue
			}
			f := p.runners.advise(p.Report(ref.Src, "no runner is named %s", syntax.Quote(ref.Text)).About(a), ref.Src)
			if isDefault {
				defaultReported = true
				f.Relate(agentPlace(a), "%s has no runner of its own", agentCalled(a))
			}
		}
	},
}

var workerBindingMissing = &Rule{
	Name: "worker-binding-missing", Category: Contract, Standing: ServerRefused,
	Summary: "An operator agent has no `ws_operator` or `ws_claude_code` runner.",
	Why: "The runner tells the operator which worker variant to start, and the engine's server refuses an operator agent " +
		"without one. Give the agent a `runner`, or a `runner_ref` to one that agents share. A host that runs operators in its " +
		"own process may need none: lower the rule there with `--allow` or in `bpc.yaml`.",
	Examples: func() (bad, good Example) {
		return operatorExample.with("\n    runner: {backend: ws_operator, variant: claude}", ""), operatorExample
	},
	Check: func(p *Pass) {
		for _, a := range p.Blueprint.Agents {
			// An agent that is set up as another kind has an error that says so.
			if a.Kind != blueprint.AgentOperator || p.likelyKind(a) != "" {
				continue
			}
			b := p.bindingOf(a)
			switch backend := b.backend(); {
			case b.unknown, backend == blueprint.BackendWSOperator, backend == blueprint.BackendWSClaudeCode:
			case backend == blueprint.BackendSubprocess && (workerBinding(a) != nil || profileUnknown(a, "worker_binding")):
			case b.runner == nil:
				p.reportNoRunner(a)
			default:
				p.Report(agentPlace(a), "%s is of kind `operator`, which the backend `%s` cannot serve", agentCalled(a), backend).About(a).
					Relate(b.runner.Src.Get("backend"), "its runner").
					Helped("give it a runner with the backend `ws_operator` or `ws_claude_code`, or change its kind")
			}
		}
	},
}

func (p *Pass) reportNoRunner(a *blueprint.Agent) {
	f := p.Report(agentPlace(a), "%s is of kind `operator` but has no runner", agentCalled(a)).About(a).
		Helped("give it a `runner` with the backend `ws_operator` and a `variant`, or a `runner_ref` to one")
	if a.Profile == nil || !a.Profile.Extras.Is(syntax.Object) || a.Profile.Src.Span.File == a.Src.Span.File {
		return
	}
	for _, member := range a.Profile.Extras.Children {
		if meant, ok := near.Suggest(member.Key, []string{"worker_binding"}); ok {
			f.Related = append(f.Related, diag.Related{Span: member.KeySpan, Message: "the engine does not read this key"})
			f.suggestKey(member, meant)
			return
		}
	}
}

var legacyWorkerBinding = &Rule{
	Name: "legacy-worker-binding", Category: Migration,
	Summary: "An agent's runner comes from `profile.worker_binding`.",
	Why: "`worker_binding` is the old way to name a worker variant. It acts as a `ws_claude_code` runner with the profile's " +
		"tools. Declare that runner instead, and list the tools in it, since a runner's tools replace the profile's.",
	Examples: func() (bad, good Example) {
		return operatorExample.with("runner: {backend: ws_operator, variant: claude}", "profile: {worker_binding: claude}"),
			operatorExample.with("ws_operator", "ws_claude_code")
	},
	Check: func(p *Pass) {
		for _, a := range p.Blueprint.Agents {
			if legacy := workerBinding(a); legacy != nil && p.bindingOf(a).legacy != nil {
				p.ReportKey(legacy.Src, "%s gets its runner from `worker_binding`, which is the old way", agentCalled(a)).About(a).
					Helped("in the Blueprint, give it a `runner` with the backend `ws_claude_code`, the variant %s and its `tools`",
						syntax.Quote(legacy.Text))
			}
		}
	},
}

const strictBinding = "\nstrategy: {strict_binding: true}"

var strictBindingWithoutRunners = &Rule{
	Name: "strict-binding-without-runners", Category: Suspicious,
	Summary: "`strategy.strict_binding` is set, and no agent has a runner that it applies to.",
	Why: "`strict_binding` makes a launch fail unless the host vouches for each runner. " +
		"With no runner, or only `subprocess` ones, it checks nothing.",
	Examples: func() (bad, good Example) {
		return plannerExample(plainPlanner + strictBinding),
			operatorExample.with("\noperators:", strictBinding+"\noperators:")
	},
	Check: func(p *Pass) {
		b := p.Blueprint
		if b.Strategy.StrictBinding && !p.agents.Incomplete && !slices.ContainsFunc(b.Agents, func(a *blueprint.Agent) bool {
			bound := p.bindingOf(a)
			return bound.unknown || bound.needsHost()
		}) {
			p.ReportKey(b.Strategy.Src.Get("strict_binding"),
				"`strict_binding` checks nothing, since no agent has a runner that a host provides").
				Helped("give the agents their runners, or remove it")
		}
	},
}

var bindingRequirementsInfo = &Rule{
	Name: "binding-requirements-info", Category: Contract, Standing: OptInInfo,
	Summary: "Lists the variant, tools and model that an agent needs from its host.",
	Why:     "This is not a mistake. Switch it on to see what whoever hosts the Blueprint must provide for each agent that has a runner.",
	Examples: func() (bad, good Example) {
		return operatorExample, plannerExample(plainPlanner)
	},
	Check: func(p *Pass) {
		for _, a := range p.Blueprint.Agents {
			if !p.Levels.askedFor(p.rule, a) {
				continue
			}
			if b := p.bindingOf(a); b.needsHost() {
				p.Report(agentPlace(a), "%s needs from its host: %s", agentCalled(a), requirements(a, b)).About(a)
			}
		}
	},
}

func requirements(a *blueprint.Agent, b binding) string {
	needs := []string{"the backend `" + string(b.backend()) + "`"}
	variant := b.legacy
	if b.runner != nil {
		variant = b.runner.Variant
	}
	if variant != nil {
		needs = append(needs, "the variant "+syntax.Quote(variant.Text))
	}
	for _, tool := range grantedTools(a, b) {
		needs = append(needs, "the tool "+syntax.Quote(tool.Text))
	}
	if a.Profile != nil && a.Profile.Model != nil {
		needs = append(needs, "the model "+syntax.Quote(a.Profile.Model.Text))
	}
	return strings.Join(needs, ", ")
}
