package rules

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	"github.com/bpc/bpc/internal/corpus"
)

func TestReferenceIsCurrent(t *testing.T) {
	path, want := corpus.Path(t, "docs", "rules.md"), reference(t)
	if os.Getenv("UPDATE_GOLDEN") != "" {
		if err := os.WriteFile(path, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	got, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if diff := udiff.Unified("docs/rules.md", "the rules", string(got), want); diff != "" {
		t.Errorf("%s\nUPDATE_GOLDEN=1 go test ./internal/rules rewrites it", diff)
	}
}

func reference(t *testing.T) string {
	intro, err := os.ReadFile("testdata/intro.md")
	if err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	out.WriteString("<!-- Generated from internal/rules by `UPDATE_GOLDEN=1 go test ./internal/rules`. -->\n\n")
	out.Write(intro)
	fmt.Fprintf(&out, "\nThese rules of the engine need a running server. They are valid keys, and bpc never raises them:\n`%s`.\n", strings.Join(serverOnly, "`, `"))
	out.WriteString("\n## All rules\n\n| rule | level | category | finds |\n|---|---|---|---|\n")
	for _, r := range All() {
		fmt.Fprintf(&out, "| [%s](#%[1]s) | %s | %s | %s |\n", r.Name, r.Standing.Level(), r.Category, strings.ReplaceAll(r.Summary, "|", `\|`))
	}
	for _, r := range All() {
		out.WriteString("\n" + page(r, "##"))
	}
	return out.String()
}
