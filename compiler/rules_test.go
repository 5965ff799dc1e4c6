package compiler_test

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/compiler"
	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/memfs"
	"github.com/bpc/bpc/internal/rules"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/testfile"
)

func TestEveryRulesExamples(t *testing.T) {
	for _, rule := range rules.All() {
		t.Run(rule.Name, func(t *testing.T) {
			if rule.Summary == "" || rule.Why == "" || rule.Category == "" || rules.Named(rule.Name) != rule {
				t.Error("a rule needs a name of its own, a category, a summary and a reason")
			}
			badExample, goodExample := rule.Examples()
			bad := compileExample(t, rule, badExample)
			if len(bad) == 0 || slices.ContainsFunc(bad, func(d diag.Diagnostic) bool { return d.Rule != rule.Name }) {
				t.Errorf("the bad example should raise this rule and no other:\n%s", dump(bad))
			}
			if good := compileExample(t, rule, goodExample); len(good) > 0 {
				t.Errorf("the good example should be clean:\n%s", dump(good))
			}
		})
	}
}

func compileExample(t *testing.T, rule *rules.Rule, example rules.Example) []diag.Diagnostic {
	opts := compiler.Options{Files: memfs.FS(example.Files)}
	opts.IDTaken = strings.Contains(example.Text, "id: "+example.OtherID+"\n")
	if rule.Standing.Level() == "off" {
		opts.Levels = []compiler.Levels{{rule.Name: blueprint.Warn}}
	}
	if example.Launch != "" {
		opts.Launch = readValue(t, example.Launch)
	}
	if example.WorkDir != "" {
		opts.WorkDir = &example.WorkDir
	}
	if example.Engine != "" {
		var err error
		if opts.Engine, err = blueprint.ParseEngine(example.Engine); err != nil {
			t.Fatal(err)
		}
	}
	name := "example.bp." + strings.ToLower(cmp.Or(example.Format, syntax.YAML).String())
	result := compile(t, name, example.Text, opts)
	found := result.Diagnostics
	for name, text := range example.Files {
		if testfile.IsName(name) {
			found = append(found, testfile.Read(name, []byte(text), nil).Check(result.Blueprint, nil)...)
		}
	}
	return found
}
