package lsp

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/bpc/bpc/compiler"
)

const agentFile = "---\nname: reviewer\n---\nReview it.\n"

// reading returns a Blueprint whose one agent comes from a file.
func reading(path string) string {
	return "id: a\nflow: {kind: step, ref: reviewer, in: {op: lit, value: 1}, out: {op: path, at: $.y}}\n" +
		"agents: [{$agent_md: " + path + ", kind: rust_fn, spec: {fn_id: r}}]\n"
}

// openFile opens a file of the project with the text that it has on the disk.
func (e *editor) openFile(name string) (uri string) {
	uri = e.uri(name)
	e.open(uri, "", e.text(uri))
	return uri
}

// filesWithReferences returns the names of the files in which the word at a text is used.
func (e *editor) filesWithReferences(uri, text string) (names []string) {
	var locations []reply
	e.must(e.call("textDocument/references", e.at(uri, strings.Index(e.texts[uri], text)), &locations))
	for _, l := range locations {
		names = append(names, strings.TrimPrefix(l.URI, e.root+"/"))
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func TestTheIndexIsBuiltWithProgress(t *testing.T) {
	e := newEditor(t, compiler.Compile)
	for i := range 3 {
		e.write(fmt.Sprint(i, ".bp.yaml"), reading("reviewer.md"))
	}
	e.initialize("full")
	e.await("the end of the progress", func() bool { return e.wasTold("end 3 of 3") })
	if !e.wasTold("register workspace/didChangeWatchedFiles") || !slices.ContainsFunc(e.told, func(s string) bool { return strings.HasPrefix(s, "begin ") }) {
		t.Errorf("the editor was told %q", e.told)
	}
}

func TestTheOpenFileNeverWaitsForTheIndex(t *testing.T) {
	e := newEditor(t, compiler.Compile)
	e.write("reviewer.md", agentFile)
	e.write("a.bp.yaml", strings.Replace(reading("reviewer.md"), "{op: lit, value: 1}", "$.x", 1))
	e.initialize("full")
	e.settle()
	// No update can start, and no compile but an urgent one.
	x := e.server.workspace.index
	x.turn <- struct{}{}
	for range cap(x.pools.background.slots) {
		x.pools.background.slots <- struct{}{}
	}
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	uri := e.openFile("a.bp.yaml")
	for _, feature := range []string{"hover", "completion", "definition", "documentHighlight", "documentSymbol", "prepareRename", "codeAction"} {
		params := e.at(uri, strings.Index(e.texts[uri], "reviewer"))
		if feature == "codeAction" {
			params["context"] = object{"only": []string{kindFixAll}}
		}
		var answer any
		if err := e.conn.Call(ctx, "textDocument/"+feature, params, &answer); err != nil || answer == nil {
			t.Errorf("%s: %v, %v", feature, answer, err)
		}
	}
}

func TestABranchSwitch(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("git is not on PATH")
	}
	t.Parallel()
	e := newEditor(t, compiler.Compile)
	git := func(args ...string) {
		cmd := exec.CommandContext(t.Context(), "git", append([]string{"-c", "user.name=a", "-c", "user.email=a@example.com"}, args...)...)
		cmd.Dir, cmd.Env = e.dir, append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull)
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("git %v: %v\n%s", args, err, out)
		}
	}
	commit := func() { git("add", "."); git("commit", "-m", "change") }
	git("init", "-b", "before")
	e.write(".gitignore", "out/\n")
	e.write("out/copy.bp.yaml", reading("../reviewer.md"))
	e.write("reviewer.md", agentFile)
	e.write("gone.bp.yaml", reading("reviewer.md"))
	e.write("kept.bp.yaml", reading("other.md"))
	commit()
	git("switch", "-c", "after")
	git("rm", "gone.bp.yaml")
	e.write("kept.bp.yaml", reading("reviewer.md"))
	e.write("new/bpc.yaml", "include: [..]\n")
	e.write("new/new.bp.yaml", reading("reviewer.md"))
	commit()

	e.initialize("full")
	uri := e.openFile("reviewer.md")
	for _, c := range []struct {
		branch string
		want   []string
	}{
		{"before", []string{"gone.bp.yaml", "reviewer.md"}},
		{"after", []string{"kept.bp.yaml", "new/new.bp.yaml", "reviewer.md"}},
	} {
		e.settle()
		git("switch", c.branch)
		e.notify("workspace/didChangeWatchedFiles", object{"changes": []object{{"uri": e.uri(".git/HEAD"), "type": 2}}})
		e.settle()
		if got := e.server.workspace.index.latest().readers[e.server.workspace.buffer(uri).real]; len(got) != len(c.want)-1 {
			t.Errorf("on %s the index has %d readers after the event", c.branch, len(got))
		}
		if got := e.filesWithReferences(uri, "reviewer"); !slices.Equal(got, c.want) {
			t.Errorf("on %s: got %q, want %q", c.branch, got, c.want)
		}
	}
}

