package symbols

import (
	"slices"
	"strings"

	"github.com/bpc/bpc/blueprint"
)

// A Place is where a value lies: in the ctx, or in a step's input, an agent's answer or its verdict.
type Place struct {
	// Root is nil for the ctx. In a lane it is the source of the fanout, whose `bind` is the lane's
	// own. Otherwise it is the source of the step, the agent or the verdict contract.
	Root *blueprint.Value
	Keys []string
}

// Item is the key that stands for each item of a list. No path has it.
const Item = ""

// Child returns the place of keys under p.
func (p Place) Child(keys ...string) Place { return Place{p.Root, slices.Concat(p.Keys, keys)} }

// Prefix returns the place of p's first n keys.
func (p Place) Prefix(n int) Place { return Place{p.Root, p.Keys[:n]} }

// An ID is a Place that can be compared.
type ID struct {
	Root *blueprint.Value
	Keys string
}

// ID returns p in a form that can be compared.
func (p Place) ID() ID {
	if len(p.Keys) == 0 {
		return ID{Root: p.Root}
	}
	return ID{p.Root, "\x00" + strings.Join(p.Keys, "\x00")}
}

// An Access is one read or write of the ctx.
type Access struct {
	*blueprint.PathExpr
	Node   blueprint.Node
	Writes bool
	// Lane is the source of the nearest fanout in whose lane it happens, or nil.
	Lane *blueprint.Value
}

// Place returns what is read or written.
func (a Access) Place() Place { return Place{a.Lane, a.Path.Keys} }

// A Literal is a value that is written out for some place: one that is put there, or compared with what is there.
type Literal struct {
	Value *blueprint.Value
	Place Place
	// Compared is set if the value is only compared.
	Compared bool
}

// Places knows every access of a Blueprint, and how values get from one place to another. It
// ignores the order of the flow, so it tells which keys are the same key, not what a run holds.
type Places struct {
	Accesses []Access
	Literals []Literal

	// copies has the places whose value each place may be given.
	copies map[ID][]Place
	// copied are the keys of copies, in the order of the flow.
	copied []Place
	lanes  map[*blueprint.Value]lane
	// engines are the places whose last key the engine names, and joins those that get a lane's ctx.
	engines, joins map[ID]bool
}

type lane struct {
	bind  []string
	outer *blueprint.Value
}

// Places finds the accesses and copies of the Blueprint.
func (t *Table) Places() *Places {
	p := &Places{copies: map[ID][]Place{}, lanes: map[*blueprint.Value]lane{}, engines: map[ID]bool{}, joins: map[ID]bool{}}
	for _, key := range []string{"work_dir", "project_root"} {
		p.engines[Place{}.Child(key).ID()] = true
	}
	if given := t.blueprint.DefaultInitCtx; given != nil {
		p.Literals = append(p.Literals, Literal{Value: given})
	}
	p.addFlow(t, t.blueprint.Flow, nil)
	return p
}

func (p *Places) addFlow(t *Table, flow blueprint.Node, in *blueprint.Value) {
	blueprint.Walk(flow, func(n blueprint.Node) bool {
		p.addReads(n, in)
		switch n := n.(type) {
		case *blueprint.Fanout:
			p.addFanout(n, in)
			p.addFlow(t, n.Body, n.Src)
			return false
		case *blueprint.Step:
			p.give(Place{Root: n.Src}, n.In, in)
			if out, ok := p.write(n.Out, n, in); ok && n.Ref != nil {
				p.addOutput(out, t.Agents.Get(n.Ref.Text))
			}
		case *blueprint.Assign:
			if at, ok := p.write(n.At, n, in); ok {
				p.give(at, n.Value, in)
			}
		default:
			for _, target := range blueprint.Targets(n) {
				p.write(target, n, in)
			}
		}
		return true
	})
}

