package symbolic

import (
	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/types"
)

// An Alternative is one thing that a value may be.
type Alternative struct {
	// When holds the runs in which it is, and perhaps more if the value has very many alternatives.
	When  Cond
	Value *Value
	// By is the node that wrote it, or an object around it; or nil.
	By blueprint.Node
	// Symbol is the symbol that it is, or is a listed value of; or nil.
	Symbol *Symbol
	// Unchecked is set for a member of an unknown value, which may not be there.
	Unchecked bool

	input *Symbol
}

// Constant returns the alternative as JSON, or nil if it is not known.
func (a Alternative) Constant() *syntax.Node {
	if a.Value.form != constant || !a.Value.May(AnyValue) {
		return nil
	}
	return a.Value.node()
}

// Base returns what an object that writes have built was built on, and whether it is such an object.
func (a Alternative) Base() (*Value, bool) { return a.Value.a, a.Value.form == record }

// Alternatives returns what v may be in the given runs, oldest first. Unset is among them.
func (s *Space) Alternatives(v *Value, runs Cond) []Alternative {
	return s.alternatives(v, runs, classes)
}

// Lists returns the lists that v may be in the given runs, each once, with just the runs in which it is.
func (s *Space) Lists(v *Value, runs Cond) []Alternative {
	if list := v.bare(); list.May(List) && list.form != choice && s.open(list) == list {
		return []Alternative{{When: Always, Value: list}}
	}
	var lists []Alternative
	seen := map[*Value]bool{}
	for _, a := range s.alternatives(v, runs, List) {
		if !seen[a.Value] {
			seen[a.Value], a.When = true, s.reaches(v, a.Value, map[*Value]Cond{})
			lists = append(lists, a)
		}
	}
	return lists
}

func (s *Space) reaches(v, list *Value, done map[*Value]Cond) Cond {
	if !v.May(List) {
		return Never
	}
	v = s.open(v)
	if v == list {
		return Always
	}
	c, ok := done[v]
	if !ok && v.form == choice {
		c = s.Ite(v.cond, s.reaches(v.a, list, done), s.reaches(v.b, list, done))
		done[v] = c
	}
	return c
}

// mostFollowed is how many choices are followed with their conditions. After that, each value is visited once.
const mostFollowed = 256

type walker struct {
	*Space
	traits   Traits
	found    []Alternative
	followed int
	seen     map[visited]bool
}

type visited struct {
	v  *Value
	by blueprint.Node
}

func (s *Space) alternatives(v *Value, runs Cond, traits Traits) []Alternative {
	w := walker{Space: s, traits: traits}
	w.walk(v, Alternative{When: runs}, false)
	return w.found
}

// walk goes down to the alternatives of v. Once a node has written the value itself, the writers under it do not count.
func (w *walker) walk(v *Value, a Alternative, settled bool) {
	v = orMissing(v)
	if a.When == Never || !v.May(w.traits) {
		return
	}
	if w.followed > mostFollowed {
		if w.seen == nil {
			w.seen = map[visited]bool{}
		}
		if w.seen[visited{v, a.By}] {
			return
		}
		w.seen[visited{v, a.By}] = true
	}
	switch {
	case v.form == written:
		if !settled {
			a.By = v.by
		}
		w.walk(v.a, a, settled || !v.weak)
	case v.form == choice:
		no := a
		w.followed++
		if w.followed <= mostFollowed {
			no.When, a.When = w.And(a.When, v.cond.Not()), w.And(a.When, v.cond)
		}
		w.walk(v.b, no, settled)
		w.walk(v.a, a, settled)
	case v.form == optional && w.traits == Passed:
		a.input = v.sym
		w.found = append(w.found, a)
	case v.form == optional:
		a.Unchecked = v.cond != Always
		w.walk(w.unfold(v), a, settled)
	case v.form == shifted && v.hi-v.lo > mostCases:
		a.Value = v
		w.found = append(w.found, a)
	default:
		if v.form == unknown {
			a.Symbol = v.sym
		}
		if inner := w.unfold(v); inner != nil {
			w.walk(inner, a, settled)
			return
		}
		a.Value = v
		w.found = append(w.found, a)
	}
}

// KindsIn returns the kinds that an alternative has in some of its runs, as far as they have been tested.
func (s *Space) KindsIn(a Alternative) types.Kinds {
	kinds := a.Value.Kinds()
	if a.Value.form != unknown || a.Value.May(Guess) || a.Value.sym.tests == nil {
		return kinds
	}
	t, possible := a.Value.sym.tests, types.Kinds(0)
	for kind, is := range t.is {
		if !t.asked.Has(syntax.Kind(kind)) {
			is = t.rest
		}
		if s.Meets(a.When, is) {
			possible |= types.KindsOf(syntax.Kind(kind))
		}
	}
	return kinds & possible
}

// IsTested reports whether anything may depend on v.
func (s *Space) IsTested(v *Value) bool { return v.form != unknown || v.sym.Tested() }

// Strings returns the strings that v is listed as having, or has been compared with.
func (s *Space) Strings(v *Value) (texts []string) {
	for _, a := range s.alternatives(v, Always, String) {
		switch y := a.Value.sym; {
		case a.Value.form == constant:
			texts = append(texts, a.Value.src.Text)
		case s.domain(y) != nil:
			texts = append(texts, s.domain(y)...)
		case y.Measured() && y.tests.more.strings != nil:
			for point := range y.tests.more.strings.points {
				texts = append(texts, point.src.Text)
			}
		}
	}
	return texts
}
