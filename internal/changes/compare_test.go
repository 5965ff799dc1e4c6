package changes

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/compiler"
	"github.com/bpc/bpc/internal/memfs"
	"github.com/bpc/bpc/internal/project"
	"github.com/bpc/bpc/internal/report"
)

func compile(t *testing.T, name, src string, files memfs.FS) *project.Unit {
	t.Helper()
	return compileFor(t, blueprint.Engine{}, name, src, files)
}

func compileFor(t *testing.T, engine blueprint.Engine, name, src string, files memfs.FS) *project.Unit {
	t.Helper()
	u := &project.Unit{Path: name, Options: compiler.Options{Files: files, Engine: engine}}
	var err error
	if u.Result, err = compiler.Compile(t.Context(), name, []byte(src), u.Options); err != nil {
		t.Fatal(err)
	}
	return u
}

// compiled is compile for a Blueprint that must have no errors.
func compiled(t *testing.T, name, src string, files memfs.FS) *project.Unit {
	t.Helper()
	u := compile(t, name, src, files)
	if errors := (&version{unit: u}).errors(); len(errors) > 0 {
		t.Fatalf("%s\n%s", errors[0].Message, src)
	}
	return u
}

// told writes each change with its subject and the text that it marks.
func told(changes []report.Change) string {
	var out strings.Builder
	for _, c := range changes {
		marks := ""
		for mark, set := range map[string]bool{" BREAKING": c.Breaking && !c.Meant, " MEANT": c.Meant} {
			if set {
				marks += mark
			}
		}
		fmt.Fprintf(&out, "%s%s [%s] at %.40q: %s\n", c.Kind, marks, c.Subject, c.Span.Text(), c.Message)
		for _, cause := range c.Causes {
			fmt.Fprintf(&out, "  cause: %s\n", cause)
		}
		for _, line := range append(c.Diff, c.Trace...) {
			fmt.Fprintln(&out, strings.TrimRight("  | "+line, " "))
		}
	}
	return out.String()
}

func pipeline(stages string) string {
	return `local B = require("bp_dsl")
local function agent(name, verdict) return { name = name, kind = "rust_fn", spec = { fn_id = "identity" }, verdict = verdict } end
local verdict = { channel = "part", values = { "PASS", "BLOCKED" } }
return { id = "p", agents = { agent "coder", agent "commit", agent("reviewer", verdict), agent("tester", verdict) },
  flow = B.pipeline { halt_on = { "BLOCKED" },
` + stages + "\n} }"
}

// TestChanges runs the archives in testdata. The first file of one is a Blueprint. Each other file is a case:
// lines of the form `OLD => NEW` that edit it, an empty line, and the changes that are told. With `OLD <= NEW`,
// the edit is made to the old version and not to the new.
func TestChanges(t *testing.T) {
	for _, path := range []string{"testdata/yaml.txtar", "testdata/pipeline.txtar"} {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		base := archive.Files[0]
		for i, file := range archive.Files[1:] {
			t.Run(file.Name, func(t *testing.T) {
				edits, want, _ := strings.Cut(string(file.Data)+"\n", "\n\n")
				old, now := edited(t, string(base.Data), edits, " <= "), edited(t, string(base.Data), edits, " => ")
				got := told(Compare(t.Context(), compiled(t, base.Name, old, nil), compiled(t, base.Name, now, nil)))
				archive.Files[i+1].Data = []byte(edits + "\n\n" + got)
				if strings.TrimSpace(got) != strings.TrimSpace(want) && os.Getenv("UPDATE_GOLDEN") == "" {
					t.Errorf("got:\n%s\nwant:\n%s", got, want)
				}
			})
		}
		if os.Getenv("UPDATE_GOLDEN") != "" {
			if err := os.WriteFile(path, txtar.Format(archive), 0o644); err != nil {
				t.Fatal(err)
			}
		}
	}
}

// edited makes the edits that have this arrow. In them, ¶ is a line end and ∅ is nothing.
func edited(t *testing.T, src, edits, arrow string) string {
	t.Helper()
	spelt := strings.NewReplacer("¶", "\n", "∅", "")
	for line := range strings.SplitSeq(edits, "\n") {
		if from, to, ok := strings.Cut(spelt.Replace(line), arrow); ok {
			if !strings.Contains(src, from) {
				t.Fatalf("there is no %q to edit", from)
			}
			src = strings.ReplaceAll(src, from, to)
		}
	}
	return src
}

func TestEveryKindHasACase(t *testing.T) {
	var cases []byte
	for _, path := range []string{"testdata/yaml.txtar", "testdata/pipeline.txtar", "../../testdata/golden/cli/diff.txtar"} {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		cases = append(cases, text...)
	}
	manual, err := os.ReadFile("../../docs/changes.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, kind := range Kinds {
		if !strings.Contains(string(cases), kind) || !strings.Contains(string(manual), "`"+kind+"`") {
			t.Errorf("%s has no case, or is not in the manual", kind)
		}
	}
}

