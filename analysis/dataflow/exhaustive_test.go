package dataflow_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/bpc/bpc/analysis/dataflow"
	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/simulate"
	"github.com/bpc/bpc/internal/syntax"
)

// The flows here declare all that they are given, and that has few values. So every run can be played.

const finiteLaunch = "launch(`" + `{"required": ["i"], "properties": {"i": {"type": "integer", "minimum": 0, "maximum": 2}, "j": {"type": "boolean"}}}` + "`)"

var (
	everyLaunch = strings.Fields(`{"i":0} {"i":1} {"i":2} {"i":0,"j":true} {"i":1,"j":true} {"i":2,"j":true} {"i":0,"j":false} {"i":1,"j":false} {"i":2,"j":false}`)
	everyAnswer = map[string][]string{
		"gate":   {`"PASS"`, `"BLOCKED"`},
		"score":  {"0", "1", "2"},
		"info":   strings.Fields(`{"ok":true} {"ok":false} {"ok":true,"k":1} {"ok":false,"k":1} {"ok":true,"k":null} {"ok":false,"k":null}`),
		"source": {`{"kind":"file","k":2}`, `{"kind":"url"}`},
		"split":  strings.Fields(`[] [1] [2] [1,1] [1,2] [2,1] [2,2]`),
	}
)

// A finiteWriter writes flows of the shapes that people write, in which most runs end well.
type finiteWriter struct{ generator }

func (g finiteWriter) number() string {
	switch g.IntN(8) {
	case 0:
		return "(" + g.pick("c", "s", "i", "n") + g.pick(" + ", " - ", " * ", " % ", " / ") + g.pick("1", "2", "2", "s", "c") + ")"
	case 1:
		return "len(" + g.pick("l", "l", "r") + ")"
	case 2:
		return g.pick("0", "1", "2", "13")
	}
	return g.pick("c", "c", "s", "i", "n")
}

func (g finiteWriter) test(depth int) string {
	switch n := g.IntN(16); {
	case n < 3:
		return "(" + g.pick("v", "v", "w") + g.pick(" == ", " != ") + g.pick(`"PASS"`, `"BLOCKED"`, "w") + ")"
	case n < 8:
		return "(" + g.number() + g.pick(" < ", " <= ", " > ", " >= ", " == ", " != ") + g.number() + ")"
	case n < 10:
		return "exists(" + g.maybe() + ")"
	case n < 13 || depth == 0:
		return g.pick("done", "done", "a.ok", `(b.kind == "file")`, "in("+g.pick("s", "1")+", l)", "(l == `[1]`)", "(exists(j) && j)")
	case n == 13:
		return "!" + g.test(depth-1)
	}
	return "(" + g.test(depth-1) + g.pick(" && ", " || ") + g.test(depth-1) + ")"
}

// maybe is a path that is set on some ways only.
func (g finiteWriter) maybe() string {
	return g.pick("p", "p", "p", "q", "r.x", "err", "a.k", "b.k", "j")
}

func (g finiteWriter) block(depth int) string {
	var nodes []string
	for range g.IntN(4) {
		nodes = append(nodes, g.node(depth))
	}
	return "{ " + strings.Join(nodes, "; ") + " }"
}

func (g finiteWriter) node(depth int) string {
	switch n := g.IntN(20); {
	case n < 3:
		return g.pick("v = gate()", "v = gate()", "w = gate()", "s = score()", "a = info()", "b = source()", "l = split()")
	case n < 9 || depth == 0:
		return g.pick("c = c + 1", "c = c + 1", "c = c - 1", "c = 0", "c = "+g.number(), "done = true", "done = "+g.test(0), "w = v",
			"p = 1", "p = s", "q = p", "q = 2", "r.x = c", "r = `{}`", "o = "+g.maybe(), "p = nil")
	case n < 14:
		return "if " + g.test(1) + " " + g.block(depth-1) + " else " + g.block(depth-1)
	case n < 16:
		most := g.pick("1", "2", "3")
		if g.long {
			most = g.pick("2", "14", "15")
		}
		return fmt.Sprintf("loop(%s, %s, %s, func() %s)", g.pick("n", "n", "m"), most, g.pick("true", "!done", `v == "BLOCKED"`, g.test(1)), g.block(depth-1))
	case n < 18:
		return fmt.Sprintf("try(func() %s, func() %s%s)", g.block(depth-1), g.block(depth-1), g.pick("", ", err"))
	}
	join := g.pick("all", "any", "race", "all_settled")
	fanout := fmt.Sprintf("out = %s(s, %s, func() %s)", join, g.pick("`[1, 2]`", "`[0, 1]`", "l"), g.block(depth-1))
	switch {
	case g.IntN(2) == 0:
		return fanout
	case join == "all_settled":
		return fanout + "; o = all(lane, out, func() { " + g.pick("o = lane.value.c", `if lane.status == "rejected" { o = lane.reason } else { o = lane.value.p }`) + " })"
	case join == "all":
		return fanout + "; o = all(lane, out, func() { o = 1 / lane.c })"
	}
	return fanout + "; " + g.pick("ctx = out", "c = out.c", "o = out.p")
}

