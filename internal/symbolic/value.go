package symbolic

import (
	"math"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/bdd"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/types"
)

// Traits say what a value may be.
type Traits uint16

// In any one run a value has exactly one of the traits up to inherited, and any of the others.
const (
	Null Traits = 1 << iota
	False
	True
	Number
	String
	List
	Object
	// Missing is no value, where a known value lacks a key or a declared one is optional.
	Missing
	// Absent is no value, where an unknown value happens to lack a key.
	Absent
	// inherited stands in a record for whatever its base has under that key.
	inherited

	// Guess is a symbol of which not even the kind is known.
	Guess
	// Untyped is a Guess, or a number that was worked out from one.
	Untyped
	// Overflow is the result of arithmetic that is too large.
	Overflow
	// FromLaunch is a symbol that the launch passes.
	FromLaunch
	// Passed is a member of a symbol of the launch, just as a lookup found it, whether it is there or not.
	Passed
	fraction

	Bool     = False | True
	Truthy   = True | Number | String | List | Object
	AnyValue = Null | False | Truthy
	Unset    = Missing | Absent
	classes  = AnyValue | Unset | inherited
)

var traitsOfKind = [...]Traits{
	syntax.Null: Null, syntax.Bool: Bool, syntax.Number: Number, syntax.String: String, syntax.Array: List, syntax.Object: Object,
}

func traitsOf(kinds types.Kinds) (traits Traits) {
	for kind, t := range traitsOfKind {
		if kinds.Has(syntax.Kind(kind)) {
			traits |= t
		}
	}
	return traits
}

// Kinds returns the kinds of value among the traits.
func (t Traits) Kinds() (kinds types.Kinds) {
	for kind, traits := range traitsOfKind {
		if t&traits != 0 {
			kinds |= types.KindsOf(syntax.Kind(kind))
		}
	}
	return kinds
}

type form uint8

const (
	// constant is src, or the number lo.
	constant form = iota
	// unknown is sym.
	unknown
	// choice is a in the runs of cond, and b in the others.
	choice
	// written is a, with the node that wrote it.
	written
	// optional is a in the runs of cond, and unset in the others.
	optional
	// record is, in the runs of cond, the keys of a with members laid over them; in the others it is a.
	record
	// shifted is the number a plus the whole constant b.
	shifted
	// joined is the list that a fanout gives.
	joined
)

// A Value is a JSON value, or none, in each run. It never changes. The nil *Value is Missing.
type Value struct {
	form form
	// weak marks a writer that wrote only an object around the value.
	weak   bool
	traits Traits
	// unknowns estimates how many symbols of many values are among the alternatives.
	unknowns uint16
	// depth is the most choices above an alternative, up to 255.
	depth   uint8
	cond    Cond
	members table
	a, b    *Value
	// lo and hi bound the numbers.
	lo, hi float64
	src    *syntax.Node
	// sym is the symbol of an unknown; of any other form, it is the input that the value has, or several.
	sym    *Symbol
	list   *joinedList
	by     blueprint.Node
	opened *Value
}

var several = new(Symbol)

func plain(traits Traits) *Value { return &Value{traits: traits, lo: math.Inf(1), hi: math.Inf(-1)} }

var (
	nullValue, falseValue, trueValue    = plain(Null), plain(False), plain(True)
	missingValue, absentValue, fromBase = plain(Missing), plain(Absent), plain(inherited)
	overflowValue                       = &Value{traits: Number | Overflow}
)

func orMissing(v *Value) *Value {
	if v == nil {
		return missingValue
	}
	return v
}

// May reports whether v may have one of the traits, whatever the run.
func (v *Value) May(traits Traits) bool { return orMissing(v).traits&traits != 0 }

// Symbol returns the one symbol that v is wherever it is set, or nil. What is unreadable is no such symbol.
func (v *Value) Symbol() *Symbol {
	for v = v.bare(); v != nil && v.form == optional; {
		v = v.a.bare()
	}
	if v == nil || v.form != unknown || v.sym.class == ambiguous {
		return nil
	}
	return v.sym
}

// Kinds returns the kinds that v may have.
func (v *Value) Kinds() types.Kinds { return orMissing(v).traits.Kinds() }

// Bounds returns a least and a greatest number that v does not go beyond.
func (v *Value) Bounds() (lo, hi float64) { return v.lo, v.hi }

func (s *Space) newValue(v Value) *Value {
	p := next(&s.values)
	*p = v
	return p
}

// like returns a value of a new form around v, which may be all that v may be.
func like(f form, v *Value) Value {
	around := Value{form: f, a: v, traits: orMissing(v).traits, lo: orMissing(v).lo, hi: orMissing(v).hi}
	if v != nil {
		around.unknowns, around.depth, around.sym = v.unknowns, v.depth, v.input()
	}
	return around
}

