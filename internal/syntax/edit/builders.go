package edit

import (
	"strings"

	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/syntax"
)

// LitToExpr puts the expression expr in the place of lit, which is {op: lit, value: "…"}.
// Where a Lua builder made lit of a string, it writes expr with builders too.
func LitToExpr(lit, expr *syntax.Node) (diag.Edit, bool) {
	value, draft := lit.Get("value"), From("", expr)
	if !Editable(value) || !draft.fits(syntax.FormatOf(value)) {
		return diag.Edit{}, false
	}
	if Editable(lit) {
		// The text that goes must hold no comment or anchor.
		text := lit.Span.Text()
		plain := inBrackets(lit) && !strings.ContainsAny(text, "#&") && !strings.Contains(text, "--")
		return diag.Edit{Span: lit.Span, NewText: inline(syntax.FormatOf(lit), draft)}, plain
	}
	wrap := syntax.WrapOf(value)
	if wrap == nil || lit.Span != value.Span {
		return diag.Edit{}, false
	}
	module := strings.TrimSuffix(strings.TrimLeft(wrap.Before, " ("), ".p(")
	before, after := strings.TrimSuffix(wrap.Before, module+".p("), strings.TrimPrefix(wrap.After, ")")
	return diag.Edit{Span: lit.Span, NewText: before + flowDSL(module).expr(expr) + after}, true
}

// flowDSL is what a script calls the module flow_dsl.
type flowDSL string

var luaOperators = map[string]string{"add": "+", "sub": "-", "mul": "*", "div": "/", "mod": "%"}

// expr writes a Lua expression that builds e, and that a method can be called on.
func (f flowDSL) expr(e *syntax.Node) string {
	switch op := e.Get("op").Text; op {
	case "path":
		return string(f) + ".p(" + quoteLua(e.Get("at").Text, "") + ")"
	case "lit":
		return string(f) + ".lit(" + f.operand(e) + ")"
	case "and":
		return string(f) + ".all " + f.list(e.Get("args"))
	case "or":
		return string(f) + ".any " + f.list(e.Get("args"))
	case "not":
		return f.expr(e.Get("arg")) + ":Not()"
	case "exists", "len":
		return f.expr(e.Get("arg")) + ":" + op + "()"
	case "in":
		return f.expr(e.Get("haystack")) + ":contains(" + f.operand(e.Get("needle")) + ")"
	case "call_extern":
		return string(f) + ".call_extern(" + quoteLua(e.Get("ref").Text, "") + ", " + f.list(e.Get("args")) + ")"
	default:
		if symbol, ok := luaOperators[op]; ok {
			return "(" + f.expr(e.Get("lhs")) + " " + symbol + " " + f.operand(e.Get("rhs")) + ")"
		}
		return f.expr(e.Get("lhs")) + ":" + op + "(" + f.operand(e.Get("rhs")) + ")"
	}
}

// operand leaves a literal bare, since builders wrap it.
func (f flowDSL) operand(e *syntax.Node) string {
	if e.Get("op").Text == "lit" {
		return inline(syntax.Lua, From("", e.Get("value")))
	}
	return f.expr(e)
}

func (f flowDSL) list(args *syntax.Node) string {
	var items []string
	for _, arg := range args.Children {
		items = append(items, f.operand(arg))
	}
	return "{ " + strings.Join(items, ", ") + " }"
}
