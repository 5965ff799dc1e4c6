package prompt

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/nikolalohinski/gonja/v2/nodes"

	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/types"
)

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
