package prompt

import (
	"slices"
	"strconv"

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
