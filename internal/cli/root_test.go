package cli

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/bpc/bpc/internal/report"
)

// marker is the content of the files that no command may show or change.
const marker = "MARKER"

const emptyFlow = "id: a\nflow: {kind: seq, children: []}\n"

// A route is a way in which a checkout could reach the files beside it. A content that starts with "-> " makes a link.
type route struct {
	files map[string]string
	// args name the Blueprint, a.bp.yaml if there are none.
	args []string
}

func script(expression string) route {
	return route{map[string]string{"a.bp.lua": "return {id = 'a', flow = {kind = 'step', ref = " + expression + "}}"}, []string{"a.bp.lua"}}
}

func (r route) with(name, content string) route {
	r.files[name] = content
	return r
}

func including(name, more string) route {
	return route{files: map[string]string{"a.bp.yaml": "id: a\nflow: {kind: step, ref: {$file: " + name + "}}\n" + more}}
}

func sound(args ...string) route { return route{map[string]string{"a.bp.yaml": emptyFlow}, args} }

func routes(outside string) map[string]route {
	return map[string]route{
		"blueprint_ref_includes":   including("note.txt", "blueprint_ref_includes: [../outside]"),
		"an absolute folder":       including("note.txt", "blueprint_ref_includes: ['"+outside+"']"),
		"a missing file":           including("none.txt", "blueprint_ref_includes: [../outside]"),
		"a linked file":            including("note.txt", "").with("note.txt", "-> ../outside/note.txt"),
		"a link to nothing":        including("note.txt", "").with("note.txt", "-> ../outside/none.txt"),
		"a linked folder":          including("lib/note.txt", "").with("lib", "-> ../outside"),
		"a linked agent":           sound().with("a.bp.yaml", emptyFlow+"agents: [{$agent_md: a.md}]").with("a.md", "-> ../outside/note.txt"),
		"git's settings":           including(".git/token", ""),
		"a link into .git":         including("note.txt", "").with("note.txt", "-> .git/token"),
		"include in bpc.yaml":      including("note.txt", "").with("bpc.yaml", "include: [../outside]"),
		"init_ctx in bpc.yaml":     sound().with("bpc.yaml", "init_ctx: ../outside/data.yaml"),
		"a linked bpc.yaml":        sound().with("bpc.yaml", "-> ../outside/data.yaml"),
		"a linked --config":        sound("a.bp.yaml", "--config=c.yaml").with("c.yaml", "-> ../outside/data.yaml"),
		"a linked --init-ctx":      sound("a.bp.yaml", "--init-ctx=c.yaml").with("c.yaml", "-> ../outside/data.yaml"),
		"a linked Blueprint":       sound().with("a.bp.yaml", "-> ../outside/data.yaml"),
		"a Blueprint's folder":     sound("lib/b.bp.yaml").with("lib", "-> ../outside"),
		"a linked --include":       route{including("note.txt", "").files, []string{"a.bp.yaml", "-Ilib"}}.with("lib", "-> ../outside"),
		"io.open":                  script("io.open('../outside/note.txt'):read('a')"),
		"io.open in .git":          script("io.open('.git/token'):read('a')"),
		"io.lines through a link":  script("io.lines('note.txt')()").with("note.txt", "-> ../outside/note.txt"),
		"dofile":                   script("select(2, pcall(dofile, '../outside/team.lua'))"),
		"loadfile":                 script("loadfile('../outside/team.lua')()"),
		"require through bpc.yaml": script("require('team')").with("bpc.yaml", "include: [../outside]"),
		"package.path":             script("(function() package.path = '../outside/?.lua' return require('team') end)()"),
	}
}

// outsideFiles have a byte-order mark, so that --fix has something to do in each.
var outsideFiles = map[string]string{
	"../outside/note.txt": "\uFEFF" + marker, "../outside/data.yaml": "\uFEFF" + marker + ": [", "../outside/team.lua": "\uFEFFreturn '" + marker + "'",
	"../outside/b.bp.yaml": "\uFEFF" + emptyFlow + marker + ": 1", ".git/token": "\uFEFF" + marker,
}

