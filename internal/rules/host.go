package rules

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/near"
	"github.com/bpc/bpc/internal/phrase"
	"github.com/bpc/bpc/internal/source"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/syntax/edit"
)

// The rules in this file are about what the engine's host needs to run an agent.

func scriptBesideOperator(plannerKeys, topKeys string) Example {
	return yamlExample(`
agents:
  - name: planner
    kind: operator
    spec: {operator_ref: main}`+plannerKeys+`
  - {name: checker, kind: rust_fn, spec: {fn_id: identity}}
operators:
  - name: main
runners:
  - {name: claude, runner: {backend: ws_operator, variant: claude}}`+topKeys,
		yamlStep("planner", "$.issue", "$.plan"), yamlStep("checker", "$.plan", "$.checked"))
}

var bindingTargetMissing = &Rule{
	Name: "binding-target-missing", Category: Correctness,
	Summary: "An agent falls to a `ws_operator` or `ws_claude_code` runner, and has no `spec.operator_ref`.",
	Why: "The engine compiles the Blueprint, but its server then refuses every launch: it asks an operator about each agent " +
		"with such a runner, whatever the agent's kind and whether or not a step uses it. Usually `default_runner` has reached " +
		"a script, since it applies to every agent with no runner of its own. Give the operator agents a `runner_ref` instead.",
	Examples: func() (bad, good Example) {
		return scriptBesideOperator("", "\ndefault_runner: claude"), scriptBesideOperator("\n    runner_ref: claude", "")
	},
	Check: func(p *Pass) {
		var reached []*blueprint.Agent
		for _, a := range p.Blueprint.Agents {
			if !p.lacksOperator(a) {
				continue
			}
			switch b := p.bindingOf(a); {
			case b.backend() != blueprint.BackendWSOperator && b.backend() != blueprint.BackendWSClaudeCode:
			case b.ref != nil && b.ref == p.Blueprint.DefaultRunner:
				reached = append(reached, a)
			default:
				p.reportOwnBinding(a, b)
			}
		}
		if len(reached) > 0 {
			p.reportDefaultBinding(reached)
		}
	},
}

// lacksOperator is false where a missing or empty `operator_ref` is an error already.
func (p *Pass) lacksOperator(a *blueprint.Agent) bool {
	if a.Kind == blueprint.AgentOperator && p.operators.get("") == nil {
		return false
	}
	if ref := a.Spec.Get("operator_ref"); ref.Is(syntax.String) {
		return ref.Text == ""
	}
	unknown := a.Kind == "" || a.Unknown("spec") || a.Src.Get("name").Is(syntax.Invalid) || p.likelyKind(a) != ""
	return !unknown && a.Kind != blueprint.AgentOperator
}

const refusedLaunch = "so the engine's server refuses every launch"

func (p *Pass) reportOwnBinding(a *blueprint.Agent, b binding) {
	at := a.Src.Get("runner")
	if b.ref != nil {
		at = b.ref.Src
	} else if b.legacy != nil {
		at = b.legacy.Src
	}
	f := p.ReportKey(at, "%s has a `%s` runner but no `spec.operator_ref`, %s", agentCalled(a), b.backend(), refusedLaunch).About(a).
		Helped("remove `%s`: an agent of kind `%s` needs none. Or make it an `operator`, with a `spec.operator_ref`", at.Key, a.Kind)
	if a.Kind == blueprint.AgentOperator {
		f.Helped("give the operator a name, and put that in `spec.operator_ref`")
	}
}

func (p *Pass) reportDefaultBinding(reached []*blueprint.Agent) {
	name, who := p.Blueprint.DefaultRunner, agentCalled(reached[0])+", which has"
	if len(reached) > 1 {
		who = agentCalled(reached[0]) + " and " + phrase.Count(len(reached)-1, "other") + ", which have"
	}
	f := p.ReportKey(name.Src, "`default_runner` also reaches %s no `spec.operator_ref`, %s", who, refusedLaunch).About(reached[0]).
		Helped("remove `default_runner`, and give each operator agent the `runner_ref` %s", syntax.Quote(name.Text))
	for _, a := range reached[:min(len(reached), mostRelated)] {
		f.Relate(agentPlace(a), "this `%s` agent has no runner of its own", a.Kind)
	}
	if edits, ok := p.replaceDefaultRunner(); ok {
		f.Guess("use `runner_ref` instead", edits...)
	}
	for _, a := range reached {
		p.repeat(f, a)
	}
}

// replaceDefaultRunner moves the default runner's name to the agents that rightly fall to it.
func (p *Pass) replaceDefaultRunner() ([]diag.Edit, bool) {
	const mostAgents = 100 // each edit looks at the file's layout
	name := p.Blueprint.DefaultRunner
	served := slices.DeleteFunc(slices.Clone(p.Blueprint.Agents), func(a *blueprint.Agent) bool {
		return p.bindingOf(a).ref != name || p.lacksOperator(a)
	})
	if len(served) > mostAgents {
		return nil, false
	}
	written := map[*syntax.Node]*syntax.Node{}
	for _, ref := range p.References {
		written[ref.Value] = ref.Written
	}
	edits, ok := edit.Remove(name.Src)
	for _, a := range served {
		object := a.Src
		if written[object] != nil {
			object = written[object]
		}
		more, set := edit.Set(object, nil, edit.Str("runner_ref", name.Text))
		edits, ok = append(edits, more...), ok && set
	}
	// A Lua function that makes many agents is edited once.
	slices.SortFunc(edits, func(a, b diag.Edit) int { return a.Span.Start - b.Span.Start })
	return slices.Compact(edits), ok
}

