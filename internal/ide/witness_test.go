package ide_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/fix"
	"github.com/bpc/bpc/internal/ide"
	"github.com/bpc/bpc/internal/memfs"
)

func TestAWitnessBecomesACase(t *testing.T) {
	const (
		blueprint = "id: a\nflow: {kind: step, ref: coder, in: {op: path, at: $.x}, out: {op: path, at: $.y}}\n"
		run       = `{"launch": {"x": "1"}, "answers": {"coder": [{"$fail": "crash"}]}}`
		name      = "  - name: \"no unresolved-agent-ref at coder\"\n"
		rest      = "    launch: {x: \"1\"}\n    answers: {coder: [{$fail: crash}]}\n"
	)
	for _, c := range []struct {
		about, main string
		others      memfs.FS
		// want is the test file afterwards, or "" for no action.
		want string
	}{
		{"no test file", "a.bp.yaml", nil, "cases:\n" + name + rest},
		{"a name that does not lead back", "a.yaml", nil, "blueprint: a.yaml\ncases:\n" + name + rest},
		{"two Blueprints of one name", "a.bp.yaml", memfs.FS{"a.bp.lua": ""}, "blueprint: a.bp.yaml\ncases:\n" + name + rest},
		{"a blank file", "a.bp.yaml", memfs.FS{"a.bptest.yaml": "\n"}, "cases:\n" + name + rest},
		{"no cases yet", "a.bp.yaml", memfs.FS{"a.bptest.yaml": "golden: true # kept\n"}, "golden: true # kept\ncases:\n" + name + rest},
		{
			"defaults", "a.bp.yaml", memfs.FS{"a.bptest.yaml": "defaults: {launch: {y: 1}}\ncases:\n" + name + rest},
			"defaults: {launch: {y: 1}}\ncases:\n" + name + rest + name + "    defaults: false\n" + rest,
		},
		{
			"JSON", "a.bp.yaml", memfs.FS{"a.bptest.json": `{"cases": [{"name": "b"}]}`},
			`{"cases": [{"name": "b"}, {"name": "no unresolved-agent-ref at coder", "launch": {"x": "1"}, "answers": {"coder": [{"$fail": "crash"}]}}]}`,
		},
		{"a case that has the run", "a.bp.yaml", memfs.FS{"a.bptest.yaml": "cases:\n  - name: mine\n" + rest}, ""},
		{"a broken file", "a.bp.yaml", memfs.FS{"a.bptest.yaml": "cases: [{name: "}, ""},
		{"an excluded Blueprint", "vendor/a.bp.yaml", nil, ""},
	} {
		w := workspace{c.main, memfs.FS{c.main: blueprint}}
		w.files = w.with(c.others)
		result := w.compile(nil)
		d := &result.Diagnostics[0]
		d.Witness = &diag.Witness{Run: json.RawMessage(run)}
		actions := ide.New(result, ide.Host{List: w.list, Read: w.read, Tests: w.tests, Writable: writable}).Actions(d.Span)
		got := ""
		if i := slices.IndexFunc(actions, func(a ide.Action) bool { return strings.Contains(a.Title, "test case") }); i >= 0 {
			f := actions[i].Edits[0].Span.File
			got = fix.Apply(f.Text, actions[i].Edits)
			if isNew := w.read(f.Name) == nil; isNew != (actions[i].Creates != nil) {
				t.Errorf("%s: it should be %v that the file is created", c.about, isNew)
			}
		}
		if got != c.want {
			t.Errorf("%s: got\n%s\nwant\n%s", c.about, got, c.want)
		}
	}
}
