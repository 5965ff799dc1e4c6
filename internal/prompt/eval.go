package prompt

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/nikolalohinski/gonja/v2/nodes"

	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/types"
)

// The names that MiniJinja defines.
var (
	functions = []string{"range", "dict", "debug", "namespace"}
	globals   = append([]string{"self", "super"}, functions...)
)

// eval follows MiniJinja 2.21 in strict mode. An undefined value may be passed on, tested and given a default.
// To print it, compare it, take it as true or false, or look into it is an error.
func (r *renderer) eval(e nodes.Node) value {
	if !r.spend(1) {
		return value{}
	}
	if key, of := r.keyOf(e); of != nil {
		return r.key(key, of)
	}
	switch e := e.(type) {
	case *nodes.Name:
		return r.variable(keyAt(e.Name))
	case *nodes.String:
		return constant(types.StringValue(e.Location.Val))
	case *nodes.Integer:
		return number(e.Val)
	case *nodes.Float:
		return constant(types.NumberValue(e.Val))
	case *nodes.Bool:
		return truthOf(e.Val).value()
	case *nodes.None:
		return constant(&syntax.Node{Kind: syntax.Null})
	case *nodes.List, *nodes.Tuple:
		return r.list(e)
	case *nodes.GetItem:
		return r.item(e)
	case *nodes.GetAttribute, *nodes.GetSlice:
		r.need(r.eval(operands(e)[0]))
	case *nodes.UnaryExpression:
		if n := r.eval(e.Term).only(); n.Is(syntax.Number) && e.Negative {
			return constant(types.NumberValue(-syntax.Float(n)))
		}
	case *nodes.Negation:
		return r.need(r.eval(e.Term)).truth().not().value()
	case *nodes.BinaryExpression:
		return r.binary(e)
	case *conditional:
		return r.choose(r.need(r.eval(e.cond)).truth(), e.Expression, e.otherwise)
	case *nodes.FilteredExpression:
		v := r.eval(e.Expression)
		for _, filter := range e.Filters {
			v = r.filter(v, filter)
		}
		return v
	case *nodes.Call:
		return r.call(e, value{})
	case *nodes.Dict:
		for _, operand := range operands(e) {
			r.eval(operand)
		}
	}
	return value{}
}

func (r *renderer) variable(name Key) value {
	for s := r.scope; s != nil; s = s.outer {
		if v, ok := s.names[name.Name]; ok {
			return v
		}
	}
	v := r.lookup(r.variables, name)
	// A macro also sees what is set after its definition.
	if name.Name == unknownLiteral || r.calls > 0 && r.bound[name.Name] || v.miss != nil && slices.Contains(globals, name.Name) {
		return value{}
	}
	return v
}

func (r *renderer) lookup(in *types.Type, key Key) value {
	r.spend(size(in))
	found, has, lacks := member(in, key.Name)
	if !has {
		return value{miss: &Miss{Key: key, in: in}}
	}
	return value{known: true, typ: found, optional: lacks}
}

// size is the work that it takes to go through the values of t, and their members.
func size(t *types.Type) int {
	n := 0
	for _, variant := range t.Alternatives() {
		n += 1 + len(variant.Enum)
		for _, v := range variant.Enum {
			n += len(v.Children)
		}
	}
	return n
}

func (r *renderer) key(key Key, of nodes.Node) value {
	// A function has no keys, so `namespace.name` can mean only a variable.
	if name, ok := of.(*nodes.Name); ok && slices.Contains(functions, name.Name.Val) && !r.bound[name.Name.Val] {
		r.need(r.lookup(r.variables, keyAt(name.Name)))
	}
	parent := r.need(r.eval(of))
	if !parent.known {
		return value{}
	}
	v := r.lookup(parent.typ, key)
	if name, ok := of.(*nodes.Name); ok && name.Name.Val == "loop" && v.optional {
		return value{} // one of those that loopVariable leaves out
	}
	if v.miss != nil {
		v.miss.Parent = r.written(of)
	}
	return v
}

// written spells a chain of keys for a message.
func (r *renderer) written(e nodes.Node) string {
	if key, of := r.keyOf(e); of != nil {
		return r.written(of) + "." + key.Name
	}
	switch e := e.(type) {
	case *nodes.Name:
		return e.Name.Val
	case *nodes.GetItem:
		if index, ok := e.Arg.(*nodes.Integer); ok {
			return r.written(e.Node) + "[" + index.Location.Val + "]"
		}
		return r.written(e.Node) + "[…]"
	}
	return "…"
}

