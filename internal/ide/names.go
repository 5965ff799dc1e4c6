package ide

import (
	"slices"

	"github.com/bpc/bpc/analysis/claims"
	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/compiler"
	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/syntax"
)

// A namespace is a kind of name, as an author calls it.
type namespace string

const (
	agents      namespace = "agent"
	operators   namespace = "operator"
	runners     namespace = "runner"
	metas       namespace = "meta"
	templates   namespace = "template"
	projections namespace = "projection name"
	// aliases are the names that steps have from their `out`.
	aliases namespace = "step alias"
)

// everyStep stands for all steps in an audit.
const everyStep = "*"

type name struct {
	space namespace
	text  string
}

// A mention is one declaration or use of a name.
type mention struct {
	name
	// node is the string, or with inKey the member whose key is the name.
	node     *syntax.Node
	inKey    bool
	declares bool
	// step is set on a step's `ref`.
	step *blueprint.Step
}

// written returns the name's literal, quotes and all.
func (m *mention) written() diag.Span {
	if m.inKey {
		return m.node.KeySpan
	}
	return m.node.Span
}

// span returns the name without its quotes.
func (m *mention) span() diag.Span {
	switch {
	case m.inKey:
		return unquoted(m.node.KeySpan)
	case m.space == aliases && m.declares:
		if keys := keySpans(m.node); len(keys) > 0 {
			return keys[0]
		}
	}
	return syntax.Within(m.node, 0, len(m.node.Text))
}

// spanAt returns the text of m that a cursor is on: the name, its literal, or an alias of it.
func (m *mention) spanAt(f *diag.File, offset int) diag.Span {
	for _, span := range []diag.Span{m.span(), m.written()} {
		if touches(span, f, offset) {
			return span
		}
	}
	return usedAt(m)
}

// literal reports whether the name is spelt out where it stands.
func (m *mention) literal() bool {
	if m.inKey {
		return syntax.KeyFormatOf(m.node) != syntax.Computed
	}
	return syntax.FormatOf(m.node) != syntax.Computed
}

func unquoted(span diag.Span) diag.Span {
	if text := span.Text(); len(text) >= 2 && (text[0] == '"' || text[0] == '\'') && text[len(text)-1] == text[0] {
		return span.File.Span(span.Start+1, span.End-1)
	}
	return span
}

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

func width(span diag.Span) int { return span.End - span.Start }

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

// usedAt returns the alias or the Lua field that brings in a name written elsewhere, if there is one.
func usedAt(m *mention) diag.Span {
	if via := syntax.ViaOf(m.node); via != nil && !m.inKey && (via.Shared || syntax.FormatOf(m.node) == syntax.Lua) {
		return via.Span
	}
	return diag.Span{}
}
