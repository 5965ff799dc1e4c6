package ide_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/ide"
	"github.com/bpc/bpc/internal/memfs"
)

// completeAt returns the completions at the caret of a Blueprint that stands among some files.
func completeAt(name, marked string, files memfs.FS) []ide.Completion {
	before, after, _ := strings.Cut(marked, caret)
	files[name] = before + after
	return workspace{name, files}.view().Complete(&diag.File{Name: name, Text: before + after}, len(before))
}

func labels(completions []ide.Completion) (all []string) {
	for _, c := range completions {
		all = append(all, c.Label)
	}
	return all
}

func TestAColonOpensAListOnlyWhereItEndsNoKey(t *testing.T) {
	for _, test := range []struct {
		name, text string
		opens      bool
	}{
		{"a.bp.yaml", "flow:", false},
		{"a.bp.yaml", "flow:\n  kind: step\n  ref:", false},
		{"a.bp.yaml", "flow:\n  kind: step\n  in:", false},
		{"a.bp.yaml", "flow:\n  kind: branch\n  cond:", false},
		{"a.bp.yaml", "flow:\n  kind: branch\n  then:", false},
		{"a.bp.yaml", "flow:\n  kind: loop\n  body:", false},
		{"a.bp.json", `{"flow":`, false},
		{"a.bptest.yaml", "cases:", false},
		{"a.bp.yaml", "metadata:\n  lints:\n    category:", true},
		{"a.bp.yaml", "flow:\n  kind: let\n  at: $.", true},
		{"a.bp.lua", `return F.p("$.a"):`, true},
	} {
		w := workspace{test.name, memfs.FS{test.name: test.text}}
		if opens := w.view().Triggers(&diag.File{Name: test.name, Text: test.text}, len(test.text)); opens != test.opens {
			t.Errorf("after %q, a list opens: %v", test.text, opens)
		}
	}
}

// stop matches a snippet's tab stop, with its placeholder or its first choice.
var stop = regexp.MustCompile(`\$\{\d+(?:[:|]([^,|}]*)[^}]*)?\}`)

// Each empty stop of a snippet has a list while the others are still blank, and a path is not begun for the author.
func TestEachStopHasAList(t *testing.T) {
	const (
		yaml = "id: a\nagents: [{name: w, kind: rust_fn, spec: {fn_id: w}}]\nflow:\n  kind: seq\n  children:\n" +
			"    - {kind: step, ref: w, in: {op: path, at: $.task}, out: {op: path, at: $.draft}}\n    - ‸\n"
		json = `{"id": "a", "agents": [{"name": "w", "kind": "rust_fn", "spec": {"fn_id": "w"}}], "flow": {"kind": "seq", "children": [` + "\n" +
			`{"kind": "step", "ref": "w", "in": {"op": "path", "at": "$.task"}, "out": {"op": "path", "at": "$.draft"}},` + "\n‸\n]}}"
		lua = `local F, B = require("flow_dsl"), require("bp_dsl")` + "\n" +
			`return { id = "a", agents = { { name = "w", kind = "rust_fn", spec = { fn_id = "w" } } }, flow = `
		draft = `B.stage "draft" { agent = "w", input = "$.task" }`
	)
	for _, test := range []struct {
		name, marked string
		picks        []string
	}{
		{"a.bp.yaml", yaml, []string{"step", "seq", "branch", "fanout", "loop", "try"}},
		{"a.bp.json", json, []string{"step", "seq", "branch", "fanout", "loop", "try"}},
		{"a.bp.lua", lua + "F.seq {\nB.pipeline { " + draft + " },\nF.‸\n} }", []string{"step"}},
		{"a.bp.lua", lua + "B.pipeline {\nB.‸\n" + draft + ",\n} }", []string{"stage"}},
		{"a.bp.lua", lua + "B.pipeline {\n" + draft + ",\nB.stage \"b\" { ‸ },\n} }", []string{"agent", "input"}},
		{"a.bp.lua", lua + "B.pipeline {\n" + draft + ",\nB.stage \"b\" { agent = \"w\", input = B.‸ },\n} }", []string{"from"}},
	} {
		all := completeAt(test.name, test.marked, memfs.FS{})
		for _, pick := range test.picks {
			i := slices.Index(labels(all), pick)
			if i < 0 || all[i].Snippet == "" || strings.Contains(all[i].Snippet, `$.`) {
				t.Errorf("%s: no snippet %q without a begun path", test.name, pick)
				continue
			}
			before, after, _ := strings.Cut(test.marked, caret)
			margin := before[strings.LastIndexByte(before, '\n')+1:]
			snippet := strings.ReplaceAll(all[i].Snippet, "\n", "\n"+margin[:len(margin)-len(strings.TrimLeft(margin, " "))])
			for _, at := range stop.FindAllStringSubmatchIndex(snippet, -1) {
				marked := before + stop.ReplaceAllString(snippet[:at[0]]+caret+snippet[at[1]:], "$1") + after
				if isEmpty := at[2] < 0; isEmpty && len(completeAt(test.name, marked, memfs.FS{})) == 0 {
					t.Errorf("no list at\n%s", marked)
				}
			}
		}
	}
}

func TestYAMLSnippetsStartBlockLists(t *testing.T) {
	for marked, pick := range map[string]string{"‸": "new Blueprint", "id: a\nflow: ‸": "seq"} {
		all := completeAt("a.bp.yaml", marked, memfs.FS{})
		i := slices.IndexFunc(all, func(c ide.Completion) bool { return strings.HasSuffix(c.Label, strings.TrimPrefix(pick, "new ")) })
		if i < 0 || !strings.Contains(all[i].Snippet, "children:\n    - ${") {
			t.Errorf("at %q, %q starts no block list among %v", marked, pick, all)
		}
	}
}

// In any string of a line, the same is offered with and without the comma at the line's end.
func TestAMissingCommaChangesNoCompletion(t *testing.T) {
	opening := regexp.MustCompile(`"[^"]*"`)
	for _, name := range []string{"json", "lua", "rename-lua"} {
		archive, err := txtar.ParseFile("testdata/" + name + ".txtar")
		if err != nil {
			t.Fatal(err)
		}
		files, main, whole := memfs.FS{}, archive.Files[0].Name, string(archive.Files[0].Data)
		for _, f := range archive.Files {
			files[f.Name] = string(f.Data)
		}
		start, compared := 0, 0
		for line := range strings.Lines(whole) {
			before, after := whole[:start], whole[start+len(line):]
			start += len(line)
			line, hasComma := strings.CutSuffix(line, ",\n")
			if !hasComma {
				continue
			}
			for _, at := range opening.FindAllStringIndex(line, -1) {
				marked := before + line[:at[0]+1] + caret + line[at[1]-1:]
				want, got := labels(completeAt(main, marked+",\n"+after, files)), labels(completeAt(main, marked+"\n"+after, files))
				if compared += len(want); !slices.Equal(want, got) {
					t.Errorf("%s: at %s\ngot  %q\nwant %q", main, marked[len(before):], got, want)
				}
			}
		}
		if compared < 20 {
			t.Errorf("%s: only %d completions were compared", main, compared)
		}
	}
}
