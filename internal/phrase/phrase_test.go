package phrase_test

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/phrase"
	"github.com/bpc/bpc/internal/syntax"
)

func read(keys ...string) blueprint.Expr {
	return &blueprint.PathExpr{Path: blueprint.Path{Keys: keys}}
}

func text(s string) blueprint.Expr {
	return &blueprint.Lit{Value: &blueprint.Value{Kind: blueprint.StringValue, Text: s}}
}

func binary(l blueprint.Expr, op blueprint.Op, r blueprint.Expr) blueprint.Expr {
	return &blueprint.Binary{Op: op, LHS: l, RHS: r}
}

func logic(op blueprint.Op, args ...blueprint.Expr) blueprint.Expr {
	return &blueprint.Logic{Op: op, Args: args}
}

func TestExpr(t *testing.T) {
	a, b, c := read("a"), read("b"), read("c")
	for want, e := range map[string]blueprint.Expr{
		`$.a == "one\ntwo"`:    binary(a, blueprint.OpEq, text("one\ntwo")),
		`$.a + $.b * $.c`:      binary(a, blueprint.OpAdd, binary(b, blueprint.OpMul, c)),
		`($.a + $.b) * $.c`:    binary(binary(a, blueprint.OpAdd, b), blueprint.OpMul, c),
		`$.a - ($.b - $.c)`:    binary(a, blueprint.OpSub, binary(b, blueprint.OpSub, c)),
		`$.a or $.b and $.c`:   logic(blueprint.OpOr, a, logic(blueprint.OpAnd, b, c)),
		`($.a or $.b) and $.c`: logic(blueprint.OpAnd, logic(blueprint.OpOr, a, b), c),
		`not($.a in $.b)`:      &blueprint.Unary{Op: blueprint.OpNot, Arg: binary(a, blueprint.OpIn, b)},
		`or() == and($.a)`:     binary(logic(blueprint.OpOr), blueprint.OpEq, logic(blueprint.OpAnd, a)),
		`$.a < ?`:              binary(a, blueprint.OpLt, new(blueprint.BadExpr)),
	} {
		if got := phrase.Expr(e); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestBareExprKeepsWhatNeedsItsRoot(t *testing.T) {
	e := logic(blueprint.OpAnd, read("a", "b"), read(), read("plan.md"), text("$.a"))
	if got, want := phrase.BareExpr(e), `a.b and $ and $["plan.md"] and "$.a"`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestALongExprIsCutBetweenCharacters(t *testing.T) {
	for _, start := range []string{"", "a", "ab"} {
		got := phrase.Expr(text(start + strings.Repeat("語", 500)))
		if len(got) > 125 || !utf8.ValidString(got) || !strings.HasSuffix(got, "語…") {
			t.Errorf("got %q", got)
		}
	}
}

func TestCount(t *testing.T) {
	for n, want := range []string{"0 lanes", "1 lane", "2 lanes"} {
		if got := syntax.Count(n, "lane"); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
