package symbolic

import (
	"math"
	"math/bits"
	"slices"
	"strconv"

	"github.com/bpc/bpc/internal/bdd"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/types"
)

// Role says how a symbol stands to its parent.
type Role uint8

// The roles.
const (
	Whole Role = iota
	Member
	Item
	Variant
)

// A Symbol is one unknown value of a type. It gets a variable for each test that is made of it.
type Symbol struct {
	value Value
	// Type is nil for any value.
	Type *types.Type
	// Parent is the symbol that this is a part or a variant of, and Key its key there.
	Parent *Symbol
	Key    string
	Role   Role

	class class
	// listed is set for a union or a short enum, which is spelt out when it is first tested.
	listed bool
	// coarse is set for a symbol that stands for what was not worked out.
	coarse bool
	// errorText is set for the text of one of the engine's errors.
	errorText bool
	// defaulted is set for a member of the launch that is there whether or not the launch passes it.
	defaulted bool
	// presence is when its parent has it, given that the parent is an object.
	presence Cond
	// slot is what a lookup of it in its parent finds.
	slot    *Value
	sibling *Symbol
	tests   *tests
}

// tests are what has been asked of a symbol.
type tests struct {
	// is has, for each kind that was asked for, when the symbol is of it; rest is when it is of none of those.
	asked types.Kinds
	is    [syntax.Object + 1]Cond
	rest  Cond
	// truth is when it is true, given that it is a boolean. It is Never until that is asked.
	truth Cond
	// latest is the newest variable of the symbol, and variables counts them up to clustered.
	latest      Cond
	variables   uint8
	firstMember *Symbol
	more        *details
}

// details are the tests that few symbols get.
type details struct {
	numbers, strings *partition
	// lengths are those that it has as a string, a list and an object.
	lengths    [syntax.Object + 1]*Value
	definition *definition
	items      listItems
}

type memberKey struct {
	parent *Symbol
	key    key
}

func (y *Symbol) tested() *tests {
	if y.tests == nil {
		y.tests = &tests{rest: Always}
	}
	return y.tests
}

func (y *Symbol) details() *details {
	if y.tested().more == nil {
		y.tests.more = new(details)
	}
	return y.tests.more
}

// Value returns the symbol as a value.
func (y *Symbol) Value() *Value { return &y.value }

// Tested reports whether anything depends on the symbol's value.
func (y *Symbol) Tested() bool { return y != nil && (y.tests != nil || y.value.opened != nil) }

// IsCoarse reports whether the symbol stands for what was not worked out. It accepts nil.
func (y *Symbol) IsCoarse() bool { return y != nil && y.coarse }

// Measured reports whether the symbol as a whole has been measured or compared.
func (y *Symbol) Measured() bool { return y.tests != nil && y.tests.more != nil }

// longestListedEnum is the most values of an enum of strings that are spelt out. A longer one gets a variable for each that is tested.
const longestListedEnum = 16

// NewSymbol returns a new unknown value of a type.
func (s *Space) NewSymbol(t *types.Type) *Symbol {
	y := next(&s.symbols)
	y.Type, y.value = t, Value{
		form: unknown, sym: y, unknowns: 1, lo: math.Inf(-1), hi: math.Inf(1), traits: AnyValue | Guess | Untyped | fraction,
	}
	if t == nil || t.Kinds == 0 {
		y.Type = nil
		return y
	}
	y.listed = t.Variants != nil || t.Enum != nil && (len(t.Enum) <= longestListedEnum || t.Kinds != types.String)
	v := &y.value
	if t.Kinds != types.AnyKind || y.listed {
		v.traits = traitsOf(t.Kinds) | fraction
	}
	if t.Enum != nil {
		v.unknowns = 0
	}
	switch {
	case y.listed && s.spellsJSON(t):
		v.traits = AnyValue | fraction
	case !t.May(types.Number):
		v.traits, v.lo, v.hi = v.traits&^fraction, math.Inf(1), math.Inf(-1)
	case y.listed:
	case t.Integer:
		v.traits, v.lo, v.hi = v.traits&^fraction, math.Ceil(t.Min), math.Floor(t.Max)
	default:
		v.lo, v.hi = t.Min, t.Max
	}
	return y
}

// NewLaunch returns the symbol for what a launch passes.
func (s *Space) NewLaunch(t *types.Type) *Symbol {
	y := s.NewSymbol(t)
	y.value.traits |= FromLaunch
	return y
}

// Unreadable returns the value of an expression that could not be read. No warning rests on it.
func (s *Space) Unreadable() *Value {
	y := s.NewSymbol(nil)
	y.class = ambiguous
	return y.Value()
}

