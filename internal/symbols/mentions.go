package symbols

import (
	"slices"

	"github.com/bpc/bpc/analysis/claims"
	"github.com/bpc/bpc/blueprint"
)

// A Kind is a kind of name, as an author calls it.
type Kind string

// The kinds.
const (
	Agent      Kind = "agent"
	Operator   Kind = "operator"
	Runner     Kind = "runner"
	Meta       Kind = "meta"
	Template   Kind = "template"
	Projection Kind = "projection name"
	// Alias is the name that a step has from its `out`.
	Alias Kind = "step alias"
)

var listKeys = map[Kind]string{Agent: "agents", Operator: "operators", Runner: "runners", Meta: "metas", Template: "subprocesses"}

// ListKey returns the top-level key under which names of this kind are declared, or "".
func (k Kind) ListKey() string { return listKeys[k] }

// ListKeys are the top-level keys under which names are declared.
var ListKeys = []string{"agents", "operators", "metas", "runners", "subprocesses"}

// A Name is a text and what kind of thing it names.
type Name struct {
	Kind Kind
	Text string
}

// A Mention is one declaration or use of a name.
type Mention struct {
	Name
	// Node is the string, or with InKey the member whose key is the name.
	Node     *blueprint.Value
	InKey    bool
	Declares bool
	// Agent is the agent in whose declaration or step the mention stands, and Step that step. Either may be nil.
	Agent *blueprint.Agent
	Step  *blueprint.Step
}

// Mentions calls visit on every declaration and use of a name, except the paths that give steps their aliases.
func (t *Table) Mentions(visit func(Mention)) {
	b, w := t.blueprint, walker{Table: t, visit: visit}
	for _, a := range b.Agents {
		walker{Table: t, visit: visit, agent: a}.inAgent(a)
	}
	for _, o := range b.Operators {
		w.declare(Operator, o.Name)
		w.inMeta(o.Meta)
	}
	for _, m := range b.Metas {
		w.declare(Meta, m.Name)
	}
	for _, r := range b.Runners {
		w.declare(Runner, r.Name)
		w.inRunner(r.Runner)
	}
	for _, s := range b.Subprocesses {
		w.declare(Template, s.Name)
	}
	for _, d := range t.Dispatches {
		in := walker{t, visit, d.Agent, d.Step}
		in.use(Agent, d.Ref)
		in.useValue(Meta, d.LiteralInput().Get(blueprint.StepMetaKey).Get("ref"))
	}
	for _, audit := range b.Audits {
		w.use(Agent, audit.Agent)
		for _, ref := range audit.Steps {
			if !ref.Is(blueprint.EveryStep) {
				w.use(Agent, ref)
			}
		}
	}
	for _, hint := range b.Hints.PerAgent {
		visit(Mention{Name: Name{Agent, hint.Key}, Node: hint, InKey: true})
	}
	w.use(Runner, b.DefaultRunner)
	w.inPolicy(b.DefaultContextPolicy)
}

// Declaration returns the string that declares a name, or nil. Of several, it is the one
// that the engine goes by. For an alias, it is the path that the step writes.
func (t *Table) Declaration(name Name) (found *blueprint.Value) {
	if claim := t.StandingClaim(name.Text); name.Kind == Alias && claim != nil {
		return claim.Src
	}
	t.Mentions(func(m Mention) {
		if m.Declares && m.Name == name && (found == nil || name.Kind == Meta) {
			found = m.Node
		}
	})
	return found
}

// StandingClaim returns the first claim of the step that has a name, or nil.
func (t *Table) StandingClaim(name string) *claims.Claim {
	all := t.steps.ClaimsOn(name)
	if i := slices.IndexFunc(all, func(c *claims.Claim) bool { return c.Fate == claims.Stands }); i >= 0 {
		return all[i]
	}
	return nil
}

// A walker finds the mentions in one part of a Blueprint.
type walker struct {
	*Table
	visit func(Mention)
	agent *blueprint.Agent
	step  *blueprint.Step
}

func (w walker) declare(kind Kind, s *blueprint.String) {
	if s != nil {
		w.visit(Mention{Name: Name{kind, s.Text}, Node: s.Src, Declares: true, Agent: w.agent})
	}
}

func (w walker) use(kind Kind, s *blueprint.String) {
	if s != nil {
		w.useValue(kind, s.Src)
	}
}

func (w walker) useValue(kind Kind, n *blueprint.Value) {
	if n.Is(blueprint.StringValue) {
		w.visit(Mention{Name: Name{kind, n.Text}, Node: n, Agent: w.agent, Step: w.step})
	}
}

func (w walker) inAgent(a *blueprint.Agent) {
	w.declare(Agent, a.Name)
	w.declare(Projection, a.ProjectionName())
	w.inMeta(a.Meta)
	w.inRunner(a.Runner)
	w.use(Runner, a.RunnerRef)
	if a.Kind == blueprint.AgentOperator || a.Kind == "" {
		w.useValue(Operator, a.Spec.Get("operator_ref"))
	}
}

func (w walker) inMeta(m *blueprint.AgentMeta) {
	if m != nil {
		w.use(Meta, m.MetaRef)
		w.inPolicy(m.ContextPolicy)
	}
}

func (w walker) inRunner(r *blueprint.Runner) {
	if r != nil {
		w.use(Template, r.Template)
	}
}

// inPolicy visits the names of steps, each as the kind of claim that gives it its meaning.
func (w walker) inPolicy(p *blueprint.ContextPolicy) {
	if p == nil {
		return
	}
	for _, s := range slices.Concat(p.Steps, p.StepsExclude) {
		switch claim := w.StandingClaim(s.Text); {
		case claim == nil || claim.Source == claims.FromRef:
			w.use(Agent, s)
		case claim.Source == claims.FromProjectionName:
			w.use(Projection, s)
		default:
			w.use(Alias, s)
		}
	}
}
