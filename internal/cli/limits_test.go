package cli

import (
	"fmt"
	"strings"
	"testing"

	"github.com/bpc/bpc/compiler"
	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/memfs"
)

// TestTheManualsLimits holds the figures of docs/limits.md that span packages. The readers test their own.
func TestTheManualsLimits(t *testing.T) {
	const mib = 1 << 20
	compile := func(members string, files memfs.FS) []diag.Diagnostic {
		text := `{"id": "a", "flow": {"kind": "seq", "children": []}, ` + members + "}"
		result, err := compiler.Compile(t.Context(), "a.bp.json", []byte(text), compiler.Options{Files: files, Levels: []compiler.Levels{{"all": "allow"}}})
		if err != nil {
			t.Fatal(err)
		}
		return result.Diagnostics
	}
	list := func(n int, format string) string {
		items := make([]string, n)
		for i := range items {
			items[i] = fmt.Sprintf(format, i)
		}
		return strings.Join(items, ",")
	}
	pad := func(text string, size int) string { return text + strings.Repeat("x", size-len(text)) }
	for name, c := range map[string]struct {
		most     int
		problems func(n int) []diag.Diagnostic
	}{
		"an included file": {16 * mib, func(n int) []diag.Diagnostic {
			return compile(`"default_init_ctx": {"$file": "a"}`, memfs.FS{"a": pad("", n)})
		}},
		"a launch": {16 * mib, func(n int) []diag.Diagnostic {
			_, problems := compiler.ReadValue("a.json", []byte(pad(`"`, n-1)+`"`))
			return problems
		}},
		"front matter": {8 * mib, func(n int) []diag.Diagnostic {
			return compile(`"agents": [{"$agent_md": "a.md", "kind": "lua", "spec": {"fn_id": "f"}}]`, memfs.FS{"a.md": "---\n" + pad("name: a\n#", n-1) + "\n---\n"})
		}},
		"included text": {64 * mib, func(n int) []diag.Diagnostic {
			return compile(`"default_init_ctx": [`+strings.Repeat(`{"$file": "a"},`, 63)+`{"$file": "b"}]`, memfs.FS{"a": pad("", mib), "b": pad("", n-63*mib)})
		}},
		"paths tried": {200, func(n int) []diag.Diagnostic { // each name is found on the thousandth try
			files := memfs.FS{}
			for i := range n {
				files[fmt.Sprint("d998/", i)] = ""
			}
			return compile(`"blueprint_ref_includes": [`+list(999, `"d%d"`)+`], "default_init_ctx": [`+list(n, `{"$file": "%d"}`)+`]`, files)
		}},
		"shape errors": {10_000, func(n int) []diag.Diagnostic {
			return compile(`"metadata": {"tags": [`+list(n, "%d")+`]}`, nil)
		}},
		"unknown keys": {50, func(n int) []diag.Diagnostic { return compile(list(n, `"key%d": 1`), nil) }},
	} {
		for n, want := range map[int]int{c.most: 0, c.most + 1: 1} {
			got, problems := 0, c.problems(n)
			for _, d := range problems {
				if d.Rule == "limit-exceeded" || strings.Contains(d.Message, "more unknown keys") {
					got++
				}
			}
			if got != want {
				t.Errorf("%s, at %d: %d refusals among %d problems", name, n, got, len(problems))
			}
		}
	}
}
