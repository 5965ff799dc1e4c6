package compiler_test

import (
	"bytes"
	"encoding/json"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/compiler"
	"github.com/bpc/bpc/internal/corpus"
	"github.com/bpc/bpc/internal/syntax"
)

// labelledEngine is the engine that labelled the corpus.
func labelledEngine(t testing.TB) blueprint.Engine {
	t.Helper()
	engine, err := blueprint.ParseEngine("0.26")
	if err != nil {
		t.Fatal(err)
	}
	return engine
}

func TestLuaCorpus(t *testing.T) {
	type labelled struct {
		ID     string
		Expect struct{ Accepted bool }
	}
	for _, c := range corpus.Load[labelled](t, "lua") {
		t.Run(c.ID, func(t *testing.T) {
			stem := corpus.Path(t, "testdata", "corpus", "lua", c.ID)
			script := luaFile(t, stem+".bp.lua")
			old := compile(t, stem+".bp.lua", script, compiler.Options{Engine: labelledEngine(t), Files: compiler.Disk()})
			newest := compile(t, stem+".bp.lua", script, compiler.Options{Files: compiler.Disk()})
			if old.HasErrors() == c.Expect.Accepted || newest.HasErrors() == c.Expect.Accepted {
				t.Fatalf("the engine accepts it: %v; we say:\n%sand for the newest:\n%s", c.Expect.Accepted, dump(old.Diagnostics), dump(newest.Diagnostics))
			}
			built, err := os.ReadFile(stem + ".json")
			if err != nil && !c.Expect.Accepted {
				return // the script itself fails
			}
			want := readValue(t, string(built))
			if !sameJSON(t, old.Value, want) {
				t.Errorf("got\n%s\nwant\n%s", marshalled(old.Value), built)
			}
			if assignsToLets(want); !sameJSON(t, newest.Value, want) {
				t.Errorf("for the newest engine, got\n%s\nwant\n%s", marshalled(newest.Value), marshalled(want))
			}
		})
	}
}

func assignsToLets(root *blueprint.Value) {
	syntax.Walk(root, func(n *syntax.Node) bool {
		if kind := n.Get("kind"); kind != nil && kind.Text == "assign" {
			kind.Text = "let"
			if path := n.Get("at").Get("at"); path != nil {
				syntax.Replace(n.Get("at"), path)
			}
		}
		return true
	})
}

func TestTheLuaExamplesAreClean(t *testing.T) {
	_, manual, _ := strings.Cut(luaFile(t, "../docs/lua.md"), "```lua")
	manual, _, _ = strings.Cut(manual, "```")
	for _, script := range []string{manual, luaFile(t, "../examples/lua/review.bp.lua")} {
		for _, engine := range []blueprint.Engine{{}, labelledEngine(t)} {
			if found := compile(t, "x.bp.lua", script, compiler.Options{Engine: engine}).Diagnostics; len(found) > 0 {
				t.Error(dump(found))
			}
		}
	}
}

func TestLuaAsUsersSaveIt(t *testing.T) {
	script := strings.Replace(luaFile(t, "../examples/lua/review.bp.lua"), `id = "draft-and-check"`, "id = [[\nrévision\n一]]", 1)
	want := compile(t, "x.bp.lua", script, compiler.Options{}).Value
	for name, saved := range map[string]string{
		"crlf.bp.lua":  strings.ReplaceAll(script, "\n", "\r\n"),
		"cr.bp.lua":    strings.ReplaceAll(script, "\n", "\r"),
		"tabs.bp.lua":  strings.ReplaceAll(script, "  ", "\t"),
		"bom.bp.lua":   "\uFEFF" + script,
		"UPPER.BP.LUA": script + "-- no newline",
	} {
		got, refusals := compile(t, name, saved, compiler.Options{}), 0
		if name == "bom.bp.lua" {
			refusals = 1 // as the engine refuses the mark
		}
		if len(got.Diagnostics) != refusals || !sameJSON(t, got.Value, want) {
			t.Errorf("%s gives %s\n%s", name, marshalled(got.Value), dump(got.Diagnostics))
		}
	}
}

func luaFile(t testing.TB, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func marshalled(v *blueprint.Value) []byte {
	data, _ := v.MarshalJSON() // it never fails
	return data
}

// sameJSON compares numbers by their text, and objects in any order.
func sameJSON(t testing.TB, a, b *blueprint.Value) bool {
	t.Helper()
	var plain [2]any
	for i, v := range []*blueprint.Value{a, b} {
		decoder := json.NewDecoder(bytes.NewReader(marshalled(v)))
		decoder.UseNumber()
		if err := decoder.Decode(&plain[i]); err != nil {
			t.Fatal(err)
		}
	}
	return reflect.DeepEqual(plain[0], plain[1])
}
