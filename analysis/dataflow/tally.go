package dataflow

import (
	"cmp"
	"math"
	"slices"

	"github.com/bpc/bpc/internal/bdd"
)

// A tally divides the runs by how much they have been charged so far.
// It drops those that can no longer get above a floor.
type tally struct {
	*counter
	// shares are in rising order of count.
	shares      []share
	floor, rest int64
}

type share struct {
	count int64
	runs  cond
}

func (c *counter) newTally(charges []charge, floor int64) *tally {
	t := &tally{counter: c, shares: []share{{0, always}}, floor: floor}
	for _, ch := range charges {
		t.rest = bdd.Plus(t.rest, ch.count)
	}
	return t
}

// add makes the next charge, and reports whether there was work left for that.
func (t *tally) add(ch charge) bool {
	t.Refuel(max(t.work-t.Fuel(), 0))
	fuel, approximations := t.Fuel(), t.Approximations
	if t.rest < math.MaxInt64 {
		t.rest -= ch.count
	}
	split := make([]share, 0, 2*len(t.shares))
	for _, s := range t.shares {
		if bdd.Plus(s.count, t.rest) > t.floor {
			split = append(split, share{s.count, t.And(s.runs, ch.when.Not())})
		}
		split = append(split, share{bdd.Plus(s.count, ch.count), t.And(s.runs, ch.when)})
	}
	slices.SortStableFunc(split, func(a, b share) int { return cmp.Compare(a.count, b.count) })
	t.shares = t.shares[:0]
	for _, s := range split {
		if last := len(t.shares) - 1; last >= 0 && t.shares[last].count == s.count {
			t.shares[last].runs = t.Or(t.shares[last].runs, s.runs)
		} else if s.runs != never {
			t.shares = append(t.shares, s)
		}
	}
	t.work -= len(split) + fuel - t.Fuel()
	return t.work > 0 && t.Approximations == approximations
}

// takeAbove takes out the runs that have got above the floor.
func (t *tally) takeAbove() cond {
	runs := never
	for last := len(t.shares) - 1; last >= 0 && t.shares[last].count > t.floor; last-- {
		runs, t.shares = t.Or(runs, t.shares[last].runs), t.shares[:last]
	}
	return runs
}
