package decode

import (
	"strings"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/shape"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/syntax/edit"
)

// What is "early" is right for engine 0.29, but was written for one before it.

const needsNewer = "needs-newer-engine"

func (e *explainer) early(n *syntax.Node, what string) problem {
	return e.report(syntax.Problem(n, needsNewer, "%s needs engine 0.29 or later, but the engine is set to %s", what, e.engine))
}

func (e *explainer) isEarlyLet(t *shape.Type, n *syntax.Node) bool {
	if e.newer || t == nil || t.Name != "Node" {
		return false
	}
	kind := n.Get("kind")
	return kind.Is(syntax.String) && kind.Text == "let"
}

func (e *explainer) earlyLet(n *syntax.Node) {
	p := e.early(n.Get("kind"), "the node `let`").help("write `assign` with a `path` expression as its `at`, or move to a newer engine")
	if at := n.Get("at"); isPath(at) {
		rename, renameOK := edit.String(n.Get("kind"), "assign")
		if wrap, wrapOK := edit.PathExpr(at); renameOK && wrapOK {
			p.Fixes = []diag.Fix{{Title: "change to `assign`", Safe: true, Edits: []diag.Edit{rename, wrap}}}
		}
	}
}

// earlyTarget deals with n if it is a string that only a newer engine takes as where to write.
func (e *explainer) earlyTarget(n *syntax.Node, want *shape.Type) bool {
	if e.newer || n.Key != "at" || want.Name != "Expr" || n.Kind != syntax.String {
		return false
	}
	_, err := blueprint.ParsePath(n.Text)
	switch isLet := n.Parent().Get("kind").Text == "let"; {
	case isLet && err != nil:
		e.path(n)
	case isLet: // it is one mistake with the `let`
	case err != nil:
		return false
	default:
		p := e.early(n, "a plain string as `at`").help("write `%s`, or move to a newer engine", pathExpr(n, n.Text))
		p.fix(safe, "make it a `path` expression")(edit.PathExpr(n))
	}
	return true
}

func (e *explainer) earlyRoot(n *syntax.Node) {
	p := e.early(n, "a path that starts with `ctx`").help("start it with `$`, or move to a newer engine")
	p.Span = syntax.Within(n, 0, len("ctx"))
	// A run treats the two roots alike, but step names and verdict checks do not.
	p.fix(guess, "start it with `$`")(edit.String(n, "$"+strings.TrimPrefix(n.Text, "ctx")))
}

func (e *explainer) earlyKey(member *syntax.Node) {
	e.report(syntax.KeyProblem(member, needsNewer, "`%s` needs engine 0.29 or later, but the engine is set to %s", member.Key, e.engine)).
		help("remove it, or move to a newer engine")
}
