package syntax_test

import (
	"testing"

	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/syntax/json"
)

func TestCompactStartAgreesWithCompact(t *testing.T) {
	root := json.Parse(&diag.File{Text: `{"value": {"key": [[], [[12345]], "é\n", true, null, {"": {}}], "last": "text"}, "n": 12345}`}).Root
	syntax.Walk(root, func(n *syntax.Node) bool {
		whole := syntax.Compact(n)
		for size := range len(whole) + 1 {
			if got := syntax.CompactStart(n, size); len(got) < size || got[:size] != whole[:size] || size == len(whole) && got != whole {
				t.Errorf("%d bytes of %s: %s", size, whole, got)
			}
		}
		return true
	})
	if got := syntax.CompactStart(root, 3); len(got) > 20 {
		t.Errorf("it does not stop: %s", got)
	}
}
