package compiler_test

import (
	"bytes"
	"encoding/json"
	"slices"
	"testing"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/compiler"
	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/corpus"
	"github.com/bpc/bpc/internal/rules"
)

var readingErrors = []string{
	"syntax-error", "unknown-field", "missing-field", "wrong-type", "invalid-value", "invalid-path", "nesting-too-deep", "needs-newer-engine",
}

func TestAcceptsWhatTheEngineAccepts(t *testing.T) {
	acceptsAsLabelled(t, "accept", "0.26")
	acceptsAsLabelled(t, "accept-let", "0.30")
}

// acceptsAsLabelled also wants the engine's first error among ours.
func acceptsAsLabelled(t *testing.T, suite, version string) {
	type acceptCase struct {
		ID        string
		Blueprint json.RawMessage
		Expect    struct {
			Accepted bool
			Kind     string
		}
	}
	engine, err := blueprint.ParseEngine(version)
	if err != nil {
		t.Fatal(err)
	}
	// The caller's layer must lower nothing that the engine refuses, and it takes out advice that a case denies.
	lenient := []compiler.Levels{{"all": blueprint.Allow, "worker-binding-missing": blueprint.Deny}}
	for _, c := range corpus.Load[acceptCase](t, suite) {
		wanted := []string{c.Expect.Kind}
		switch c.Expect.Kind {
		case "":
			wanted = readingErrors
		case "verdict-value-unhandled":
			wanted = append(wanted, "verdict-contract-never-read")
		}
		for _, levels := range [][]compiler.Levels{nil, lenient} {
			found := compile(t, "case.bp.json", string(c.Blueprint), compiler.Options{Engine: engine, Levels: levels}).Diagnostics
			denies := levels == nil && bytes.Contains(c.Blueprint, []byte(`"deny"`))
			errors := slices.DeleteFunc(found, func(d diag.Diagnostic) bool {
				return d.Severity != diag.Error || c.Expect.Accepted && denies && rules.Named(d.Rule).Standing == rules.Advice
			})
			if c.Expect.Accepted && len(errors) > 0 {
				t.Errorf("%s: the engine accepts this, but got:\n%s", c.ID, dump(errors))
			}
			if !c.Expect.Accepted && !slices.ContainsFunc(errors, func(d diag.Diagnostic) bool { return slices.Contains(wanted, d.Rule) }) {
				t.Errorf("%s: want one of %v, got:\n%s", c.ID, wanted, dump(errors))
			}
		}
	}
}
