package ide_test

import (
	"context"
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/bpc/bpc/analysis/dataflow"
	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/compiler"
	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/corpus"
	"github.com/bpc/bpc/internal/ide"
	"github.com/bpc/bpc/internal/memfs"
	"github.com/bpc/bpc/internal/symbols"
	"github.com/bpc/bpc/internal/syntax"
)

// eachExample runs a test on each Blueprint of the examples, and on those of testdata that read paths wrongly.
func eachExample(t *testing.T, test func(*testing.T, *compiler.Result, *ide.View)) {
	files := memfs.FS{}
	for _, root := range []string{"../../examples", "testdata/reads"} {
		err := fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			text, err := os.ReadFile(filepath.Join(root, name))
			files[name] = string(text)
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	for _, w := range (workspace{files: files}).blueprints() {
		compile := func(texts map[string]string) *compiler.Result {
			edited := w.with(texts)
			options := compiler.Options{Files: edited, Includes: []string{"repository", "repository/lib"}}
			result, _ := compiler.Compile(context.Background(), w.main, []byte(edited[w.main]), options)
			return result
		}
		t.Run(w.main, func(t *testing.T) {
			result := compile(nil)
			if result.Value.Kind != syntax.Object || result.Blueprint.Unknown("agents") {
				t.Fatalf("not read: %v", result.Diagnostics)
			}
			test(t, result, ide.New(result, ide.Host{Recompile: compile, Read: w.read, Tests: w.tests}))
		})
	}
}

// cursorOn returns a cursor on the text of a read: its path, or the id in its `B.from`.
func cursorOn(a symbols.Access) (offset int, ok bool) {
	if syntax.FormatOf(a.At) != syntax.Computed {
		return a.At.Span.End - 1, true
	}
	_, isStep := a.Node.(*blueprint.Step)
	return a.At.Span.End - len(`")`), isStep && strings.HasPrefix(a.At.Span.Text(), "B.from")
}

// unsetRules are those that say that a read finds nothing in some run.
var unsetRules = []string{"read-before-write", "maybe-unset-read", "misspelt-read", "impossible-read", "undeclared-input", "lane-write-escapes", "try-write-rolled-back"}

// mayGoUnwarned reports whether a read that finds nothing is no mistake: `exists` only tests it, no run
// gets there, a try or a lane takes the failure, or another read of the path has the warning.
func mayGoUnwarned(result *compiler.Result, a symbols.Access) bool {
	tested := a.Src.Key == "arg" && a.Src.Parent().Get("op").Text == "exists"
	return tested || !result.Flow.At(a.PathExpr).Reached() || slices.ContainsFunc(result.Flow.Faults, func(f dataflow.Fault) bool {
		read, ok := f.Expr.(*blueprint.PathExpr)
		return ok && (read == a.PathExpr && f.TakenBy != nil || read != a.PathExpr && read.Path.Overlaps(a.Path))
	})
}

func TestHoverAgreesWithDiagnosticsAndInputs(t *testing.T) {
	asked, warned := 0, 0
	check := func(t *testing.T, result *compiler.Result, v *ide.View) {
		for _, a := range symbols.New(result.Blueprint, result.Names).Places().Accesses {
			offset, ok := cursorOn(a)
			if !ok {
				continue
			}
			asked++
			hover := v.Hover(a.At.Span.File, offset)
			if hover == nil {
				t.Errorf("%s: no hover", show(a.At.Span))
				continue
			}
			agree := func(says string, want bool) {
				if strings.Contains(hover.Plain, says) != want {
					t.Errorf("%s: it should be %v that the hover says %q:\n%s", show(a.At.Span), want, says, hover.Plain)
				}
			}
			agree("path "+a.Path.String()+"\n", true)
			if a.Writes {
				agree("Written here by", true)
				continue
			}
			for _, writer := range result.Flow.Writers(a.PathExpr) {
				if step, ok := writer.(*blueprint.Step); ok {
					agree("step "+step.Ref.Text+" (", true)
				}
			}
			i := slices.IndexFunc(result.Diagnostics, func(d diag.Diagnostic) bool {
				return slices.Contains(unsetRules, d.Rule) && syntax.Covers(a.At.Span, d.Span)
			})
			if i >= 0 {
				warned++
				agree(strings.ReplaceAll(result.Diagnostics[i].Message, "`", ""), true)
				agree("Always set", false)
				agree("Passed by the launch.", false)
				continue
			}
			if strings.Contains(hover.Plain, "Never set") || strings.Contains(hover.Plain, "Not set") {
				if !mayGoUnwarned(result, a) {
					t.Errorf("%s: no warning bears out the hover:\n%s", show(a.At.Span), hover.Plain)
				}
				continue
			}
			agree("Passed by the launch", slices.ContainsFunc(result.Flow.Inputs(), func(in dataflow.Input) bool {
				return !in.Written && slices.ContainsFunc(in.Readers, func(r dataflow.Reader) bool { return r.Expr.At.Span == a.At.Span })
			}))
		}
	}
	eachExample(t, check)
	type labelled struct {
		ID        string
		Blueprint json.RawMessage
	}
	for _, c := range corpus.Load[labelled](t, "findings") {
		result := workspace{c.ID + ".bp.json", memfs.FS{c.ID + ".bp.json": string(c.Blueprint)}}.compile(nil)
		check(t, result, ide.New(result, ide.Host{}))
	}
	if asked < 50 || warned < 4 {
		t.Errorf("only %d paths were tried, %d of them with a warning", asked, warned)
	}
}

// A rename checks its own result, so what is left to test is that it seldom refuses, and that a clean Blueprint stays clean.
func TestEveryKeyOfTheExamplesCanBeRenamed(t *testing.T) {
	excused := regexp.MustCompile(`the engine's own|is computed at`)
	renamed := 0
	eachExample(t, func(t *testing.T, result *compiler.Result, v *ide.View) {
		tried := map[string]bool{}
		for _, a := range symbols.New(result.Blueprint, result.Names).Places().Accesses {
			offset, ok := cursorOn(a)
			if !ok || tried[a.Path.String()] || len(a.Path.Keys) == 0 {
				continue
			}
			tried[a.Path.String()] = true
			done, err := v.Rename(a.At.Span.File, offset, "renamed")
			if err != nil && !excused.MatchString(err.Error()) {
				t.Errorf("%s: %v", show(a.At.Span), err)
			}
			if renamed += min(1, len(done.Edits)); slices.ContainsFunc(done.Notes, func(note string) bool { return strings.Contains(note, "new warning") }) && len(result.Diagnostics) == 0 {
				t.Errorf("%s: %q", show(a.At.Span), done.Notes)
			}
		}
	})
	if renamed < 30 {
		t.Errorf("only %d keys were renamed", renamed)
	}
}
