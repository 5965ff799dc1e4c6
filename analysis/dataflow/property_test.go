package dataflow_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/bpc/bpc/analysis/dataflow"
	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/simulate"
)

var (
	flows     = flag.Uint64("flows", 120, "how many random flows each property is tried on")
	firstSeed = flag.Uint64("seed", 0, "the seed of the first of them")
)

// A generator writes random flows. They write own paths, and read those and the inputs.
type generator struct {
	*rand.Rand
	// long loops are not followed round by round.
	long   bool
	values map[string]*blueprint.Value
}

func (g generator) pick(texts ...string) string { return texts[g.IntN(len(texts))] }

func (g generator) own() string {
	return g.pick("a", "a", "b", "b", "c", "v", "v", "r.x", "r.y", "n")
}

func (g generator) read() string {
	if g.IntN(5) == 0 {
		return g.pick("i", "j", "i.k", "a.k", "r", "v.parts.verdict", "b.a", "item", "err")
	}
	return g.own()
}

func (g generator) literal() string {
	return g.pick("0", "1", "2", `"PASS"`, `"BLOCKED"`, `""`, "true", "false", "nil", "`[]`", "`[1, 2]`", "`{\"k\": 1}`")
}

func (g generator) expr(depth int) string {
	switch n := g.IntN(10); {
	case n < 4:
		return g.read()
	case n < 7 || depth == 0:
		return g.literal()
	case n == 7:
		return "(" + g.read() + g.pick(" + ", " - ", " / ", " % ") + g.pick("1", "2", "n") + ")"
	case n == 8:
		return "len(" + g.read() + ")"
	}
	return g.cond(depth - 1)
}

func (g generator) cond(depth int) string {
	switch n := g.IntN(14); {
	case n < 3:
		return "exists(" + g.pick(g.read(), g.read(), g.expr(0)) + ")"
	case n < 7:
		return "(" + g.pick(g.read(), "v", "i") + g.pick(" == ", " != ") + g.pick(g.literal(), `"PASS"`, "1") + ")"
	case n < 9:
		return "(" + g.pick("n", "j", g.read()) + g.pick(" < ", " <= ", " > ", " >= ") + g.pick("0", "1", "2", "5", g.read()) + ")"
	case n == 9 || depth == 0:
		return g.pick("true", g.read(), "in("+g.read()+", "+g.pick("`[1, \"PASS\"]`", g.read())+")", "("+g.expr(0)+" == "+g.expr(0)+")", "exists("+g.expr(1)+")")
	case n == 10:
		return "!" + g.cond(depth-1)
	}
	return "(" + g.cond(depth-1) + g.pick(" && ", " || ") + g.cond(depth-1) + ")"
}

func (g generator) block(depth, most int) string {
	var nodes []string
	for range g.IntN(most + 1) {
		nodes = append(nodes, g.node(depth))
	}
	return "{ " + strings.Join(nodes, "; ") + " }"
}

func (g generator) node(depth int) string {
	target := g.own()
	if g.IntN(12) == 0 {
		target = g.pick("r", "a.k", "a.k", "ctx")
	}
	switch n := g.IntN(12); {
	case n < 3:
		return target + " = " + g.pick("ask", "ask", "gate", "review") + "(" + g.pick("", g.expr(1)) + ")"
	case n < 6 || depth == 0:
		return target + " = " + g.expr(1)
	case n < 9:
		return "if " + g.cond(2) + " " + g.block(depth-1, 2) + " else " + g.block(depth-1, 2)
	case n == 9:
		most := g.pick("0", "1", "2", "3")
		if g.long {
			most = g.pick("2", "4", "7", "30")
		}
		return fmt.Sprintf("loop(%s, %s, %s, func() %s)", g.pick("n", "m"), most, g.pick("true", g.cond(1), g.cond(1)), g.block(depth-1, 3))
	case n == 10:
		return fmt.Sprintf("try(func() %s, func() %s%s)", g.block(depth-1, 3), g.block(depth-1, 2), g.pick("", ", err"))
	}
	return fmt.Sprintf("%s = %s(item, %s, func() %s)", target, g.pick("all", "any", "race", "all_settled"), g.pick("`[1, 2]`", "`[{\"k\": 1}, 0]`", g.read()), g.block(depth-1, 2))
}

// flow begins with some writes, or most runs would fail at once.
func (g generator) flow() string {
	var nodes []string
	for _, first := range []string{"a = ask()", "b = ask()", "c = 1", "v = gate()", "n = 0", "r.x = 1", "r.y = ask()"} {
		if g.IntN(4) > 0 {
			nodes = append(nodes, first)
		}
	}
	for range 1 + g.IntN(4) {
		nodes = append(nodes, g.node(3))
	}
	return strings.Join(nodes, "\n")
}