func (p *Places) addReads(n blueprint.Node, in *blueprint.Value) {
	blueprint.WalkExpr(blueprint.Input(n), func(e blueprint.Expr) bool {
		if read, ok := e.(*blueprint.PathExpr); ok {
			p.Accesses = append(p.Accesses, Access{read, n, false, in})
		}
		return true
	})
	p.Literals = append(p.Literals, Compared(blueprint.Input(n), in)...)
}

// Compared returns the literals that an expression, in a lane or outside any, compares with paths.
func Compared(e blueprint.Expr, in *blueprint.Value) (literals []Literal) {
	blueprint.WalkExpr(e, func(e blueprint.Expr) bool {
		test, ok := e.(*blueprint.Binary)
		if !ok || test.Op != blueprint.OpEq && test.Op != blueprint.OpNe && test.Op != blueprint.OpIn {
			return true
		}
		for _, sides := range [][2]blueprint.Expr{{test.LHS, test.RHS}, {test.RHS, test.LHS}} {
			path, isPath := sides[0].(*blueprint.PathExpr)
			lit, isLit := sides[1].(*blueprint.Lit)
			if !isPath || !isLit {
				continue
			}
			at, values := Place{in, path.Path.Keys}, []*blueprint.Value{lit.Value}
			if test.Op == blueprint.OpIn && sides[0] == test.RHS {
				at = at.Child(Item)
			} else if test.Op == blueprint.OpIn {
				values = lit.Value.Children
			}
			for _, value := range values {
				literals = append(literals, Literal{value, at, true})
			}
		}
		return true
	})
	return literals
}

func (p *Places) write(target blueprint.Expr, n blueprint.Node, in *blueprint.Value) (Place, bool) {
	path, ok := target.(*blueprint.PathExpr)
	if !ok {
		return Place{}, false
	}
	p.Accesses = append(p.Accesses, Access{path, n, true, in})
	return Place{in, path.Path.Keys}, true
}

// give records that a place gets the value of an expression.
func (p *Places) give(to Place, e blueprint.Expr, in *blueprint.Value) {
	switch e := e.(type) {
	case *blueprint.PathExpr:
		p.copy(to, Place{in, e.Path.Keys})
	case *blueprint.Lit:
		value := e.Value
		if inner := value.Get(blueprint.InKey); inner != nil && value.Get(blueprint.StepMetaKey) != nil && !p.InCtx(to) {
			value = inner
		}
		p.Literals = append(p.Literals, Literal{Value: value, Place: to})
	}
}

func (p *Places) copy(to, from Place) {
	to = p.settle(to)
	if p.copies[to.ID()] == nil {
		p.copied = append(p.copied, to)
	}
	p.copies[to.ID()] = append(p.copies[to.ID()], from)
}

func (p *Places) addOutput(out Place, a *blueprint.Agent) {
	if a == nil {
		return
	}
	answer := out
	if a.Verdict != nil {
		p.copy(Place{out.Root, a.Verdict.At(blueprint.Path{Keys: out.Keys}).Keys}, Place{Root: a.Verdict.Src})
		if a.Verdict.Channel == blueprint.ChannelPart {
			answer = out.Child(blueprint.OutKey)
		}
	}
	p.copy(answer, Place{Root: a.Src})
	p.reserve(out, blueprint.OutKey, blueprint.PartsKey)
	p.reserve(out.Child(blueprint.PartsKey), blueprint.VerdictKey)
}

func (p *Places) reserve(parent Place, keys ...string) {
	for _, key := range keys {
		p.engines[p.settle(parent.Child(key)).ID()] = true
	}
}

