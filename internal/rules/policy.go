package rules

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bpc/bpc/analysis/claims"
	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/near"
	"github.com/bpc/bpc/internal/syntax"
)

// policyOf returns the agent's own context policy, else the default. It is nil if there is none, or if ok is false
// because a mistake hides it.
func (p *Pass) policyOf(a *blueprint.Agent) (policy *blueprint.ContextPolicy, ok bool) {
	switch {
	case a.Meta != nil && a.Meta.ContextPolicy != nil:
		policy = a.Meta.ContextPolicy
	case metaUnknown(a, "context_policy"), p.Blueprint.Unknown("default_context_policy"):
		return nil, false
	default:
		policy = p.Blueprint.DefaultContextPolicy
	}
	if policy != nil && policy.Unknown("include", "exclude") {
		return nil, false
	}
	return policy, true
}

func findText(list []*blueprint.String, text string) *blueprint.String {
	for _, s := range list {
		if s.Text == text {
			return s
		}
	}
	return nil
}

type policyField struct {
	policy *blueprint.ContextPolicy
	field  string
}

// filterOf returns the part of a policy that keeps a context field from the agent, or nil.
func (p *Pass) filterOf(policy *blueprint.ContextPolicy, field string) *syntax.Node {
	if policy == nil {
		return nil
	}
	return p.filters.get(policyField{policy, field}, func() *syntax.Node {
		if excluded := findText(policy.Exclude, field); excluded != nil {
			return excluded.Src
		}
		if policy.Include != nil && findText(policy.Include, field) == nil {
			return policy.Src.Get("include")
		}
		return nil
	})
}

func (p *Pass) stripsRoots(policy *blueprint.ContextPolicy) bool {
	return p.filterOf(policy, "work_dir") != nil && p.filterOf(policy, "project_root") != nil
}

func withPolicy(policy string) Example {
	return plannerExample(plainPlanner + "\n    meta:\n      context_policy: " + policy)
}

var contextPolicyStripsRoots = &Rule{
	Name: "context-policy-strips-projection-roots", Category: Suspicious,
	Summary: "An agent's context policy filters out both `work_dir` and `project_root`.",
	Why: "The engine writes a step's output to a file below one of those folders, and takes them from what the agent is told. " +
		"With neither, the file is not written. An `include` list filters out all that it does not name.",
	Examples: func() (bad, good Example) {
		return withPolicy("{include: [task_metadata]}"), withPolicy("{include: [task_metadata, work_dir]}")
	},
	Check: func(p *Pass) {
		var reported memo[*blueprint.ContextPolicy, *Finding]
		for _, a := range p.Blueprint.Agents {
			if policy, _ := p.policyOf(a); p.stripsRoots(policy) {
				p.repeat(reported.get(policy, func() *Finding { return p.reportStrippedRoots(policy).About(a) }), a)
			}
		}
	},
}

func (p *Pass) reportStrippedRoots(policy *blueprint.ContextPolicy) *Finding {
	const message = "this policy filters out both `work_dir` and `project_root`, so a step's output is saved to no file"
	for _, field := range policy.Include {
		meant, ok := near.Suggest(field.Text, []string{"work_dir", "project_root"})
		if ok && p.filterOf(policy, meant).Kind == syntax.Array {
			return p.Report(field.Src, message).suggest(field.Src, meant)
		}
	}
	return p.ReportKey(policy.Src, message).Helped("let one of them through")
}