func (g finiteWriter) flow() string {
	nodes := []string{finiteLaunch, `c = 0; n = 0; done = false; w = "PASS"; r = ` + "`{}`"}
	for _, first := range [][2]string{
		{"v = gate()", `v = "BLOCKED"`}, {"s = score()", "s = 1"}, {"a = info()", "a = `{\"ok\": true}`"},
		{"b = source()", "b = `{\"kind\": \"url\"}`"}, {"l = split()", "l = `[1]`"},
	} {
		nodes = append(nodes, first[min(g.IntN(3), 1)])
	}
	for range 1 + g.IntN(3) {
		nodes = append(nodes, g.node(3))
	}
	return strings.Join(append(nodes, "if "+g.test(1)+" { o = gate("+g.maybe()+") }"), "\n")
}

// A walker is an oracle that takes each way in turn. Past a number of runs, it takes some at random.
type walker struct {
	t       *testing.T
	values  map[string]*blueprint.Value
	random  *rand.Rand
	choices [][2]int // each is the one taken, and how many there are
	next    int
}

func (w *walker) choose(count int) int {
	if w.random != nil {
		// Keeping to one answer for a while is what gets a run to the end of a long loop.
		if w.random.IntN(6) == 0 {
			w.next = w.random.IntN(420)
		}
		return w.next % count
	}
	if w.next == len(w.choices) {
		w.choices = append(w.choices, [2]int{0, count})
	}
	w.next++
	return w.choices[w.next-1][0]
}

// advance goes on to the next way, and reports whether there is one.
func (w *walker) advance() bool {
	for w.next = 0; len(w.choices) > 0; w.choices = w.choices[:len(w.choices)-1] {
		if last := &w.choices[len(w.choices)-1]; last[0]+1 < last[1] {
			last[0]++
			return true
		}
	}
	return false
}

func (w *walker) value(text string) *blueprint.Value {
	if w.values[text] == nil {
		w.values[text] = readValue(w.t, text)
	}
	return w.values[text]
}

func (w *walker) Answer(step *blueprint.Step, _ []simulate.Frame) simulate.Answer {
	answers := everyAnswer[step.Ref.Text]
	if i := w.choose(len(answers) + 1); i < len(answers) {
		return simulate.Answer{Value: w.value(answers[i])}
	}
	return simulate.Answer{Outcome: simulate.Fails}
}

func (w *walker) Extern(*blueprint.Extern, []simulate.Frame) simulate.Answer {
	return simulate.Answer{}
}

func (w *walker) First(_ *blueprint.Fanout, lanes int, _ []simulate.Frame) int {
	return 1 + w.choose(lanes)
}

// everyRun plays the runs of a flow, and reports whether those were all.
func everyRun(t *testing.T, sim *simulate.Simulator, opts simulate.Options, see func(*simulate.Run, *simulate.Result)) (all bool) {
	const mostRuns, randomRuns = 600, 150
	w := &walker{t: t, values: map[string]*blueprint.Value{}}
	opts.NoTrace, opts.AnySize = true, true
	play := func() { see(sim.Record(t.Context(), w.value(everyLaunch[w.choose(len(everyLaunch))]), w, opts)) }
	for range mostRuns {
		if play(); !w.advance() {
			return true
		}
	}
	w.random = rand.New(rand.NewPCG(1, 2))
	for range randomRuns {
		play()
	}
	return false
}

// eachFiniteFlow tries a property on random flows, of which every other has loops that are summarized at first.
func eachFiniteFlow(t *testing.T, check func(g finiteWriter, b *blueprint.Blueprint, flow *dataflow.Flow) string) {
	t.Parallel()
	for seed := *firstSeed; seed < *firstSeed+*flows; seed++ {
		g := finiteWriter{generator{Rand: rand.New(rand.NewPCG(seed, 13)), long: seed%2 == 0}}
		text := g.flow()
		result := compile(t, text, "")
		if wrong := check(g, result.Blueprint, result.Flow); wrong != "" {
			t.Errorf("seed %d: %s\n%s", seed, wrong, strings.TrimPrefix(text, finiteLaunch+"\n"))
		}
	}
}

