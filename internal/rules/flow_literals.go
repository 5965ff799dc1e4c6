package rules

import (
	"strings"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/syntax"
)

var pathAsLiteral = &Rule{
	Name: "path-as-literal", Category: Suspicious,
	Summary: "A literal string spells a path that the flow uses.",
	Why: "A `lit` is never looked up: an agent gets the text `$.summary`, not the summary. In Lua, a bare string where an " +
		"expression belongs is a literal too. Make it a `path` expression. Nothing is filled in inside a literal either, " +
		"so `${summary}`, `{{ $.summary }}` and a `$.summary` in a literal object or list stay as they are. To pass several " +
		"values, assign each under one parent, and pass the parent.",
	Examples: func() (bad, good Example) {
		return summarised.with("in: {op: path, at: $.summary}", "in: {op: lit, value: $.summary}"), summarised
	},
	Check: func(p *Pass) {
		for _, q := range p.quotedPaths().inOrder {
			p.Report(q.Value, "this is the text %s, not the value at that path", syntax.Quote(q.Value.Text)).
				Labelled("a literal").Relate(q.used.At, "%s is a path here", shownPath(q.used.Path)).suggestPathExpr(q.Lit)
		}
		p.reportEmbeddedPaths()
	},
}

// quotedPath returns the path that e spells, if it is a literal string.
func quotedPath(e blueprint.Expr) (blueprint.Path, bool) {
	lit, ok := e.(*blueprint.Lit)
	if !ok || lit.Value.Kind != syntax.String || !strings.HasPrefix(lit.Value.Text, "$") && !strings.HasPrefix(lit.Value.Text, "ctx") {
		return blueprint.Path{}, false
	}
	path, err := blueprint.ParsePath(lit.Value.Text)
	return path, err == nil && len(path.Keys) > 0
}

// A quote is a literal that spells a path, and a place where that is a path.
type quote struct {
	*blueprint.Lit
	used *blueprint.PathExpr
}

type quotes struct {
	inOrder []quote
	has     map[blueprint.Expr]bool
}

// A pathTree holds path expressions by their keys.
type pathTree struct {
	// here is the first at this path, and below the first at it or under it.
	here, below *blueprint.PathExpr
	under       map[string]*pathTree
}

func (t *pathTree) add(e *blueprint.PathExpr) {
	for i := 0; ; i++ {
		if t.below == nil {
			t.below = e
		}
		if i == len(e.Path.Keys) {
			break
		}
		if t.under == nil {
			t.under = map[string]*pathTree{}
		}
		if t.under[e.Path.Keys[i]] == nil {
			t.under[e.Path.Keys[i]] = new(pathTree)
		}
		t = t.under[e.Path.Keys[i]]
	}
	if t.here == nil {
		t.here = e
	}
}

// overlapping returns an expression at path, under it or above it, other than `$`; or nil.
func (t *pathTree) overlapping(path blueprint.Path) *blueprint.PathExpr {
	var above *blueprint.PathExpr
	for _, key := range path.Keys {
		t = t.under[key]
		if t == nil {
			return above
		}
		if t.here != nil {
			above = t.here
		}
	}
	if t.here != nil {
		return t.here
	}
	return t.below
}

func (p *Pass) quotedPaths() *quotes {
	if p.quotes != nil {
		return p.quotes
	}
	p.quotes = &quotes{has: map[blueprint.Expr]bool{}}
	for _, lit := range p.flowOperands().literals {
		path, ok := quotedPath(lit)
		if !ok {
			continue
		}
		used := p.useOf(path)
		// Prose may begin with a path, and then parses as one with a long last key.
		if used != nil && (used.Path.HasPrefix(path) || !strings.ContainsAny(lit.Value.Text, " \n")) {
			p.quotes.inOrder, p.quotes.has[lit] = append(p.quotes.inOrder, quote{lit, used}), true
		}
	}
	return p.quotes
}

// eachOperand visits every expression that the nodes of n evaluate.
func eachOperand(n blueprint.Node, visit func(blueprint.Expr)) {
	blueprint.Walk(n, func(n blueprint.Node) bool {
		blueprint.WalkExpr(blueprint.Input(n), func(e blueprint.Expr) bool { visit(e); return true })
		return true
	})
}

// holdsQuotedPath reports whether e has a literal that was meant as a path, which explains what else is wrong with it.
func (p *Pass) holdsQuotedPath(e blueprint.Expr) (found bool) {
	has := p.quotedPaths().has
	blueprint.WalkExpr(e, func(e blueprint.Expr) bool {
		found = found || has[e]
		return !found && len(has) > 0
	})
	return found
}
