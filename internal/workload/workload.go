// Package workload generates Blueprints for benchmarks and property tests. They
// use every kind of node, and are sound: any diagnostic on one without faults is
// a false alarm.
package workload

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// Options describe a workload.
type Options struct {
	// Steps is the least number of agents, each with a step of its own.
	Steps int
	// Faults is how many steps name a misspelt agent.
	Faults int
	Seed   uint64
	// Assign writes `assign` nodes, for older engines, in place of `let`.
	Assign bool
	// NoFanouts makes a long flow one that can be played: each fanout copies the whole ctx into its result.
	NoFanouts bool
}

type builder struct {
	Options
	rng    *rand.Rand
	agents []any
	// plain are the steps whose agents have no verdict contract.
	plain []Object
}

// Blueprint returns a chain of stages, each of which reads what the one before wrote.
func Blueprint(opts Options) Object {
	b := &builder{Options: opts, rng: rand.New(rand.NewPCG(opts.Seed, 1))}
	nodes := []any{}
	for source := "$.issue"; len(b.agents) < opts.Steps; {
		out := fmt.Sprint("$.s", len(b.agents))
		nodes = append(nodes, b.stage(source, out)...)
		source = out
	}
	for _, i := range b.rng.Perm(len(b.plain))[:min(opts.Faults, len(b.plain))] {
		ref := &b.plain[i][1]
		ref.Value = fmt.Sprint(ref.Value)[1:]
	}
	return b.root(nodes)
}

// Names returns n steps that all claim one name weakly, and each two of which
// claim another strongly. Unlike the other workloads, it draws warnings.
func Names(n int) Object {
	b := new(builder)
	var nodes []any
	for i := range n / 2 {
		first := b.step("writer", "$.issue", fmt.Sprint("$.pair", i))
		second := b.step("editor", "$.issue", fmt.Sprint("$.pair", i))
		again := object("kind", "step", "ref", second[1].Value, "in", path("$.issue"), "out", path(fmt.Sprint("$.all.s", i)))
		nodes = append(nodes, first, second, again)
	}
	return b.root(nodes)
}

// Branches returns n branches in pairs: the first of a pair writes in one arm,
// and the second, much later, reads that under the same condition.
func Branches(n int) Object {
	b := new(builder)
	var writes, reads []any
	for i := range n / 2 {
		cond := object("op", "eq", "lhs", path(fmt.Sprint("$.flags.f", i)), "rhs", lit("on"))
		nothing := object("kind", "seq", "children", []any{})
		writes = append(writes, branch(cond, b.step("writer", "$.issue", fmt.Sprint("$.s", i)), nothing))
		reads = append(reads, branch(cond, b.step("reader", fmt.Sprint("$.s", i), fmt.Sprint("$.r", i)), nothing))
	}
	return b.root(append(writes, reads...))
}

// Router returns one step whose answer picks one of n routes, each with a step of its own.
func Router(n int) Object {
	b := new(builder)
	nodes := []any{b.step("router", "$.issue", "$.route")}
	for i := range n {
		cond := object("op", "eq", "lhs", path("$.route"), "rhs", lit(fmt.Sprint("route-", i)))
		nodes = append(nodes, branch(cond, b.step("handler", "$.issue", fmt.Sprint("$.r", i)), object("kind", "seq", "children", []any{})))
	}
	return b.root(nodes)
}

// Inputs returns n steps, each of which reads another key of the launch.
func Inputs(n int) Object {
	b := new(builder)
	var nodes []any
	for i := range n {
		nodes = append(nodes, b.step("reader", fmt.Sprint("$.given.key", i), fmt.Sprint("$.s", i)))
	}
	return b.root(nodes)
}

func (b *builder) root(nodes []any) Object {
	return object(
		"id", fmt.Sprint("workload-", b.Seed),
		"default_init_ctx", object("issue", "Fix the flaky test"),
		"flow", object("kind", "seq", "children", nodes),
		"agents", b.agents,
		"operators", []any{object("name", "main")},
		"runners", []any{object("name", "claude", "runner", object("backend", "ws_operator", "variant", "claude"))},
	)
}

func path(at string) Object { return object("op", "path", "at", at) }
func lit(value any) Object  { return object("op", "lit", "value", value) }

func branch(cond, then, otherwise Object) Object {
	return object("kind", "branch", "cond", cond, "then", then, "else", otherwise)
}

func (b *builder) copy(from, to string) Object {
	if b.Assign {
		return object("kind", "assign", "at", path(to), "value", path(from))
	}
	return object("kind", "let", "at", to, "value", path(from))
}

func (b *builder) step(role, in, out string) Object {
	name := fmt.Sprint(role, "-", len(b.agents))
	agent := object(
		"name", name,
		"kind", "operator",
		"spec", object("operator_ref", "main"),
		"profile", object("system_prompt", "You are the "+role+". Answer briefly, in café English ✓."),
		"runner_ref", "claude",
	)
	step := object("kind", "step", "ref", name, "in", path(in), "out", path(out))
	if role == "reviewer" {
		agent = append(agent, Member{"verdict", object("channel", "body", "values", []any{"PASS", "BLOCKED"})})
	} else {
		b.plain = append(b.plain, step)
	}
	b.agents = append(b.agents, agent)
	return step
}

func (b *builder) stage(in, out string) []any {
	own := func(name string) string { return "$." + name + strings.TrimPrefix(out, "$.s") }
	is := func(value string) Object { return object("op", "eq", "lhs", path(own("v")), "rhs", lit(value)) }
	switch b.rng.IntN(6) {
	case 0:
		if b.NoFanouts {
			break
		}
		return []any{
			object("kind", "fanout", "items", lit([]any{"a", "b", "c"}), "bind", path(own("item")),
				"body", b.step("checker", own("item"), own("lane")), "join", "all", "out", path(own("lanes"))),
			b.step("merger", own("lanes"), out),
		}
	case 1:
		return []any{
			object("kind", "try", "body", b.step("fetcher", in, out), "catch", b.copy(own("err"), out), "err_at", path(own("err"))),
		}
	case 2:
		return []any{
			b.step("reviewer", in, own("v")),
			branch(is("BLOCKED"), b.step("fixer", in, out), b.copy(in, out)),
			branch(is("PASS"), b.copy(in, out), object("kind", "seq", "children", []any{})),
		}
	case 3:
		review := b.step("reviewer", in, own("v"))
		return []any{
			review,
			object("kind", "loop", "counter", path(own("n")), "cond", is("BLOCKED"), "max", 3, "body", review),
			branch(is("PASS"), b.copy(in, out), b.step("escalator", in, out)),
		}
	}
	return []any{b.step("writer", in, out)}
}