func (g generator) value(likely bool) string {
	if !likely && g.IntN(8) == 0 {
		return "null"
	}
	return g.pick("0", "1", "1", "2", "7", `"PASS"`, `""`, "true", "false", "[]", "[1, 2]", `{"k": 1}`, `{"k": 2, "a": 1, "parts": {"verdict": "PASS"}}`)
}

// A scenario is a run, and how it is watched.
type scenario struct {
	simulate.Run
	simulate.Options
}

// run makes up a launch and answers. A likely one has no null, and passes nothing that flows write.
func (g generator) run(t *testing.T, likely bool) (opts scenario, told string) {
	var members []string
	for _, key := range []string{"i", "j", "a", "r", "v"} {
		if key >= "i" && key <= "j" || !likely && g.IntN(3) == 0 {
			members = append(members, fmt.Sprintf("%q: %s", key, g.value(likely)))
		}
	}
	launch := "{" + strings.Join(members, ", ") + "}"
	opts, told = scenario{Run: simulate.Run{Launch: readValue(t, launch), Answers: map[string][]simulate.Answer{}}}, "with "+launch
	for _, agent := range []string{"ask", "gate", "review"} {
		told += "\n" + agent + ":"
		for range 8 {
			text := g.pick(`"PASS"`, `"BLOCKED"`)
			if agent == "ask" {
				text = g.value(likely)
			}
			if g.values[text] == nil {
				g.values[text] = readValue(t, text)
			}
			answer := simulate.Answer{Value: g.values[text]}
			if g.IntN(16) == 0 {
				text, answer = "fails", simulate.Answer{Outcome: simulate.Fails}
			}
			opts.Answers[agent], told = append(opts.Answers[agent], answer), told+" "+text
		}
	}
	return opts, told
}

// eachRun simulates random flows, each analysed for any launch and for the one that it gets.
func eachRun(t *testing.T, likely bool, check func(*blueprint.Blueprint, *dataflow.Flow, scenario) string) {
	t.Parallel()
	values := map[string]*blueprint.Value{}
	for seed := *firstSeed; seed < *firstSeed+*flows; seed++ {
		g := generator{rand.New(rand.NewPCG(seed, 4)), !likely && seed%2 == 0, values}
		text := g.flow()
		result := compile(t, text, "")
		for i := range 6 {
			opts, told := g.run(t, likely)
			flow := result.Flow
			if i == 0 {
				flow, told = dataflow.Analyze(result.Blueprint, opts.Launch), told+"\nand that launch given"
			}
			if wrong := check(result.Blueprint, flow, opts); wrong != "" {
				t.Fatalf("seed %d: %s\n%s\n%s", seed, wrong, text, told)
			}
		}
	}
}

func TestWhatIsSaidOfAPathHoldsInEveryRun(t *testing.T) {
	var paths []blueprint.Path
	for text := range strings.FieldsSeq("$.a $.a.k $.b $.b.a $.c $.v $.v.parts.verdict $.r $.r.x $.r.y $.n $.m $.item $.err $.i") {
		path, _ := blueprint.ParsePath(text)
		paths = append(paths, path)
	}
	eachRun(t, false, func(b *blueprint.Blueprint, flow *dataflow.Flow, opts scenario) (wrong string) {
		facts := map[blueprint.Expr][]dataflow.Fact{}
		opts.Observe = func(e blueprint.Expr, ctx *simulate.Value) {
			if facts[e] == nil {
				if !flow.At(e).Reached() && wrong == "" {
					wrong = e.Source().Pointer() + " is reached"
				}
				for _, path := range paths {
					facts[e] = append(facts[e], flow.At(e).Lookup(path))
				}
			}
			for _, fact := range facts[e] {
				if v := ctx.Get(fact.Path.Keys...); wrong == "" && !allows(fact, v) {
					wrong = fmt.Sprintf("at %s, %+v does not hold in %s", e.Source().Pointer(), fact, ctx.Brief())
				}
			}
		}
		run := simulate.New(b).Play(t.Context(), &opts.Run, opts.Options)
		total, byAgent := flow.Calls()
		for name, calls := range run.Calls {
			if len(total.PerItemOf) == 0 && int64(calls) > byAgent[name].Most {
				return fmt.Sprintf("%s is called %d times, not %d", name, calls, byAgent[name].Most)
			}
		}
		return wrong
	})
}

func allows(fact dataflow.Fact, v *simulate.Value) bool {
	switch {
	case v == nil:
		return fact.Presence != dataflow.Set
	case fact.Presence != dataflow.Set:
		return fact.Presence != dataflow.Unset
	}
	return (fact.Kinds == nil || slices.Contains(fact.Kinds, v.Kind)) && (fact.Values == nil || slices.ContainsFunc(fact.Values, func(w *blueprint.Value) bool {
		return w.Kind == v.Kind && strings.TrimSuffix(strings.TrimPrefix(w.Text, "-"), ".0") == strings.TrimSuffix(strings.TrimPrefix(v.Text, "-"), ".0")
	}))
}

