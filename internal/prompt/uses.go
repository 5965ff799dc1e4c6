package prompt

import (
	"maps"
	"slices"
	"strings"

	"github.com/nikolalohinski/gonja/v2/nodes"
	"github.com/nikolalohinski/gonja/v2/tokens"
)

// A Key is a variable's name or a key under it, and where that is written, without any quotes.
type Key struct {
	Name string
	Range
}

// A Use is a variable of the input and the keys that follow it, as in `plan.owner["name"]`.
type Use []Key

// Uses returns each use of an input variable, in the order of the text. The template's own variables are left out.
// It reports false if there may be more: some of the template is not understood, or a name may be of either kind.
func (t *Template) Uses() (uses []Use, complete bool) {
	f := &useFinder{Template: t, complete: t.readable && !t.skipped}
	if t.readable {
		f.statements(t.body, map[string]bool{})
	}
	slices.SortFunc(f.uses, func(a, b Use) int { return a[0].From - b[0].From })
	return f.uses, f.complete
}

type useFinder struct {
	*Template
	uses     []Use
	complete bool
}

// locals has the names that are bound: true if they certainly are, false if they may be.
type locals = map[string]bool

func (f *useFinder) statements(list []*statement, scope locals) {
	for _, s := range list {
		switch s.name {
		case "if":
			f.expression(s.values[0], scope)
			for _, arm := range [][]*statement{s.body, s.otherwise} {
				f.maybe(arm, scope)
			}
		case "for":
			f.expression(s.values[0], scope)
			restore := bind(scope, append([]string{"loop"}, s.targets[0]...))
			f.expressions(s.values[1:], scope)
			f.enclosed(s.body, scope)
			restore()
			f.maybe(s.otherwise, scope)
		case "with", "macro", "call", "block":
			f.expressions(s.values, scope)
			if s.name == "macro" {
				scope[s.label] = true
			}
			restore := bind(scope, append(slices.Concat(s.targets...), "caller"))
			f.enclosed(s.body, scope)
			restore()
		default:
			f.expressions(s.values, scope)
			f.statements(s.body, scope)
			bind(scope, slices.Concat(s.targets...))
		}
	}
}

// bind makes the names local, and returns the function that undoes it.
func bind(scope locals, names []string) (restore func()) {
	before := locals{}
	for _, name := range names {
		if certain, ok := scope[name]; ok {
			before[name] = certain
		}
	}
	for _, name := range names {
		scope[name] = true
	}
	return func() {
		for _, name := range names {
			delete(scope, name)
		}
		maps.Copy(scope, before)
	}
}

// enclosed visits a body whose own names end with it.
func (f *useFinder) enclosed(body []*statement, scope locals) {
	fresh := freshNames(body, scope)
	f.statements(body, scope)
	for _, name := range fresh {
		delete(scope, name)
	}
}

// maybe visits a body that need not run.
func (f *useFinder) maybe(body []*statement, scope locals) {
	fresh := freshNames(body, scope)
	f.statements(body, scope)
	for _, name := range fresh {
		scope[name] = false
	}
}

// freshNames returns the names that the statements themselves bind, and that are not bound yet.
func freshNames(body []*statement, scope locals) []string {
	var fresh []string
	for _, s := range body {
		if s.name == "set" {
			fresh = append(fresh, slices.DeleteFunc(slices.Clone(s.targets[0]), func(name string) bool { return scope[name] })...)
		}
	}
	return fresh
}

func (f *useFinder) expressions(list []nodes.Expression, scope locals) {
	for _, e := range list {
		f.expression(e, scope)
	}
}

func (f *useFinder) expression(e nodes.Node, scope locals) {
	var use Use
	for key, of := f.keyOf(e); of != nil; key, of = f.keyOf(e) {
		use, e = append(use, key), of
	}
	name, isName := e.(*nodes.Name)
	if !isName {
		for _, operand := range operands(e) {
			f.expression(operand, scope)
		}
		return
	}
	key := keyAt(name.Name)
	if certain, bound := scope[key.Name]; bound {
		f.complete = f.complete && certain
	} else if key.Name != unknownLiteral && !slices.Contains(globals, key.Name) {
		use = append(use, key)
		slices.Reverse(use)
		f.uses = append(f.uses, use)
	}
}

func keyAt(t *tokens.Token) Key { return Key{t.Val, Range{t.Pos, t.Pos + len(t.Val)}} }

// keyOf splits `x.key` or `x["key"]`. For any other expression, of is nil.
func (t *Template) keyOf(e nodes.Node) (key Key, of nodes.Node) {
	switch e := e.(type) {
	case *nodes.GetAttribute:
		if e.Attribute != "" {
			return t.keyAfter(e.Location, e.Attribute), e.Node
		}
	case *nodes.GetItem:
		if s, ok := e.Arg.(*nodes.String); ok {
			from := s.Location.Pos + len(`"`)
			return Key{s.Location.Val, Range{from, from + len(s.Location.Val)}}, e.Node
		}
	}
	return Key{}, nil
}

func (t *Template) keyAfter(dot *tokens.Token, name string) Key {
	from := dot.Pos + len(".")
	for isSpace(t.text[from]) {
		from++
	}
	return Key{name, Range{from, from + len(name)}}
}

// operands returns the expressions that e holds.
func operands(e nodes.Node) []nodes.Node {
	var found []nodes.Node
	add := func(list ...nodes.Expression) {
		for _, operand := range list {
			if operand != nil {
				found = append(found, operand)
			}
		}
	}
	switch e := e.(type) {
	case *conditional:
		add(e.Expression, e.cond, e.otherwise)
	case *nodes.BinaryExpression:
		add(e.Left, e.Right)
	case *nodes.UnaryExpression:
		add(e.Term)
	case *nodes.Negation:
		add(e.Term)
	case *nodes.GetAttribute:
		add(e.Node)
	case *nodes.GetItem:
		add(e.Node, e.Arg)
	case *nodes.GetSlice:
		add(e.Node, e.Start, e.End, e.Step)
	case *nodes.List:
		add(e.Val...)
	case *nodes.Tuple:
		add(e.Val...)
	case *nodes.Dict:
		for _, pair := range e.Pairs {
			add(pair.Key, pair.Value)
		}
	case *nodes.Call:
		add(e.Func)
		add(arguments(e.Args, e.Kwargs)...)
	case *nodes.FilteredExpression:
		add(e.Expression)
		for _, filter := range e.Filters {
			add(arguments(filter.Args, filter.Kwargs)...)
		}
	}
	return found
}

// arguments lists those with a position, and then those with a name.
func arguments(positional []nodes.Expression, named map[string]nodes.Expression) []nodes.Expression {
	all := slices.Clone(positional)
	for _, name := range slices.Sorted(maps.Keys(named)) {
		all = append(all, named[name])
	}
	return all
}

// IsName reports whether a key can be written as a variable, or after a dot.
func IsName(key string) bool {
	const digits = "0123456789"
	return key != "" && !strings.Contains(digits, key[:1]) &&
		strings.Trim(key, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_"+digits) == ""
}
