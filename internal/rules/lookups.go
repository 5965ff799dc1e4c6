package rules

import (
	"slices"

	"github.com/bpc/bpc/analysis/dataflow"
	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/prompt"
	"github.com/bpc/bpc/internal/symbols"
)

// lookups are what several rules need, built once for a Pass.
type lookups struct {
	symbols   *symbols.Table
	agents    *registry[blueprint.Agent]
	operators *registry[blueprint.Operator]
	metas     *registry[blueprint.NamedMeta]
	runners   *registry[blueprint.NamedRunner]
	templates *registry[blueprint.Subprocess]

	// dispatches are the flow's steps, in document order.
	dispatches []symbols.Dispatch
	// conds are the conditions of the branches and loops, and assigns the nodes spelt `assign`.
	conds   []blueprint.Expr
	assigns []*blueprint.Assign
	// unresolved counts the steps whose ref names no agent.
	unresolved int
	// undeclared are the uses of operators and metas that are not declared.
	undeclared []symbols.Mention
	// lostNodes are the nodes that could not be read, and the steps whose ref could not.
	lostNodes loss

	// commands are the subprocess agents that run a template.
	commands []command
	// runsProgram holds those that certainly run their `spec.program`.
	runsProgram map[*blueprint.Agent]bool
	verdicts    verdictUses
	filters     memo[policyField, *blueprint.Value]
	// submitFormats are by block of context, and mcpTools by the first tool of a list.
	submitFormats memo[*blueprint.Value, *blueprint.Value]
	mcpTools      memo[*blueprint.String, *blueprint.String]
	// prompts holds the rendered prompts that have template marks, once a rule has asked for one.
	prompts map[*blueprint.Agent]*prompt.Template
	// operands are gathered when a rule first asks, and followed counts towards maxFollowed.
	operands *operands
	followed int
	// audited holds the agents that an audit names.
	audited map[string]bool

	loops   []*blueprint.Loop
	fanouts []*blueprint.Fanout
	// These are filled when a data-flow rule first asks. looseOuts are the outs of agents with no verdict.
	quotes    *quotes
	faults    map[blueprint.Expr]*dataflow.Fault
	looseOuts map[string]bool
}

func (p *Pass) buildLookups() {
	b := p.Blueprint
	t := symbols.New(b, p.Names)
	p.symbols, p.agents, p.operators = t, newRegistry(t.Agents), newRegistry(t.Operators)
	p.metas, p.runners, p.templates = newRegistry(t.Metas), newRegistry(t.Runners), newRegistry(t.Templates)
	p.dispatches = t.Dispatches
	for _, d := range t.Dispatches {
		if d.Ref != nil && d.Agent == nil {
			p.unresolved++
		}
	}
	t.Mentions(func(m symbols.Mention) {
		if m.Kind == symbols.Operator && p.operators.Lacks(m.Text) || m.Kind == symbols.Meta && p.metas.Lacks(m.Text) {
			p.undeclared = append(p.undeclared, m)
		}
	})
	blueprint.Walk(b.Flow, p.noteNode)
	p.audited = map[string]bool{}
	for _, audit := range b.Audits {
		if audit.Agent != nil {
			p.audited[audit.Agent.Text] = true
		}
	}
	p.findCommands()
	p.findVerdictUses()
}

func (l *lookups) noteNode(n blueprint.Node) bool {
	switch n := n.(type) {
	case *blueprint.Step:
		if n.Ref == nil {
			l.lostNodes.addNode(n, l.agents)
		}
	case *blueprint.Branch:
		l.conds = append(l.conds, n.Cond)
	case *blueprint.Loop:
		l.conds, l.loops = append(l.conds, n.Cond), append(l.loops, n)
	case *blueprint.Fanout:
		l.fanouts = append(l.fanouts, n)
	case *blueprint.Assign:
		if !n.Let {
			l.assigns = append(l.assigns, n)
		}
	case *blueprint.BadNode:
		l.lostNodes.addNode(n, l.agents)
	}
	return true
}

// isUsed reports whether a step or an audit names the agent.
func (p *Pass) isUsed(a *blueprint.Agent) bool {
	return a.Name != nil && (p.Names.Entry(a.Name.Text) != nil || p.audited[a.Name.Text])
}

// readerRaised reports whether reading found the mistake of any of these rules.
func (p *Pass) readerRaised(rules ...*Rule) bool {
	return slices.ContainsFunc(p.Problems, func(d diag.Diagnostic) bool {
		return slices.ContainsFunc(rules, func(r *Rule) bool { return r.Name == d.Rule })
	})
}

func profileUnknown(a *blueprint.Agent, key string) bool {
	return a.Unknown("profile") || a.Profile != nil && a.Profile.Unknown(key)
}

func metaUnknown(a *blueprint.Agent, key string) bool {
	return a.Unknown("meta") || a.Meta != nil && a.Meta.Unknown(key)
}