// TopValue returns a value that stands for what was not worked out: anything may go wrong with it.
func (s *Space) TopValue() *Value {
	s.Approximations++
	s.LostValues++
	y := s.NewSymbol(nil)
	y.coarse, y.value.traits = true, AnyValue|fraction
	return y.Value()
}

// ErrorText returns the text of some error of the engine.
func (s *Space) ErrorText() *Value {
	y := s.NewSymbol(stringType)
	y.errorText = true
	return y.Value()
}

var stringType, numberType = types.Of(types.String), types.Of(types.Number)

// NumberBetween returns a new unknown number, which is whole or untyped as the examples are.
func (s *Space) NumberBetween(lo, hi float64, examples ...*Value) *Value {
	if lo == hi && !math.IsInf(lo, 0) {
		return s.Number(lo)
	}
	return s.number(lo, hi, examples...).Value()
}

func (s *Space) number(lo, hi float64, examples ...*Value) *Symbol {
	y := s.NewSymbol(numberType)
	y.value.traits, y.value.lo, y.value.hi = Number, lo, hi
	for _, v := range examples {
		y.value.traits |= v.traits & (Untyped | fraction)
		y.class = max(y.class, classOfValue(v))
	}
	return y
}

func classOfValue(v *Value) class {
	for v = v.bare(); v.form == shifted; {
		v = v.a.bare()
	}
	if v.form == unknown {
		return v.sym.class
	}
	return free
}

// part returns a new symbol for a member, an item or a variant of y.
func (s *Space) part(y *Symbol, role Role, t *types.Type) *Symbol {
	part := s.NewSymbol(t)
	part.Parent, part.Role, part.class, part.coarse = y, role, y.class, y.coarse
	part.value.traits |= y.value.traits & FromLaunch
	if y.coarse {
		part.value.traits &^= Guess | Untyped
	}
	return part
}

// alternativesOf spells out a union or an enum.
func (s *Space) alternativesOf(y *Symbol) *Value {
	t := y.Type
	if t.Variants != nil {
		return s.OneOf(len(t.Variants), func(i int) *Value { return s.part(y, Variant, t.Variants[i]).Value() })
	}
	return s.OneOf(len(t.Enum), func(i int) *Value {
		v := s.Literal(t.Enum[i])
		if s.Verdicts[t] && isJSON(t.Enum[i].Text) {
			return s.Choose(s.Ambiguous(), s.parsed(t.Enum[i].Text), v)
		}
		return v
	})
}

func (s *Space) spellsJSON(t *types.Type) bool {
	return slices.ContainsFunc(t.Alternatives(), func(t *types.Type) bool {
		return slices.ContainsFunc(t.Enum, func(v *syntax.Node) bool { return isJSON(v.Text) }) && s.Verdicts[t]
	})
}

// isJSON reports whether a verdict's text spells a scalar that is no string.
func isJSON(text string) bool {
	if text == "" || text[0] != '-' && (text[0] < '0' || text[0] > '9') {
		return text == "true" || text == "false" || text == "null"
	}
	n, err := strconv.ParseFloat(text, 64)
	return err == nil && !math.IsInf(n, 0) && types.NumberValue(n).Text == text
}

func (s *Space) parsed(text string) *Value {
	if n, err := strconv.ParseFloat(text, 64); err == nil {
		return s.Number(n)
	}
	return map[string]*Value{"true": trueValue, "false": falseValue, "null": nullValue}[text]
}

// is returns the runs in which y, which is not listed, is of a kind.
func (s *Space) is(y *Symbol, kind syntax.Kind) Cond {
	kinds, asked := y.value.Kinds(), types.KindsOf(kind)
	switch {
	case kinds&asked == 0:
		return Never
	case kinds == asked:
		return Always
	}
	t := y.tested()
	if t.asked&asked != 0 {
		return t.is[kind]
	}
	guess := y.value.May(Guess) && y.class == free
	if guess && kinds&^t.asked&^asked == types.Null {
		s.is(y, syntax.Null) // it needs a variable of its own, to be unlikely
	}
	taken := Always
	t.asked |= asked
	switch {
	case t.asked == kinds:
	case guess && kind == syntax.Null:
		// Otherwise `exists` would never tell which of two steps had run.
		taken = s.variableOf(y, unlikely)
	default:
		// A false variable is the usual case, in which a value is of the first kind that it is taken for.
		taken = s.variableOf(y, y.class) ^ bdd.Of(kind != syntax.Null)
	}
	t.is[kind], t.rest = s.And(t.rest, taken), s.And(t.rest, taken.Not())
	return t.is[kind]
}

