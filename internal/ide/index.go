package ide

import (
	"slices"

	"github.com/bpc/bpc/analysis/claims"
	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/compiler"
	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/syntax"
)

// An index is every name and every path in a Blueprint.
type index struct {
	mentions []mention
	accesses []access
	agents   map[string]*blueprint.Agent
	steps    *claims.StepNaming
}

func newIndex(r *compiler.Result) *index {
	b := r.Blueprint
	x := &index{agents: b.AgentsByName(), steps: r.Names}
	for _, a := range b.Agents {
		x.addAgent(a)
	}
	for _, o := range b.Operators {
		x.declare(operators, o.Name)
		x.addMeta(o.Meta)
	}
	for _, m := range b.Metas {
		x.declare(metas, m.Name)
	}
	for _, runner := range b.Runners {
		x.declare(runners, runner.Name)
		x.addRunner(runner.Runner)
	}
	for _, s := range b.Subprocesses {
		x.declare(templates, s.Name)
	}
	blueprint.Walk(b.Flow, func(n blueprint.Node) bool {
		if step, ok := n.(*blueprint.Step); ok {
			x.addStep(step)
		}
		x.addAccesses(n)
		return true
	})
	for _, audit := range b.Audits {
		x.use(agents, audit.Agent)
		for _, ref := range audit.Steps {
			if !ref.Is(everyStep) {
				x.use(agents, ref)
			}
		}
	}
	for _, hint := range b.Hints.PerAgent {
		x.mentions = append(x.mentions, mention{name: name{agents, hint.Key}, node: hint, inKey: true})
	}
	x.use(runners, b.DefaultRunner)
	x.addPolicy(b.DefaultContextPolicy)
	return x
}

func (x *index) declare(space namespace, s *blueprint.String) {
	if s != nil {
		x.mentions = append(x.mentions, mention{name: name{space, s.Text}, node: s.Src, declares: true})
	}
}

func (x *index) use(space namespace, s *blueprint.String) {
	if s != nil {
		x.useValue(space, s.Src)
	}
}

func (x *index) useValue(space namespace, n *syntax.Node) {
	if n.Is(syntax.String) {
		x.mentions = append(x.mentions, mention{name: name{space, n.Text}, node: n})
	}
}

func (x *index) addAgent(a *blueprint.Agent) {
	x.declare(agents, a.Name)
	x.declare(projections, a.ProjectionName())
	x.addMeta(a.Meta)
	x.addRunner(a.Runner)
	x.use(runners, a.RunnerRef)
	if a.Kind == blueprint.AgentOperator || a.Kind == "" {
		x.useValue(operators, a.Spec.Get("operator_ref"))
	}
}

func (x *index) addMeta(m *blueprint.AgentMeta) {
	if m != nil {
		x.use(metas, m.MetaRef)
		x.addPolicy(m.ContextPolicy)
	}
}

func (x *index) addRunner(r *blueprint.Runner) {
	if r != nil {
		x.use(templates, r.Template)
	}
}

func (x *index) addPolicy(p *blueprint.ContextPolicy) {
	if p != nil {
		x.useSteps(p.Steps)
		x.useSteps(p.StepsExclude)
	}
}

func (x *index) addStep(step *blueprint.Step) {
	if step.Ref != nil {
		x.mentions = append(x.mentions, mention{name: name{agents, step.Ref.Text}, node: step.Ref.Src, step: step})
	}
	if in, ok := step.In.(*blueprint.Lit); ok {
		x.useValue(metas, in.Value.Get("$step_meta").Get("ref"))
	}
}

// useSteps adds the names in a list of steps, each under the claim that gives it its meaning.
func (x *index) useSteps(list []*blueprint.String) {
	for _, s := range list {
		switch claim := x.standingClaim(s.Text); {
		case claim == nil || claim.Source == claims.FromRef:
			x.use(agents, s)
		case claim.Source == claims.FromProjectionName:
			x.use(projections, s)
		default:
			x.use(aliases, s)
		}
	}
}

// standingClaim returns the first claim of the step that has a name, or nil.
func (x *index) standingClaim(text string) *claims.Claim {
	all := x.steps.ClaimsOn(text)
	if i := slices.IndexFunc(all, func(c *claims.Claim) bool { return c.Fate == claims.Stands }); i >= 0 {
		return all[i]
	}
	return nil
}

// mentionAt returns the name under a cursor, or nil. Where spans nest, as those of
// computed names may, the narrowest wins.
func (x *index) mentionAt(f *diag.File, offset int) *mention {
	var best *mention
	for i := range x.mentions {
		m := &x.mentions[i]
		if via := syntax.ViaOf(m.node); via != nil && via.Shared && !m.inKey && touches(via.Span, f, offset) {
			return m
		}
		if touches(m.written(), f, offset) && (best == nil || width(m.written()) < width(best.written())) {
			best = m
		}
	}
	return best
}

// mentionsOf returns the declarations and uses of a name.
func (x *index) mentionsOf(n name) []*mention {
	var found []*mention
	if n.space == aliases {
		for _, c := range x.steps.ClaimsOn(n.text) {
			if c.Fate == claims.Stands && c.Source == claims.FromOut {
				found = append(found, &mention{name: n, node: c.Src, declares: true})
			}
		}
	}
	for i := range x.mentions {
		if x.mentions[i].name == n {
			found = append(found, &x.mentions[i])
		}
	}
	return found
}

// declaration returns the declaration of a name that the engine goes by, or nil.
func (x *index) declaration(n name) *mention {
	all := x.mentionsOf(n)
	if n.space == metas {
		slices.Reverse(all)
	}
	if i := slices.IndexFunc(all, func(m *mention) bool { return m.declares }); i >= 0 {
		return all[i]
	}
	return nil
}