func TestACertainFaultFailsWheneverItIsReached(t *testing.T) {
	eachRun(t, true, func(b *blueprint.Blueprint, flow *dataflow.Flow, opts scenario) string {
		reached, failed := map[*blueprint.Value]int{}, map[*blueprint.Value]int{}
		opts.Observe = func(e blueprint.Expr, _ *simulate.Value) { reached[e.Source()]++ }
		run := simulate.New(b).Play(t.Context(), &opts.Run, opts.Options)
		counted := map[*simulate.Failure]bool{nil: true}
		for _, event := range append(run.Trace, simulate.Event{Failure: run.Failure}) {
			if event.Failure == nil && (event.Kind == simulate.EventAssign || event.Kind == simulate.EventStep) {
				reached[blueprint.Targets(event.Node)[0].Source()]++
			}
			if !counted[event.Failure] {
				counted[event.Failure] = true
				for src := event.Failure.Src; src != nil; src = src.Parent() {
					failed[src]++
				}
			}
		}
		for _, fault := range flow.Faults {
			if src := fault.Expr.Source(); fault.Certain && reached[src] > failed[src] && run.Omitted == 0 {
				return fmt.Sprintf("%s is reached %d times, and fails %d times", src.Pointer(), reached[src], failed[src])
			}
		}
		return ""
	})
}

func TestARunNeverFailsOnAWrittenPathWithoutAWarning(t *testing.T) {
	eachRun(t, true, func(b *blueprint.Blueprint, flow *dataflow.Flow, opts scenario) string {
		var read *blueprint.PathExpr
		opts.Observe = func(e blueprint.Expr, _ *simulate.Value) { read, _ = e.(*blueprint.PathExpr) }
		if f := simulate.New(b).Play(t.Context(), &opts.Run, opts.Options).Failure; f == nil || f.Kind != simulate.PathNotFound || !meansAWrite(b, read) {
			return ""
		}
		for _, fault := range flow.Faults {
			// A path is reported once, although a run may outlive that failure in a try or a lane.
			other, ok := fault.Expr.(*blueprint.PathExpr)
			if other == read || ok && len(other.Path.Keys) > 0 && other.Path.Keys[0] == read.Path.Keys[0] && (fault.TakenBy != nil || slices.ContainsFunc(fault.Way, isLane)) {
				return ""
			}
		}
		return "no warning at " + read.Src.Pointer()
	})
}

func isLane(t dataflow.Turn) bool {
	_, ok := t.Node.(*blueprint.Fanout)
	return ok
}

// meansAWrite reports whether a node writes the path, and neither an agent nor the launch is expected to give it.
func meansAWrite(b *blueprint.Blueprint, read *blueprint.PathExpr) bool {
	path, written, given := read.Path, false, false
	blueprint.Walk(b.Flow, func(n blueprint.Node) bool {
		for _, target := range blueprint.Targets(n) {
			at := target.(*blueprint.PathExpr).Path
			given = given || path.HasPrefix(at) && !at.Equal(path)
			// A node that reads what it writes refines an input.
			blueprint.WalkExpr(blueprint.Input(n), func(e blueprint.Expr) bool {
				own, ok := e.(*blueprint.PathExpr)
				given = given || ok && at.HasPrefix(path) && own.Path.HasPrefix(path) && (!written || own == read)
				return true
			})
			written = written || at.Equal(path)
		}
		return true
	})
	return written && !given
}

// Here nothing is declared, so the runs cannot all be played; but none that is may break what was proved.
func TestNoRunBreaksAProof(t *testing.T) {
	t.Parallel()
	values, undecided := map[string]*blueprint.Value{}, uint64(0)
	for seed := *firstSeed; seed < *firstSeed+*flows; seed++ {
		g := generator{rand.New(rand.NewPCG(seed, 15)), seed%4 == 0, values}
		text, holds := g.flow(), g.cond(1)+" || "+g.cond(1)
		result := compile(t, text, "")
		sim, claim := simulate.New(result.Blueprint), dataflow.Claim{Holds: conditionOf(t, holds)}
		proof := dataflow.Prove(t.Context(), result.Blueprint, claim)
		if proof.Status == dataflow.Unproved || result.Flow.Undecided != nil {
			t.Logf("seed %d is not decided: %s %v\n%s\nholds: %s", seed, proof.Reason, result.Flow.Undecided, text, holds)
			undecided++
		}
		for i := 0; i < 40 && proof.Status <= dataflow.Vacuous; i++ {
			run, told := g.run(t, false)
			if end := sim.Play(t.Context(), &run.Run, simulate.Options{NoTrace: true}).Ctx; end != nil {
				if value, failure := sim.Eval(claim.Holds, end); proof.Status == dataflow.Vacuous || failure != nil || value.Text != "true" {
					t.Errorf("seed %d: %s has the status %d, but\n%s\n%s", seed, holds, proof.Status, text, told)
					break
				}
			}
		}
	}
	if undecided > *flows/20 {
		t.Errorf("%d of %d flows are not decided", undecided, *flows)
	}
}
