package rules

import (
	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/syntax"
)

func inLua(n *syntax.Node) bool { return syntax.NamedAsLua(n.Span.File.Name) }

// spelt picks the snippet for the notation that n is written in.
func spelt(n *syntax.Node, data, lua string) string {
	if inLua(n) {
		return lua
	}
	return data
}

// pathAdvice is how to make a path of e if a Lua builder took it for a literal, and otherwise the given advice.
func pathAdvice(e blueprint.Expr, otherwise string) string {
	src := e.Source()
	if !spellsPlainPath(e) || !inLua(src) || syntax.FormatOf(src) != syntax.Computed {
		return otherwise
	}
	return "write `F.p(" + syntax.Quote(src.Get("value").Text) + ")`: any other value is a literal"
}
