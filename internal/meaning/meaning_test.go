package meaning_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/compiler"
	"github.com/bpc/bpc/internal/meaning"
	"github.com/bpc/bpc/internal/memfs"
	"github.com/bpc/bpc/internal/syntax"
)

func text(t *testing.T, name, src string, files memfs.FS) string {
	t.Helper()
	compiled, err := compiler.Compile(t.Context(), name, []byte(src), compiler.Options{Files: files})
	if err != nil {
		t.Fatal(err)
	}
	return meaning.Describe(compiled).Text()
}

const review = `
id: review
default_init_ctx: {limit: 1.50, mode: fast}
flow:
  kind: seq
  children:
    - {kind: step, ref: reviewer, in: {op: path, at: $.patch}, out: {op: path, at: $.review}}
    - kind: branch
      cond: {op: eq, lhs: {op: path, at: $.review.parts.verdict}, rhs: {op: lit, value: BLOCKED}}
      then: {kind: let, at: $.halted_at, value: {op: lit, value: review}}
      else:
        kind: seq
        children:
          - {kind: step, ref: commit, in: {op: path, at: $.patch}, out: {op: path, at: $.commit}}
agents:
  - name: reviewer
    kind: operator
    spec: {operator_ref: main}
    runner: {backend: ws_operator, variant: claude}
    profile: {system_prompt: "Review it.\nBe brief.\n"}
    verdict: {channel: part, values: [PASS, BLOCKED]}
  - {name: commit, kind: rust_fn, spec: {fn_id: identity}}
operators: [{name: main}]
`

// Users store this text, so a change here fails their tests.
const reviewText = "# What this Blueprint means (format 1). `bpc test --update` writes this file.\n" + `
Diagnostics
  none

Inputs
  $.patch: required

Flow
  step reviewer: $.patch -> $.review
  if $.review.parts.verdict == "BLOCKED":
    set $.halted_at = "review"
    end the run
  step commit: $.patch -> $.commit

Most calls
  commit: 1
  reviewer: 1
  in all: 2

Outputs, in <work_dir>/workspace/tasks/{task_id}/ctx
  commit.md
  reviewer.md, also named review

Agents
  commit:
    kind: "rust_fn"
    spec: {fn_id: "identity"}
  reviewer:
    kind: "operator"
    profile:
      system_prompt:
        | Review it.
        | Be brief.
    runner: {backend: "ws_operator", variant: "claude"}
    spec: {operator_ref: "main"}
    verdict: {channel: "part", values: ["PASS", "BLOCKED"]}

Settings
  default_init_ctx: {limit: 1.5, mode: "fast"}
  id: "review"
  operators:
    main: {}
`

func TestFormChangesNothing(t *testing.T) {
	files := memfs.FS{
		"prompt.txt":  "Review it.\r\nBe brief.\r\n",
		"reviewer.md": "---\nname: reviewer\n---\nReview it.\nBe brief.\n",
	}
	edited := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(review) }
	for name, src := range map[string]string{
		"plain.yaml":    review,
		"saved.yaml":    "\uFEFF# A comment.\r\n" + edited("\n", "\r\n\r\n"),
		"keys.yaml":     edited("limit: 1.50, mode: fast", "mode: fast, limit: 15e-1"),
		"assign.yaml":   edited("kind: let, at: $.halted_at", "kind: assign, at: {op: path, at: '$[\"halted_at\"]'}"),
		"seq.yaml":      edited("  children:\n    - {", "  children:\n    - {kind: seq, children: []}\n    - {"),
		"file.yaml":     edited(`"Review it.\nBe brief.\n"`, "{$file: prompt.txt}"),
		"agent.yaml":    edited("name: reviewer", "$agent_md: reviewer.md", `profile: {system_prompt: "Review it.\nBe brief.\n"}`, ""),
		"defaults.yaml": edited("variant: claude", "variant: claude, tools: []", "identity}", "identity}, meta: {tags: []}, verdict: null") + defaults,
		"pipeline.bp.lua": `local B = require("bp_dsl")
			return { id = "review", default_init_ctx = { limit = 1.5, mode = "fast" }, operators = { { name = "main" } }, metadata = {},
			  agents = { { name = "commit", kind = "rust_fn", spec = { fn_id = "identity" } },
			    B.agent { md = "reviewer.md", spec = { operator_ref = "main" }, runner = { backend = "ws_operator", variant = "claude" },
			      verdict = { channel = "part", values = { "PASS", "BLOCKED" } } } },
			  flow = B.pipeline { B.stage "review" { agent = "reviewer", input = "$.patch", halt_on = { "BLOCKED" } },
			    B.stage "commit" { agent = "commit", input = "$.patch" } } }`,
	} {
		if got := text(t, name, src, files); got != reviewText {
			t.Errorf("%s:\n%s", name, udiff.Unified("want", "got", reviewText, got))
		}
	}
}

