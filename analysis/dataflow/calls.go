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
	t := f.launched.tally(f.launched.blueprint.Flow)
	return t.total, t.byAgent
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

func (a *analysis) tally(n blueprint.Node) tally {
	d := a.decisions[n]
	arm := func(n blueprint.Node, reached bool) tally {
		if !reached {
			return tally{}
		}
		return a.tally(n)
	}
	var t tally
	switch n := n.(type) {
	case *blueprint.Step:
		t = tally{Bound{Most: 1}, map[string]Bound{n.Ref.String(): {Most: 1}}}
	case *blueprint.Seq:
		for _, child := range n.Children {
			t = t.with(a.tally(child), plus)
		}
	case *blueprint.Branch:
		t = arm(n.Then, d.yes).with(arm(n.Else, d.no), larger)
	case *blueprint.Try:
		t = a.tally(n.Body).with(arm(n.Catch, d.no), plus)
	case *blueprint.Loop:
		t = arm(n.Body, d.most > 0).times(d.most, n)
	case *blueprint.Fanout:
		t = arm(n.Body, d.yes).times(d.most, n)
	}
	return t
}
