package simulate_test

import (
	"context"
	stdjson "encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/corpus"
	"github.com/bpc/bpc/internal/decode"
	"github.com/bpc/bpc/internal/simulate"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/syntax/json"
)

func tree(t *testing.T, text string) *syntax.Node {
	t.Helper()
	doc := json.Parse(&diag.File{Text: text})
	if len(doc.Problems) > 0 {
		t.Fatalf("%s: %s", text, doc.Problems[0].Message)
	}
	return doc.Root
}

// model decodes a flow, with more root members, for the oldest engine that labelled the corpus.
func model(t *testing.T, flow, more string) *blueprint.Blueprint {
	t.Helper()
	return modelFor(t, "0.26", flow, more)
}

func modelFor(t *testing.T, version, flow, more string) *blueprint.Blueprint {
	t.Helper()
	engine, _ := blueprint.ParseEngine(version)
	b, problems := decode.Blueprint(tree(t, `{"id": "t", "flow": `+flow+more+`}`), engine)
	if len(problems) > 0 {
		t.Fatal(problems[0].Message)
	}
	return b
}

func play(b *blueprint.Blueprint, run simulate.Run) *simulate.Result {
	return simulate.New(b).Play(context.Background(), &run, simulate.Options{})
}

func TestEvalCorpus(t *testing.T) {
	runsAsLabelled(t, "eval", "0.26")
	runsAsLabelled(t, "eval-let", "0.30")
}

func runsAsLabelled(t *testing.T, suite, version string) {
	type evalCase struct {
		ID         string
		Flow, Init stdjson.RawMessage
		Outputs    map[string]stdjson.RawMessage
		Expect     struct {
			Error simulate.FailureKind
			Path  string
			Ctx   stdjson.RawMessage
		}
	}
	for _, c := range corpus.Load[evalCase](t, suite) {
		b := modelFor(t, version, string(c.Flow), "")
		answers := map[string][]simulate.Answer{}
		blueprint.Walk(b.Flow, func(n blueprint.Node) bool {
			if step, ok := n.(*blueprint.Step); ok {
				b.Agents = append(b.Agents, &blueprint.Agent{Name: step.Ref})
				answers[step.Ref.Text] = []simulate.Answer{{Outcome: simulate.Fails}}
			}
			return true
		})
		for agent, output := range c.Outputs {
			answers[agent] = []simulate.Answer{{Value: tree(t, string(output))}}
		}
		got := play(b, simulate.Run{Launch: tree(t, string(c.Init)), Answers: answers})
		if f := got.Failure; f != nil {
			if f.Kind != c.Expect.Error || f.Kind == simulate.PathNotFound && f.Path != c.Expect.Path {
				t.Errorf("%s: %v, want %q %s", c.ID, f, c.Expect.Error, c.Expect.Path)
			}
		} else if c.Expect.Error != "" || !same(got.Ctx, tree(t, string(c.Expect.Ctx))) {
			t.Errorf("%s: ctx %s, want %q %s", c.ID, text(got.Ctx), c.Expect.Error, c.Expect.Ctx)
		}
	}
}

func text(v *simulate.Value) string {
	data, _ := v.MarshalJSON()
	return string(data)
}

// same compares to the letter, but for "<error>", which stands for any error's text.
func same(got *simulate.Value, want *syntax.Node) bool {
	if got == nil || got.Kind != want.Kind || got.Text != want.Text && want.Text != "<error>" {
		return false
	}
	if want.Kind == syntax.Array {
		return slices.EqualFunc(got.Items, want.Children, same)
	}
	members := 0
	for key, value := range got.Members() {
		if members++; want.Get(key) == nil || !same(value, want.Get(key)) {
			return false
		}
	}
	return members == len(want.Children)
}

const emptySeq = `{"kind": "seq", "children": []}`

func TestLaunchIsMergedOneLevelDeep(t *testing.T) {
	b := model(t, emptySeq, `, "default_init_ctx": {"d": {"x": 1, "y": 2}, "keep": 1.0}`)
	for launch, want := range map[string]string{`{"d": {"x": 3}}`: `{"d":{"x":3},"keep":1.0}`, `[1]`: `[1]`} {
		if got := text(play(b, simulate.Run{Launch: tree(t, launch)}).Ctx); got != want {
			t.Errorf("launch %s gives %s, want %s", launch, got, want)
		}
	}
}

func TestVerdictContracts(t *testing.T) {
	const step = `{"kind": "step", "ref": "g", "in": {"op": "lit", "value": 1}, "out": {"op": "path", "at": "$"}}`
	for _, c := range []struct{ channel, answer, want string }{
		{"body", "", `"PASS"`},
		{"body", `"FAIL"`, `"FAIL"`},
		{"body", `{"out":"FAIL","parts":{}}`, `{"out":"FAIL","parts":{}}`},
		{"body", `"MAYBE"`, "DispatcherError"},
		{"part", "", `{"out":"<output of g>","parts":{"verdict":"PASS"}}`},
		{"part", `"FAIL"`, `{"out":"<output of g>","parts":{"verdict":"FAIL"}}`},
		{"part", `{"parts":{"verdict":"MAYBE"}}`, "DispatcherError"},
		{"part", `{"__mse_skip":true}`, `{"__mse_skip":true}`},
	} {
		b := model(t, step, `, "agents": [{"name": "g", "kind": "lua", "verdict": {"channel": "`+c.channel+`", "values": ["PASS", "FAIL"]}}]`)
		var run simulate.Run
		if c.answer != "" {
			run.Answers = map[string][]simulate.Answer{"g": {{Value: tree(t, c.answer)}}}
		}
		if got := outcome(play(b, run)); got != c.want {
			t.Errorf("%s agent answering %s: got %s, want %s", c.channel, c.answer, got, c.want)
		}
	}
}

func outcome(r *simulate.Result) string {
	if r.Failure != nil {
		return string(r.Failure.Kind)
	}
	return text(r.Ctx)
}

func TestBudgetsEndARunawayFlowEvenInATry(t *testing.T) {
	copyCtx := func(to string) string {
		return `{"kind": "assign", "at": {"op": "path", "at": "` + to + `"}, "value": {"op": "path", "at": "$"}}`
	}
	doubles := `{"kind": "seq", "children": [` + copyCtx("$.a") + "," + copyCtx("$.b") + `]}`
	for _, c := range []struct {
		body   string
		rounds uint32
		want   string // a part of the message, or "" for a run that ends
	}{
		{emptySeq, simulate.MaxSteps/3 - 2, ""},
		{emptySeq, simulate.MaxSteps / 3, "million steps"},
		{emptySeq, 4294967295, "million steps"},
		{copyCtx("$.a"), simulate.MaxCtxDepth - 1, ""},
		{copyCtx("$.a"), simulate.MaxCtxDepth, "deep"},
		{doubles, 13, ""},
		{doubles, 15, "larger than 16 MiB"},
	} {
		flow := fmt.Sprintf(`{"kind": "try", "catch": %s, "body": {"kind": "loop", "counter": {"op": "path", "at": "$.n"},
			"cond": {"op": "lit", "value": true}, "max": %d, "body": %s}}`, emptySeq, c.rounds, c.body)
		r := play(model(t, flow, ""), simulate.Run{})
		if f := r.Failure; (f == nil) != (c.want == "") || f != nil && !strings.Contains(f.Message, c.want) {
			t.Errorf("%d rounds of %s: failure %v, want %q", c.rounds, c.body, f, c.want)
		}
		if len(r.Trace) > simulate.MaxTrace {
			t.Errorf("the trace has %d events", len(r.Trace))
		}
	}
}
