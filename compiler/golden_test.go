package compiler_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/compiler"
	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/memfs"
)

// TestGolden runs the scenarios in testdata/golden/check. Each `*.bp.*` file of a
// scenario is compiled, and the section `want` after it holds all that comes out.
// A section `flags` sets the options of the Blueprints after it.
func TestGolden(t *testing.T) {
	paths, err := filepath.Glob("../testdata/golden/check/*.txtar")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no scenarios: %v", err)
	}
	for _, path := range paths {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".txtar"), func(t *testing.T) {
			want, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			got := txtar.Format(runScenario(t, txtar.Parse(want)))
			if os.Getenv("UPDATE_GOLDEN") != "" {
				if err := os.WriteFile(path, got, 0o644); err != nil {
					t.Fatal(err)
				}
			} else if diff := udiff.Unified("want", "got", string(want), string(got)); diff != "" {
				t.Errorf("%s\nUPDATE_GOLDEN=1 accepts this", diff)
			}
		})
	}
}

func runScenario(t *testing.T, in *txtar.Archive) *txtar.Archive {
	files := memfs.FS{}
	for _, f := range in.Files {
		files[f.Name] = string(f.Data)
	}
	out := &txtar.Archive{Comment: in.Comment}
	opts := compiler.Options{Files: files}
	for _, f := range in.Files {
		if f.Name != "want" {
			out.Files = append(out.Files, f)
		}
		if f.Name == "flags" {
			opts = parseFlags(t, string(f.Data), files)
		} else if strings.Contains(f.Name, ".bp.") {
			result := compile(t, f.Name, string(f.Data), opts)
			out.Files = append(out.Files, txtar.File{Name: "want", Data: []byte(dump(result.Diagnostics))})
		}
	}
	return out
}

func parseFlags(t *testing.T, line string, files memfs.FS) compiler.Options {
	levels := compiler.Levels{}
	opts := compiler.Options{Files: files, Levels: []compiler.Levels{levels}}
	set := flag.NewFlagSet("flags", flag.ContinueOnError)
	on := func(name string, do func(string)) { set.Func(name, "", func(v string) error { do(v); return nil }) }
	set.Func("engine", "", func(v string) (err error) { opts.Engine, err = blueprint.ParseEngine(v); return err })
	set.BoolVar(&opts.Pedantic, "pedantic", false, "")
	on("fn-ids", func(v string) { opts.FnIDs = strings.Split(v, ",") })
	on("include", func(v string) { opts.Includes = append(opts.Includes, v) })
	on("work-dir", func(v string) { opts.WorkDir = &v })
	on("project-root", func(v string) { opts.ProjectRoot = &v })
	on("init-ctx", func(v string) { opts.Launch = readValue(t, files[v]) })
	for _, level := range []blueprint.Level{blueprint.Allow, blueprint.Warn, blueprint.Deny} {
		on(string(level), func(v string) { levels[v] = level })
	}
	if err := set.Parse(strings.Fields(line)); err != nil {
		t.Fatal(err)
	}
	return opts
}

func compile(t testing.TB, name, text string, opts compiler.Options) *compiler.Result {
	t.Helper()
	result, err := compiler.Compile(t.Context(), name, []byte(text), opts)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func readValue(t testing.TB, text string) *blueprint.Value {
	t.Helper()
	value, problems := compiler.ReadValue("launch.json", []byte(text))
	if value == nil {
		t.Fatal(dump(problems))
	}
	return value
}

// dump shows every part of the diagnostics, with the text that each span covers.
func dump(diagnostics []diag.Diagnostic) string {
	place := func(s diag.Span) string {
		at := s.File.Position(s.Start)
		return fmt.Sprintf("%s:%d:%d «%s»", s.File.Name, at.Line, at.Column, strings.ReplaceAll(s.Text(), "\n", "⏎"))
	}
	var out strings.Builder
	for _, d := range diagnostics {
		fmt.Fprintf(&out, "%s[%s]: %s\n  %s\n", d.Severity, d.Rule, d.Message, strings.Join(strings.Fields(place(d.Span)+" "+d.Pointer+" "+d.Label), " "))
		for _, r := range d.Related {
			fmt.Fprintf(&out, "  see %s %s\n", place(r.Span), r.Message)
		}
		if d.Help != "" {
			fmt.Fprintf(&out, "  help: %s\n", d.Help)
		}
		for _, fix := range d.Fixes {
			fmt.Fprintf(&out, "  %s: %s\n", map[bool]string{true: "fix", false: "unsafe fix"}[fix.Safe], fix.Title)
			for _, e := range fix.Edits {
				fmt.Fprintf(&out, "    %s -> «%s»\n", place(e.Span), strings.ReplaceAll(e.NewText, "\n", "⏎"))
			}
		}
	}
	return out.String()
}
