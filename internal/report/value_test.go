package report

import (
	"strings"
	"testing"

	"github.com/bpc/bpc/compiler"
	"github.com/bpc/bpc/internal/syntax"
)

func TestATreeIsWrittenAsAnyOtherValueIs(t *testing.T) {
	tree, problems := compiler.ReadValue("a.json", []byte(`{"a": [], "b": {}, "##[\u202e": [1.0, null, true, {"c": ["<é😀\u0000\b\n\u007f\u0085\u2028\"\\##vso[ ["]}]}`))
	if tree == nil {
		t.Fatal(problems)
	}
	var streamed, buffered strings.Builder
	JSON(&streamed, tree)
	JSON(&buffered, struct{ *syntax.Node }{tree})
	if streamed.String() != buffered.String() {
		t.Errorf("got\n%s\nwant\n%s", &streamed, &buffered)
	}
}
