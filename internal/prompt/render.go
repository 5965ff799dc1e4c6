package prompt

import (
	"maps"
	"slices"

	"github.com/nikolalohinski/gonja/v2/nodes"

	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/types"
)

// A Miss is a variable, a key or an index that rendering needs, and that is certainly not there.
type Miss struct {
	Key
	// Parent is the expression that lacks the key, as written. It is "" for a variable.
	Parent string
	// Index is set if the key is a position in a list.
	Index bool
	// Conditional is set if only some values of the input lead here.
	Conditional bool

	in *types.Type
}

// Others returns the keys that may stand where the missing one was sought.
func (m *Miss) Others() []string { return keysOf(m.in) }

// A Budget is the work that is left for rendering. Once it is spent, nothing more is found.
type Budget int

// MaxSteps is the budget for the prompts of one Blueprint. A step is one expression, or one value that it may have.
const MaxSteps Budget = 2_000_000

// Misses renders the template on any object of the given type, and returns the first miss of each name.
func (t *Template) Misses(variables *types.Type, budget *Budget) []Miss {
	if !t.readable || len(t.body) == 0 {
		return nil
	}
	r := &renderer{Template: t, variables: variables, budget: budget, reach: always, scope: new(scope)}
	r.statements(t.body)
	return r.misses
}

// A renderer interprets a template over types.
type renderer struct {
	*Template
	variables *types.Type
	budget    *Budget
	scope     *scope
	// reach says whether the statement at hand runs: always, for some inputs, or for all that is known.
	reach truth
	// calls counts the macros that are running.
	calls  int
	misses []Miss
	seen   map[[2]string]bool
}

type scope struct {
	outer *scope
	names map[string]value
}

func (s *scope) set(name string, v value) {
	if s.names == nil {
		s.names = map[string]value{}
	}
	s.names[name] = v
}

// A closure is a macro, or the body of a `call`, with the scope that it was written in.
type closure struct {
	*statement
	scope *scope
}

func (r *renderer) spend(steps int) bool {
	*r.budget -= Budget(steps)
	return *r.budget > 0
}

// need records that rendering fails if v is undefined. It returns v as it is where rendering goes on.
func (r *renderer) need(v value) value {
	if v.miss == nil {
		v.optional = false
		return v
	}
	if id := [2]string{v.miss.Parent, v.miss.Name}; r.reach != undecided && !r.seen[id] && len(r.misses) < MaxMisses {
		if r.seen == nil {
			r.seen = map[[2]string]bool{}
		}
		miss := *v.miss
		miss.Conditional = r.reach == varies
		r.misses, r.seen[id] = append(r.misses, miss), true
	}
	return value{}
}

// when calls run as code that runs only if the condition holds.
func (r *renderer) when(cond truth, run func()) {
	if cond == never {
		return
	}
	before := r.reach
	if cond != always && before != undecided {
		r.reach = cond
	}
	run()
	r.reach = before
}

// within calls run in a new scope, which it returns.
func (r *renderer) within(outer *scope, run func()) *scope {
	before, inner := r.scope, &scope{outer: outer}
	r.scope = inner
	run()
	r.scope = before
	return inner
}

func (r *renderer) statements(list []*statement) {
	for _, s := range list {
		if !r.spend(1) {
			return
		}
		switch s.name {
		case "":
			r.print(s.values[0])
		case "if":
			r.branch(r.need(r.eval(s.values[0])).truth(), s.body, s.otherwise)
		case "for":
			r.loop(s)
		case "set":
			r.statements(s.body)
			r.assign(s)
		case "with", "block":
			r.within(r.scope, func() {
				r.assign(s)
				r.statements(s.body)
			})
		case "macro":
			r.scope.set(s.label, value{macro: &closure{s, r.scope}})
		case "call":
			if call, ok := s.values[0].(*nodes.Call); ok {
				r.call(call, value{macro: &closure{s, r.scope}})
			}
		default:
			for _, e := range s.values {
				r.eval(e)
			}
			r.statements(s.body)
		}
	}
}

// print needs whichever arm of a conditional is taken.
func (r *renderer) print(e nodes.Node) {
	c, ok := e.(*conditional)
	if !ok {
		r.need(r.eval(e))
		return
	}
	cond := r.need(r.eval(c.cond)).truth()
	r.when(cond, func() { r.print(c.Expression) })
	if c.otherwise != nil {
		r.when(cond.not(), func() { r.print(c.otherwise) })
	}
}

func (r *renderer) assign(s *statement) {
	for i, names := range s.targets {
		var v value
		if i < len(s.values) {
			v = r.eval(s.values[i])
		}
		r.bind(names, v)
	}
}

// bind gives one name the value, or several its unknown parts.
func (r *renderer) bind(names []string, v value) {
	if len(names) > 1 {
		v = value{}
	}
	for _, name := range names {
		r.scope.set(name, v)
	}
}

