package dataflow

import (
	"slices"

	"github.com/bpc/bpc/blueprint"
)

// A place is what the text of the Blueprint says of one path.
type place struct {
	parent *place
	name   string
	depth  int
	under  map[string]*place
	// writers are the first few nodes to write just this path, and below those that write under it.
	writers, below []blueprint.Node
	// preset is its value in `default_init_ctx`.
	preset *blueprint.Value
	// own is set when a read means what a node writes here or above, and not a launch input.
	own bool
	// excused are the runs for which a fault here has been reported.
	excused cond
	// input is set once it is read from the launch, and passed once it or a part of it is.
	input  *input
	passed bool
	// standIn is what a read gives after it has failed.
	standIn *atom
}

const mostWriters = 16

func (p *place) path() blueprint.Path {
	keys := make([]string, p.depth)
	for ; p.parent != nil; p = p.parent {
		keys[p.depth-1] = p.name
	}
	return blueprint.Path{Keys: keys}
}

func (p *place) child(name string) *place {
	c := p.under[name]
	if c == nil {
		c = &place{parent: p, name: name, depth: p.depth + 1, own: p.own}
		if p.under == nil {
			p.under = map[string]*place{}
		}
		p.under[name] = c
	}
	return c
}

func (p *place) setPreset(v *blueprint.Value) {
	p.preset = v
	if v.Is(blueprint.ObjectValue) {
		for _, member := range v.Children {
			p.child(member.Key).setPreset(member)
		}
	}
}

// placeUnder returns a child of p. The writers are found only when a read needs
// them, which one of a default's keys does not.
func (a *analysis) placeUnder(p *place, name string) *place {
	if c := p.under[name]; c != nil && c.preset != nil {
		return c
	}
	a.findWriters()
	return p.child(name)
}

func (a *analysis) placeAt(keys []string) *place {
	a.findWriters()
	p := a.root
	for _, name := range keys {
		p = p.child(name)
	}
	return p
}

func (a *analysis) findWriters() {
	if a.foundWriters {
		return
	}
	a.foundWriters = true
	blueprint.Walk(a.blueprint.Flow, func(n blueprint.Node) bool {
		for _, target := range blueprint.Targets(n) {
			if path, ok := destination(target); ok && len(path.Keys) > 0 {
				a.placeAt(path.Keys).addWriter(n, path)
			}
		}
		return true
	})
}

func (p *place) addWriter(n blueprint.Node, path blueprint.Path) {
	if len(p.writers) == 0 && p.preset == nil && !refines(n, path) {
		p.markOwn()
	}
	if len(p.writers) < mostWriters {
		p.writers = append(p.writers, n)
	}
	for p = p.parent; p.parent != nil; p = p.parent {
		if len(p.below) < mostWriters {
			p.below = append(p.below, n)
		}
	}
}

func (p *place) markOwn() {
	p.own = true
	for _, c := range p.under {
		if !c.own && len(c.writers) == 0 {
			c.markOwn()
		}
	}
}

// refines reports whether n reads what it then writes to path.
func refines(n blueprint.Node, path blueprint.Path) bool {
	if _, ok := n.(*blueprint.Loop); ok {
		return false
	}
	found := false
	blueprint.WalkExpr(blueprint.Input(n), func(e blueprint.Expr) bool {
		switch e := e.(type) {
		case *blueprint.PathExpr:
			found = found || e.Path.HasPrefix(path)
		case *blueprint.BadExpr:
			found = true
		}
		return !found
	})
	return found
}

// writersFrom lists the nodes that write p, under it, or a parent of at least this depth.
func (p *place) writersFrom(depth int) []blueprint.Node {
	writers := slices.Clone(p.below)
	for ; p.parent != nil && p.depth >= depth && len(writers) < 2*mostWriters; p = p.parent {
		writers = append(writers, p.writers...)
	}
	return writers
}

// excuse takes p as set in some runs, so that one mistake is reported once.
func (a *analysis) excuse(p *place, runs cond) {
	p.excused = a.or(p.excused, runs)
}

func (a *analysis) excused(p *place) cond {
	runs := never
	for ; p != nil; p = p.parent {
		runs = a.or(runs, p.excused)
	}
	return runs
}
