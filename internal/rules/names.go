package rules

import (
	"strings"
	"unicode"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/near"
	"github.com/bpc/bpc/internal/syntax"
)

var projectionNameUnsafe = &Rule{
	Name: "projection-name-unsafe", Category: Suspicious,
	Summary: "A step's name does not make a file of its own in the task's folder.",
	Why: "A step's output is saved as `<name>.md`, where the name is its agent's `meta.projection_name` or else its `ref`. The " +
		"engine uses the name as it is: one with `/` or `\\` lands in another folder, `_ctx` replaces the file of the whole " +
		"ctx, and an empty one or one with a control character is hard to find.",
	Examples: func() (bad, good Example) {
		return plannerExample(plainPlanner + "\n    meta: {projection_name: plans/first}"),
			plannerExample(plainPlanner + "\n    meta: {projection_name: first-plan}")
	},
	Check: func(p *Pass) {
		for _, a := range p.Blueprint.Agents {
			name, help := a.ProjectionName(), "choose a plain file name"
			if name == nil {
				name, help = a.Name, "rename the agent, or give it a plain file name as `meta.projection_name`"
			}
			if name == nil {
				continue
			}
			harm := harmOfFileName(name.Text)
			if harm == "" || a.Name == nil || p.agents.Get(a.Name.Text) != a ||
				p.Names.Entry(a.Name.Text) == nil || metaUnknown(a, "projection_name") {
				continue
			}
			p.Report(name.Src, "this step's output is saved as %s, %s", syntax.Quote(name.Text+".md"), harm).Helped("%s", help).About(a)
		}
	},
}

func harmOfFileName(name string) string {
	switch {
	case name == "":
		return "a hidden file with no name"
	case name == "_ctx":
		return "which replaces the file of the whole ctx"
	case strings.ContainsAny(name, `/\`):
		return "which lies in another folder"
	case strings.ContainsFunc(name, unicode.IsControl):
		return "a name with a control character"
	}
	return ""
}

var dirTemplateUnknownPlaceholder = &Rule{
	Name: "dir-template-unknown-placeholder", Category: Suspicious,
	Summary: "`dir_template` has a placeholder other than `{task_id}`.",
	Why: "The engine fills in only `{task_id}`. Anything else, " +
		"such as `{run_id}`, becomes a folder of that very name, braces included.",
	Examples: func() (bad, good Example) {
		return placedAt("out/{task_id}/{run_id}"), placedAt("out/{task_id}")
	},
	Check: func(p *Pass) {
		spec := p.Blueprint.ProjectionPlacement
		// Without {task_id} the template is an error, and another placeholder probably stands for it.
		if spec == nil || !strings.Contains(spec.DirTemplate.String(), "{task_id}") {
			return
		}
		template := spec.DirTemplate
		for h := range braced(template.Text) {
			if h.name != "task_id" && h.name != "" {
				p.ReportWithin(template.Src, h.from, h.to, "%s is not filled in, and becomes part of the folder's name",
					syntax.Quote(template.Text[h.from:h.to])).
					Helped("remove it: the only placeholder is `{task_id}`")
			}
		}
	},
}

var auditStepUnknown = &Rule{
	Name: "audit-step-unknown", Category: Suspicious,
	Summary: "An audit's `steps` has an entry that is neither a step's `ref` nor `*`.",
	Why: "The audit never runs for that entry. Only the `ref` of a step counts here: " +
		"not its `projection_name`, nor the key that it writes.",
	Examples: func() (bad, good Example) {
		return auditExample.with("steps: [planner]", "steps: [plan]"), auditExample
	},
	Check: func(p *Pass) {
		var refs *near.Index
		var meantByRefs map[string]bool
		for _, audit := range p.Blueprint.Audits {
			for _, entry := range audit.Steps {
				if entry.Text == blueprint.EveryStep || p.Names.Entry(entry.Text) != nil || p.lostNodes.mayName(entry.Text) {
					continue
				}
				if refs == nil {
					refs, meantByRefs = p.indexRefs()
				}
				if !meantByRefs[entry.Text] {
					p.reportAuditStep(entry, refs).About(p.agents.Get(audit.Agent.String()))
				}
			}
		}
	},
}

// indexRefs indexes the steps' refs, and lists the agents that misspelt ones stand for.
func (p *Pass) indexRefs() (*near.Index, map[string]bool) {
	var refs []string
	meant := map[string]bool{}
	for _, e := range p.Names.Entries() {
		refs = append(refs, e.Ref)
		if p.agents.misspelt(e.Ref) {
			meant[p.agents.suggest(e.Ref)] = true
		}
	}
	return near.NewIndex(refs), meant
}

func (p *Pass) reportAuditStep(entry *blueprint.String, refs *near.Index) *Finding {
	f := p.Report(entry.Src, "no step dispatches %s, so this audit never runs for it", syntax.Quote(entry.Text)).
		Helped("name the agent of a step, or write \"*\" for every step")
	if claims := p.Names.ClaimsOn(entry.Text); len(claims) > 0 {
		return f.Relate(claims[0].Src, "an audit does not know the step by this name").suggest(entry.Src, claims[0].Ref)
	}
	if meant, ok := refs.Suggest(entry.Text); ok {
		f.suggest(entry.Src, meant)
	}
	return f
}

var ctxRootOutput = &Rule{
	Name: "ctx-root-output", Category: Suspicious,
	Needs:   engineHas(blueprint.FeatureCtxRoot),
	Summary: "A step's `out` starts with `ctx`.",
	Why: "At run time `ctx.plan` is `$.plan`. But the engine's compiler compares paths as they are spelt, so the step does not " +
		"get the name `plan`, and conditions on `$.plan` are not checked against its verdict. Start the path with `$`.",
	Examples: func() (bad, good Example) {
		return plannerExample(plainPlanner).with("$.plan", "ctx.plan"), plannerExample(plainPlanner)
	},
	Check: func(p *Pass) {
		for _, d := range p.dispatches {
			if out, ok := d.Out.(*blueprint.PathExpr); ok && out.Path.Ctx {
				// A guess, since the checks that the step then meets may refuse the Blueprint.
				rooted := "$" + strings.TrimPrefix(out.At.Text, "ctx")
				p.Report(out.At, "`%s` starts with `ctx`, which hides this step's output from the engine's naming and verdict checks",
					syntax.Word(d.Src, "out")).
					Helped("write %s", syntax.Quote(rooted)).guessText(out.At, rooted).About(d.Agent)
			}
		}
	},
}
