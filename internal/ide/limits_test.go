package ide_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/bpc/bpc/internal/memfs"
)

// Each `let` below doubles the places that a key may have come from.
func TestARenameGivesUpOnTooManyCopies(t *testing.T) {
	for lets, refused := range map[int]bool{5: false, 30: true} {
		text := "id: a\nflow:\n  kind: seq\n  children:\n  - {kind: let, at: $.x, value: {op: path, at: $.a.name}}\n"
		for i := range lets {
			text += fmt.Sprintf("  - {kind: let, at: $.a, value: {op: path, at: $.a.k%d}}\n", i)
		}
		w := workspace{"a.bp.yaml", memfs.FS{"a.bp.yaml": text}}
		_, err := w.view().Rename(w.read(w.main), strings.Index(text, "name"), "title")
		if refused != (err != nil) || refused && !strings.Contains(err.Error(), "too many ways") {
			t.Errorf("with %d copies: %v", lets, err)
		}
	}
}

func TestOnlyTheFirstReadersOfAFileAreAsked(t *testing.T) {
	const module = `return { kind = "step", ref = "", ["in"] = { op = "lit", value = 1 }, out = { op = "path", at = "$.a" } }`
	for readers, want := range map[int]int{50: 50, 51: 50} {
		w := workspace{"0.bp.lua", memfs.FS{"step.lua": module}}
		for i := range readers {
			w.files[fmt.Sprintf("%d.bp.lua", i)] = fmt.Sprintf(`return { id = "a", flow = require("step"), agents = { { name = "a%d", kind = "lua" } } }`, i)
		}
		if got := len(w.view().Complete(w.read("step.lua"), strings.Index(module, `""`)+1)); got != want {
			t.Errorf("%d readers gave %d agents", readers, got)
		}
	}
}

func TestOnlyTheFirstMarkdownFilesAreRead(t *testing.T) {
	const text = "id: a\nflow: {kind: step, ref: wanted, in: {op: lit, value: 1}, out: {op: path, at: $.a}}\n"
	for others, found := range map[int]bool{199: true, 200: false} {
		w := workspace{"a.bp.yaml", memfs.FS{"a.bp.yaml": text, "z.md": "---\nname: wanted\n---\nWork.\n"}}
		for i := range others {
			w.files[fmt.Sprintf("%d.md", i)] = "A note.\n"
		}
		at := strings.Index(text, "wanted")
		if title := w.view().Actions(w.read(w.main).Span(at, at))[0].Title; strings.Contains(title, "z.md") != found {
			t.Errorf("after %d other files: %s", others, title)
		}
	}
}
