package stubs

import (
	"encoding/json"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
	"testing"
)

// Each of these lines has one argument of the wrong type, or lacks one.
var mistakes = []string{
	`F.p(3)`,
	`F.step { agent = 7, input = F.p "$.a", out = F.p "$.b" }`,
	`F.step { agent = "a", input = F.p "$.a", out = "$.b" }`,
	`F.step { agent = "a", input = F.p "$.a" }`,
	`F.loop_ { counter = F.p "$.n", cond = true, body = F.seq {}, max = "3" }`,
	`F.fanout { items = F.p "$.a", bind = F.p "$.i", body = F.seq {}, join = "every", out = F.p "$.b" }`,
	`F.p("$.a"):equals(1)`,
	`B.from(1)`,
	`B.stage "a" { agent = "a", gate = "yes" }`,
	`B.stage "a" { agent = "a", retry = { max = 2 } }`,
	`B.pipeline { halt_on = "BLOCKED" }`,
}

const (
	modules = `local F, B = require("flow_dsl"), require("bp_dsl")` + "\n"
	// sound uses what the examples do not.
	sound = modules + `return F.try_ {
  body = F.branch { cond = (1 + F.p "$.n" * 2):lt(F.p("$.l"):len()):And(true), on_true = { kind = "seq", children = {} }, on_false = F.seq {} },
  catch = B.pipeline { B.stage "a" { fanout = { lanes = { "x", { lane = "y" } }, items = B.from "b" } }, gate_default = "auto" },
}`
)

func TestWithLuaLanguageServer(t *testing.T) {
	server, err := exec.LookPath("lua-language-server")
	if err != nil {
		t.Skip("there is no lua-language-server on PATH")
	}
	example, err := os.ReadFile("../../../../examples/lua/review.bp.lua")
	if err != nil {
		t.Fatal(err)
	}
	files := map[string]string{"review.bp.lua": string(example), "sound.lua": sound, "wrong.lua": modules + strings.Join(mistakes, "\n")}
	for _, f := range Files() {
		files["types/"+f.Name] = f.Text
	}
	dir, scratch := t.TempDir(), t.TempDir()
	if err := os.Mkdir(filepath.Join(dir, "types"), 0o755); err != nil {
		t.Fatal(err)
	}
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	report := filepath.Join(scratch, "check.json")
	printed, _ := exec.CommandContext(t.Context(), server, "--check="+dir, "--checklevel=Hint", "--check_format=json",
		"--check_out_path="+report, "--logpath="+scratch, "--metapath="+scratch).CombinedOutput() // it fails when it finds anything
	var found map[string][]struct {
		Message string
		Range   struct{ Start struct{ Line int } }
	}
	if data, err := os.ReadFile(report); err != nil || json.Unmarshal(data, &found) != nil {
		t.Fatalf("no report: %v\n%s", err, printed)
	}
	flagged := map[int]bool{}
	for uri, diagnostics := range found {
		for _, d := range diagnostics {
			if path.Base(uri) == "wrong.lua" {
				flagged[d.Range.Start.Line] = true
			} else {
				t.Errorf("%s:%d: %s", path.Base(uri), d.Range.Start.Line+1, d.Message)
			}
		}
	}
	for i, mistake := range mistakes {
		if !flagged[i+1] {
			t.Errorf("not flagged: %s", mistake)
		}
	}
}