func TestWarningsAreJustTheRunsThatFail(t *testing.T) {
	eachFiniteFlow(t, func(_ finiteWriter, b *blueprint.Blueprint, flow *dataflow.Flow) (wrong string) {
		if flow.Undecided != nil {
			return "undecided at " + flow.Undecided.Expr.Source().Pointer() + ": " + flow.Undecided.Reason
		}
		failing := map[blueprint.Expr]bool{}
		all := everyRun(t, simulate.New(b), simulate.Options{}, func(run *simulate.Run, result *simulate.Result) {
			for _, caught := range result.Caught {
				failing[caught.Expr] = true
			}
			if f := result.Failure; f != nil && f.Expr != nil && !f.Aborted() {
				if failing[f.Expr] = true; !slices.ContainsFunc(flow.Faults, func(fault dataflow.Fault) bool { return tellsOf(fault, f.Expr) }) {
					wrong = "no warning at " + f.Expr.Source().Pointer() + " for\n" + syntax.Compact(run.Tree())
				}
			}
		})
		for i, fault := range flow.Faults {
			switch {
			case fault.Witness == nil && len(flow.Faults) == 1 && (all || !fault.Certain):
				return "no witness at " + fault.Expr.Source().Pointer()
			case fault.Witness != nil && all && !failing[fault.Expr]:
				return fmt.Sprintf("no run fails at fault %d, %s", i, fault.Expr.Source().Pointer())
			}
		}
		return wrong
	})
}

// tellsOf reports whether a fault is at e, or at another read of its path, which is reported once.
func tellsOf(fault dataflow.Fault, e blueprint.Expr) bool {
	told, isPath := fault.Expr.(*blueprint.PathExpr)
	read, isRead := e.(*blueprint.PathExpr)
	return fault.Expr == e || isPath && isRead && len(told.Path.Keys) > 0 && len(read.Path.Keys) > 0 && told.Path.Keys[0] == read.Path.Keys[0]
}

// hasLanes reports whether the engine may do what the simulator, which runs lanes in turn, does not.
func hasLanes(b *blueprint.Blueprint) (found bool) {
	blueprint.Walk(b.Flow, func(n blueprint.Node) bool {
		_, isFanout := n.(*blueprint.Fanout)
		found = found || isFanout
		return true
	})
	return found
}

func conditionOf(t *testing.T, text string) blueprint.Expr {
	return compile(t, "if "+text+" {}", "").Blueprint.Flow.(*blueprint.Branch).Cond
}

// agree says what is wrong with a proof, given what the runs that were played have shown.
func agree(proof dataflow.Proof, b *blueprint.Blueprint, all, reached, broken bool) string {
	want := dataflow.Proved
	if broken {
		want = dataflow.Refuted
	} else if !reached {
		want = dataflow.Vacuous
	}
	switch {
	case proof.Status == want, proof.Status == dataflow.Unproved && hasLanes(b):
	case !all && !broken && (proof.Status == dataflow.Refuted || proof.Status == dataflow.Proved):
	default:
		return fmt.Sprintf("status %d (%s), not %d", proof.Status, proof.Reason, want)
	}
	return ""
}

func TestProofsAgreeWithEveryRun(t *testing.T) {
	eachFiniteFlow(t, func(g finiteWriter, b *blueprint.Blueprint, _ *dataflow.Flow) string {
		text, sim := g.pick(g.test(1), g.test(0)+" || "+g.test(0)+" || "+g.test(0)), simulate.New(b)
		claim := dataflow.Claim{Holds: conditionOf(t, text), Before: sim.Names().Steps(g.pick("", "$.o", "gate"))}
		reached, broken := false, false
		test := func(ctx *simulate.Value) {
			value, failure := sim.Eval(claim.Holds, ctx)
			reached, broken = true, broken || failure != nil || value.Kind != syntax.Bool || value.Text != "true"
		}
		opts := simulate.Options{BeforeStep: func(step *blueprint.Step, ctx *simulate.Value) bool {
			if slices.Contains(claim.Before, step) {
				test(ctx)
			}
			return true
		}}
		all := everyRun(t, sim, opts, func(_ *simulate.Run, result *simulate.Result) {
			if claim.Before == nil && result.Ctx != nil {
				test(result.Ctx)
			}
		})
		if wrong := agree(dataflow.Prove(t.Context(), b, claim), b, all, reached, broken); wrong != "" {
			return fmt.Sprintf("%s before %d steps: %s", text, len(claim.Before), wrong)
		}
		return ""
	})
}

func TestCallsAgreeWithEveryRun(t *testing.T) {
	eachFiniteFlow(t, func(_ finiteWriter, b *blueprint.Blueprint, flow *dataflow.Flow) string {
		var most int64
		all := everyRun(t, simulate.New(b), simulate.Options{}, func(_ *simulate.Run, result *simulate.Result) { most = max(most, int64(len(result.Order))) })
		if total, _ := flow.Calls(); total.Most < most || total.Most > most && all && len(flow.Faults) == 0 && !hasLanes(b) {
			return fmt.Sprintf("the most calls are %d, not %d", most, total.Most)
		}
		for limit := max(most-1, 0); limit <= most; limit++ {
			proof := dataflow.Prove(t.Context(), b, dataflow.Claim{MostCalls: []dataflow.CallLimit{{Most: limit}}})
			if wrong := agree(proof, b, all, true, limit < most); wrong != "" {
				return fmt.Sprintf("at most %d calls: %s", limit, wrong)
			}
		}
		return ""
	})
}