func (p *Places) addFanout(n *blueprint.Fanout, in *blueprint.Value) {
	bind, bound := p.write(n.Bind, n, n.Src)
	p.lanes[n.Src] = lane{bind.Keys, in}
	if items, ok := n.Items.(*blueprint.PathExpr); ok && bound {
		p.copy(bind, Place{in, items.Path.Keys}.Child(Item))
	} else if items, ok := n.Items.(*blueprint.Lit); ok && bound {
		for _, item := range items.Value.Children {
			p.Literals = append(p.Literals, Literal{Value: item, Place: bind})
		}
	}
	out, ok := p.write(n.Out, n, in)
	if !ok {
		return
	}
	switch n.Join {
	case blueprint.JoinAll:
		out = out.Child(Item)
	case blueprint.JoinAllSettled:
		p.reserve(out.Child(Item), "status", "value", "reason")
		out = out.Child(Item, "value")
	}
	p.copy(out, Place{Root: n.Src})
	p.joins[p.settle(out).ID()] = true
}

// settle gives a place in a lane the fanout that binds it for its root, or else the ctx.
func (p *Places) settle(at Place) Place {
	for {
		l, inLane := p.lanes[at.Root]
		if !inLane || l.bind != nil && len(at.Keys) >= len(l.bind) && slices.Equal(at.Keys[:len(l.bind)], l.bind) {
			return at
		}
		at.Root = l.outer
	}
}

// InCtx reports whether a place is in the ctx, be it that of a lane.
func (p *Places) InCtx(at Place) bool {
	_, inLane := p.lanes[at.Root]
	return inLane || at.Root == nil
}

// Sees reports whether what has the root inner can see what has the root outer: they are
// one, or inner is a lane that lies within outer.
func (p *Places) Sees(inner, outer *blueprint.Value) bool {
	for inner != outer {
		l, inLane := p.lanes[inner]
		if !inLane {
			return false
		}
		inner = l.outer
	}
	return true
}

// EngineNames reports whether the last key of a place is one that the engine chooses, such as `parts`.
func (p *Places) EngineNames(at Place) bool { return p.engines[at.ID()] }

// Origins returns a place and all those that its value may have been copied from. With ofKey, it
// follows only copies of a value that holds the place, which keep its last key. Each place that is
// looked at costs one of *budget, and the result is not whole once that is below zero.
func (p *Places) Origins(at Place, ofKey bool, budget *int) []Place {
	var found []Place
	seen := map[ID]bool{}
	// A copy is followed once on each way, since `$.a = $.a.next` would lead on for ever.
	following := map[*Place]bool{}
	var visit func(Place)
	visit = func(at Place) {
		at = p.settle(at)
		*budget -= 1 + len(at.Keys)
		if *budget < 0 || seen[at.ID()] {
			return
		}
		seen[at.ID()], found = true, append(found, at)
		for n := len(p.lanes[at.Root].bind); n < len(at.Keys) || n == len(at.Keys) && !ofKey; n++ {
			sources := p.copies[at.Prefix(n).ID()]
			for i := range sources {
				if from := &sources[i]; !following[from] {
					following[from] = true
					visit(from.Child(at.Keys[n:]...))
					delete(following, from)
				}
			}
		}
	}
	visit(at)
	return found
}

// Holding returns a test of whether the value at a place may hold any of some keys, be it through copies.
// A fanout's result has each lane's whole ctx, but counts only for keys that a lane writes.
func (p *Places) Holding(keys []Place, writtenInLane bool, budget *int) func(Place) bool {
	holders := map[ID]bool{}
	addAbove := func(at Place) {
		for n := range at.Keys {
			holders[p.settle(at.Prefix(n)).ID()] = true
		}
	}
	holds := func(at Place) bool {
		origins := p.Origins(at, false, budget)
		joined := slices.ContainsFunc(origins, func(origin Place) bool { return p.joins[origin.ID()] })
		return slices.ContainsFunc(origins, func(origin Place) bool {
			return holders[origin.ID()] && (writtenInLane || !joined || origin.ID() != ID{})
		})
	}
	for _, key := range keys {
		addAbove(key)
	}
	for known := 0; known < len(holders); {
		known = len(holders)
		for _, to := range p.copied {
			if holds(to) {
				addAbove(to)
			}
		}
	}
	return holds
}