func (r *renderer) item(e *nodes.GetItem) value {
	list, index := r.need(r.eval(e.Node)), r.eval(e.Arg).only()
	if !list.known || list.typ == nil || list.typ.Kinds != types.Array || !index.Is(syntax.Number) || !r.spend(size(list.typ)) {
		return value{}
	}
	i, err := strconv.Atoi(index.Text)
	if err != nil {
		return value{}
	}
	item, least, most := list.items()
	needed := max(i+1, -i) // a negative index counts from the end
	if written, ok := e.Arg.(*nodes.Integer); ok && needed > most {
		return value{miss: &Miss{Key: keyAt(written.Location), Parent: r.written(e.Node), Index: true}}
	}
	if whole := list.only(); whole != nil && needed <= most {
		return constant(whole.Children[(i+most)%most])
	}
	if needed > most {
		return value{}
	}
	item.optional = needed > least
	return item
}

func (r *renderer) list(e nodes.Node) value {
	list := &syntax.Node{Kind: syntax.Array}
	for _, operand := range operands(e) {
		list.Children = append(list.Children, r.eval(operand).only())
	}
	if slices.Contains(list.Children, nil) {
		return value{}
	}
	return constant(list)
}

// choose is `then if cond else otherwise`.
func (r *renderer) choose(cond truth, then, otherwise nodes.Node) value {
	var a, b value
	r.when(cond, func() { a = r.eval(then) })
	if otherwise != nil {
		r.when(cond.not(), func() { b = r.eval(otherwise) })
	}
	switch cond {
	case always:
		return a
	case never:
		return b
	case varies:
		return either(a, b)
	}
	return value{}
}

func (r *renderer) binary(e *nodes.BinaryExpression) value {
	op, left := e.Operator.Token.Val, r.need(r.eval(e.Left))
	if op == "and" || op == "or" {
		return r.logic(op == "and", left, e.Right)
	}
	right := r.need(r.eval(e.Right))
	if !left.known || !right.known || !r.spend(size(left.typ)*size(right.typ)) {
		return value{}
	}
	switch op {
	case "==":
		return equal(left, right).value()
	case "!=":
		return equal(left, right).not().value()
	case "in":
		return contains(right, left).value()
	case "not in":
		return contains(right, left).not().value()
	case "<", "<=", ">", ">=":
		return ordered(op, left, right).value()
	}
	return value{}
}

func (r *renderer) logic(isAnd bool, left value, e nodes.Node) value {
	goesOn := left.truth()
	if !isAnd {
		goesOn = goesOn.not()
	}
	var right value
	r.when(goesOn, func() { right = r.eval(e) })
	switch goesOn {
	case always:
		return right
	case never:
		return left
	}
	// The result is one of the operands, so only its truth is known, and only where both agree on it.
	outcome := anyOf(left.truth(), right.truth())
	if isAnd {
		outcome = allOf(left.truth(), right.truth())
	}
	if outcome != varies {
		return value{}
	}
	return typed(nil)
}

func equal(a, b value) truth {
	if a.only() != nil {
		a, b = b, a
	}
	other := b.only()
	values, all := a.typ.Values()
	switch {
	case other == nil:
		return undecided
	case all:
		var outcomes truth
		for _, n := range values {
			// MiniJinja finds `true` equal to 1.
			if n.Kind != other.Kind && (n.Is(syntax.Bool) || other.Is(syntax.Bool)) {
				return undecided
			}
			outcomes |= truthOf(types.Equal(n, other))
		}
		return outcomes
	case slices.ContainsFunc(a.typ.Alternatives(), func(t *types.Type) bool { return t.Admits(other) }):
		return varies
	}
	return undecided
}

func contains(container, item value) truth {
	whole, part := container.only(), item.only()
	switch {
	case whole.Is(syntax.String) && part.Is(syntax.String):
		return truthOf(strings.Contains(whole.Text, part.Text))
	case !whole.Is(syntax.Array) && !whole.Is(syntax.Object):
		return undecided
	}
	found := never
	for _, n := range elements(whole) {
		found = anyOf(found, equal(item, constant(n)))
	}
	// A type whose values are all in the list varies against each of them, but not against the list.
	if values, all := item.typ.Values(); found == varies && all && !slices.ContainsFunc(values, func(v *syntax.Node) bool {
		return !slices.ContainsFunc(elements(whole), func(n *syntax.Node) bool { return types.Equal(n, v) })
	}) {
		return always
	}
	return found
}

