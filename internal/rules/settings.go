package rules

import (
	"slices"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/near"
	"github.com/bpc/bpc/internal/shape"
	"github.com/bpc/bpc/internal/symbols"
	"github.com/bpc/bpc/internal/syntax"
)

var ignoredSetting = &Rule{
	Name: "ignored-setting", Category: Suspicious,
	Summary: "The engine accepts a setting and then does not use it.",
	Why: "The engine passes over each of these without a word:\n\n" +
		"- a `hints.per_agent` key that names no agent;\n" +
		"- a second entry of one name in `metas`, `runners`, `operators` or `subprocesses`;\n" +
		"- `runner_ref` beside `runner`;\n" +
		"- a key in `spec`, or in an agent file's front matter, that is a near miss of one that is read;\n" +
		"- `$in` in an input with no `$step_meta`;\n" +
		"- YAML's `<<` where any key is taken, as in `spec`: nothing is merged;\n" +
		"- a `submit_format` other than `json` or `text`, or one that the agent's context policy filters out;\n" +
		"- an `allow_file_submit` that is not a boolean, or either key outside a block of context;\n" +
		"- an `agent_block` agent's tool `mcp__S__x`, with no server `S` in `spec.mcp_servers`.",
	Examples: func() (bad, good Example) {
		return plannerExample(plainPlanner + "\nhints:\n  per_agent:\n    planer: {retries: 2}"),
			plannerExample(plainPlanner + "\nhints:\n  per_agent:\n    planner: {retries: 2}")
	},
	Check: func(p *Pass) {
		for _, hint := range p.Blueprint.Hints.PerAgent {
			// If a step has the name too, the agent is what is missing.
			if p.agents.Lacks(hint.Key) && p.Names.Entry(hint.Key) == nil {
				f := p.ReportKey(hint, "no agent is named %s, so these hints are not used", syntax.Quote(hint.Key)).
					Helped("use an agent's name as the key, or remove them")
				if meant := p.agents.suggest(hint.Key); meant != "" {
					f.suggestKey(hint, meant)
				}
			}
		}
		p.checkSchemaKeys()
		reportRepeats(p, p.metas, "replaces the earlier one")
		reportRepeats(p, p.runners, "is not used")
		reportRepeats(p, p.operators, "is not used")
		reportRepeats(p, p.templates, "is not used")
		for _, a := range p.Blueprint.Agents {
			if a.Runner != nil && a.RunnerRef != nil {
				p.ReportKey(a.RunnerRef.Src, "`runner_ref` is not used, since %s also has a `runner`", agentCalled(a)).
					Relate(a.Runner.Src, "this wins").Helped("remove one of them").About(a)
			}
			p.checkSpecKeys(a)
			p.checkSubmitFormat(a)
		}
		for _, d := range p.dispatches {
			p.checkEnvelope(d)
		}
		p.checkMergeKeys()
		p.checkSubmitSettings()
		p.checkMCPServers()
		p.checkFrontMatterKeys()
	},
}

func reportRepeats[T any](p *Pass, r *registry[T], fate string) {
	for _, repeat := range r.Repeats {
		name := r.NameOf(repeat)
		p.Report(name.Src, "this second entry of `%s` named %s %s", r.Kind.ListKey(), syntax.Quote(name.Text), fate).
			Relate(r.NameOf(r.Get(name.Text)).Src, "the first is here").Helped("rename one of them, or remove it")
	}
}

func (p *Pass) checkSpecKeys(a *blueprint.Agent) {
	own, reads := p.specShapeOf(a), shape.Spec(string(a.Kind))
	if own == nil || !a.Spec.Is(syntax.Object) {
		return
	}
	satisfied := own.satisfied(a.Spec)
	for _, member := range a.Spec.Children {
		if reads.Field(member.Key) != nil {
			continue
		}
		for _, field := range reads.Fields {
			// A slip in a key that is needed is an error already.
			if near.Typo(member.Key, field.Key) && (satisfied || !slices.Contains(own.needs, field.Key)) {
				p.ReportKey(member, "an agent of kind `%s` does not read %s from its `spec`", a.Kind, syntax.Quote(member.Key)).
					suggestKey(member, field.Key).About(a)
				break
			}
		}
	}
}

func (p *Pass) checkSubmitFormat(a *blueprint.Agent) {
	const field = submitFormatKey
	policy, _ := p.policyOf(a)
	filter := p.filterOf(policy, field)
	if filter == nil {
		return
	}
	var setting *syntax.Node
	if a.Meta != nil {
		setting = a.Meta.Ctx.Get(field)
	}
	// To exclude a shared setting by name is a way to opt out of it.
	if setting == nil && filter.Kind == syntax.Array {
		setting = p.sharedSubmitFormat(a)
	}
	if setting != nil {
		p.ReportKey(setting, "`submit_format` has no effect on %s, since its context policy filters it out", agentCalled(a)).
			Relate(filter, "filtered out here").Helped("let `submit_format` through in the policy").About(a)
	}
}

// sharedSubmitFormat returns the setting that the agent gets from `metas` or `default_agent_ctx`.
func (p *Pass) sharedSubmitFormat(a *blueprint.Agent) *syntax.Node {
	in := func(ctx *syntax.Node) *syntax.Node {
		return p.submitFormats.get(ctx, func() *syntax.Node { return ctx.Get("submit_format") })
	}
	if a.Meta != nil && a.Meta.MetaRef != nil && len(p.metas.Repeats) == 0 {
		if meta := p.metas.Get(a.Meta.MetaRef.Text); meta != nil && in(meta.Ctx) != nil {
			return in(meta.Ctx)
		}
	}
	return in(p.Blueprint.DefaultAgentCtx)
}

func (p *Pass) checkEnvelope(d symbols.Dispatch) {
	input := d.LiteralInput()
	inner := input.Get(blueprint.InKey)
	if inner == nil || input.Get(blueprint.StepMetaKey) != nil {
		return
	}
	f := p.ReportKey(inner, "`$in` is not unwrapped without `$step_meta`, so the agent gets the whole object").
		Helped("pass the value itself, or add `$step_meta`").About(d.Agent)
	for _, member := range input.Children {
		if meant, ok := near.Suggest(member.Key, []string{blueprint.StepMetaKey}); ok {
			f.Relate(member, "this is not `$step_meta`").suggestKey(member, meant)
			break
		}
	}
}

var unusedAgent = &Rule{
	Name: "unused-agent", Category: Style,
	Summary: "No step and no audit names an agent.",
	Why: "The agent never runs: either a step is missing, or the agent is left over. " +
		"Nothing is said while a step's `ref` does not resolve, since that step may mean it.",
	Examples: func() (bad, good Example) {
		return plannerExample(plainPlanner + "\n  - {name: reviser, kind: rust_fn, spec: {fn_id: identity}}"),
			plannerExample(plainPlanner)
	},
	Check: func(p *Pass) {
		if p.unresolved > 0 || p.Blueprint.Unknown("audits") || p.readerRaised(dslNilHole, dslUnknownKey, dslLuaOperator) {
			return
		}
		for name := range p.audited {
			if p.agents.Get(name) == nil {
				return
			}
		}
		for _, a := range p.Blueprint.Agents {
			if a.Name != nil && !p.isUsed(a) && p.agents.Get(a.Name.Text) == a && !p.lostNodes.mayName(a.Name.Text) {
				p.Report(a.Name.Src, "no step or audit uses %s", agentCalled(a)).Helped("add a step that dispatches it, or remove it").
					About(a)
			}
		}
	},
}
