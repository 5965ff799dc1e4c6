package suite_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/bpc/bpc/internal/suite"
)

func TestACaseTellsTenFailures(t *testing.T) {
	for wrong, want := range map[int]int{10: 10, 11: 10} {
		var paths []string
		for i := range wrong {
			paths = append(paths, fmt.Sprintf("$.draft.key%d: 1", i))
		}
		out := run(t, t.TempDir(), map[string]string{
			"a.bp.yaml": revising, "a.bptest.yaml": "cases: [{launch: {draft: x}, expect: {ctx: {" + strings.Join(paths, ", ") + "}}}]",
		}, suite.Options{})
		if got := strings.Count(shown(out), "error[ctx]"); got != want {
			t.Errorf("of %d failures, %d are told", wrong, got)
		}
	}
}

func TestAnUpdateWritesAThousandCalls(t *testing.T) {
	for calls, updates := range map[int]int{1000: 1, 1001: 0} {
		out := run(t, t.TempDir(), map[string]string{"a.bptest.yaml": "cases: [{expect: {order: []}}]", "a.bp.yaml": fmt.Sprintf(`
id: a
flow: {kind: loop, counter: {op: path, at: $.n}, cond: {op: lit, value: true}, max: %d,
  body: {kind: step, ref: a, in: {op: lit, value: x}, out: {op: path, at: $.a}}}
agents: [{name: a, kind: lua, spec: {fn_id: f}}]`, calls)}, suite.Options{Update: true})
		if len(out.Updates) != updates || out.Summary().Passed != updates {
			t.Errorf("%d calls: %d updates, and %+v", calls, len(out.Updates), out.Summary())
		}
	}
}

// describedAs returns a Blueprint whose golden file holds a text several times.
func describedAs(times int) string {
	return "id: a\nflow: {kind: seq, children: []}\ndefault_init_ctx: {texts: [" + strings.Repeat("{$file: text.md}, ", times) + "]}"
}

func TestAGoldenFilesDiffIsCut(t *testing.T) {
	for lines, cut := range map[int]bool{150: false, 250: true} {
		out := run(t, t.TempDir(), map[string]string{
			"a.bp.yaml": describedAs(1), "text.md": strings.Repeat("a line\n", lines), "a.bptest.yaml": "golden: true",
			"a.bptest.golden": "# What this Blueprint means (format 1). `bpc test --update` writes this file.\n",
		}, suite.Options{})
		if text := shown(out); out.Summary().Failed != 1 || strings.Contains(text, "more lines") != cut || strings.Count(text, "a line") > 200 {
			t.Errorf("%d lines:\n%s", lines, text)
		}
	}
}

func TestNoGoldenFileIsWrittenThatCouldNotBeRead(t *testing.T) {
	for mebibytes, updates := range map[int]int{15: 1, 17: 0} {
		out := run(t, t.TempDir(), map[string]string{
			"a.bp.yaml": describedAs(mebibytes), "text.md": strings.Repeat(strings.Repeat("x", 1023)+"\n", 1<<10), "a.bptest.yaml": "golden: true",
		}, suite.Options{Update: true})
		if text := shown(out); len(out.Updates) != updates || strings.Contains(text, "bpc's limit") != (updates == 0) {
			t.Errorf("%d MiB: %d updates, and %.300s", mebibytes, len(out.Updates), text)
		}
	}
}
