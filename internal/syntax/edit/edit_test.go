package edit_test

import (
	"testing"

	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/syntax/edit"
)

func TestQuoteKeepsTheAuthorsStyleWhereItCan(t *testing.T) {
	for _, c := range []struct {
		format            syntax.Format
		value, like, want string
	}{
		{syntax.JSON, "a\"<é\n", `"x"`, `"a\"<é\n"`},
		{syntax.YAML, "plan-2", `x`, `plan-2`},
		{syntax.YAML, "$.a", `x`, `$.a`},
		{syntax.YAML, `$["a.b"]`, `x`, `"$[\"a.b\"]"`},
		{syntax.YAML, "True", `x`, `"True"`},
		{syntax.YAML, "12", `x`, `"12"`},
		{syntax.YAML, "it's", `'x'`, `'it''s'`},
		{syntax.YAML, "a\nb", `'x'`, `"a\nb"`},
		{syntax.Lua, `it's "so"`, `'x'`, `'it\'s "so"'`},
	} {
		if got := edit.Quote(c.format, c.value, c.like); got != c.want {
			t.Errorf("%q like %s in %s = %s, want %s", c.value, c.like, c.format, got, c.want)
		}
	}
	for key, want := range map[string]string{"ref": "ref", "else": `["else"]`, "$file": `["$file"]`} {
		if got := edit.QuoteKey(syntax.Lua, key, "x"); got != want {
			t.Errorf("Lua key %q = %s, want %s", key, got, want)
		}
	}
}