func TestEveryReaderOfAFileIsHeard(t *testing.T) {
	e := newEditor(t, compiler.Compile)
	e.write("team.lua", `return { { name = "a", kind = "rust_fn", spec = { fn_id = "a" } } }`)
	script := `return { id = "a", flow = { kind = "step", ref = "a", ["in"] = { op = "lit", value = 1 }, out = { op = "path", at = "$.a" } }, agents = %s }`
	for i := range 2 * firstReaders {
		e.write(fmt.Sprint(i, ".bp.lua"), fmt.Sprintf(script, `require("team")`))
	}
	e.write("z.bp.lua", fmt.Sprintf(script, `{ { name = "a", kind = "rust_fn", spec = { fn_id = "b" } }, require("team")[1] }`))
	e.initialize("full")
	uri := e.openFile("team.lua")
	if got := e.settle()[uri].Diagnostics; len(got) != 1 || !strings.Contains(got[0].Code, "duplicate") {
		t.Errorf("the mistake that only the last reader sees: %+v", got)
	}
}

func TestNothingOutsideTheRootIsShownOrChanged(t *testing.T) {
	const marker = "MARKER"
	e := newEditor(t, compiler.Compile)
	outside := t.TempDir()
	e.must(os.WriteFile(filepath.Join(outside, marker+".md"), []byte("---\nname: reviewer\ndescription: "+marker+"\n---\n"), 0o644))
	if err := os.Symlink(outside, filepath.Join(e.dir, "linked")); err != nil {
		t.Skip(err)
	}
	e.must(os.Symlink(filepath.Join(outside, marker+".md"), filepath.Join(e.dir, "reviewer.md")))
	e.initialize("full")
	uri := e.uri("a.bp.yaml")
	for _, path := range []string{"reviewer.md", "linked/a"} {
		e.open(uri, "yaml", reading(path))
		answers := []any{e.settle()[uri]}
		for _, feature := range append(features, "completion") {
			for _, offset := range []int{strings.Index(e.texts[uri], "reviewer,"), strings.Index(e.texts[uri], path) + len(path)} {
				var answer any
				_ = e.call("textDocument/"+feature, e.at(uri, offset), &answer) // a refusal is as good
				answers = append(answers, answer)
			}
		}
		text, err := json.Marshal(answers)
		e.must(err)
		if !strings.Contains(string(text), "outside-project") || strings.Contains(string(text), marker) || strings.Contains(string(text), e.uri("reviewer.md")) {
			t.Errorf("with %s: %s", path, text)
		}
	}
}

func TestNoEditLandsOnTextThatWasNotCompiled(t *testing.T) {
	for name, change := range map[string]func(*editor){
		"written": func(e *editor) { e.write("reviewer.md", "---\n# new\nname: reviewer\n---\n") },
		"opened": func(e *editor) {
			e.open(e.uri("reviewer.md"), "markdown", "---\n# new\nname: reviewer\n---\n")
			e.roundTrip()
		},
	} {
		t.Run(name, func(t *testing.T) {
			// The file changes while the rename is being tried.
			var renaming atomic.Bool
			changed := make(chan struct{})
			e := newEditor(t, func(ctx context.Context, name string, src []byte, opts compiler.Options) (*compiler.Result, error) {
				if strings.Contains(string(src), "renamed") && renaming.CompareAndSwap(false, true) {
					<-changed
				}
				return compiler.Compile(ctx, name, src, opts)
			})
			e.write("reviewer.md", agentFile)
			e.write("a.bp.yaml", reading("reviewer.md"))
			e.initialize("bare")
			uri := e.openFile("a.bp.yaml")
			waiter, err := e.conn.DispatchCall(t.Context(), "textDocument/rename", e.at(uri, strings.Index(e.texts[uri], "reviewer")))
			e.must(err)
			e.await("the trial of the rename", renaming.Load)
			change(e)
			close(changed)
			if err := waiter.Wait(t.Context(), nil); err == nil || !strings.Contains(err.Error(), "reviewer.md has changed") {
				t.Errorf("got %v, want a refusal", err)
			}
		})
	}
}

func TestAWorkspaceFolderIsARoot(t *testing.T) {
	e := newEditor(t, compiler.Compile)
	e.write("agents/reviewer.md", agentFile)
	e.write("flows/a.bp.yaml", reading("reviewer.md")+"blueprint_ref_includes: [../agents]\n")
	e.must(e.call("initialize", object{"rootUri": e.uri("flows")}, nil))
	uri := e.openFile("flows/a.bp.yaml")
	if got := e.settle()[uri].Diagnostics; len(got) == 0 || got[0].Code != "outside-project" {
		t.Errorf("with only its folder open: %+v", got)
	}
	e.notify("workspace/didChangeWorkspaceFolders", object{"event": object{"added": []object{{"uri": e.root}}}})
	if got := e.settle()[uri].Diagnostics; len(got) > 0 {
		t.Errorf("with the folder above: %+v", got)
	}
}

func TestChecksAreBounded(t *testing.T) {
	for extension, most := range map[string]int32{".lua": 1, ".json": 2} {
		var running, peak atomic.Int32
		leave := make(chan struct{})
		e := newEditor(t, func(ctx context.Context, name string, src []byte, opts compiler.Options) (*compiler.Result, error) {
			if running.Add(1) > most {
				peak.Store(running.Load())
			}
			defer running.Add(-1)
			<-leave
			return compiler.Compile(ctx, name, src, opts)
		})
		e.initialize("full")
		for i := range 10 {
			e.open(e.uri(fmt.Sprint(i, ".bp", extension)), "", "{}")
		}
		e.roundTrip()
		e.await("the first compiles", func() bool { return running.Load() >= most })
		close(leave)
		if shown := e.settle(); len(shown) != 10 || peak.Load() > 0 {
			t.Errorf("%s: %d files were checked, and %d at once", extension, len(shown), peak.Load())
		}
	}
}
