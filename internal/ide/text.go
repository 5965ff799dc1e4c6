package ide

import (
	"path/filepath"
	"strconv"
	"strings"
	"unicode"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/syntax"
)

// oneLine shows an author's text as a label: as it is, or quoted if it is blank, long or unprintable.
func oneLine(text string) string {
	if strings.TrimSpace(text) == "" || len(text) > 120 || strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsPrint(r) }) {
		return syntax.Quote(text)
	}
	return text
}

func oneLineOrEmpty(text string) string {
	if text == "" {
		return ""
	}
	return oneLine(text)
}

var signs = map[blueprint.Op]string{
	blueprint.OpEq: "==", blueprint.OpNe: "!=", blueprint.OpLt: "<", blueprint.OpLte: "<=", blueprint.OpGt: ">", blueprint.OpGte: ">=",
	blueprint.OpAdd: "+", blueprint.OpSub: "-", blueprint.OpMul: "*", blueprint.OpDiv: "/", blueprint.OpMod: "%", blueprint.OpIn: "in",
}

// exprText gives the gist of an expression: its outermost operation, with what lies deeper cut to "…".
func exprText(e blueprint.Expr) string {
	switch e := e.(type) {
	case *blueprint.Binary:
		return operandText(e.LHS) + " " + signs[e.Op] + " " + operandText(e.RHS)
	case *blueprint.Unary:
		return string(e.Op) + " " + operandText(e.Arg)
	case *blueprint.Logic:
		return "… " + string(e.Op) + " …"
	case *blueprint.Extern:
		return e.Ref.String() + "(…)"
	}
	return operandText(e)
}

func operandText(e blueprint.Expr) string {
	switch e := e.(type) {
	case *blueprint.PathExpr:
		return e.Path.String()
	case *blueprint.Lit:
		if text := jsonOf(e.Value); len(text) <= 40 {
			return string(text)
		}
	}
	return "…"
}

// where names a place for a message: its line, and its file if that is not the Blueprint's own.
func (v *View) where(span diag.Span) string {
	if span.File == nil {
		span = v.result.File.Span(0, 0)
	}
	line := "line " + strconv.Itoa(span.File.Position(span.Start).Line)
	if sameFile(span.File, v.result.File) {
		return line
	}
	return line + " of " + filepath.Base(span.File.Name)
}

func jsonOf(n *syntax.Node) code {
	text, _ := n.MarshalJSON() // it cannot fail
	return code(text)
}
