package rules

import (
	"cmp"

	"github.com/bpc/bpc/analysis/claims"
	"github.com/bpc/bpc/analysis/dataflow"
	"github.com/bpc/bpc/blueprint"
)

func commandExample(profile, template string) Example {
	return plannerExample(`
agents:
  - name: planner
    kind: subprocess` + profile + `
    runner: {backend: subprocess, template: cli}
subprocesses:
  - name: cli
    ` + indented(template, "    "))
}

const modelTemplate = `argv: [llm, --model, "{model}", "{prompt}"]`

var subprocessPlaceholderUnbound = &Rule{
	Name: "subprocess-placeholder-unbound", Category: Correctness,
	Summary: "A command template uses `{model}` or `{system_file}`, and the agent has nothing to fill it with.",
	Why: "The engine accepts the Blueprint, and the step then fails to start its command. " +
		"`{model}` comes from the runner's `overrides.model` or else `profile.model`, and `{system_file}` needs a `profile.system_prompt`.",
	Examples: func() (bad, good Example) {
		return commandExample("", modelTemplate), commandExample("\n    profile: {model: small}", modelTemplate)
	},
	Check: func(p *Pass) {
		type need struct {
			template *blueprint.Subprocess
			cwd      *blueprint.String
			name     string
		}
		var uses memo[need, *use]
		check := func(c command, name, lacks, help string) {
			cwd := cmp.Or(c.overrides.Cwd, c.template.Cwd)
			u := cmp.Or(
				uses.get(need{template: c.template, name: name}, func() *use { return firstUse(renderedStrings(c.template, nil), name) }),
				uses.get(need{cwd: cwd, name: name}, func() *use { return firstUse([]*blueprint.String{cwd}, name) }))
			if u != nil {
				p.ReportWithin(u.in.Src, u.from, u.to, "%s has no %s for `{%s}`, so its command fails to start",
					agentCalled(c.agent), lacks, name).
					Relate(agentPlace(c.agent), "this agent runs the template").Helped("%s", help).About(c.agent)
			}
		}
		for _, c := range p.commands {
			a := c.agent
			if c.template == nil || !p.isUsed(a) || len(c.overrides.Unread) > 0 || p.overridesUnknown(c) {
				continue
			}
			if c.overrides.Model == nil && (a.Profile == nil || a.Profile.Model == nil) && !profileUnknown(a, "model") {
				check(c, "model", "model", "set the agent's `profile.model`, or `overrides.model` in its runner")
			}
			if a.Prompt().String() == "" && !profileUnknown(a, "system_prompt") {
				check(c, "system_file", "prompt", "give the agent a `profile.system_prompt`, or a template without `{system_file}`")
			}
		}
	},
}

func (p *Pass) overridesUnknown(c command) bool {
	return c.name != nil && p.bindingOf(c.agent).runner.Unknown("overrides")
}

// WorkDirUser returns the first agent of a step whose command cannot start unless the launch gives a folder, or nil.
func WorkDirUser(b *blueprint.Blueprint, names *claims.StepNaming, flow *dataflow.Flow) *blueprint.Agent {
	p := &Pass{Facts: Facts{Blueprint: b, Names: names, Flow: flow}}
	p.buildLookups()
	var uses memo[*blueprint.Subprocess, *use]
	for _, c := range p.commands {
		if c.template != nil && c.overrides.Cwd == nil && p.isUsed(c.agent) &&
			uses.get(c.template, func() *use { return firstUse(renderedStrings(c.template, c.template.Cwd), "work_dir") }) != nil {
			return c.agent
		}
	}
	return nil
}
