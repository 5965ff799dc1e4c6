package lua_test

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/memfs"
	"github.com/bpc/bpc/internal/source"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/syntax/lua"
)

// A tree is a folder "own" for a Blueprint, an include folder "shared", and two
// that are neither. Each Lua file returns its own path.
type tree string

func newTree(t *testing.T) tree {
	t.Helper()
	root := t.TempDir()
	for _, name := range []string{"own/a", "own/sub/init", "shared/a", "shared/b", "other/c", "own-too/c"} {
		path := filepath.Join(root, name+".lua")
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, fmt.Appendf(nil, "return %q", name), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for link, target := range map[string]string{
		"own/near.lua": "a.lua", "own/lent.lua": "../shared/b.lua", "own/far.lua": "../other/c.lua",
		"own/door": "../other", "own/round.lua": "round.lua", "alias": "own",
	} {
		if err := os.Symlink(target, filepath.Join(root, link)); err != nil {
			t.Skipf("no symbolic links here: %v", err)
		}
	}
	return tree(root)
}

func (r tree) eval(t *testing.T, folder, script string) *syntax.Document {
	f := &diag.File{Name: filepath.Join(string(r), folder, "x.bp.lua"), Text: script}
	return lua.Eval(t.Context(), f, lua.Options{Files: source.Disk{}, Includes: []string{filepath.Join(string(r), "shared")}})
}

// readers are the ways to read the Lua file whose path, less ".lua", is `name`.
var readers = []string{
	`dofile(name .. ".lua")`,
	`assert(loadfile(name .. ".lua"))()`,
	`load(assert(io.open(name .. ".lua")):read("a"))()`,
	`load(io.lines(name .. ".lua")())()`,
	`(function() package.path = name .. ".lua" return (require("any")) end)()`,
	`dofile(assert(package.searchpath("any", name .. ".lua")))`,
}

func TestOnlyTheGivenFoldersAreRead(t *testing.T) {
	root := newTree(t)
	for name, want := range map[string]string{
		"a": "own/a", "sub/../a": "own/a", "../own/a": "own/a", string(root) + "/own/a": "own/a",
		"b": "shared/b", "../shared/a": "shared/a", "near": "own/a", "lent": "shared/b",

		"../other/c": "", "../own-too/c": "", string(root) + "/other/c": "", "far": "", "door/c": "", "round": "",
	} {
		for _, reader := range readers {
			doc := root.eval(t, "own", fmt.Sprintf("local name = %q return { %s }", name, reader))
			if want == "" && !strings.HasPrefix(found(doc), "lua-error") || want != "" && jsonOf(doc) != `["`+want+`"]` {
				t.Errorf("%s of %s gives %s %s, want %q", reader, name, jsonOf(doc), found(doc), want)
			}
		}
	}
}

func TestModulesAreFoundInOrder(t *testing.T) {
	root := newTree(t)
	for _, folder := range []string{"own", "alias"} {
		doc := root.eval(t, folder, `return { (require "a"), (require "sub"), (require "sub.init"), (require "b") }`)
		if got := jsonOf(doc); got != `["own/a","own/sub/init","own/sub/init","shared/b"]` {
			t.Errorf("from %s: %s %s", folder, got, found(doc))
		}
	}
}

func TestAScriptCannotTellWhatExistsOutside(t *testing.T) {
	root := newTree(t)
	answer := func(name string) string {
		return jsonOf(root.eval(t, "own", fmt.Sprintf(`local name = %q local _, why, code = io.open(name) return { why:sub(#name + 1), code }`, name)))
	}
	for _, folder := range []string{"../other/", "door/"} {
		if there, absent := answer(folder+"c.lua"), answer(folder+"none.lua"); there != absent || !strings.Contains(there, "only the Blueprint's folder") {
			t.Errorf("in %s, a file gives %s and no file gives %s", folder, there, absent)
		}
	}
}

func TestNothingIsChangedOrStarted(t *testing.T) {
	root := newTree(t)
	t.Chdir(filepath.Join(string(root), "own"))
	listing := func() (all []string) {
		err := filepath.WalkDir(string(root), func(path string, _ fs.DirEntry, err error) error {
			data, _ := os.ReadFile(path) // a folder has none
			all = append(all, path, string(data))
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
		return all
	}
	before := fmt.Sprint(listing())
	for _, call := range []string{
		`io.open("new.txt", "w")`, `io.open("a.lua", "a")`, `io.open("a.lua", "r+b")`, `io.open("a.lua"):write("x")`,
		`io.output("new.txt")`, `io.input("a.lua")`, `io.tmpfile()`, `os.tmpname()`, `os.remove("a.lua")`, `os.rename("a.lua", "b.lua")`,
		`io.popen("echo")`, `os.execute("echo")`, `os.exit(0)`, `package.loadlib("a.so", "f")`,
		`load("\27Lua")`, `string.dump(print)`, `debug.getinfo(1)`,
	} {
		if doc := root.eval(t, "own", "assert("+call+") return {}"); !strings.HasPrefix(found(doc), "lua-error") {
			t.Errorf("%s is allowed", call)
		}
	}
	if after := fmt.Sprint(listing()); after != before {
		t.Errorf("the files are now %s", after)
	}
}

func TestWithNoOptionsAScriptReachesNothing(t *testing.T) {
	t.Chdir(filepath.Join(string(newTree(t)), "own"))
	t.Setenv("BPC_TEST", "set")
	doc := eval(t, `print("x") return { os.getenv("BPC_TEST") or false, io.open("a.lua") or false, (pcall(require, "a")), io.read() or false }`, lua.Options{})
	if got := jsonOf(doc); got != "[false,false,false,false]" {
		t.Errorf("got %s %s", got, found(doc))
	}
}

func TestTheEnvironmentIsTheCallers(t *testing.T) {
	t.Setenv("BPC_TEST", "set")
	getenv := func(name string) (string, bool) { return "fast", name == "MODE" }
	if got := jsonOf(eval(t, `return { mode = os.getenv("MODE"), other = os.getenv("BPC_TEST") }`, lua.Options{Getenv: getenv})); got != `{"mode":"fast"}` {
		t.Errorf("got %s", got)
	}
}

func TestAllOutputGoesToThePrinter(t *testing.T) {
	printed := func(script string) string {
		var out strings.Builder
		if doc := eval(t, script+" return {}", lua.Options{Print: &out}); len(doc.Problems) > 0 {
			t.Error(found(doc))
		}
		return out.String()
	}
	if got := printed(`print(1, nil) io.write("a") io.stdout:write("b") io.stderr:write("c")`); got != "1\tnil\nabc" {
		t.Errorf("got %q", got)
	}
	const limit = `io.write(("x"):rep(1 << 20))`
	if got := printed(limit); len(got) != 1<<20 {
		t.Errorf("of 1 MiB, %d bytes are printed", len(got))
	}
	if got := printed(limit + `print("more") print("more")`)[1<<20:]; got != "\n(the rest is left out: the script prints more than 1 MiB)\n" {
		t.Errorf("after 1 MiB comes %q", got)
	}
}

func TestBothSidesOfTheFileLimits(t *testing.T) {
	for script, limit := range map[string]int{`require("big")`: source.Limit(syntax.Lua), `io.open("big.lua")`: source.MaxSize} {
		for size, want := range map[int]string{limit: "", limit + 1: "limit-exceeded «" + script + "»"} {
			files := memfs.FS{"big.lua": strings.Repeat(" ", size)}
			if got := found(eval(t, script+" return {}", lua.Options{Files: files})); got != want {
				t.Errorf("%s of %d bytes: %s", script, size, got)
			}
		}
	}
}
