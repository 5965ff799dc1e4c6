package dataflow_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/compiler"
	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/corpus"
	"github.com/bpc/bpc/internal/workload"
)

type labelled[Expect any] struct {
	ID        string
	Blueprint json.RawMessage
	Launch    json.RawMessage `json:"init_ctx"`
	Expect    Expect
}

func (c labelled[Expect]) compile(t *testing.T) *compiler.Result {
	engine, err := blueprint.ParseEngine("0.26")
	if err != nil {
		t.Fatal(err)
	}
	return compileJSON(t, c.Blueprint, strings.TrimPrefix(string(c.Launch), "null"), engine)
}

func TestFindingsCorpus(t *testing.T) {
	type finding struct{ Rule, Pointer string }
	for _, c := range corpus.Load[labelled[[]finding]](t, "findings") {
		got := raised(c.compile(t), flowRules)
		if !slices.EqualFunc(got, c.Expect, func(d diag.Diagnostic, want finding) bool {
			return (want.Rule == d.Rule || want.Rule == "*") && strings.HasPrefix(d.Pointer+"/", want.Pointer+"/")
		}) {
			t.Errorf("%s: got %s, want %v", c.ID, summary(got), c.Expect)
		}
	}
}

func TestRunsCorpus(t *testing.T) {
	for _, c := range corpus.Load[labelled[struct{ Fails bool }]](t, "runs") {
		got := raised(c.compile(t), runFails)
		if len(got) > 0 != c.Expect.Fails {
			t.Errorf("%s: fails is %v, got %s", c.ID, c.Expect.Fails, summary(got))
		}
	}
}

func TestWaysAndTypedCorpora(t *testing.T) {
	t.Parallel()
	type way struct {
		ID                string
		Blueprint, Launch json.RawMessage
		Expect            struct{ Fails bool }
	}
	for _, c := range slices.Concat(corpus.Load[way](t, "ways"), corpus.Load[way](t, "typed")) {
		result := compileJSON(t, c.Blueprint, string(c.Launch), blueprint.Engine{})
		got := raised(result, runFails)
		shown := slices.ContainsFunc(got, func(d diag.Diagnostic) bool { return d.Witness != nil })
		if len(got) > 0 != c.Expect.Fails || shown != c.Expect.Fails || result.Flow.Undecided != nil {
			t.Errorf("%s: fails is %v, got %s", c.ID, c.Expect.Fails, summary(raised(result, flowRules)))
		}
	}
}

func TestWorkloadsAreSilent(t *testing.T) {
	for seed := range uint64(10) {
		text := workload.Blueprint(workload.Options{Steps: 200, Seed: seed}).Minified()
		for _, launch := range []string{"", "{}"} {
			if got := raised(compileJSON(t, text, launch, blueprint.Engine{}), flowRules); len(got) > 0 {
				t.Errorf("seed %d: %s", seed, summary(got))
			}
		}
	}
}

func summary(diagnostics []diag.Diagnostic) string {
	var lines []string
	for _, d := range diagnostics {
		lines = append(lines, d.Rule+": "+d.Message)
	}
	return strings.Join(lines, "\n")
}
