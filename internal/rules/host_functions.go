package rules

import (
	"slices"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/near"
	"github.com/bpc/bpc/internal/syntax"
)

// stockFunctions are the `fn_id`s of the stock host. It has those of `lua` with `enable_enhance_flow`.
var stockFunctions = map[blueprint.AgentKind][]string{
	blueprint.AgentRustFn: {"identity"},
	blueprint.AgentLua:    {"patch-applier", "verifier-router", "committer"},
}

var unknownFnID = &Rule{
	Name: "unknown-fn-id", Category: Suspicious, Standing: Pedantic,
	Summary: "The stock host does not know a `fn_id` or an extern, and `fn_ids` does not list it.",
	Why: "The engine's own server knows the `rust_fn` id `identity` and, with `enable_enhance_flow`, the `lua` ids " +
		"`patch-applier`, `verifier-router` and `committer`. It refuses any other, and since it has no externs, every " +
		"`call_extern` fails. If your host registers more, list them in `fn_ids` in `bpc.yaml`. Setting that key switches this rule on.",
	Examples: func() (bad, good Example) {
		return plannerExample(plainPlanner).with("fn_id: identity", "fn_id: plan"), plannerExample(plainPlanner)
	},
	Check: func(p *Pass) {
		listed, index := make(map[string]bool, len(p.FnIDs)), near.NewIndex(p.FnIDs)
		for _, id := range p.FnIDs {
			listed[id] = true
		}
		report := func(id *syntax.Node, what, otherwise string) *Finding {
			f := p.Report(id, "the host has no %s %s", what, syntax.Quote(id.Text)).
				Helped("if your host registers it, list it in `fn_ids` in bpc.yaml; otherwise %s", otherwise)
			if meant, ok := index.Suggest(id.Text); ok {
				f.suggest(id, meant)
			}
			return f
		}
		for _, a := range p.Blueprint.Agents {
			id, stock := a.Spec.Get("fn_id"), stockFunctions[a.Kind]
			hasSource := a.Kind == blueprint.AgentLua && a.Spec.Get("source").Is(syntax.String)
			if stock == nil || hasSource || !id.Is(syntax.String) || listed[id.Text] || slices.Contains(stock, id.Text) {
				continue
			}
			f := report(id, "`"+string(a.Kind)+"` function", "give a `lua` agent the code in `spec.source`").About(a)
			if len(f.Fixes) == 0 {
				f.suggestAmong(id, stock...)
			}
		}
		eachOperand(p.Blueprint.Flow, func(e blueprint.Expr) {
			if call, ok := e.(*blueprint.Extern); ok && call.Ref != nil && !listed[call.Ref.Text] {
				report(call.Ref.Src, "extern", "let a `lua` agent work this out in a step")
			}
		})
	},
}
