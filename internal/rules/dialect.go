package rules

import (
	"strings"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/syntax/edit"
)

var removedSpawnerHint = &Rule{
	Name: "removed-spawner-hint", Category: Migration, Standing: Refused,
	Summary: "`spawner_hints.layers` holds `operator_delegate`, which the engine has removed.",
	Why: "That layer sent every step to one operator. Now each agent of kind `operator` names its own seat: " +
		"declare the seat in `operators`, and name it in the agent's `spec.operator_ref`.",
	Examples: func() (bad, good Example) {
		return plannerExample(plainPlanner + "\nspawner_hints:\n  layers: [operator_delegate]"), operatorExample
	},
	Check: func(p *Pass) {
		for _, layer := range p.Blueprint.SpawnerHints.Layers {
			if layer.Text == "operator_delegate" {
				p.Report(layer.Src, "the layer `operator_delegate` has been removed from the engine").
					Helped("remove it; declare a seat in `operators`, and name it in each operator agent's `spec.operator_ref`")
			}
		}
	},
}

var invalidMaxConcurrency = &Rule{
	Name: "invalid-max-concurrency", Category: Correctness, Standing: Refused,
	Summary: "An agent's `max_concurrency` is 0.",
	Why: "`max_concurrency` is how many dispatches of the agent may run at once, " +
		"so with 0 none ever could. Leave the key out for no limit.",
	Examples: func() (bad, good Example) {
		return plannerExample(plainPlanner + "\n    max_concurrency: 0"),
			plannerExample(plainPlanner + "\n    max_concurrency: 1")
	},
	Check: func(p *Pass) {
		for _, a := range p.Blueprint.Agents {
			if a.MaxConcurrency != nil && *a.MaxConcurrency == 0 {
				p.Report(a.Src.Get("max_concurrency"), "`max_concurrency` is 0, so %s could never run", agentCalled(a)).About(a).
					Helped("write 1 or more, or leave the key out for no limit")
			}
		}
	},
}

var flowNodeRenamed = &Rule{
	Name: "flow-node-renamed", Category: Migration,
	Needs:   engineHas(blueprint.FeatureLet),
	Summary: "The node `assign` is called `let` from engine " + blueprint.FeatureLet.Since().String() + ".",
	Why: "`let` does what `assign` does, and takes its `at` as a plain path string. Newer engines still read `assign`, with a " +
		"warning. Older ones do not read `let`: if you run one, say so with `--engine` or in `bpc.yaml`.",
	Examples: func() (bad, good Example) {
		return yamlExample("agents: []", "kind: assign\nat: {op: path, at: $.ready}\nvalue: {op: lit, value: true}"),
			yamlExample("agents: []", "kind: let\nat: $.ready\nvalue: {op: lit, value: true}")
	},
	Check: func(p *Pass) {
		for _, n := range p.assigns {
			target, ok := n.At.(*blueprint.PathExpr)
			if !ok {
				continue
			}
			f := p.Report(n.Src.Get("kind"), "the node `assign` is now called `let`").
				Helped("write `let`, with `at` as a path string; for an engine before %s, set `engine` in bpc.yaml",
					blueprint.FeatureLet.Since())
			if edits, ok := assignToLet(n, target); ok {
				f.Fix("change to `let`", edits...)
			}
		}
	},
}

// assignToLet renames the node and unwraps its `at`, unless that would drop a comment or an anchor.
func assignToLet(n *blueprint.Assign, target *blueprint.PathExpr) ([]diag.Edit, bool) {
	kind, expr, path := n.Src.Get("kind"), target.Src, target.At
	rename, ok := edit.String(kind, "let")
	if _, direct := afterKey(kind); !ok || !direct {
		return nil, false
	}
	if expr == path {
		return []diag.Edit{rename}, true
	}
	gap, direct := afterKey(expr)
	_, pathDirect := afterKey(path)
	if !direct || !pathDirect || !edit.Editable(expr) || !edit.Editable(path) || !syntax.Covers(expr.Span, path.Span) {
		return nil, false
	}
	text, literal := expr.Span.File.Text, path.Span.Text()
	dropped := text[expr.Span.Start:path.Span.Start] + text[path.Span.End:expr.Span.End]
	if len(expr.Children) != 2 || strings.ContainsAny(dropped, "#&*!-/") || strings.ContainsAny(literal, "\r\n") ||
		strings.ContainsAny(literal[:1], "&!") {
		return nil, false
	}
	unwrap := diag.Edit{Span: expr.Span, NewText: literal}
	if separator, _, broken := strings.Cut(gap, "\n"); broken && strings.TrimSpace(separator) != "" {
		unwrap.Span.Start, unwrap.NewText = expr.KeySpan.End, strings.TrimRight(separator, " \t\r")+" "+literal
	}
	if unwrap.Span.Start < rename.Span.Start {
		return []diag.Edit{unwrap, rename}, true
	}
	return []diag.Edit{rename, unwrap}, true
}

// afterKey returns the text between n's key and n, and whether that is only a separator.
func afterKey(n *syntax.Node) (string, bool) {
	if n.KeySpan.File != n.Span.File || n.KeySpan.End > n.Span.Start {
		return "", false
	}
	gap := n.Span.File.Text[n.KeySpan.End:n.Span.Start]
	return gap, strings.Trim(gap, ":= \t\r\n") == ""
}