// symbolHas is Has for a symbol that is not listed.
func (s *Space) symbolHas(y *Symbol, traits Traits) Cond {
	// Asking for the fewer kinds makes fewer variables.
	traits &= y.value.traits & AnyValue
	if others := y.value.traits & AnyValue &^ traits; bits.OnesCount16(uint16(others)) < bits.OnesCount16(uint16(traits)) {
		return s.symbolHas(y, others).Not()
	}
	has := Never
	for kind, all := range traitsOfKind {
		if traits&all == 0 {
			continue
		}
		is := s.is(y, syntax.Kind(kind))
		if traits&all != all {
			if y.tested().truth == Never {
				y.tests.truth = s.variableOf(y, y.class)
			}
			is = s.And(is, y.tests.truth^bdd.Of(traits&False != 0))
		}
		has = s.Or(has, is)
	}
	return has
}

// member returns the symbol that y, which is not listed, may have under a key; or nil if it has none.
func (s *Space) member(y *Symbol, k key) *Symbol {
	if m := s.members[memberKey{y, k}]; m != nil {
		return m
	}
	field := y.Type.Field(s.names[k])
	if field.Presence == types.Absent {
		return nil
	}
	m := s.part(y, Member, field.Type)
	m.Key, m.presence, m.sibling = s.names[k], Always, y.tested().firstMember
	y.tests.firstMember, s.members[memberKey{y, k}] = m, m
	isObject := s.is(y, syntax.Object)
	switch {
	case field.Presence == types.Required:
	case isObject == Always:
		m.presence = s.variable(y.class)
	default:
		m.presence = s.variableOf(y, y.class)
	}
	if field.Presence == types.Trusted && !y.coarse && (y.value.May(Guess) || isObject == Always) {
		m.slot = s.optional(s.And(isObject, m.presence), m.Value(), m)
		return m
	}
	there := s.optional(Always, m.Value(), m)
	if field.Presence == types.Trusted && !y.coarse {
		m.slot = s.Choose(isObject, s.optional(m.presence, m.Value(), m), nil)
	} else {
		m.slot = s.Choose(isObject, s.Choose(m.presence, there, nil), s.nonObject(y))
	}
	return m
}

// nonObject is what a lookup in y finds where y is no object.
func (s *Space) nonObject(y *Symbol) *Value {
	if y.value.May(Guess) {
		return absentValue
	}
	return nil
}

// optional returns v in the runs of c, and Absent in the others. If m is a member of the launch, it is marked as that input.
func (s *Space) optional(c Cond, v *Value, m *Symbol) *Value {
	isInput := m.value.May(FromLaunch)
	if c == Always && !isInput {
		return v
	}
	o := like(optional, v)
	o.cond = c
	if c != Always {
		o.traits |= Absent
	}
	if isInput {
		o.traits, o.sym = o.traits|Passed, m
	}
	return s.newValue(o)
}

// Defaulted returns what a launch has under a key that has a default.
// Where nothing is declared of the launch, nothing is known of that value.
func (s *Space) Defaulted(launch *Symbol, name string, fallback *Value, declared bool) *Value {
	if launch.listed {
		passed := s.Member(launch.Value(), name)
		if !passed.May(AnyValue) {
			return fallback
		}
		return s.Choose(s.Has(passed, Unset), fallback, s.without(passed, Missing))
	}
	m := s.member(launch, s.key(name))
	if m == nil {
		return fallback
	}
	m.defaulted = !declared
	if m.defaulted {
		return s.optional(Always, m.Value(), m)
	}
	return s.Choose(m.presence, s.optional(Always, m.Value(), m), fallback)
}

// Discourage makes it unlikely that the member m is there.
func (s *Space) Discourage(m *Symbol) { s.classify(m.presence, unlikely) }

// There returns the runs in which the launch has the member m, and all that leads to it.
func (s *Space) There(m *Symbol) Cond {
	switch {
	case m.Parent == nil:
		return Always
	case m.Role != Member || m.defaulted:
		return s.There(m.Parent)
	}
	return remember(s, s.conds, operation{op: opThere, l: m.Value()}, func() Cond {
		return s.And(s.There(m.Parent), s.And(m.presence, s.is(m.Parent, syntax.Object)))
	})
}

// Members returns the members of y that have been looked up, the latest first.
func (y *Symbol) Members() []*Symbol {
	var members []*Symbol
	if y.tests != nil {
		for m := y.tests.firstMember; m != nil; m = m.sibling {
			members = append(members, m)
		}
	}
	return members
}