// inCheckout makes a repository the working folder, beside a folder of markers. The test fails if they are changed.
func inCheckout(t *testing.T, dir string, files map[string]string) {
	t.Helper()
	for _, folder := range []string{"repo/.git", "outside"} {
		if err := os.MkdirAll(filepath.Join(dir, folder), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	t.Chdir(filepath.Join(dir, "repo"))
	t.Setenv("MSE_BLUEPRINT_INCLUDES", "")
	all := maps.Clone(outsideFiles)
	maps.Copy(all, files)
	for name, content := range all {
		if target, isLink := strings.CutPrefix(content, "-> "); isLink {
			if err := os.Symlink(target, name); err != nil {
				t.Skip(err)
			}
		} else if err := os.WriteFile(name, []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	t.Cleanup(func() {
		for name, want := range outsideFiles {
			if got, _ := os.ReadFile(name); string(got) != want {
				t.Errorf("%s now holds %q", name, got)
			}
		}
		if entries, _ := os.ReadDir("../outside"); len(entries) != len(outsideFiles)-1 {
			t.Errorf("the folder outside now holds %v", entries)
		}
	})
}

func runInProcess(args ...string) (code int, output string) {
	var out strings.Builder
	code = Main(args, Streams{strings.NewReader(""), &out, &out})
	return code, out.String()
}

func TestNoRouteShowsOrChangesAFileOutsideTheRoot(t *testing.T) {
	commands := []string{
		"check --fix --unsafe-fixes", "check --diff", "build", "build --format json", "build --out-dir dist", "names", "names --format json",
		"inputs", "inputs --format json", "simulate", "simulate --format json", "graph", "graph --format dot", "resolve ctx.json --blueprint",
	}
	for _, format := range report.FormatNames {
		commands = append(commands, "check --format "+format)
	}
	for name := range routes("") {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			r := routes(filepath.Join(dir, "outside"))[name].with("ctx.json", "{}")
			inCheckout(t, dir, r.files)
			if r.args == nil {
				r.args = []string{"a.bp.yaml"}
			}
			for _, command := range commands {
				code, output := runInProcess(append(strings.Fields(command), r.args...)...)
				told := strings.Contains(output, "outside-project") || command == "check --diff" // which prints no report
				if code == 0 || !told || strings.Contains(output, marker) {
					t.Errorf("%s exits %d:\n%s", command, code, output)
				}
			}
			if _, output := runInProcess("check", "--fix"); strings.Contains(output, marker) {
				t.Errorf("in a search:\n%s", output)
			}
		})
	}
}

func TestNoOutputIsWrittenThroughAPlantedLink(t *testing.T) {
	inCheckout(t, t.TempDir(), map[string]string{
		"a.bp.yaml": emptyFlow, "file": "-> ../outside/note.txt", "new": "-> ../outside/new", "folder": "-> ../outside", "git": "-> .git/token",
		"chain": "-> file", "a.json": "-> ../outside/note.txt",
	})
	for _, output := range []string{"file", "new", "folder/new", "folder/more/new", "git", "chain"} {
		for _, command := range []string{"check --format sarif --output-file", "build a.bp.yaml -o", "graph a.bp.yaml -o", "schema -o", "build a.bp.yaml --out-dir"} {
			if code, said := runInProcess(append(strings.Fields(command), output)...); code != 2 || !strings.Contains(said, "outside-project") {
				t.Errorf("%s %s exits %d:\n%s", command, output, code, said)
			}
		}
	}
	if code, said := runInProcess("build", "a.bp.yaml", "--out-dir", "."); code != 2 || !strings.Contains(said, "outside-project") {
		t.Errorf("a link among the outputs: exit %d:\n%s", code, said)
	}
}

func TestTheCallerOpensAFolderForReadingOnly(t *testing.T) {
	inCheckout(t, t.TempDir(), map[string]string{"a.bp.yaml": emptyFlow + "default_init_ctx: {$file: note.txt}", "b.bp.lua": "return {id = require('team'), flow = {kind = 'seq', children = {}}}"})
	for _, name := range []string{"a.bp.yaml", "b.bp.lua"} {
		t.Setenv("MSE_BLUEPRINT_INCLUDES", "../outside")
		_, byEnv := runInProcess("build", name)
		t.Setenv("MSE_BLUEPRINT_INCLUDES", "")
		if code, byFlag := runInProcess("build", "-I../outside", name); code != 0 || !strings.Contains(byFlag, marker) || byEnv != byFlag {
			t.Errorf("%s exits %d:\n%s\nand by the variable:\n%s", name, code, byFlag, byEnv)
		}
		runInProcess("check", "--fix", "--unsafe-fixes", "-I../outside", name)
	}
}
