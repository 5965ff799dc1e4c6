package compiler_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/bpc/bpc/compiler"
	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/rules"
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

func rulesOf(diagnostics []diag.Diagnostic) string {
	var names []string
	for _, d := range diagnostics {
		names = append(names, d.Rule+" "+d.Span.Text())
	}
	return strings.Join(names, ", ")
}

func TestWhatAnIgnoreCommentSilences(t *testing.T) {
	const prompted = `id: x
flow: {kind: step, ref: a, in: {op: lit, value: {topic: t}}, out: {op: path, at: $.o}}
operators: [{name: m, kind: main_ai}]
agents:
  - name: a
    kind: operator
    spec: {operator_ref: m}
    runner: {backend: ws_operator, variant: v}
    profile:
      system_prompt: |+ %s
        {{ yyy }}
        {{ zzz }}
`
	const rule = "prompt-variable-undefined"
	const both = rule + " yyy, " + rule + " zzz"
	for comment, want := range map[string]string{
		"":                                     both,
		"# bpc:ignore RULE":                    "",
		"# bpc:ignore RULE(zzz is a reason)":   "",
		"# bpc:ignore RULE [zzz]":              "",
		"# bpc:ignore RULE[zzz]":               rule + " yyy",
		"# bpc:ignore RULE[zzz], RULE[yyy]":    "",
		"# bpc:ignore RULE[zzz], RULE[xxx]":    "unused-ignore " + rule + "[xxx], " + rule + " yyy",
		"# bpc:ignore RULE[]":                  "unused-ignore " + rule + "[], " + both,
		"# noqa # bpc:ignore RULE":             "",
		"# noqa # bpc:ignore RULE # nosemgrep": "",
		"# write `# bpc:ignore RULE` here":     both,
	} {
		text := fmt.Sprintf(prompted, strings.ReplaceAll(comment, "RULE", rule))
		if got := rulesOf(compile(t, "a.bp.yaml", text, compiler.Options{}).Diagnostics); got != want {
			t.Errorf("%q leaves %q, want %q", comment, got, want)
		}
	}
}

func TestRemovingAStaleCommentHarmsNothing(t *testing.T) {
	const yaml, lua = "id: a\nflow: {kind: seq, children: []}\nmetadata:\n", "local flow = {kind = 'seq', children = {}}\n"
	for _, c := range []struct{ head, before, after string }{
		{yaml, "  description: d # STALE # pragma: secret\n", "  description: d # pragma: secret\n"},
		{yaml, "  description: d # pragma: secret # STALE\n", "  description: d # pragma: secret\n"},
		{yaml, "  description: d # a # STALE see #12 # b\n", "  description: d # a # b\n"},
		{yaml, "  # STALE # yamllint disable-line\n  description: d\n", "  # yamllint disable-line\n  description: d\n"},
		{yaml, "  description: |\n    d\n  # STALE\n    # more\n", "  description: |\n    d\n  #\n    # more\n"},
		{yaml, "  description: |+\n    d\n\n  # STALE\n\n", "  description: |+\n    d\n\n  #\n\n"},
		{yaml, "  description: |\n    d\n  # STALE\n\n  # more\n", "  description: |\n    d\n\n  # more\n"},
		{lua, "return {id = 'a', flow = flow} -- STALE -- luacheck: ignore", "return {id = 'a', flow = flow} -- luacheck: ignore"},
		{lua, "return {id = 'a', flow = flow} ---@type table -- STALE", "return {id = 'a', flow = flow} ---@type table"},
		{lua, "return {id = 'a', flow = nil or--[[STALE]]flow}", "return {id = 'a', flow = nil or flow}"},
		{lua, "--[[ STALE\nA remark. ]]\nreturn {id = 'a', flow = flow}", "--[[ \nA remark. ]]\nreturn {id = 'a', flow = flow}"},
	} {
		name := map[string]string{yaml: "a.bp.yaml", lua: "a.bp.lua"}[c.head]
		text := c.head + strings.Replace(c.before, "STALE", "bpc:ignore unused-agent", 1)
		found := compile(t, name, text, compiler.Options{}).Diagnostics
		if len(found) != 1 || len(found[0].Fixes) != 1 {
			t.Errorf("%q gives\n%s", c.before, dump(found))
			continue
		}
		e := found[0].Fixes[0].Edits[0]
		if got := text[len(c.head):e.Span.Start] + e.NewText + text[e.Span.End:]; got != c.after {
			t.Errorf("%q became %q, want %q", c.before, got, c.after)
		}
	}
}

func TestACommentForARuleThatIsOffIsNotStale(t *testing.T) {
	for _, r := range rules.All() {
		if r.Standing.Level() != "off" {
			continue
		}
		text := "id: a # bpc:ignore " + r.Name + "\nflow: {kind: seq, children: []}"
		if found := compile(t, "a.bp.yaml", text, compiler.Options{}).Diagnostics; len(found) > 0 {
			t.Errorf("%s:\n%s", r.Name, dump(found))
		}
	}
}
