package dataflow

import (
	"slices"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/symbolic"
	"github.com/bpc/bpc/internal/symexec"
)

// places are the paths of one Blueprint, as a tree that is grown as far as it is asked.
type places struct {
	flow         blueprint.Node
	root         *place
	foundWriters bool
	ofSymbols    map[*symbolic.Symbol]*place
}

// A place is what is known of one path.
type place struct {
	parent *place
	name   string
	under  map[string]*place
	// writers are the first few nodes to write just this path, and below those that write under it.
	writers, below []blueprint.Node
	// preset is its value in `default_init_ctx`, or in a given launch.
	preset *blueprint.Value
	depth  int32
	// excused are the runs for which a fault here has been reported.
	excused cond
	// refined is set if a writer makes the path from what the launch gave there.
	refined bool
	// passed is set once the launch is taken to give the path, or a part of it.
	passed bool
}

const mostWriters = 16

func newPlaces(b *blueprint.Blueprint, launch *blueprint.Value) places {
	ps := places{flow: b.Flow, root: new(place), ofSymbols: map[*symbolic.Symbol]*place{}}
	ps.root.setPreset(b.DefaultInitCtx)
	if launch != nil {
		ps.root.setPreset(launch)
	}
	return ps
}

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
		c = &place{parent: p, name: name, depth: p.depth + 1}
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

// ofSymbol returns the place of a member of the launch, or nil if it is in a list.
func (ps *places) ofSymbol(y *symbolic.Symbol) *place {
	switch y.Role {
	case symbolic.Whole:
		return ps.root
	case symbolic.Variant:
		return ps.ofSymbol(y.Parent)
	case symbolic.Item:
		return nil
	}
	p, known := ps.ofSymbols[y]
	if !known {
		p = ps.ofSymbol(y.Parent)
		if p != nil {
			// The writers are found only when a read needs them, which one of a default does not.
			p = p.child(y.Key)
			if p.preset == nil {
				ps.findWriters()
			}
		}
		ps.ofSymbols[y] = p
	}
	return p
}

func (ps *places) at(keys []string) *place {
	ps.findWriters()
	p := ps.root
	for _, name := range keys {
		p = p.child(name)
	}
	return p
}

func (ps *places) findWriters() {
	if ps.foundWriters {
		return
	}
	ps.foundWriters = true
	blueprint.Walk(ps.flow, func(n blueprint.Node) bool {
		for _, target := range blueprint.Targets(n) {
			if path, ok := symexec.Destination(target); ok && len(path.Keys) > 0 {
				ps.at(path.Keys).addWriter(n)
			}
		}
		return true
	})
}

func (p *place) addWriter(n blueprint.Node) {
	// An input that could not be read may well be this path.
	if _, broken := blueprint.Input(n).(*blueprint.BadExpr); broken && p.writers == nil {
		p.refined = true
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

// written returns the nearest place at or above p that a node writes, or else p.
func (p *place) written() *place {
	for q := p; q != nil; q = q.parent {
		if len(q.writers) > 0 {
			return q
		}
	}
	return p
}

// isOwn reports whether a read of p means what a node writes there or above, and not a launch input.
func (p *place) isOwn() bool {
	q := p.written()
	return len(q.writers) > 0 && q.preset == nil && !q.refined
}

// isWrittenBy reports whether n writes just this path, or may, since its target could not be read.
func (p *place) isWrittenBy(n blueprint.Node) bool {
	path := p.path()
	return slices.ContainsFunc(blueprint.Targets(n), func(target blueprint.Expr) bool {
		written, ok := symexec.Destination(target)
		return !ok || written.Equal(path)
	})
}

// pass notes that the launch is taken to give p, and so its parents.
func (p *place) pass() {
	for ; p != nil && !p.passed; p = p.parent {
		p.passed = !p.isOwn()
	}
}

// writersFrom lists the nodes that write p, under it, or a parent of at least this depth.
func (p *place) writersFrom(depth int) []blueprint.Node {
	writers := slices.Clone(p.below)
	for ; p.parent != nil && int(p.depth) >= depth && len(writers) < 2*mostWriters; p = p.parent {
		writers = append(writers, p.writers...)
	}
	return writers
}

// addNames adds the keys of the paths under p that are written or have a default.
func (p *place) addNames(names map[string]bool) {
	for name, c := range p.under {
		if c.preset != nil || len(c.writers)+len(c.below) > 0 {
			names[name] = true
			c.addNames(names)
		}
	}
}
