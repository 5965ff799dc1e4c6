package dataflow

import (
	"slices"
	"strconv"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/syntax"
)

// Presence says whether a path can be read.
type Presence uint8

// The presences.
const (
	// Unset is there in no run.
	Unset Presence = iota
	// Unknown is there if the launch, or an agent's output, has it.
	Unknown
	// MaybeSet is written on some ways here, or has a default that a launch may drop.
	MaybeSet
	// Set is there in every run.
	Set
)

// A Fact is what is known of a path at some point of the flow.
type Fact struct {
	Path     blueprint.Path
	Presence Presence
	// Kinds are the types that it can have, or nil for any.
	Kinds []blueprint.ValueKind
	// Values are all the values that it can have, or nil if they are not all known.
	Values []*blueprint.Value
	// Verdict is set if a verdict contract gives it some of its values.
	Verdict bool
	// Writers are the nodes whose write it may hold; for an object that writes under it built, the first of those.
	Writers []blueprint.Node
	// FromLaunch is set if it may hold what the launch, or a default, gave.
	FromLaunch bool
}

// describe fills in what a value says of itself: all but the path and the presence.
func (a *analysis) describe(v value) Fact {
	fact := Fact{Writers: a.writersOf(v)}
	var ranks [rankEnd]bool
	allKnown := true
	var seen []identity
	for _, x := range v {
		for r, to := x.ranks(); r < to; r++ {
			ranks[r] = true
		}
		fact.Verdict = fact.Verdict || x.verdict != noVerdict && x.form == constant
		fact.FromLaunch = fact.FromLaunch || x.form == unknown && x.sym.place != nil ||
			a.launchKnown && x.by == nil && (x.form == constant || x.src != nil)
		if known := x.known(); known == nil {
			allKnown = false
		} else if id := a.identity(x.atom); len(seen) > mostItems {
			allKnown = false
		} else if !slices.Contains(seen, id) {
			seen, fact.Values = append(seen, id), append(fact.Values, known)
		}
	}
	if !allKnown {
		fact.Values = nil
	}
	if slices.Contains(ranks[:], false) {
		for r, possible := range ranks {
			if possible {
				fact.Kinds = append(fact.Kinds, kindOfRank[r])
			}
		}
		fact.Kinds = slices.Compact(fact.Kinds)
	}
	return fact
}

// known returns x as a JSON value, or nil.
func (x *atom) known() *blueprint.Value {
	if x.form != constant || x.src != nil {
		return x.src
	}
	v := &blueprint.Value{Kind: kindOfRank[x.rank], Text: x.text}
	switch x.rank {
	case rankFalse, rankTrue:
		v.Text = strconv.FormatBool(x.rank == rankTrue)
	case rankNumber:
		if v.Text = syntax.FloatText(x.number); x.number == float64(int32(x.number)) {
			v.Text = strconv.Itoa(int(x.number))
		}
	}
	return v
}

func (a *analysis) writersOf(v value) []blueprint.Node {
	var writers []blueprint.Node
	budget := 16 * mostWriters
	var visit func(key, value) bool
	visit = func(_ key, v value) bool {
		for _, x := range v {
			switch budget--; {
			case x.by != nil && !x.unchecked || x.by != nil && x.sym.place == nil:
				if budget > 0 && !slices.Contains(writers, x.by) {
					writers = append(writers, x.by)
				}
			case x.form == object && x.src == nil && budget > 0:
				a.each(x.members, visit)
			}
		}
		return budget > 0
	}
	visit(0, v)
	if len(writers) > 1 {
		slices.SortFunc(writers, func(m, n blueprint.Node) int { return a.outline.spot(m).first - a.outline.spot(n).first })
	}
	return writers
}
