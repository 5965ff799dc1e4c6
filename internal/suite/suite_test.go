package suite_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"

	"github.com/bpc/bpc/internal/project"
	"github.com/bpc/bpc/internal/suite"
	"github.com/bpc/bpc/internal/vfs"
)

// run tests a folder that holds just these files.
func run(t *testing.T, dir string, files map[string]string, opts suite.Options) *suite.Outcome {
	t.Helper()
	texts := map[string][]byte{}
	var paths []string
	for name, text := range files {
		if texts[filepath.Join(dir, name)] = []byte(text); strings.Contains(name, ".bptest.") {
			paths = append(paths, filepath.Join(dir, name))
		}
	}
	out, err := suite.Run(context.Background(), project.New(vfs.Disk{}, project.Options{}).With(texts), paths, opts)
	if err != nil {
		t.Fatal(err)
	}
	return out
}

func shown(out *suite.Outcome) string {
	var text strings.Builder
	out.Write(&text, "text")
	return text.String()
}

const revising = `
id: revising
flow:
  kind: seq
  children:
    - &write {kind: step, ref: writer, in: {op: path, at: $.draft}, out: {op: path, at: $.draft}}
    - &review {kind: step, ref: reviewer, in: {op: path, at: $.draft}, out: {op: path, at: $.verdict}}
    - kind: loop
      counter: {op: path, at: $.round}
      cond: {op: eq, lhs: {op: path, at: $.verdict}, rhs: {op: lit, value: AGAIN}}
      max: 3
      body: {kind: seq, children: [*write, *review]}
agents:
  - {name: writer, kind: lua, spec: {fn_id: f}}
  - {name: reviewer, kind: lua, spec: {fn_id: f}, verdict: {channel: body, values: [DONE, AGAIN]}}
`

func TestAfterAnUpdateEveryCasePassesAndNoCommentIsLost(t *testing.T) {
	rng, dir := rand.New(rand.NewPCG(5, 6)), t.TempDir()
	pick := func(choices ...string) string { return choices[rng.IntN(len(choices))] }
	value := func() string {
		return pick("x", `"no"`, "1.0", "null", `"a\nb\n"`, "{}", "{a: [1, {b: 2}]}", `"# &x *y"`, "{$value: {$file: x}}", "{k: "+strings.Repeat("long", 30)+"}")
	}
	for range 150 {
		text := "defaults: {launch: {draft: " + value() + "}}\ncases:\n"
		for i := range 3 {
			text += fmt.Sprintf("  - name: case %d # kept\n    answers: {writer: %s, reviewer: %s}\n", i, value(), pick("DONE", "AGAIN", "[AGAIN, DONE]"))
			text += pick("", "    expect:\n", "    expect: {} # kept\n", "    expect: {calls: {writer: 9}, order: [], ctx: {$.draft: "+value()+"}} # kept\n",
				"    expect: # kept\n"+pick(
					"      order: # kept\n        - $.verdict # kept\n",
					"      ctx:\n        # kept\n        $.draft: "+value()+" # kept\n        $: 1\n",
					"      ctx:\n        $.draft: |\n          a text\n      # kept\n      calls: {'*': 0}\n",
					"      inputs:\n        reviewer: "+value()+" # kept\n        writer:\n          - "+value()+" # kept\n",
				))
		}
		text = strings.ReplaceAll(text, "\n", pick("\n", "\r\n"))
		files := map[string]string{"a.bp.yaml": revising, "a.bptest.yaml": text}
		out := run(t, dir, files, suite.Options{Update: true})
		if s := out.Summary(); s.Passed != 3 || len(out.Updates) != 1 {
			t.Fatalf("%s\n%s", text, shown(out))
		}
		after := string(out.Updates[0].After)
		files["a.bptest.yaml"] = after
		again := run(t, dir, files, suite.Options{Update: true})
		if strings.Count(after, "# kept") != strings.Count(text, "# kept") || len(again.Updates) > 0 || again.Summary().Passed != 3 {
			t.Fatalf("%s\nbecame\n%s\n%s", text, after, shown(again))
		}
	}
}

func TestAnUpdateLeavesSharedValuesAlone(t *testing.T) {
	out := run(t, t.TempDir(), map[string]string{"a.bp.yaml": revising, "want.md": "old", "a.bptest.yaml": `
defaults: {launch: {draft: x}}
cases:
  - expect: &shared {calls: {writer: 2}}
  - {answers: {reviewer: [AGAIN, DONE]}, expect: *shared}
  - expect: {ctx: {$.draft: {$file: want.md}}}
`}, suite.Options{Update: true})
	if s := out.Summary(); len(out.Updates) > 0 || s.Passed != 1 || s.Failed != 2 {
		t.Errorf("%d updates, and %+v", len(out.Updates), s)
	}
}

func TestTheCasesOfAllFilesCoverTogether(t *testing.T) {
	files := map[string]string{"a.bp.yaml": revising, "a.bptest.yaml": "cases: [{launch: {draft: x}}]"}
	coverage := func() string {
		c := run(t, t.TempDir(), files, suite.Options{Coverage: true}).Coverage
		return fmt.Sprint(len(c), c[0].Reached, c[0].Total, len(c[0].Missed))
	}
	if got := coverage(); got != "1 2 5 3" {
		t.Errorf("with one file, got %s", got)
	}
	files["b.bptest.json"] = `{"blueprint": "a.bp.yaml", "cases": [{"launch": {"draft": 1}, "answers": {"reviewer": "AGAIN"}}]}`
	if got := coverage(); got != "1 5 5 0" {
		t.Errorf("with two files, got %s", got)
	}
}
