package rules

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/near"
	"github.com/bpc/bpc/internal/syntax"
)

// A specShape is what one kind of agent needs in its `spec`.
type specShape struct {
	// needs are the keys of which one must be a string.
	needs []string
	help  string
}

var specShapes = map[blueprint.AgentKind]*specShape{
	blueprint.AgentLua: {
		[]string{"source", "fn_id"}, "put the Lua code in `spec.source`, or name a script that the host registers in `spec.fn_id`",
	},
	blueprint.AgentRustFn:   {[]string{"fn_id"}, "name a function that the host registers in `spec.fn_id`"},
	blueprint.AgentOperator: {[]string{"operator_ref"}, "name an entry of `operators` in `spec.operator_ref`"},
	blueprint.AgentSubprocess: {
		[]string{"program"}, "name the command in `spec.program`, or give the agent a runner with the backend `subprocess`",
	},
	blueprint.AgentBlock: {},
}

var invalidAgentSpec = &Rule{
	Name: "invalid-agent-spec", Category: Correctness, Standing: Refused,
	Summary: "An agent's `spec`, or its command template, lacks what its kind needs.",
	Why: "A `lua` agent needs a string `spec.source` or `spec.fn_id`, a `rust_fn` agent `spec.fn_id`, and an `operator` agent " +
		"`spec.operator_ref`. An `agent_block` agent cannot have both a `spec.script_path` and `mcp__` tools. A `subprocess` " +
		"agent needs `spec.program`, or a `subprocess` runner whose template is sound: a command in `argv`, known " +
		"placeholders, JSON pointers in `output`, and no `stream_mode` beside `output`. Agents that no step uses are checked " +
		"too; templates that no agent uses are not.",
	Examples: func() (bad, good Example) {
		return plannerExample(plainPlanner).with("fn_id:", "fn:"), plannerExample(plainPlanner)
	},
	Check: func(p *Pass) {
		slips := map[diag.Span]bool{} // an alias or a Lua function lets many agents share one
		for _, a := range p.Blueprint.Agents {
			shape := p.specShapeOf(a)
			if shape == nil {
				continue
			}
			if !shape.satisfied(a.Spec) {
				p.reportSpecNeed(a, shape, slips)
			}
			switch a.Kind {
			case blueprint.AgentSubprocess:
				p.checkStreamMode(a.Spec.Get("stream_mode"))
			case blueprint.AgentBlock:
				p.checkScriptTools(a)
			}
		}
		p.checkCommands()
	},
}

// specShapeOf is nil where the agent's spec is not known, or is not read.
func (p *Pass) specShapeOf(a *blueprint.Agent) *specShape {
	fileUnread := a.Spec == nil && a.Src.Get("name").Is(syntax.Invalid)
	if a.Unknown("spec") || fileUnread || a.Kind == blueprint.AgentSubprocess && !p.runsProgram[a] {
		return nil
	}
	return specShapes[a.Kind]
}

func (s *specShape) satisfied(spec *syntax.Node) bool {
	return len(s.needs) == 0 || slices.ContainsFunc(s.needs, func(key string) bool { return spec.Get(key).Is(syntax.String) })
}

// slip returns the member of spec that was probably meant as a needed key, and that key.
func (s *specShape) slip(spec *syntax.Node) (*syntax.Node, string) {
	if spec.Is(syntax.Object) {
		for _, member := range spec.Children {
			if meant, ok := near.Suggest(member.Key, s.needs); ok && spec.Get(meant) == nil {
				return member, meant
			}
		}
	}
	return nil, ""
}

func (p *Pass) reportSpecNeed(a *blueprint.Agent, shape *specShape, slips map[diag.Span]bool) {
	for _, key := range shape.needs {
		if n := a.Spec.Get(key); n != nil {
			p.Report(n, "`spec.%s` of %s is %s, but must be a string", key, agentCalled(a), n.Kind).Helped("%s", shape.help).About(a)
			return
		}
		if a.Src.Get(key) != nil {
			return // one level too high, where it is an unknown field
		}
	}
	const lacks = "%s is of kind `%s` but has no `spec.%s`"
	needs := strings.Join(shape.needs, "` or `spec.")
	if member, meant := shape.slip(a.Spec); member != nil {
		if !slips[member.KeySpan] {
			slips[member.KeySpan] = true
			p.ReportKey(member, lacks, agentCalled(a), a.Kind, needs).suggestKey(member, meant).About(a)
		}
		return
	}
	f := p.Report(cmp.Or(a.Spec, agentPlace(a)), lacks, agentCalled(a), a.Kind, needs).Helped("%s", shape.help).About(a)
	kind := a.Src.Get("kind")
	if meant := p.likelyKind(a); meant != "" {
		f.Helped("by its other settings, its `kind` should be `%s`", meant)
		if !kindIsDefault(a) {
			f.guessText(kind, string(meant))
		}
	} else if kindIsDefault(a) {
		f.Helped("%s; or give it another `kind` than the default", shape.help)
	}
}

// likelyKind returns the kind that an agent is set up as, if its own kind's needs are not met; or "".
func (p *Pass) likelyKind(a *blueprint.Agent) blueprint.AgentKind {
	if own := p.specShapeOf(a); own == nil || own.satisfied(a.Spec) {
		return ""
	}
	for _, kind := range []blueprint.AgentKind{
		blueprint.AgentRustFn, blueprint.AgentLua, blueprint.AgentOperator, blueprint.AgentSubprocess,
	} {
		if specShapes[kind].satisfied(a.Spec) {
			return kind
		}
	}
	switch backend := p.bindingOf(a).backend(); {
	case a.Spec.Get("script_path") != nil || backend == blueprint.BackendAgentBlock && a.Runner != nil:
		return blueprint.AgentBlock
	case backend == blueprint.BackendSubprocess && (a.Runner != nil || a.RunnerRef != nil):
		return blueprint.AgentSubprocess
	}
	return ""
}

// kindIsDefault reports whether the agent comes from a file, with no `kind` beside the reference.
func kindIsDefault(a *blueprint.Agent) bool {
	kind := a.Src.Get("kind")
	return kind.Span == kind.KeySpan && syntax.FormatOf(kind) == syntax.Computed
}

func (p *Pass) checkScriptTools(a *blueprint.Agent) {
	script, b := a.Spec.Get("script_path"), p.bindingOf(a)
	if !script.Is(syntax.String) || b.unknown {
		return
	}
	tools := grantedTools(a, b)
	if len(tools) == 0 {
		return
	}
	tool := p.mcpTools.get(tools[0], func() *blueprint.String {
		if i := slices.IndexFunc(tools, func(tool *blueprint.String) bool { return strings.HasPrefix(tool.Text, "mcp__") }); i >= 0 {
			return tools[i]
		}
		return nil
	})
	if tool != nil {
		p.Report(tool.Src, "%s runs a script, so it cannot be given the MCP tool %s", agentCalled(a), syntax.Quote(tool.Text)).
			Relate(script, "the script").About(a).
			Helped("remove the `mcp__` tools and let the script connect to its servers, or remove `spec.script_path`")
	}
}