func TestEveryFeatureOfTheEngineIsSeen(t *testing.T) {
	uses := newSide(compiled(t, "a.yaml", `
id: a
flow: {kind: let, at: ctx.a, value: {op: lit, value: 1}}
operators: [{name: main}]
subprocesses: [{name: t, argv: [a], timeout_ms: 1}]
agents:
  - name: a
    kind: operator
    spec: {operator_ref: main}
    runner: {backend: ws_operator, variant: agent-block}
    meta: {ctx: {block: b}}
    profile: {tools: [mcp__mse__mse_http]}
    max_concurrency: 1
`, nil)).uses()
	for _, feature := range blueprint.Features() {
		if uses[feature] == nil {
			t.Errorf("the use of %s is not seen", feature)
		}
	}
}

func TestLetRaisesTheEngineOnlyFromOneThatLacksIt(t *testing.T) {
	older, _ := blueprint.ParseEngine("0.26")
	src := pipeline(`B.stage "review" { agent = "reviewer", gate = true }`)
	old, now := compileFor(t, older, "a.bp.lua", src, nil), compiled(t, "a.bp.lua", src, nil)
	if found := Compare(t.Context(), old, now); len(found) != 1 || found[0].Kind != engineRaised || found[0].Subject != "0.30" {
		t.Errorf("to the newer engine:\n%s", told(found))
	}
	if found := Compare(t.Context(), now, old); len(found) != 0 {
		t.Errorf("to the older engine:\n%s", told(found))
	}
}

func TestAShortDiffShowsWhereALongLineChanged(t *testing.T) {
	paragraph := strings.Repeat("Écris bien. ", 100)
	lines := shortDiff(paragraph+"Never push."+paragraph, paragraph+"Always push."+paragraph)
	if len(lines) != 2 || !strings.Contains(lines[0], "Never push.") || !strings.Contains(lines[1], "Always push.") || len(lines[1]) > widestDiff+8 {
		t.Errorf("got %q", lines)
	}
	for count, last := range map[int]string{mostDiffLines: "+ a", mostDiffLines + 1: "  … and 1 more changed line"} {
		if lines := shortDiff("", strings.Repeat("a\n", count)); lines[len(lines)-1] != last {
			t.Errorf("%d lines end in %q", count, lines[len(lines)-1])
		}
	}
}

func TestCausesPastTheLimitAreToldByThemselves(t *testing.T) {
	for readers, want := range map[int]int{5: 1, 6: 2} {
		var stages string
		for i := range readers {
			stages += fmt.Sprintf(`B.stage "s%d" { agent = "coder", input = "$.issue" },`, i)
		}
		old, now := pipeline(stages), pipeline(strings.ReplaceAll(stages, "issue", "ticket"))
		if found := Compare(t.Context(), compiled(t, "a.bp.lua", old, nil), compiled(t, "a.bp.lua", now, nil)); len(found) != want || len(found[0].Causes) != 5 {
			t.Errorf("%d readers:\n%s", readers, told(found))
		}
	}
}

func TestNarrowingsPastTheLimitAreToldAsSettings(t *testing.T) {
	for keys, settings := range map[int]int{100: 0, 101: 1} {
		src := "id: a\nflow: {kind: seq, children: []}\nhints:\n global:\n  launch_schema:\n   properties:\n"
		for i := range keys {
			src += fmt.Sprintf("    key%d: {type: string}\n", i)
		}
		found := told(Compare(t.Context(), compiled(t, "a.yaml", src, nil), compiled(t, "a.yaml", strings.ReplaceAll(src, "string", "number"), nil)))
		if strings.Count(found, inputNarrowed) != 100 || strings.Count(found, settingChanged) != settings {
			t.Errorf("%d keys:\n%s", keys, found)
		}
	}
}

func TestOnlyTheFirstLostGatesShowTheirRun(t *testing.T) {
	for agents, bare := range map[int]int{mostRuns: 0, mostRuns + 1: 1} {
		stages, declared := `B.stage "review" { agent = "reviewer", input = "$.issue", gate = true },`, ""
		for i := range agents {
			stages += fmt.Sprintf(`B.stage "s%d" { agent = "a%[1]d", input = "$.issue" },`, i)
			declared += fmt.Sprintf(`agent "a%d", `, i)
		}
		old := strings.Replace(pipeline(stages), `agent "coder"`, declared+`agent "coder"`, 1)
		found := told(Compare(t.Context(), compiled(t, "a.bp.lua", old, nil), compiled(t, "a.bp.lua", strings.Replace(old, ", gate = true", "", 1), nil)))
		if strings.Count(found, gateRemoved) != agents || strings.Count(found, "next: ") != agents-bare {
			t.Errorf("%d agents:\n%s", agents, found)
		}
	}
}
