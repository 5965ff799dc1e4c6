package dataflow

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/decode"
	"github.com/bpc/bpc/internal/syntax/yaml"
)

const gateAgents = 4

// randomStage is a step, which may depend on a verdict, be retried, or have its failure caught.
func randomStage(rng *rand.Rand) string {
	const nothing = "{kind: seq, children: []}"
	step := fmt.Sprintf("{kind: step, ref: a%d, in: {op: lit, value: 1}, out: {op: path, at: $.v%[1]d}}", rng.IntN(gateAgents))
	cond := fmt.Sprintf("{op: %s, lhs: {op: path, at: $.v%d}, rhs: {op: lit, value: %c}}", []string{"eq", "ne"}[rng.IntN(2)], rng.IntN(gateAgents), "ABC"[rng.IntN(3)])
	switch rng.IntN(6) {
	case 0, 1:
		return fmt.Sprintf("{kind: branch, cond: %s, then: {kind: seq, children: [%s, %s]}, else: %s}", cond, step, randomStage(rng), nothing)
	case 2:
		return fmt.Sprintf("{kind: loop, counter: {op: path, at: $.n}, max: 2, cond: %s, body: %s}", cond, step)
	case 3:
		return fmt.Sprintf("{kind: try, body: %s, catch: %s}", step, nothing)
	}
	return step
}

func exploreStages(t *testing.T, stages []string) *Runs {
	t.Helper()
	text := "id: a\nflow: {kind: seq, children: [" + strings.Join(stages, ", ") + "]}\nagents:\n"
	for i := range gateAgents {
		values := []string{"A, B, C", "A, B, C, D, E, F, G, H, I"}[i%2] // as for a gate, and for a router
		text += fmt.Sprintf("- {name: a%d, kind: lua, verdict: {channel: body, values: [%s]}}\n", i, values)
	}
	b, problems := decode.Blueprint(yaml.Parse(&diag.File{Name: "a.yaml", Text: text}).Root, blueprint.Engine{})
	if len(problems) > 0 {
		t.Fatal(problems[0].Message)
	}
	return Analyze(b, nil).Explore(t.Context())
}

func TestTheShortcutsAboutGatesAgreeWithAskingOfEachCall(t *testing.T) {
	kept := 0
	for seed := range uint64(400) {
		rng := rand.New(rand.NewPCG(seed, 1))
		stages := []string{randomStage(rng), randomStage(rng), randomStage(rng), randomStage(rng)}
		old := exploreStages(t, stages)
		i := rng.IntN(len(stages))
		stages[i] = []string{randomStage(rng), strings.Replace(stages[i], "value: A", "value: B", 1), strings.Replace(stages[i], "op: eq", "op: ne", 1)}[seed%3]
		now := exploreStages(t, stages)
		keeps := now.KeepsGatesOf(old)
		if keeps {
			kept++
		}
		for i := range gateAgents {
			agent := fmt.Sprint("a", i)
			for _, gate := range slices.Concat(old.GatesBefore(agent)...) {
				for _, gate := range []Gate{gate, {Agent: gate.Agent}} {
					want := slices.ContainsFunc(old.calls(agent).indexes, func(i int) bool {
						return old.a.Meets(old.a.Calls[i].Made, old.statesOf(gate).before(i))
					})
					if old.MayCall(agent, gate) != want || keeps && !want && now.MayCall(agent, gate) {
						t.Fatalf("seed %d: %s at %+v: want %t; the gates are said to be kept: %t", seed, agent, gate, want, keeps)
					}
				}
			}
		}
	}
	if kept < 50 || kept > 350 {
		t.Errorf("%d of the edits keep the gates, so one side is hardly tested", kept)
	}
}
