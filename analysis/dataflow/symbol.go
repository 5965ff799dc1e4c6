package dataflow

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/bpc/bpc/blueprint"
)

// All JSON values are put in one order: by rank, then numbers and strings among
// themselves. Every test of an unknown value against a constant is then a
// range of that order, and tests of one value agree with each other.
type rank uint8

const (
	rankNull rank = iota
	rankFalse
	rankTrue
	rankNumber
	rankString
	rankArray
	rankObject
	rankEnd
)

var kindOfRank = [rankEnd]blueprint.ValueKind{
	blueprint.NullValue, blueprint.BoolValue, blueprint.BoolValue, blueprint.NumberValue,
	blueprint.StringValue, blueprint.ArrayValue, blueprint.ObjectValue,
}

// A cut lies just before a value in the order, or just after it.
type cut struct {
	rank   rank
	after  bool
	number float64
	text   string
}

func startOf(r rank) cut { return cut{rank: r, number: math.Inf(-1)} }

func (c cut) compare(d cut) int {
	return cmp.Or(cmp.Compare(c.rank, d.rank), cmp.Compare(c.number, d.number), strings.Compare(c.text, d.text), int(truth(c.after)-truth(d.after)))
}

// A rung says in which runs a symbol lies below a cut.
type rung struct {
	cut
	below cond
}

// A symbol is one value that is not known, such as one answer of an agent.
type symbol struct {
	// Its rank is at least from, and less than to.
	from, to rank
	choice   choice
	// whole is set for a number with no fraction.
	whole bool
	// outcomes is set for the list that `all_settled` gives.
	outcomes bool
	// presence is when a member of another symbol is there; see analysis.present.
	presence    cond
	hasPresence bool
	// ladder holds the cuts that have been tested, in order.
	ladder []rung
	parent *symbol
	// source is an operand by whose choice this result of arithmetic can be any number.
	source *symbol
	// place is set for what the launch passes.
	place   *place
	members map[key]*atom
	length  value
}

func unknownOf(c choice, from, to rank) *atom {
	both := &struct {
		atom
		symbol
	}{symbol: symbol{from: from, to: to, choice: c}}
	both.form, both.sym = unknown, &both.symbol
	return &both.atom
}

func anything(c choice) *atom { return unknownOf(c, rankNull, rankEnd) }

// wholeNumber is a number from least to most.
func wholeNumber(c choice, least, most float64) *atom {
	x := unknownOf(c, rankNumber, rankString)
	x.sym.whole = true
	x.sym.ladder = []rung{{cut{rank: rankNumber, number: least}, never}, {cut{rank: rankNumber, number: most + 1}, always}}
	return x
}

func (s *symbol) canBe(r rank) bool { return s.from <= r && r < s.to }

// below returns the runs in which s comes before c.
func (a *analysis) below(s *symbol, c cut) cond {
	if s.whole && c.rank == rankNumber {
		if c.after {
			c.number = math.Floor(c.number) + 1
		}
		c.number, c.after = math.Ceil(c.number), false
	}
	switch {
	case c.compare(startOf(s.from)) <= 0:
		return never
	case c.rank >= s.to:
		return always
	}
	if s.ladder == nil && s.from == rankNull && s.choice == free {
		// Otherwise `exists` would never tell which of two steps had run.
		s.ladder = []rung{{startOf(rankFalse), a.choose(unlikely)}}
	}
	if s.source != nil && c.rank == rankNumber {
		s.takeFreedom()
	}
	i, found := slices.BinarySearchFunc(s.ladder, c, rung.compare)
	if !found {
		lower, upper := never, always
		if i > 0 {
			lower = s.ladder[i-1].below
		}
		if i < len(s.ladder) {
			upper = s.ladder[i].below
		}
		s.ladder = slices.Insert(s.ladder, i, rung{c, a.fork(a.top(a.choose(s.choice)), lower, upper)})
	}
	return s.ladder[i].below
}

// takeFreedom makes a result of arithmetic free in place of its source, if no
// condition has tested that. How the two go together is not followed, so only one can be.
func (s *symbol) takeFreedom() {
	source := s.source
	if s.source = nil; source.source != nil {
		source.takeFreedom()
	}
	tested := slices.ContainsFunc(source.ladder, func(r rung) bool { return r.rank == rankNumber && !math.IsInf(r.number, 0) })
	if source.choice == free && !tested && !source.whole {
		s.choice, source.choice = free, vague
	}
}

func (a *analysis) between(s *symbol, from, to cut) cond {
	return a.and(a.below(s, from).not(), a.below(s, to))
}

// member returns what s holds under a key, if it has the key.
func (a *analysis) member(s *symbol, k key) *atom {
	x := s.members[k]
	if x == nil {
		x = anything(s.choice)
		x.sym.parent = s
		if s.place != nil {
			x.sym.place = a.placeUnder(s.place, a.names[k])
		}
		if s.members == nil {
			s.members = map[key]*atom{}
		}
		s.members[k] = x
	}
	return x
}

// present returns the runs in which the member s is there.
func (a *analysis) present(s *symbol) cond {
	if s.parent == nil {
		return always
	}
	if !s.hasPresence {
		c := s.choice
		if s.place != nil && s.place.own {
			c = unlikely
		}
		switch atTop := s.place != nil && s.parent.parent == nil; {
		case atTop && s.place.preset != nil:
			s.presence = always
		case atTop:
			s.presence = a.choose(c)
		default:
			holder := a.and(a.present(s.parent), a.below(s.parent, startOf(rankObject)).not())
			s.presence = a.and(holder, a.choose(c))
		}
		s.hasPresence = true
	}
	return s.presence
}
