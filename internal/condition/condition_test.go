package condition_test

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/condition"
	"github.com/bpc/bpc/internal/phrase"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/syntax/json"
)

// outline writes the JSON form of an expression in prefix notation.
func outline(n *syntax.Node) string {
	switch op := n.Get("op"); {
	case n.Kind == syntax.String:
		return n.Text
	case op != nil && op.Text == "lit":
		return syntax.Compact(n.Get("value"))
	case op != nil && op.Text == "path":
		return n.Get("at").Text
	}
	var parts []string
	for _, child := range n.Children {
		parts = append(parts, outline(child))
	}
	if n.Kind == syntax.Array {
		return strings.Join(parts, " ")
	}
	return "(" + strings.TrimSpace(strings.Join(parts, " ")) + ")"
}

var readings = map[string]string{
	`$.review == 'PASS'`:               `(eq $.review "PASS")`,
	`$.a or $.b and not $.c or $.d`:    `(or $.a (and $.b (not $.c)) $.d)`,
	`not $.a == 1`:                     `(not (eq $.a 1))`,
	`(not $.a) == true`:                `(eq (not $.a) true)`,
	`not not($.a)`:                     `(not (not $.a))`,
	`1-2-3*4%5>=-1.0e-3`:               `(gte (sub (sub 1 2) (mod (mul 3 4) 5)) -1.0e-3)`,
	`$.a-1 != $.a -1`:                  `(ne $.a-1 (sub $.a 1))`,
	`$.x in ['a"', "b'", 'c\'\n']`:     `(in $.x ["a\"","b'","c'\n"])`,
	`{'a': [null], "b":{}} <= ctx.b`:   `(lte {"a":[null],"b":{}} ctx.b)`,
	`exists ($["a.md"].b)and len($)`:   `(and (exists $["a.md"].b) (len $))`,
	`$['it''s "x"'].["a b"] < $.हिंदी`: `(lt $.it's "x".a b $.हिंदी)`,
	"or() >\r\n\tand($.in)":            `(gt (or) (and $.in))`,
	`host.is-safe($.a, 1) / nothing()`: `(div (call_extern host.is-safe $.a 1) (call_extern nothing))`,
}

func TestReadings(t *testing.T) {
	for text, want := range readings {
		c, err := condition.Parse(text)
		if err != nil {
			t.Errorf("%s: %v", text, err)
		} else if got := outline(c.Expr.Source()); got != want {
			t.Errorf("%s reads as %s, want %s", text, got, want)
		}
	}
}

// The marks « and » stand around the place of the error.
var mistakes = map[string]string{
	`«»`:                   "ends where a path or a value",
	`$.a == «»`:            "ends where a path or a value",
	`$.a «=» 1`:            "write `==`",
	`$.a «&&» $.b`:         "write `and`",
	`«!»$.a`:               "write `not`",
	`$.a == «PASS»`:        "goes in quotes",
	`1 < $.a «<=» 3`:       "do not chain",
	`$.a == «not» $.b`:     "parentheses",
	`«(»$.a or $.b`:        "never closed",
	`$.a«)»`:               "where an operator",
	`$.a «andy» $.b`:       "where an operator",
	`$.a«[»0]`:             "inside a list",
	`$.a«.» == 1`:          "a key must follow",
	`$«a»`:                 "must come before",
	`$«["»a`:               "never closed",
	`«$[""]»`:              "no way to spell",
	`$.a == «'»x`:          "never closed",
	`«"\q"»`:               "escape",
	`«01»`:                 "not a number",
	`«1e999»`:              "not a number",
	`«-»$.a`:               "takes a sign",
	`$.a in [1, «$».b]`:    "only fixed values",
	`{"a": 1, «"a"»: 2}`:   "twice",
	`{«1»: 2}`:             "goes in quotes",
	`«exists($.a, $.b)»`:   "one operand",
	`exists «$».a`:         "where `(`",
	`$.a and «or» $.b`:     "where a path or a value",
	`$.a == «“»PASS”`:      "where a path or a value",
	`$.a and len($.b «2»)`: "where `)`",
}

