package decode

import (
	"slices"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/condition"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/syntax/edit"
)

// adviseOnCondition reports whether it had advice for n as an expression written as text, such as `$.a == 1`.
func adviseOnCondition(p problem, n *syntax.Node) bool {
	if n.Kind != syntax.String || syntax.FormatOf(n) == syntax.Text || isTarget(n) {
		return false
	}
	const unread = "the engine reads no expression from text"
	expr, err := condition.Meant(n.Text)
	if err != nil {
		if !isTest(n) || !condition.MentionsPath(n.Text) {
			return false
		}
		p.help("%s: write it as an object with an `op`; bpc offers a fix for a text such as `$.n < 3`, but here: %s", unread, err)
		return true
	}
	e, ok := edit.Expr(n, expr.Source())
	const longestShown = 120
	p.help("%s: write it as an object whose `op` is `%s`", unread, expr.Source().Get("op").Text)
	if ok && len(e.NewText) <= longestShown {
		p.help("%s: write `%s`", unread, e.NewText)
	}
	p.fix(isTest(n) || !readsAsProse(expr), "write it as an expression")(e, ok)
	return true
}

// isTest reports whether n stands where only true or false will do.
func isTest(n *syntax.Node) bool {
	holder := n.Parent()
	if holder.Is(syntax.Array) {
		holder = holder.Parent()
	}
	op := holder.Get("op")
	return n.Key == "cond" || op != nil && slices.Contains([]string{"and", "or", "not"}, op.Text)
}

// readsAsProse reports whether e may be meant as words about values: `$.a and $.b` as both of them, or `$.a + $.b` as their texts joined.
func readsAsProse(e blueprint.Expr) bool {
	binary, ok := e.(*blueprint.Binary)
	if !ok {
		_, isLogic := e.(*blueprint.Logic)
		return isLogic
	}
	isNumber := func(e blueprint.Expr) bool { return e.Source().Get("value").Is(syntax.Number) }
	switch binary.Op {
	case blueprint.OpEq, blueprint.OpNe, blueprint.OpLt, blueprint.OpLte, blueprint.OpGt, blueprint.OpGte:
		return false
	}
	return !isNumber(binary.LHS) && !isNumber(binary.RHS)
}