func (v *Value) input() *Symbol {
	if !v.May(Passed) {
		return nil
	}
	return v.sym
}

// Number returns the constant n.
func (s *Space) Number(n float64) *Value {
	v := s.numbers[n]
	if v == nil {
		v = s.newValue(Value{traits: Number, lo: n, hi: n})
		if n != math.Trunc(n) {
			v.traits |= fraction
		}
		s.numbers[n] = v
	}
	return v
}

// String returns the constant text.
func (s *Space) String(text string) *Value {
	v := s.strings[text]
	if v == nil {
		v = s.newValue(*plain(String))
		v.src, s.strings[text] = types.StringValue(text), v
	}
	return v
}

// Boolean returns the value that is true in the runs of c.
func (s *Space) Boolean(c Cond) *Value { return s.Choose(c, trueValue, falseValue) }

// Literal returns the constant that src writes out.
func (s *Space) Literal(src *syntax.Node) *Value {
	switch src.Kind {
	case syntax.Null:
		return nullValue
	case syntax.Bool:
		return s.Boolean(bdd.Of(src.Text == "true"))
	case syntax.Number:
		return s.Number(syntax.Float(src))
	case syntax.String:
		return s.String(src.Text)
	case syntax.Invalid:
		return s.Unreadable()
	}
	v := s.literals[src]
	if v == nil {
		v = s.newValue(*plain(traitsOfKind[src.Kind]))
		v.src, s.literals[src] = src, v
	}
	return v
}

// node returns a constant as JSON.
func (v *Value) node() *syntax.Node {
	switch {
	case v.src != nil:
		return v.src
	case v.May(Number):
		return types.NumberValue(v.lo)
	case v == trueValue:
		return &syntax.Node{Kind: syntax.Bool, Text: "true"}
	case v == falseValue:
		return &syntax.Node{Kind: syntax.Bool, Text: "false"}
	}
	return &syntax.Node{Kind: syntax.Null}
}

// Written returns v with the node that writes it.
func (s *Space) Written(v *Value, by blueprint.Node) *Value { return s.tag(v.bare(), by, false) }

func (s *Space) tag(v *Value, by blueprint.Node, weak bool) *Value {
	tagged := like(written, v)
	tagged.by, tagged.weak = by, weak
	return s.newValue(tagged)
}

// bare returns v without its writer.
func (v *Value) bare() *Value {
	for v != nil && v.form == written {
		v = v.a
	}
	return v
}

// Same reports whether two values are built alike, so that they are equal in every run.
func Same(v, w *Value) bool { return same(v, w, 4) }

func same(v, w *Value, depth int) bool {
	v, w = v.bare(), w.bare()
	return v == w || depth > 0 && v != nil && w != nil && v.form == choice && w.form == choice &&
		v.cond == w.cond && same(v.a, w.a, depth-1) && same(v.b, w.b, depth-1)
}

// Choose returns the value that is yes in the runs of c, and no in the others.
func (s *Space) Choose(c Cond, yes, no *Value) *Value {
	switch {
	case c == Always || yes == no:
		return yes
	case c == Never:
		return no
	}
	if a, b := asRecord(yes), asRecord(no); a.base == b.base {
		return s.merge(c, a, b)
	}
	if no != nil && no.form == choice && no.cond == c {
		no = no.b
	}
	return s.choice(c, yes, no)
}

func (s *Space) choice(c Cond, yes, no *Value) *Value {
	v, other := like(choice, yes), like(choice, no)
	v.cond, v.b, v.traits = c, no, v.traits|other.traits
	v.lo, v.hi = min(v.lo, other.lo), max(v.hi, other.hi)
	v.unknowns = min(v.unknowns+other.unknowns, math.MaxUint8)
	v.depth = min(max(v.depth, other.depth), math.MaxUint8-1) + 1
	switch {
	case v.sym == nil:
		v.sym = other.sym
	case other.sym != nil && other.sym != v.sym:
		v.sym = several
	}
	return s.newValue(v)
}

// OneOf returns any of count values, of which there must be one at least. The first is the usual one.
func (s *Space) OneOf(count int, nth func(int) *Value) *Value {
	v := nth(0)
	for i := 1; i < count; i++ {
		v = s.Choose(s.Choice(), nth(i), v)
	}
	return v
}

// open returns v as a choice if it has alternatives, and otherwise as it stands, without a writer.
func (s *Space) open(v *Value) *Value {
	for {
		v = orMissing(v.bare())
		inner := s.unfold(v)
		if inner == nil {
			return v
		}
		v = inner
	}
}

