package lua_test

import (
	"context"
	"encoding/json"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/memfs"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/syntax/lua"
)

func FuzzEval(f *testing.F) {
	for _, path := range corpusScripts(f) {
		f.Add(readText(f, path))
	}
	for _, name := range []string{"control", "files", "numbers", "strings", "tables"} {
		for line := range strings.Lines(readText(f, "testdata/programs/"+name+".lua")) {
			f.Add("return { " + line + " }")
			f.Add(line)
		}
	}
	files := memfs.FS{"lib.lua": `return { name = "a" }`, "poem.txt": "12 roses\n"}
	f.Fuzz(func(t *testing.T, script string) {
		if !utf8.ValidString(script) {
			return // decoding refuses it first
		}
		// Endless loops are common among the mutants, and the budgets have their own tests.
		ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
		defer cancel()
		doc := lua.Eval(ctx, &diag.File{Name: "x.bp.lua", Text: script}, lua.Options{Files: files})
		checkPlaces(t, doc)
		if !syntax.Whole(doc.Root) && len(doc.Problems) == 0 {
			t.Error("a broken tree has no problem")
		}
		if text := jsonOf(doc); !json.Valid([]byte(text)) {
			t.Errorf("not JSON: %s", text)
		}
	})
}
