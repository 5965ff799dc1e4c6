package compiler_test

import (
	"encoding/json"
	"testing"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/compiler"
	"github.com/bpc/bpc/internal/graph"
	"github.com/bpc/bpc/internal/memfs"
	"github.com/bpc/bpc/internal/rules"
	"github.com/bpc/bpc/internal/simulate"
	"github.com/bpc/bpc/internal/syntax"
)

// FuzzCompile asks of any text that it compiles without a panic, with every span
// in bounds, to the same output twice; and that what compiles can be built, drawn and run.
func FuzzCompile(f *testing.F) {
	names := []string{"a.bp.yaml", "a.bp.json", "a.bp.lua"}
	files := memfs.FS{"agent.md": "---\nname: a\ntools: Read\n---\nHello {{ x }}\n", "prompt.txt": "Hello"}
	for _, rule := range rules.All() {
		bad, _ := rule.Examples()
		f.Add(bad.Text, map[syntax.Format]uint8{syntax.JSON: 1, syntax.Lua: 2}[bad.Format], false)
	}
	for i, text := range corpusBlueprints(f, 25) {
		f.Add(text, uint8(1), i%2 == 0)
	}
	f.Fuzz(func(t *testing.T, text string, format uint8, old bool) {
		opts := compiler.Options{Files: files}
		if old {
			opts.Engine, _ = blueprint.ParseEngine("0.26")
			opts.Launch = readValue(t, `{"a": 1, "d": {"b": "PASS"}}`)
		}
		name := names[int(format)%len(names)]
		r := compile(t, name, text, opts)
		checkBounds(t, r)
		if first, second := dump(r.Diagnostics), dump(compile(t, name, text, opts).Diagnostics); first != second {
			t.Fatalf("first:\n%s\nsecond:\n%s", first, second)
		}
		graph.New(r.Blueprint, r.Names, r.Diagnostics).Mermaid()
		if r.HasErrors() {
			return
		}
		if built, _ := r.Value.MarshalJSON(); !json.Valid(built) || !syntax.Whole(r.Value) {
			t.Fatalf("no error, but it builds to %s", built)
		}
		if run := simulate.New(r.Blueprint).Play(t.Context(), &simulate.Run{Launch: opts.Launch}, simulate.Options{}); (run.Ctx == nil) == (run.Failure == nil) {
			t.Fatalf("a run must end in a ctx or in a failure: %+v", run)
		}
	})
}
