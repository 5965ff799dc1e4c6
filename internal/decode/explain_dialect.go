package decode

import (
	"strings"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/shape"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/syntax/edit"
)

// A feature is "early" if the chosen engine is older than the release that added it.

const (
	needsNewer        = "needs-newer-engine"
	needsNewerMessage = "%s needs engine %s or later, but the engine is set to %s"
)

func (e *explainer) early(n *syntax.Node, what string, feature blueprint.Feature) problem {
	return e.report(syntax.Problem(n, needsNewer, needsNewerMessage, what, feature.Since(), e.engine))
}

func (e *explainer) isEarlyLet(t *shape.Type, n *syntax.Node) bool {
	if e.engine.Has(blueprint.FeatureLet) || t == nil || t.Name != "Node" {
		return false
	}
	kind := n.Get("kind")
	return kind.Is(syntax.String) && kind.Text == "let"
}

func (e *explainer) earlyLet(n *syntax.Node) {
	p := e.early(n.Get("kind"), "the node `let`", blueprint.FeatureLet).
		help("write `assign` with a `path` expression as its `at`, or move to a newer engine")
	if at := n.Get("at"); isPath(at) {
		rename, renameOK := edit.String(n.Get("kind"), "assign")
		if wrap, wrapOK := edit.PathExpr(at); renameOK && wrapOK {
			p.Fixes = []diag.Fix{{Title: "change to `assign`", Safe: true, Edits: []diag.Edit{rename, wrap}}}
		}
	}
}

// earlyTarget deals with n if it is a string that only a newer engine takes as where to write.
func (e *explainer) earlyTarget(n *syntax.Node, want *shape.Type) bool {
	if e.engine.Has(blueprint.FeatureLet) || n.Key != "at" || want.Name != "Expr" || n.Kind != syntax.String {
		return false
	}
	_, err := blueprint.ParsePath(n.Text)
	switch isLet := n.Parent().Get("kind").Text == "let"; {
	case isLet && err != nil:
		e.path(n)
	case isLet: // it is one mistake with the `let`
	case !isPath(n):
		return false
	default:
		p := e.early(n, "a plain string as `at`", blueprint.FeatureLet).
			help("write `%s`, or move to a newer engine", pathExpr(n, n.Text))
		p.fix(safe, "make it a `path` expression")(edit.PathExpr(n))
	}
	return true
}

func (e *explainer) earlyRoot(n *syntax.Node) {
	p := e.early(n, "a path that starts with `ctx`", blueprint.FeatureCtxRoot).
		help("start it with `$`, or move to a newer engine")
	p.Span = syntax.Within(n, 0, len("ctx"))
	// A run treats the two roots alike, but step names and verdict checks do not.
	p.fix(guess, "start it with `$`")(edit.String(n, "$"+strings.TrimPrefix(n.Text, "ctx")))
}

// earlyKey deals with a member that t lacks, if a later release adds it.
func (e *explainer) earlyKey(member *syntax.Node, t *shape.Type) bool {
	if shape.Newest(t.Name).Field(member.Key) == nil {
		return false
	}
	for _, feature := range blueprint.Features() {
		if !e.engine.Has(feature) && shape.Named(t.Name, feature.Since()).Field(member.Key) != nil {
			e.report(syntax.KeyProblem(member, needsNewer, needsNewerMessage, "`"+member.Key+"`", feature.Since(), e.engine)).
				help("remove it, or move to a newer engine")
			return true
		}
	}
	return false
}