var projectionRootSeedMissing = &Rule{
	Name: "projection-root-seed-missing", Category: Contract,
	Needs:   func(f *Facts) bool { return f.WorkDir != nil || f.ProjectRoot != nil },
	Summary: "The launch gives no folder that an agent's context policy lets through.",
	Why: "With `--work-dir` or `--project-root`, bpc knows the launch's folders. If the agent's policy filters out each one " +
		"that is given and not empty, its output is saved to no file.",
	Examples: func() (bad, good Example) {
		return withPolicy("{include: [project_root]}").launchedIn("work"),
			withPolicy("{include: [project_root, work_dir]}").launchedIn("work")
	},
	Check: func(p *Pass) {
		var given []string
		if p.WorkDir != nil && *p.WorkDir != "" {
			given = append(given, "work_dir")
		}
		if p.ProjectRoot != nil && *p.ProjectRoot != "" {
			given = append(given, "project_root")
		}
		for _, a := range p.Blueprint.Agents {
			switch policy, ok := p.policyOf(a); {
			case !ok, p.stripsRoots(policy):
			case len(given) == 0:
				p.Report(cmp.Or(p.Blueprint.Src.Get("id"), p.Blueprint.Src),
					"the launch's folder is empty, so no step's output is saved to a file").
					Helped("give `--work-dir` or `--project-root` a folder").About(a)
			case !slices.ContainsFunc(given, func(field string) bool { return p.filterOf(policy, field) == nil }):
				p.Report(p.filterOf(policy, given[0]),
					"this filters out `%s`, the launch's only folder, so a step's output is saved to no file", given[0]).
					Helped("let `%s` through, or launch with the other folder too", given[0]).About(a)
			}
		}
	},
}

var contextStepUnknown = &Rule{
	Name: "context-step-unknown", Category: Suspicious,
	Summary: "A context policy's `steps` or `steps_exclude` has an entry that names no step.",
	Why: "The entry matches nothing, so the agent misses an output or sees one that it should not. These lists may also name " +
		"parts, such as `plan.md`, and `audit:<ref>`, so only three things are reported: a near miss of a step's name, a " +
		"parent that several steps write under, and `*`, which is not a wildcard here.",
	Examples: func() (bad, good Example) {
		return withPolicy("{steps_exclude: [planer]}"), withPolicy("{steps_exclude: [planner]}")
	},
	Check: func(p *Pass) {
		if p.agents.Incomplete {
			return
		}
		var names *near.Index
		var projected map[string]*blueprint.Agent
		check := func(policy *blueprint.ContextPolicy, a *blueprint.Agent) {
			if policy == nil {
				return
			}
			for _, entry := range slices.Concat(policy.Steps, policy.StepsExclude) {
				if _, resolves := p.Names.Resolve(entry.Text); resolves || p.lostNodes.mayName(entry.Text) {
					continue
				}
				if names == nil {
					names, projected = near.NewIndex(p.stepNames()), p.agentsByProjectionName()
				}
				if owner := projected[entry.Text]; owner != nil && p.lostNodes.mayName(owner.Name.Text) {
					continue
				}
				if f := p.reportContextStep(entry, names); f != nil {
					f.About(a)
				}
			}
		}
		check(p.Blueprint.DefaultContextPolicy, nil)
		for _, a := range p.Blueprint.Agents {
			if a.Meta != nil {
				check(a.Meta.ContextPolicy, a)
			}
		}
	},
}

// stepNames lists the names that resolve, but for those of steps with a mistake of their own.
func (p *Pass) stepNames() []string {
	var names []string
	for _, e := range p.Names.Entries() {
		if a := p.agents.Get(e.Ref); a == nil || metaUnknown(a, "projection_name") {
			continue
		}
		names = append(names, e.Aliases...)
		if e.Declared {
			names = append(names, e.Canonical)
		}
	}
	return names
}

func (p *Pass) reportContextStep(entry *blueprint.String, names *near.Index) *Finding {
	name := syntax.Quote(entry.Text)
	if entry.Text == "*" {
		return p.Report(entry.Src, "\"*\" is not a wildcard in a context policy, and matches no step").
			Helped("leave `steps` out for every step, or make it an empty list for none")
	}
	if dropped := p.Names.ClaimsOn(entry.Text); len(dropped) > 0 {
		f := p.Report(entry.Src, "%s names no step, since several steps write under it", name)
		// The claims are grouped by step, and at least two steps have one.
		for _, c := range []*claims.Claim{dropped[0], dropped[len(dropped)-1]} {
			f.Relate(c.Src, "step %s writes here", syntax.Quote(c.Ref))
		}
		return f.Helped("list the steps themselves, such as %s and %s",
			syntax.Quote(dropped[0].Ref), syntax.Quote(dropped[len(dropped)-1].Ref))
	}
	if meant := names.Typos(entry.Text); len(meant) > 0 && !strings.ContainsAny(entry.Text, ".:") {
		return p.Report(entry.Src, "no step is named %s", name).suggest(entry.Src, meant[0])
	}
	return nil
}