const defaults = `
schema_version: 0.1.0
strategy: {strict_refs: true, strict_kind: true, strict_binding: false}
metadata: {tags: [], origin: {kind: inline}, lints: {}, strict_verdict_handling: false, description: null}
hints: {per_agent: {}, global: null}
spawner_hints: {layers: []}
default_agent_kind: operator
default_context_policy: {exclude: []}
projection_placement: {root: work_dir, dir_template: "workspace/tasks/{task_id}/ctx"}
audits: []
runners: []
metas: []
subprocesses: []
blueprint_ref_includes: []
`

func TestWhatLooksLikeADefaultButIsNone(t *testing.T) {
	for _, meta := range []string{"{context_policy: {}}", "{context_policy: {include: []}}", "{ctx: {tags: []}}", "{ctx: {a: null}}"} {
		src := strings.Replace(review, "identity}", "identity}, meta: "+meta, 1)
		if got := text(t, "a.yaml", src, nil); !strings.Contains(got, "meta: "+meta+"\n") {
			t.Errorf("meta %s is lost:\n%s", meta, got)
		}
	}
}

func TestOneMoreGatedStageChangesFewLines(t *testing.T) {
	pipeline := func(ids ...string) string {
		var stages, agents string
		for _, id := range ids {
			stages += fmt.Sprintf(`B.stage %q { agent = %[1]q, input = "$.issue", gate = true },`, id)
			agents += fmt.Sprintf(`{ name = %q, kind = "rust_fn", spec = { fn_id = "identity" }, verdict = { channel = "part", values = { "GO", "NO" } } },`, id)
		}
		return text(t, "a.bp.lua", `local B = require("bp_dsl")
			return { id = "a", agents = {`+agents+`}, flow = B.pipeline {`+stages+` halt_on = { "NO" } } }`, nil)
	}
	before := pipeline("a", "b", "c", "d", "e", "f")
	for _, after := range []string{pipeline("x", "a", "b", "c", "d", "e", "f"), pipeline("a", "b", "x", "c", "d", "e", "f"), pipeline("a", "b", "c", "d", "e", "f", "x")} {
		patch := udiff.Unified("before", "after", before, after)
		if changed := strings.Count(patch, "\n+ ") + strings.Count(patch, "\n- "); changed == 0 || changed > 12 {
			t.Errorf("%d lines changed:\n%s", changed, patch)
		}
	}
}

func TestUsersTextStaysText(t *testing.T) {
	got := text(t, "a.yaml", `
id: "a\nFlow"
flow: {kind: step, ref: "x\e[2J\n  step y", in: {op: call_extern, ref: len, args: []}, out: {op: path, at: "$.a\nb\u202e"}}
agents: [{name: "x\e[2J\n  step y", kind: rust_fn, profile: {system_prompt: "Settings\ntrailing \n\e[31m\n日本語\tok"}}]`, nil)
	for _, want := range []string{
		`  step "x\x1b[2J\n  step y": extern "len"() -> $["a\nb\u202e"]` + "\n",
		"system_prompt: (no final line end)\n        | Settings\n" + `        "trailing "` + "\n" + `        "\x1b[31m"` + "\n        | 日本語\tok\n",
	} {
		if !strings.Contains(got, want) {
			t.Errorf("no %q in:\n%s", want, got)
		}
	}
	if strings.ContainsAny(got, "\x1b\u202e") || strings.Contains(got, " \n") || strings.Count(got, "\nFlow\n") != 1 {
		t.Errorf("raw text in:\n%q", got)
	}
}

func TestABrokenBlueprintIsPinnedWithoutPlaces(t *testing.T) {
	for name, src := range map[string]string{
		"a.json":   "{\"id\": \"a\", \"flow\": {\"kind\": \"seq\",\n \"children\": [}}",
		"a.yaml":   "id: a\nflow: {kind: stepp}\nagents: [1, {$agent_md: gone.md}, {name: b}, {name: b}]\nmetadata: 7",
		"b.yaml":   "[]",
		"c.yaml":   "",
		"a.bp.lua": "if true then\nreturn {",
		"b.bp.lua": "error('no')",
	} {
		got := text(t, "/one/"+name, src, memfs.FS{})
		if moved := text(t, "/two/"+name, "\n\n"+src, memfs.FS{}); got != moved || !strings.Contains(got, "Diagnostics\n  error ") {
			t.Errorf("%s:\n%s\n%s", name, got, udiff.Unified("first", "moved", got, moved))
		}
	}
}

func TestAVeryLongValueIsWrittenAsADigest(t *testing.T) {
	inline := func(length int, end string) string {
		return meaning.Inline(&blueprint.Value{Kind: syntax.String, Text: strings.Repeat("\x01", length-1) + end})
	}
	if whole := inline(meaning.MaxInline, "a"); !strings.HasSuffix(whole, `\x01a"`) {
		t.Errorf("at the limit, it ends in %s", whole[len(whole)-50:])
	}
	if a, b := inline(meaning.MaxInline+1, "a"), inline(meaning.MaxInline+1, "b"); a == b || len(a) > 1000 {
		t.Errorf("past the limit, got %.1000s and %.1000s", a, b)
	}
}
