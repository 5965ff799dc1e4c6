package symbolic

import (
	"cmp"
	"math"
	"slices"
	"sort"
	"strings"

	"github.com/bpc/bpc/internal/bdd"
)

// A partition divides the numbers, or the strings, that a symbol may be into the sets that its
// tests against constants tell apart. Each run is in exactly one, so the tests agree with each other.
type partition struct {
	symbol *Symbol
	kind   Traits
	// domain lists the strings of a long enum, in order.
	domain []string
	// cells are in order. Each ends at the threshold of the next.
	cells  []*cell
	points map[*Value]Cond
}

// A cell is the values from one threshold up to the next.
type cell struct {
	// threshold is nil in the first cell. Below is when the symbol is less than it.
	threshold *Value
	below     Cond
	// points are the constants in the cell that were tested for, and rest is when the symbol is another value of it.
	points []*Value
	rest   Cond
}

// compareConstants orders two numbers, or two strings.
func compareConstants(a, b *Value) int {
	if a.May(Number) {
		return cmp.Compare(a.lo, b.lo)
	}
	return strings.Compare(a.src.Text, b.src.Text)
}

func (s *Space) partition(y *Symbol, kind Traits) *partition {
	at := &y.details().numbers
	if kind == String {
		at = &y.details().strings
	}
	if *at == nil {
		*at = &partition{symbol: y, kind: kind, domain: s.domain(y), cells: []*cell{{rest: Always}}, points: map[*Value]Cond{}}
	}
	return *at
}

func (s *Space) domain(y *Symbol) []string {
	if y.Type == nil || y.Type.Enum == nil {
		return nil
	}
	if s.domains[y.Type] == nil {
		var texts []string
		for _, v := range y.Type.Enum {
			texts = append(texts, v.Text)
		}
		slices.Sort(texts)
		s.domains[y.Type] = slices.Compact(texts)
	}
	return s.domains[y.Type]
}

// find returns the index of the cell that c is in.
func (p *partition) find(c *Value) int {
	return sort.Search(len(p.cells)-1, func(i int) bool { return compareConstants(c, p.cells[i+1].threshold) < 0 })
}

// end returns the threshold that ends cell i, or nil.
func (p *partition) end(i int) *Value {
	if i+1 < len(p.cells) {
		return p.cells[i+1].threshold
	}
	return nil
}

// size counts the values from one threshold up to another, either of which may be nil. It may be infinite.
func (p *partition) size(from, to *Value) float64 {
	if p.kind == String {
		return p.stringsBetween(from, to)
	}
	v := p.symbol.Value()
	lo, end := v.lo, math.Inf(1)
	if from != nil {
		lo = max(lo, from.lo)
	}
	if to != nil {
		end = to.lo
	}
	switch {
	case lo >= end || lo > v.hi:
		return 0
	case lo == v.hi:
		return 1
	case v.May(fraction):
		return math.Inf(1)
	}
	return min(end, v.hi+1) - lo
}

func (p *partition) stringsBetween(from, to *Value) float64 {
	if p.domain == nil {
		if to != nil && to.src.Text == "" {
			return 0
		}
		return math.Inf(1)
	}
	first, end := 0, len(p.domain)
	if from != nil {
		first, _ = slices.BinarySearch(p.domain, from.src.Text)
	}
	if to != nil {
		end, _ = slices.BinarySearch(p.domain, to.src.Text)
	}
	return float64(end - first)
}

// errorPrefixes start the text of every error of the engine.
var errorPrefixes = []string{"path not found: ", "invalid path syntax: ", "branch cond must be boolean, got: ",
	"type error in '", "arithmetic error in '", "dispatcher error for ref '", "extern error for ref '"}

func (p *partition) admits(c *Value) bool {
	v := p.symbol.Value()
	switch {
	case p.kind == Number:
		return v.lo <= c.lo && c.lo <= v.hi && (v.May(fraction) || !c.May(fraction))
	case p.symbol.Type != nil && !p.symbol.Type.AdmitsLength(c.src.Text):
		return false
	case p.symbol.errorText:
		return slices.ContainsFunc(errorPrefixes, func(prefix string) bool { return strings.HasPrefix(c.src.Text, prefix) })
	}
	_, listed := slices.BinarySearch(p.domain, c.src.Text)
	return listed || p.domain == nil
}

