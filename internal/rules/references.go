package rules

import (
	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/symbols"
	"github.com/bpc/bpc/internal/syntax"
)

var unresolvedAgentRef = &Rule{
	Name: "unresolved-agent-ref", Category: Correctness, Standing: Refused, Hides: HidesFindings,
	Summary: "A step's `ref` names no agent.",
	Why: "A step dispatches the entry of `agents` whose `name` is exactly its `ref`. An operator's name or a `projection_name` " +
		"does not serve. With `strategy.strict_refs: false` the engine accepts the Blueprint and leaves the name to its host, " +
		"so this is then a warning.",
	Examples: func() (bad, good Example) {
		return plannerExample(plainPlanner).with("ref: planner", "ref: planer"), plannerExample(plainPlanner)
	},
	Check: func(p *Pass) {
		var projected map[string]*blueprint.Agent
		for _, d := range p.dispatches {
			if d.Agent != nil || d.Ref == nil || p.agents.Incomplete {
				continue
			}
			if projected == nil {
				projected = p.agentsByProjectionName()
			}
			ref := d.Ref.Src
			f := p.Report(ref, "no agent is named %s", syntax.Quote(ref.Text))
			if !p.strictRefs() {
				f.As(Advice).Message += ", so this step fails unless the host provides one"
			}
			if a := projected[ref.Text]; a != nil {
				f.Relate(a.ProjectionName().Src, "this only names the output of %s", agentCalled(a)).suggest(ref, a.Name.Text)
			} else if seat := p.operators.Get(ref.Text); seat != nil {
				f.Relate(seat.Name.Src, "this is an operator, which no step can dispatch").
					Helped("set `%s` to an agent of kind `operator` whose `spec.operator_ref` is %s",
						syntax.Word(d.Src, "ref"), syntax.Quote(ref.Text))
			} else {
				p.agents.advise(f, ref)
			}
		}
	},
}

// strictRefs reports whether the engine certainly refuses a ref that does not resolve.
func (p *Pass) strictRefs() bool {
	b := p.Blueprint
	return b.Strategy.StrictRefs && !b.Unknown("strategy") && !b.Strategy.Unknown("strict_refs")
}

func (p *Pass) agentsByProjectionName() map[string]*blueprint.Agent {
	agents := map[string]*blueprint.Agent{}
	for _, a := range p.Blueprint.Agents {
		if name := a.ProjectionName(); name != nil && a.Name != nil {
			agents[name.Text] = a
		}
	}
	return agents
}

var operatorExample = plannerExample(`
agents:
  - name: planner
    kind: operator
    spec: {operator_ref: main}
    runner: {backend: ws_operator, variant: claude}
operators:
  - name: main`)

var unresolvedOperatorRef = &Rule{
	Name: "unresolved-operator-ref", Category: Correctness, Standing: Refused,
	Summary: "An operator agent's `spec.operator_ref` names no entry of `operators`.",
	Why:     "An agent of kind `operator` is answered by whoever takes the seat that it names. Declare that seat in `operators`.",
	Examples: func() (bad, good Example) {
		return operatorExample.with("operator_ref: main", "operator_ref: mian"), operatorExample
	},
	Check: func(p *Pass) {
		for _, m := range p.undeclared {
			if m.Kind == symbols.Operator && m.Agent.Kind == blueprint.AgentOperator {
				p.operators.advise(p.Report(m.Node, "no operator is named %s", syntax.Quote(m.Text)).About(m.Agent), m.Node)
			}
		}
	},
}

var metaExample = plannerExample(plainPlanner + `
    meta: {meta_ref: house-style}
metas:
  - {name: house-style, ctx: {tone: brief}}`)

var unresolvedMetaRef = &Rule{
	Name: "unresolved-meta-ref", Category: Correctness, Standing: Refused,
	Summary: "A `meta_ref`, or a `$step_meta.ref`, names no entry of `metas`.",
	Why: "An agent's `meta.meta_ref`, and `$step_meta.ref` in a step's literal input, add a named block of context to what the " +
		"agent is told. Declare the block in `metas`.",
	Examples: func() (bad, good Example) {
		return metaExample.with("meta_ref: house-style", "meta_ref: house_style"), metaExample
	},
	Check: func(p *Pass) {
		for _, m := range p.undeclared {
			// The engine does not look at an operator's `meta_ref`.
			if m.Kind == symbols.Meta && (m.Agent != nil || m.Step != nil) {
				p.metas.advise(p.Report(m.Node, "no entry of `metas` is named %s", syntax.Quote(m.Text)).About(m.Agent), m.Node)
			}
		}
	},
}

var auditExample = plannerExample(plainPlanner + `
  - {name: auditor, kind: rust_fn, spec: {fn_id: identity}}
audits:
  - {agent: auditor, steps: [planner]}`)

var unresolvedAuditAgent = &Rule{
	Name: "unresolved-audit-agent", Category: Correctness, Standing: Refused, Hides: HidesFindings,
	Summary: "An audit's `agent` names no agent.",
	Why: "An audit dispatches an entry of `agents` after the steps that it watches. " +
		"`strategy.strict_refs: false` does not excuse a missing one.",
	Examples: func() (bad, good Example) {
		return auditExample.with("agent: auditor", "agent: auditer"), auditExample
	},
	Check: func(p *Pass) {
		for _, audit := range p.Blueprint.Audits {
			if name := audit.Agent; name != nil && p.agents.Lacks(name.Text) {
				p.agents.advise(p.Report(name.Src, "no agent is named %s, so this audit cannot run", syntax.Quote(name.Text)), name.Src)
			}
		}
	},
}

var duplicateAgentName = &Rule{
	Name: "duplicate-agent-name", Category: Correctness, Standing: Refused,
	Summary: "Two agents share a name.",
	Why: "Steps find agents by name, so each name must be declared once. " +
		"An agent from `$agent_md` has the name in its file, unless a `name` stands beside the reference.",
	Examples: func() (bad, good Example) {
		return plannerExample(plainPlanner + "\n  - {name: planner, kind: rust_fn, spec: {fn_id: identity}}"),
			plannerExample(plainPlanner)
	},
	Check: func(p *Pass) {
		for _, a := range p.agents.Repeats {
			f := p.Report(a.Name.Src, "a second agent is named %s", syntax.Quote(a.Name.Text)).
				Helped("rename one of them, or remove it").About(a)
			first := p.agents.Get(a.Name.Text)
			if first.Name.Src.Span != a.Name.Src.Span {
				f.Relate(first.Name.Src, "the first is here")
			} else if first.Src.Span != a.Src.Span {
				f.Relate(first.Src, "the first is here")
			}
		}
	},
}
