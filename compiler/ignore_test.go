package compiler_test

import (
	"strings"
	"testing"

	"github.com/bpc/bpc/compiler"
)

// TestSafeFixesKeepTheRest applies one safe fix at a time until none is left, in each way of ending lines.
func TestSafeFixesKeepTheRest(t *testing.T) {
	const before = `id: café # bpc:ignore unused-agent
flow:
  # bpc:ignore agent-md-size, shell-injection
  kind: assign
  at:
    op: path
    at: '$.é' # stays
  value: {op: lit, value: 1}
agents:
  # bpc:ignore agent-md-size, unused-agent (a spare)
  - {name: spare, kind: rust_fn, spec: {fn_id: f}}
# bpc:ignore unused-agent`
	const after = `id: café
flow:
  kind: let
  at: '$.é' # stays
  value: {op: lit, value: 1}
agents:
  # bpc:ignore unused-agent (a spare)
  - {name: spare, kind: rust_fn, spec: {fn_id: f}}
`
	for _, lineEnd := range []string{"\n", "\r\n"} {
		text := strings.ReplaceAll(before, "\n", lineEnd)
		for range 10 {
			found := compile(t, "a.bp.yaml", text, compiler.Options{}).Diagnostics
			if len(found) == 0 {
				break
			}
			if len(found[0].Fixes) == 0 || !found[0].Fixes[0].Safe {
				t.Fatalf("no safe fix:\n%s", dump(found))
			}
			for edits := found[0].Fixes[0].Edits; len(edits) > 0; edits = edits[:len(edits)-1] {
				e := edits[len(edits)-1]
				text = text[:e.Span.Start] + e.NewText + text[e.Span.End:]
			}
		}
		if want := strings.ReplaceAll(after, "\n", lineEnd); text != want {
			t.Errorf("got %q, want %q", text, want)
		}
	}
}

func TestStaleCommentsAreShownUpToALimit(t *testing.T) {
	for comments, want := range map[int]int{10_000: 10_000, 10_001: 10_000} {
		text := strings.Repeat("# bpc:ignore unused-agent\n", comments) + "{id: a, flow: {kind: seq, children: []}}"
		if got := len(compile(t, "a.bp.yaml", text, compiler.Options{}).Diagnostics); got != want {
			t.Errorf("%d comments give %d diagnostics, want %d", comments, got, want)
		}
	}
}
