package edit_test

import (
	"testing"

	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/syntax/edit"
)

func TestRemove(t *testing.T) {
	const declined = ""
	for _, c := range []struct {
		format     syntax.Format
		text, want string
	}{
		{syntax.YAML, "a: 1\r\nx: y\r\n# kept\r\nb: 2\r\n", "a: 1\r\n# kept\r\nb: 2\r\n"},
		{syntax.YAML, "a: 1\nx: y # why\n", declined},
		{syntax.YAML, "x: &name y\na: *name\n", declined},
		{syntax.YAML, "x: y\n", declined},
		{syntax.JSON, "{\n \"x\": \"y\",\n \"a\": 1\n}", "{\n \"a\": 1\n}"},
		{syntax.JSON, "{\n \"a\": 1,\n \"x\": \"y\"\n}", "{\n \"a\": 1\n}"},
		{syntax.JSON, `{"a": 1, "x": "y"}`, declined},
		{syntax.Lua, "return {\n a = 1,\n x = 'y'\n}", "return {\n a = 1,\n}"},
	} {
		got := declined
		if edits, ok := edit.Remove(read(t, c.format, c.text).Get("x")); ok {
			got = apply(c.text, edits)
		}
		if got != c.want {
			t.Errorf("%q became %q, want %q", c.text, got, c.want)
		}
	}
}
