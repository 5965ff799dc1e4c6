package dataflow

import (
	"math"
	"slices"

	"github.com/bpc/bpc/blueprint"
)

// A Bound is a number of agent calls that no run exceeds.
type Bound struct {
	// Most counts each fanout of PerItemOf as one lane. It stops at the largest int64.
	Most int64
	// PerItemOf are the fanouts of unknown width that multiply some of the calls.
	PerItemOf []*blueprint.Fanout
}

// Calls bounds the agent calls of a run, on the given launch if there is one: in all, and by agent.
// Audits are not counted.
func (f *Flow) Calls() (total Bound, byAgent map[string]Bound) {
	f.mu.Lock()
	defer f.mu.Unlock()
	t := counter{f.launched, map[*blueprint.Fanout]int{}}.tally(f.launched.blueprint.Flow, 1)
	for name, b := range t.byAgent {
		t.byAgent[name] = b.distinct()
	}
	return t.total.distinct(), t.byAgent
}

// distinct lists a fanout once, although each lane of an outer one has met it.
func (b Bound) distinct() Bound {
	seen := map[*blueprint.Fanout]bool{}
	b.PerItemOf = slices.DeleteFunc(b.PerItemOf, func(f *blueprint.Fanout) bool {
		again := seen[f]
		seen[f] = true
		return again
	})
	return b
}

type tally struct {
	total   Bound
	byAgent map[string]Bound
}

func plus(x, y int64) int64 { return x + min(y, math.MaxInt64-x) }

func larger(x, y int64) int64 { return max(x, y) }

func (b Bound) with(c Bound, combine func(x, y int64) int64) Bound {
	return Bound{combine(b.Most, c.Most), append(b.PerItemOf, c.PerItemOf...)}
}

func (t tally) with(u tally, combine func(x, y int64) int64) tally {
	if t.byAgent == nil {
		return u
	}
	t.total = t.total.with(u.total, combine)
	for name, b := range u.byAgent {
		t.byAgent[name] = t.byAgent[name].with(b, combine)
	}
	return t
}

func (t tally) times(count int, n blueprint.Node) tally {
	if count == 0 || t.byAgent == nil {
		return tally{}
	}
	scale := func(b Bound) Bound {
		switch {
		case count == unknownWidth:
			b.PerItemOf = slices.Insert(b.PerItemOf, 0, n.(*blueprint.Fanout))
		case b.Most > math.MaxInt64/int64(count):
			b.Most = math.MaxInt64
		default:
			b.Most *= int64(count)
		}
		return b
	}
	t.total = scale(t.total)
	for name, b := range t.byAgent {
		t.byAgent[name] = scale(b)
	}
	return t
}

// A lane is one visit to the body of a fanout over count known items, of which oneOf's variables from first on pick one.
type lane struct {
	fanout       *blueprint.Fanout
	first, count int
	outer        *lane
}

// A counter tallies calls, with the item fixed of some fanouts that it is in.
type counter struct {
	*analysis
	items map[*blueprint.Fanout]int
}

// mostLanes is how many lanes of nested fanouts are tallied one by one.
const mostLanes = 64

// ways reports whether a decision is taken, and not taken, in the lanes of the fixed items.
func (c counter) ways(d *decision) (yes, no bool) {
	if len(c.items) == 0 {
		return d.yes, d.no
	}
	for _, v := range d.visits {
		c.refuel(256)
		for l := v.within; l != nil; l = l.outer {
			if item, fixed := c.items[l.fanout]; fixed {
				for i := max(item, 1); i < l.count; i++ {
					v.runs = c.and(v.runs, c.plain[l.first+i-1]^truth(i != item))
				}
			}
		}
		yes, no = yes || c.meets(v.runs, v.taken), no || c.meets(v.runs, v.taken.not())
	}
	return yes && d.yes, no && d.no
}

// tally counts the calls under n, which is being tallied for this many lanes.
func (c counter) tally(n blueprint.Node, lanes int) tally {
	d := c.decisions[n]
	var yes, no bool
	if d != nil {
		yes, no = c.ways(d)
	}
	arm := func(n blueprint.Node, reached bool) tally {
		if !reached {
			return tally{}
		}
		return c.tally(n, lanes)
	}
	var t tally
	switch n := n.(type) {
	case *blueprint.Step:
		t = tally{Bound{Most: 1}, map[string]Bound{n.Ref.String(): {Most: 1}}}
	case *blueprint.Seq:
		for _, child := range n.Children {
			t = t.with(c.tally(child, lanes), plus)
		}
	case *blueprint.Branch:
		t = arm(n.Then, yes).with(arm(n.Else, no), larger)
	case *blueprint.Try:
		t = c.tally(n.Body, lanes).with(arm(n.Catch, no), plus)
	case *blueprint.Loop:
		t = arm(n.Body, yes && d.most > 0).times(d.most, n)
	case *blueprint.Fanout:
		if !yes || d.most < 2 || d.most*lanes > mostLanes {
			return arm(n.Body, yes).times(d.most, n)
		}
		for item := range d.most {
			c.items[n] = item
			t = t.with(c.tally(n.Body, d.most*lanes), plus)
		}
		delete(c.items, n)
	}
	return t
}