var unmark = strings.NewReplacer("«", "", "»", "")

func TestErrorsHaveTheirPlace(t *testing.T) {
	for marked, want := range mistakes {
		text := unmark.Replace(marked)
		_, err := condition.Parse(text)
		e, ok := errors.AsType[*condition.Error](err)
		if !ok {
			t.Errorf("%s gives %v", text, err)
			continue
		}
		got := text[:e.Start] + "«" + text[e.Start:e.End] + "»" + text[e.End:]
		if got != marked || !strings.Contains(e.Reason, want) {
			t.Errorf("got %s: %s\nwant %s: %s", got, e.Reason, marked, want)
		}
	}
}

func TestPlaces(t *testing.T) {
	written := json.Parse(&diag.File{Text: `"\"x\" == $.a[\"b c\"] and exist(ctx.d) "`}).Root
	c, err := condition.ParseValue(written)
	if err != nil {
		t.Fatal(err)
	}
	ranges := c.Externs
	for _, path := range c.Paths {
		ranges = append(ranges, path.Range)
	}
	got := []string{c.Expr.(*blueprint.Logic).Args[0].Source().Span.Text()}
	for _, r := range ranges {
		got = append(got, syntax.Within(written, r.Start, r.End).Text())
	}
	if want := []string{`\"x\" == $.a[\"b c\"]`, "exist", `$.a[\"b c\"]`, "ctx.d"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestPlainPath(t *testing.T) {
	for text, want := range map[string]bool{
		`$`: true, `$.a-b.c_1`: true, `$["a b"].c`: true, `ctx.é`: true,
		`$.a b`: false, `$.a `: false, `($.a)`: false, `$.a==1`: false, `$.a,$.b`: false, `$.a/2`: false, `1`: false,
	} {
		if got := condition.PlainPath(text); got != want {
			t.Errorf("%q: got %v", text, got)
		}
	}
}

func TestLimits(t *testing.T) {
	nested := func(before, inner, after string) func(int) string {
		return func(n int) string { return strings.Repeat(before, n) + inner + strings.Repeat(after, n) }
	}
	for _, c := range []struct {
		text  func(int) string
		limit int
	}{
		{nested("(", "1", ")"), condition.MaxDepth},
		{nested("[", "1", "]"), condition.MaxDepth},
		{nested("not ", "1", ""), condition.MaxDepth},
		{nested("len(", "1", ")"), condition.MaxDepth},
		{nested("", "1", "+1"), condition.MaxDepth},
		{nested("", "1", " "), condition.MaxLength - 1},
	} {
		if _, err := condition.Parse(c.text(c.limit)); err != nil {
			t.Errorf("%s at the limit: %v", c.text(1), err)
		}
		if _, err := condition.Parse(c.text(c.limit + 1)); err == nil || !strings.Contains(err.Error(), "bpc's limit") {
			t.Errorf("%s past the limit: %v", c.text(1), err)
		}
	}
}

// FuzzParse asks that an error lies in the text, and that what phrase prints reads back as the same expression.
func FuzzParse(f *testing.F) {
	for text := range readings {
		f.Add(text)
	}
	for marked := range mistakes {
		f.Add(unmark.Replace(marked))
	}
	f.Fuzz(func(t *testing.T, text string) {
		c, err := condition.Parse(text)
		if e, failed := errors.AsType[*condition.Error](err); failed {
			if e.Start < 0 || e.End < e.Start || len(text) < e.End {
				t.Fatalf("the error of %q is at %v", text, e.Range)
			}
			return
		}
		printed := phrase.Expr(c.Expr)
		if strings.HasSuffix(printed, "…") || !utf8.ValidString(text) {
			return
		}
		again, err := condition.Parse(printed)
		if err != nil {
			t.Fatalf("%q prints as %q: %v", text, printed, err)
		}
		if got, want := syntax.Compact(again.Expr.Source()), syntax.Compact(c.Expr.Source()); got != want {
			t.Fatalf("%q prints as %q, which reads as %s", text, printed, got)
		}
	})
}