// unfold returns v with its outermost alternatives spelt out, or nil if it needs no such step.
func (s *Space) unfold(v *Value) *Value {
	if v.opened != nil {
		return v.opened
	}
	switch {
	case v.form == unknown && v.sym.listed:
		v.opened = s.alternativesOf(v.sym)
	case v.form == optional:
		v.opened = s.Choose(v.cond, v.a, absentValue)
	case v.form == record && v.cond != Always:
		v.opened = s.choice(v.cond, s.record(Always, v.a, v.members), v.a)
	case v.form == shifted:
		if inner := s.narrow(v.a, Number); inner.form == choice {
			v.opened = s.Choose(inner.cond, s.shift(inner.a, v.b.lo), s.shift(inner.b, v.b.lo))
		} else if inner != v.a {
			v.opened = s.shift(inner, v.b.lo)
		}
	}
	return v.opened
}

// narrow is open for the runs in which v has one of the traits, which it must have in some.
func (s *Space) narrow(v *Value, traits Traits) *Value {
	for {
		v = s.open(v)
		switch {
		case v.form != choice:
			return v
		case !v.a.May(traits):
			v = v.b
		case !v.b.May(traits):
			v = v.a
		default:
			return v
		}
	}
}

// Has returns the runs in which v has one of the traits.
func (s *Space) Has(v *Value, traits Traits) Cond {
	v = orMissing(v.bare())
	switch {
	case v.traits&traits == 0:
		return Never
	case v.traits&classes&^traits == 0:
		return Always
	case v.form == optional && traits&Passed != 0:
		return Always
	case v.form == optional:
		return s.Ite(v.cond, s.Has(v.a, traits), bdd.Of(traits&Absent != 0))
	case v.form == record:
		return s.Ite(v.cond, bdd.Of(traits&Object != 0), s.Has(v.a, traits))
	case v.form == shifted:
		return s.Has(v.a, traits)
	case v.form == choice && v.a == trueValue && v.b == falseValue:
		return v.cond ^ bdd.Of(traits&False != 0)
	case v.form == choice:
		return remember(s, s.conds, operation{op: opHas, arg: uint32(traits), l: v}, func() Cond {
			return s.eitherSide(v, func(side *Value) Cond { return s.Has(side, traits) })
		})
	case v.form != unknown || v.traits&traits&^classes != 0:
		return Always
	case v.sym.listed:
		return s.Has(s.open(v), traits)
	}
	return s.symbolHas(v.sym, traits)
}

// eitherSide returns the runs in which the side of a choice that they take passes a test.
func (s *Space) eitherSide(choice *Value, test func(*Value) Cond) Cond {
	outer := s.anchorAt(choice)
	no := test(choice.b)
	yes := test(choice.a)
	s.anchor = outer
	return s.Ite(choice.cond, yes, no)
}

// mapSides returns a choice with the same condition, between what f makes of its sides.
func (s *Space) mapSides(choice *Value, f func(*Value) *Value) *Value {
	outer := s.anchorAt(choice)
	no := f(choice.b)
	yes := f(choice.a)
	s.anchor = outer
	// Adding to a tally of fractions makes the same sums again and again.
	if yes != nil && no != nil && yes.unknowns+no.unknowns == 0 && (yes.traits|no.traits)&classes == Number {
		return remember(s, s.results, operation{opChoice, uint32(choice.cond), yes, no}, func() *Value {
			return s.Choose(choice.cond, yes, no)
		})
	}
	return s.Choose(choice.cond, yes, no)
}

// Present returns v for the runs in which it is set, or nil if there are none.
func (s *Space) Present(v *Value) *Value { return s.without(v, Unset|Passed) }

// without takes the alternatives that have one of the traits out of v; of Passed, only that mark.
func (s *Space) without(v *Value, traits Traits) *Value {
	switch {
	case !v.May(traits):
		return v
	case v == nil || v.form == constant:
		return nil
	case v.form == optional:
		return s.without(v.a, traits)
	}
	return remember(s, s.results, operation{op: opWithout, arg: uint32(traits), l: v}, func() *Value {
		if v.form == written {
			if inner := s.without(v.a, traits); inner != nil {
				return s.tag(inner, v.by, v.weak)
			}
			return nil
		}
		parts := v
		if v.form == record {
			parts = s.unfold(v)
		}
		no, yes := s.without(parts.b, traits), s.without(parts.a, traits)
		// An alternative that is Missing, and is to stay, is nil too.
		switch {
		case yes == nil && parts.a.May(traits):
			return no
		case no == nil && parts.b.May(traits):
			return yes
		}
		return s.choice(parts.cond, yes, no)
	})
}
