// Package symbols resolves the names of one Blueprint: what each list declares, which
// agent each step dispatches, and every place that uses a name. The rules and the
// editor both go by it, so they agree on what a name means.
package symbols

import (
	"slices"

	"github.com/bpc/bpc/analysis/claims"
	"github.com/bpc/bpc/blueprint"
)

// A Table holds the declarations and the steps of a Blueprint, which may be partly broken.
type Table struct {
	Agents    *List[blueprint.Agent]
	Operators *List[blueprint.Operator]
	Metas     *List[blueprint.NamedMeta]
	Runners   *List[blueprint.NamedRunner]
	Templates *List[blueprint.Subprocess]
	// Dispatches are the flow's steps, in document order.
	Dispatches []Dispatch

	blueprint *blueprint.Blueprint
	steps     *claims.StepNaming
}

// A Dispatch is a step and its agent, which is nil if the ref does not resolve.
type Dispatch struct {
	*blueprint.Step
	Agent *blueprint.Agent
}

// LiteralInput returns the step's input if it is written out, or nil.
func (d Dispatch) LiteralInput() *blueprint.Value {
	if lit, ok := d.In.(*blueprint.Lit); ok {
		return lit.Value
	}
	return nil
}

// New resolves the names of b, whose steps have the given names.
func New(b *blueprint.Blueprint, steps *claims.StepNaming) *Table {
	t := &Table{
		Agents:     newList(b, Agent, b.Agents, func(a *blueprint.Agent) *blueprint.String { return a.Name }),
		Operators:  newList(b, Operator, b.Operators, func(o *blueprint.Operator) *blueprint.String { return o.Name }),
		Metas:      newList(b, Meta, b.Metas, func(m *blueprint.NamedMeta) *blueprint.String { return m.Name }),
		Runners:    newList(b, Runner, b.Runners, func(r *blueprint.NamedRunner) *blueprint.String { return r.Name }),
		Templates:  newList(b, Template, b.Subprocesses, func(s *blueprint.Subprocess) *blueprint.String { return s.Name }),
		Dispatches: make([]Dispatch, 0, len(b.Agents)),
		blueprint:  b,
		steps:      steps,
	}
	blueprint.Walk(b.Flow, func(n blueprint.Node) bool {
		if step, ok := n.(*blueprint.Step); ok {
			d := Dispatch{Step: step}
			if step.Ref != nil {
				d.Agent = t.Agents.Get(step.Ref.Text)
			}
			t.Dispatches = append(t.Dispatches, d)
		}
		return true
	})
	return t
}

// A List is one of the Blueprint's lists of declarations, by name.
type List[T any] struct {
	Kind Kind
	// NameOf returns the name of a declaration, or nil.
	NameOf func(*T) *blueprint.String
	// Incomplete is set when a declaration could not be read, so that any name may be declared.
	Incomplete bool
	// Names are those declared, each once, in order.
	Names []string
	// Repeats are the declarations whose name an earlier one has.
	Repeats []*T

	first map[string]*T
}

func newList[T any](b *blueprint.Blueprint, kind Kind, items []*T, nameOf func(*T) *blueprint.String) *List[T] {
	l := &List[T]{Kind: kind, NameOf: nameOf, Incomplete: b.Unknown(kind.ListKey()), first: make(map[string]*T, len(items))}
	l.Names = slices.Grow(l.Names, len(items))
	for _, item := range items {
		switch name := nameOf(item); {
		case name == nil:
		case l.first[name.Text] != nil:
			l.Repeats = append(l.Repeats, item)
		default:
			l.first[name.Text] = item
			l.Names = append(l.Names, name.Text)
		}
	}
	return l
}

// Get returns the first declaration of name, or nil.
func (l *List[T]) Get(name string) *T { return l.first[name] }

// Lacks reports whether name is certainly not declared.
func (l *List[T]) Lacks(name string) bool { return !l.Incomplete && l.first[name] == nil }