var blockExample = operatorExample.with("variant: claude}", "variant: agent-block}\n    meta:\n      ctx: {block: planner}")

var invalidBlockName = &Rule{
	Name: "invalid-block-name", Category: Correctness,
	Needs:   engineHas(blueprint.FeatureAgentBlock),
	Summary: "An `agent-block` runner is to run a block whose name it refuses.",
	Why: "An operator agent whose runner has the variant `agent-block` runs the block of its own name or, from engine 0.30, " +
		"the one in `meta.ctx.block`. The step fails if that name is empty, starts with `.`, or holds `/`, `\\` or `..`.",
	Examples: func() (bad, good Example) {
		return blockExample.with("block: planner", "block: blocks/planner"), blockExample
	},
	Check: func(p *Pass) {
		for _, a := range p.Blueprint.Agents {
			runner := p.bindingOf(a).runner
			if a.Kind != blueprint.AgentOperator || runner == nil || runner.Backend != blueprint.BackendWSOperator ||
				!runner.Variant.Is("agent-block") || a.Name == nil || metaUnknown(a, "ctx") {
				continue
			}
			name, help := p.blockOf(a)
			if name == nil {
				continue
			}
			if fault := faultOfBlockName(name.Text); fault != "" {
				p.Report(name, "%s cannot name a block, since it %s, so the step fails", syntax.Quote(name.Text), fault).
					Relate(runner.Variant.Src, "this runs the block").Helped("%s", help).About(a)
			}
		}
	},
}

// blockOf returns the string that names an agent's block, or nil if shared context may name it.
func (p *Pass) blockOf(a *blueprint.Agent) (name *syntax.Node, help string) {
	if !p.Engine.Has(blueprint.FeatureNamedBlock) {
		return a.Name.Src, "rename the agent after its block"
	}
	switch {
	case a.Meta != nil && a.Meta.Ctx.Get("block").Is(syntax.String):
		return a.Meta.Ctx.Get("block"), "write the block's name alone, and not a path"
	case a.Meta != nil && a.Meta.MetaRef != nil, p.Blueprint.DefaultAgentCtx.Get("block") != nil:
		return nil, ""
	}
	return a.Name.Src, "rename the agent after its block, or name the block in `meta.ctx.block`"
}

func faultOfBlockName(name string) string {
	switch {
	case name == "":
		return "is empty"
	case name[0] == '.':
		return "starts with `.`"
	}
	for _, part := range []string{"/", `\`, ".."} {
		if strings.Contains(name, part) {
			return "holds `" + part + "`"
		}
	}
	return ""
}

func scriptExample(file string) Example {
	e := plannerExample("\nagents:\n  - name: planner\n    kind: agent_block\n    spec: {script_path: " + file + "}")
	e.Files = map[string]string{"plan.lua": "bus.emit(\"worker_result\", { ok = true, response = _PROMPT })\n"}
	return e
}

var missingScript = &Rule{
	Name: "missing-script", Category: Suspicious, Standing: Pedantic,
	Needs:   func(f *Facts) bool { return f.Files != nil },
	Summary: "An `agent_block` agent's `spec.script_path` names no file here.",
	Why: "The engine opens the script only when the step runs, and from its own working folder. bpc looks from the Blueprint's " +
		"folder, each folder of the project above it, the include folders and `spec.project_root`. The rule is pedantic because " +
		"the script may exist only where the engine runs. Nothing is said of a path outside the project.",
	Examples: func() (bad, good Example) {
		return scriptExample("planner.lua"), scriptExample("plan.lua")
	},
	Check: func(p *Pass) {
		var missing memo[[2]string, bool]
		for _, a := range p.Blueprint.Agents {
			script, root := a.Spec.Get("script_path"), ""
			if a.Kind != blueprint.AgentBlock || !script.Is(syntax.String) {
				continue
			}
			if n := a.Spec.Get("project_root"); n.Is(syntax.String) {
				root = n.Text
			}
			if missing.get([2]string{script.Text, root}, func() bool { return p.scriptIsMissing(script.Text, root) }) {
				p.Report(script, "there is no file %s in this project", syntax.Quote(script.Text)).About(a).
					Helped("correct the path; if only the engine's machine has the script, allow this rule for the agent")
			}
		}
	},
}

// scriptIsMissing reports whether the file is in none of the places that may be looked at, and there is such a place.
func (p *Pass) scriptIsMissing(script, root string) (missing bool) {
	places := []string{script}
	if !filepath.IsAbs(script) {
		places = nil
		for _, folder := range p.scriptFolders() {
			places = append(places, filepath.Join(folder, script), filepath.Join(folder, root, script))
		}
		if filepath.IsAbs(root) {
			places = []string{filepath.Join(root, script)}
		}
	}
	for _, place := range slices.Compact(places) {
		switch _, err := p.Files.ReadFile(place, 0); {
		case errors.Is(err, fs.ErrNotExist), errors.Is(err, source.ErrFolder):
			missing = true
		case !errors.Is(err, source.ErrOutside):
			return false
		}
	}
	return missing
}

// scriptFolders are those that the engine may be run in.
func (p *Pass) scriptFolders() []string {
	folders := slices.Clone(p.Includes)
	folder, err := p.Files.RealPath(filepath.Dir(p.File.Name))
	for above := ""; err == nil && folder != above; above, folder = folder, filepath.Dir(folder) {
		folders = append(folders, folder)
	}
	return folders
}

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