// branch leaves unknown what an arm sets, unless that arm is certain to run.
func (r *renderer) branch(cond truth, then, otherwise []*statement) {
	switch cond {
	case always:
		r.statements(then)
	case never:
		r.statements(otherwise)
	default:
		var arms [2]*scope
		for i, arm := range [][]*statement{then, otherwise} {
			arms[i] = r.within(r.scope, func() { r.when(cond, func() { r.statements(arm) }) })
		}
		for _, arm := range arms {
			r.bindUnknown(arm)
		}
	}
}

func (r *renderer) bindUnknown(from *scope) {
	r.spend(len(from.names))
	for _, name := range slices.Collect(maps.Keys(from.names)) {
		r.scope.set(name, value{})
	}
}

// loop goes through a constant list item by item, and through any other once.
func (r *renderer) loop(s *statement) {
	over := r.need(r.eval(s.values[0]))
	runs := never
	r.within(r.scope, func() {
		if list := over.only(); list.Is(syntax.Array) || list.Is(syntax.Object) {
			items := elements(list)
			for i := 0; i < len(items) && r.spend(1); i++ {
				runs = anyOf(runs, r.round(s, constant(items[i]), loopVariable(i, len(items))))
			}
			return
		}
		item, least, most := over.items()
		switch {
		case !over.known || over.only().Is(syntax.String):
			runs = undecided
		case least > 0:
			runs = always
		case most > 0:
			runs = varies
		}
		r.when(runs, func() { runs = allOf(runs, r.round(s, item, value{})) })
	})
	r.branch(runs.not(), s.otherwise, nil)
}

// round runs a loop's body on one item, and returns whether the loop's `if` lets it.
func (r *renderer) round(s *statement, item, loop value) truth {
	// What a round has set may or may not last into the next, by the release of MiniJinja.
	r.bindUnknown(r.scope)
	r.bind(s.targets[0], item)
	passes := always
	if len(s.values) > 1 {
		r.scope.set("loop", value{})
		passes, loop = r.need(r.eval(s.values[1])).truth(), value{}
	}
	r.scope.set("loop", loop)
	r.when(passes, func() { r.statements(s.body) })
	return passes
}

// loopVariable is `loop` in one round of a known number.
func loopVariable(i, length int) value {
	t := types.Of(types.Object)
	field := func(name string, v value) types.Field {
		return types.Field{Name: name, Presence: types.Required, Type: v.typ}
	}
	t.SetFields([]types.Field{
		field("index", number(i+1)), field("index0", number(i)), field("length", number(length)),
		field("first", truthOf(i == 0).value()), field("last", truthOf(i == length-1).value()),
	})
	return typed(t)
}

// anyOf is the truth of `a or b`, and allOf that of `a and b`.
func anyOf(a, b truth) truth {
	switch {
	case a == always || b == always:
		return always
	case a == undecided || b == undecided:
		return undecided
	case a == never:
		return b
	}
	return a
}

func allOf(a, b truth) truth { return anyOf(a.not(), b.not()).not() }

// call renders a macro. The results of functions and methods are unknown, but for that of `range`.
func (r *renderer) call(e *nodes.Call, caller value) value {
	var callee value
	if _, of := r.keyOf(e.Func); of != nil {
		r.need(r.eval(of))
	} else {
		callee = r.eval(e.Func)
	}
	var args []value
	for _, arg := range arguments(e.Args, e.Kwargs) {
		args = append(args, r.eval(arg))
	}
	if name, ok := e.Func.(*nodes.Name); ok && name.Name.Val == "range" && !r.bound["range"] && len(args) == 1 {
		return numbersBelow(r.need(args[0]))
	}
	if callee.macro == nil || r.calls == MaxDepth {
		return value{}
	}
	r.calls++
	r.within(callee.macro.scope, func() {
		r.scope.set("caller", caller)
		for i, name := range slices.Concat(callee.macro.targets...) {
			// An undefined argument gives way to the parameter's default, if it has one.
			r.scope.set(name, value{})
			if i < len(e.Args) && (args[i].miss == nil || i < len(callee.macro.targets[0])-len(callee.macro.values)) {
				r.scope.set(name, args[i])
			}
		}
		r.statements(callee.macro.body)
	})
	r.calls--
	return value{}
}

// numbersBelow is the result of `range(n)`.
func numbersBelow(n value) value {
	const few = 100
	limit := n.only()
	if !limit.Is(syntax.Number) || syntax.Float(limit) > few {
		return value{}
	}
	list := &syntax.Node{Kind: syntax.Array}
	for i := 0.0; i < syntax.Float(limit); i++ {
		list.Children = append(list.Children, types.NumberValue(i))
	}
	return constant(list)
}