func (s *Space) splitBy(p *partition) Cond {
	v := s.variableOf(p.symbol, p.symbol.class)
	if p.kind == Number && p.symbol.details().definition != nil {
		s.atoms[s.Top(v)] = atom{defined: p.symbol}
	}
	return v
}

// at returns the runs in which the symbol is the constant c.
func (s *Space) at(p *partition, c *Value) Cond {
	is, ok := p.points[c]
	if ok || !p.admits(c) {
		return is
	}
	i := p.find(c)
	in, taken := p.cells[i], Always
	if p.size(in.threshold, p.end(i)) > float64(len(in.points)+1) {
		taken = s.splitBy(p)
	}
	is, in.rest, in.points = s.And(in.rest, taken), s.And(in.rest, taken.Not()), append(in.points, c)
	p.points[c] = is
	return is
}

// below returns the runs in which the symbol is less than the constant c.
func (s *Space) below(p *partition, c *Value) Cond {
	if p.kind == Number && !p.symbol.value.May(fraction) {
		c = s.Number(math.Ceil(c.lo))
	}
	i := p.find(c)
	lower := p.cells[i]
	if lower.threshold == c {
		return lower.below
	}
	upper := &cell{threshold: c, below: lower.below}
	points := lower.points
	lower.points = nil
	for _, point := range points {
		if compareConstants(point, c) < 0 {
			lower.points, upper.below = append(lower.points, point), s.Or(upper.below, p.points[point])
		} else {
			upper.points = append(upper.points, point)
		}
	}
	var goesUp Cond
	switch {
	case p.size(lower.threshold, c) <= float64(len(lower.points)):
		goesUp = Always
	case p.size(c, p.end(i)) <= float64(len(upper.points)):
		goesUp = Never
	default:
		// A false variable is the usual case, which is the side that has small numbers.
		goesUp = s.splitBy(p) ^ bdd.Of(c.lo <= 1)
	}
	lower.rest, upper.rest = s.And(lower.rest, goesUp.Not()), s.And(lower.rest, goesUp)
	upper.below = s.Or(upper.below, lower.rest)
	p.cells = slices.Insert(p.cells, i+1, upper)
	return upper.below
}

// above returns the runs in which the symbol is greater than the constant c.
func (s *Space) above(p *partition, c *Value) Cond {
	if p.kind == Number && !p.symbol.value.May(fraction) {
		return s.below(p, s.Number(math.Floor(c.lo)+1)).Not()
	}
	return s.And(s.below(p, c).Not(), s.at(p, c).Not())
}

// locate returns the index of the cell that the symbol is in, and the point that it is at or nil.
func (p *partition) locate(holds func(Cond) bool) (int, *Value) {
	i := sort.Search(len(p.cells)-1, func(i int) bool { return holds(p.cells[i+1].below) })
	if !holds(p.cells[i].rest) {
		for _, point := range p.cells[i].points {
			if holds(p.points[point]) {
				return i, point
			}
		}
	}
	return i, nil
}

// mostCases is the most values of a whole number that arithmetic is done on one by one.
const mostCases = 32

// cases returns a symbol as a choice between constants of a kind, or nil if it has too many values.
func (s *Space) cases(v *Value, kind Traits) *Value {
	if v.form != unknown {
		return nil
	}
	domain := s.domain(v.sym)
	count, nth := len(domain), func(i int) *Value { return s.String(domain[i]) }
	if kind == Number && !v.May(fraction) && v.hi-v.lo < mostCases {
		count, nth = int(v.hi-v.lo)+1, func(i int) *Value { return s.Number(v.lo + float64(i)) }
	}
	if count <= 0 {
		return nil
	}
	return remember(s, s.results, operation{op: opCases, l: v}, func() *Value {
		all := nth(0)
		for i := 1; i < count; i++ {
			all = s.Choose(s.at(s.partition(v.sym, kind), nth(i)), nth(i), all)
		}
		return all
	})
}