// ordered compares a number with a constant, at each end of its range.
func ordered(op string, a, b value) truth {
	limit := b.only()
	if !limit.Is(syntax.Number) || a.typ == nil || a.typ.Kinds != types.Number {
		return undecided
	}
	var ends []float64
	for _, t := range a.typ.Alternatives() {
		if t.Enum == nil {
			ends = append(ends, t.Min, t.Max)
		}
		for _, n := range t.Enum {
			ends = append(ends, syntax.Float(n))
		}
	}
	var outcomes truth
	for _, end := range ends {
		order := cmp.Compare(end, syntax.Float(limit))
		outcomes |= truthOf(order < 0 && op[0] == '<' || order > 0 && op[0] == '>' || order == 0 && strings.HasSuffix(op, "="))
	}
	return outcomes
}

// strictFilters fail on an undefined value. Others, such as `join`, have taken it for an empty one in some releases.
var strictFilters = strings.Fields(`abs attr batch capitalize count dictsort first indent items last length lines list lower map max
	min reject rejectattr replace round select selectattr slice sort split sum title trim unique upper`)

func (r *renderer) filter(v value, f *nodes.FilterCall) value {
	var args []value
	for _, arg := range arguments(f.Args, f.Kwargs) {
		args = append(args, r.eval(arg))
	}
	if test, ok := strings.CutPrefix(f.Name, negatedPrefix); ok {
		return v.is(test).not().value()
	} else if test, ok := strings.CutPrefix(f.Name, testPrefix); ok {
		return v.is(test).value()
	}
	if f.Name == "default" || f.Name == "d" {
		return withDefault(v, args)
	}
	if slices.Contains(strictFilters, f.Name) {
		v = r.need(v)
	}
	if !v.known || !r.spend(size(v.typ)) {
		return value{}
	}
	return filtered(f.Name, v)
}

// filtered knows the filters that count a list or keep its items.
func filtered(name string, v value) value {
	counts := name == "length" || name == "count"
	if text := v.only(); text.Is(syntax.String) && counts {
		return number(utf8.RuneCountInString(text.Text))
	}
	if object := v.only(); object.Is(syntax.Object) && (name == "items" || name == "dictsort") {
		return listOf(nil, len(object.Children), len(object.Children))
	}
	if v.typ == nil || v.typ.Kinds != types.Array {
		return value{}
	}
	switch item, least, most := v.items(); {
	case counts && least == most:
		return number(least)
	case counts:
		t := types.Of(types.Number)
		t.Integer, t.Min, t.Max = true, float64(least), float64(most)
		return typed(t)
	case name == "first" && v.only() != nil && most > 0:
		return constant(v.only().Children[0])
	case name == "last" && v.only() != nil && most > 0:
		return constant(v.only().Children[most-1])
	case name == "list":
		return v
	case (name == "sort" || name == "reverse") && item.known:
		return listOf(item.typ, least, most)
	}
	return value{}
}

func withDefault(v value, args []value) value {
	fallback := constant(types.StringValue(""))
	if len(args) > 0 {
		fallback = args[0]
	}
	switch {
	case v.miss != nil:
		return fallback
	case len(args) > 1: // it may replace what is false, too
		return value{}
	case v.optional:
		v.optional = false
		return either(v, fallback)
	}
	return v
}

var kindTests = map[string]types.Kinds{
	"none": types.Null, "boolean": types.Bool, "number": types.Number, "string": types.String, "mapping": types.Object,
	"defined": types.AnyKind,
}

// is applies a test.
func (v value) is(test string) truth {
	if test == "undefined" {
		return v.is("defined").not()
	}
	kinds, ok := kindTests[test]
	switch {
	case !ok || !v.known && v.miss == nil:
		return undecided
	case v.miss != nil:
		return never
	}
	var outcomes truth
	if v.typ.May(kinds) {
		outcomes |= always
	}
	if v.optional || kinds != types.AnyKind && v.typ.May(types.AnyKind&^kinds) {
		outcomes |= never
	}
	return outcomes
}
