package decode

import (
	"slices"
	"strings"

	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/shape"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/syntax/edit"
)

// A Lua author never sees the tables that the builders make, so misfits in those are told by their cause.

// built reports whether a script made the object n with a call, and did not spell it out.
func built(n *syntax.Node) bool {
	return n.Is(syntax.Object) && syntax.FormatOf(n) == syntax.Computed && notation(n) == syntax.Lua
}

// isExprValue reports whether n is what F.p and its like return.
func isExprValue(n *syntax.Node) bool {
	return built(n) && len(n.Children) == 1 && n.Get("ast") != nil
}

// builtMisfit deals with the object n, which stands where a t should, if a builder is the cause.
func (e *explainer) builtMisfit(n *syntax.Node, t *shape.Type) bool {
	switch {
	case e.standIn(n):
	case n.Partial || notation(n) != syntax.Lua:
		return false
	case isExprValue(n) && (t.Name == "Expr" || t.Name == "Target"):
		e.report(syntax.Problem(n, "wrong-type", "%s is an expression value, which only a builder turns into an expression", nameOf(n))).
			help("put `F.unwrap(…)` around it, or make the node with a builder such as `F.step`").usedAt(n)
	case isExprValue(n):
		e.report(syntax.Problem(n, "wrong-type", "%s must be %s, but this is an expression value", nameOf(n), t)).usedAt(n)
	case t.Name == "Node" && n.Get("kind") == nil && n.Get("id") != nil && (n.Get("agent") != nil || n.Get("fanout") != nil):
		e.report(syntax.Problem(n, "wrong-type", "%s must be a flow node, but this is a stage", nameOf(n))).
			help("put it in `B.pipeline { … }`, which turns stages into a flow")
	default:
		return false
	}
	return true
}

// standIn deals with n if it is the literal with no value that a builder makes of a missing expression.
func (e *explainer) standIn(n *syntax.Node) bool {
	key, holder := syntax.Word(n, "value"), n.Parent()
	if !built(n) || len(n.Children) != 1 || n.Get("op") == nil || key != syntax.Word(holder, n.Key) || n.Span != holder.Span {
		return false
	}
	if !n.Partial { // else the reader has told of a misspelt key
		p := e.report(syntax.Problem(n, "missing-field", "%s has no `%s`", subject(holder, e.variant(e.typeAt(holder), holder)), key))
		p.help("add `%s = F.p(\"$.…\")`", key).unlessNil(holder, key)
	}
	return true
}

// builtTarget deals with n if it is a plain value that F.assign took for a literal.
func (e *explainer) builtTarget(n *syntax.Node) bool {
	value := n.Get("value")
	if n.Key != "at" || !built(n) || value == nil {
		return false
	}
	p := e.report(syntax.Problem(value, "invalid-value", "`at` must be a path, since it is written to, but %s", found(value)))
	p.Pointer = n.Pointer()
	p.help("write a path with `F.p`, as in `F.p(\"$.done\")`")
	if isPath(value) {
		p.help("write `F.p(%s)`", syntax.Quote(value.Text)).fix(guess, "make it a path")(edit.LitToPath(n))
	}
	return true
}

// adviseInLua reports whether it had advice for a script that gives n in place of a want.
func adviseInLua(p problem, n *syntax.Node, want *shape.Type) bool {
	if notation(n) != syntax.Lua {
		return false
	}
	p.usedAt(n)
	switch name := n.Get("name"); {
	case want.Name == "Node" && n.Kind == syntax.Bool:
		p.help("for an optional node, write `condition and node or F.seq {}`")
	case want.Name == "Node" && n.Kind == syntax.Array && len(n.Children) > 0:
		p.help("to run several nodes, write `F.seq { … }`")
	case n.Key == "ref" && name.Is(syntax.String):
		p.help("give its name, %s", syntax.Quote(name.Text))
	case want.Path && isExprValue(n):
		p.help("this path is a plain string: leave out `F.p`")
	default:
		return false
	}
	return true
}

// usedAt adds the key of a table that was made elsewhere.
func (p problem) usedAt(n *syntax.Node) {
	key := n.KeySpan
	beside := key.File == n.Span.File && n.Parent().Span.Contains(n.Span.File, n.Span.Start)
	if key.File != nil && !beside && !slices.ContainsFunc(p.Related, func(r diag.Related) bool { return r.Span == key }) {
		p.Related = append(p.Related, diag.Related{Span: key, Message: "used here"})
	}
}

// unlessNil allows for a key that is written in n, but whose value is nil, as a misspelt variable's is.
func (p problem) unlessNil(n *syntax.Node, key string) {
	const nearby = 2000
	if text := n.Span.Text(); notation(n) == syntax.Lua && strings.Contains(text[:min(len(text), nearby)], key+" =") {
		p.Help += "; a key whose value is nil counts as missing"
	}
}
