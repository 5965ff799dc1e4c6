package rules

import (
	"slices"
	"strings"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/near"
	"github.com/bpc/bpc/internal/syntax"
)

func withProfile(profile string) Example {
	return plannerExample(plainPlanner + "\n    profile:\n      " + indented(profile, "      "))
}

// The sizes from which the engine finds a prompt too long.
const (
	longPromptBytes = 25 << 10
	longPromptLines = 200
)

var agentMDSize = &Rule{
	Name: "agent-md-size", Category: Style,
	Summary: "An agent's `system_prompt` has reached 25 KiB or 200 lines.",
	Why: "The whole prompt is sent with every dispatch, where it costs money and crowds out the task. Keep the role and the " +
		"form of the answer, and move reference material to files that the agent reads when it needs them.",
	Examples: func() (bad, good Example) {
		return withProfile(`system_prompt: "Plan the change.` + strings.Repeat("\\\n  "+strings.Repeat(`\n`, longPromptLines/5), 5) + `"`),
			withProfile("system_prompt: Plan the change. The conventions are in docs/style.md.")
	},
	Check: func(p *Pass) {
		for _, a := range p.Blueprint.Agents {
			prompt := a.Prompt()
			if len(prompt.String()) < longPromptLines {
				continue
			}
			// A line end is one byte, however the file was saved.
			size := len(prompt.Text) - strings.Count(prompt.Text, "\r\n")
			lines := strings.Count(strings.TrimSuffix(prompt.Text, "\n"), "\n") + 1
			if size >= longPromptBytes || lines >= longPromptLines {
				p.ReportKey(prompt.Src, "the prompt of %s is long: %s, %d KiB",
					agentCalled(a), syntax.Count(lines, "line"), (size+1023)>>10).About(a).
					Helped("keep it under 200 lines and 25 KiB, by moving reference material to files that the agent reads")
			}
		}
	},
}

const mcpPrefix = "mcp__mse__"

var (
	mcpTools = strings.Fields(`
		mse_operator_join mse_operator_list mse_operator_leave mse_run_assignees mse_run_handover mse_run_material
		mse_run_acquire mse_pending_wait mse_ack mse_worker_fetch mse_worker_submit mse_doctor
		swarm_run swarm_status swarm_run_stats swarm_cancel
		bp_archive bp_unarchive bp_schema bp_new bp_build bp_doctor bp_explain_agent bp_explain_agents
		mlua_swarm_server_start mlua_swarm_server_status mlua_swarm_server_shutdown mlua_swarm_server_restart
		mlua_swarm_server_bootstrap mlua_swarm_server_install mlua_swarm_server_uninstall`)
	newerMCPTools = []string{"mse_run_ctx", "mse_http"}
)

var toolUnknownMCPRef = &Rule{
	Name: "tool-unknown-mcp-ref", Category: Contract,
	Summary: "`profile.tools` names an `mcp__mse__` tool that the engine does not have.",
	Why: "The agent is granted a tool that does not exist, " +
		"and goes without the one that was meant. Tools of other MCP servers are not checked.",
	Examples: func() (bad, good Example) {
		return withProfile("tools: [Read, mcp__mse__worker_submit]"),
			withProfile("tools: [Read, mcp__mse__mse_worker_submit]")
	},
	Check: func(p *Pass) {
		known := mcpTools
		if p.Engine.Has(blueprint.FeatureRunTools) {
			known = slices.Concat(mcpTools, newerMCPTools)
		}
		for _, a := range p.Blueprint.Agents {
			if a.Profile == nil {
				continue
			}
			for _, tool := range a.Profile.Tools {
				if name, ours := strings.CutPrefix(tool.Text, mcpPrefix); ours && !slices.Contains(known, name) {
					adviseTool(p.Report(tool.Src, "the engine has no MCP tool %s", syntax.Quote(name)).About(a), tool, name, known)
				}
			}
		}
	},
}

func adviseTool(f *Finding, tool *blueprint.String, name string, known []string) {
	meant, ok := "mse_"+name, true
	if !slices.Contains(known, meant) {
		meant, ok = near.Suggest(name, known)
	}
	switch {
	case slices.Contains(newerMCPTools, name):
		f.Helped("it came with engine %s", blueprint.FeatureRunTools.Since())
	case ok:
		// An edit of the bytes also suits one name in a comma-separated list.
		f.suggestWithin(tool.Src, 0, len(tool.Text), mcpPrefix+meant)
	default:
		f.Helped("remove it, or check the name against the tools that the engine's MCP server lists")
	}
}

var outputKinds = []string{"literal_enum", "inline_markdown", "file_sentinel"}

var outputContractMissing = &Rule{
	Name: "output-contract-missing", Category: Contract, Standing: OptIn,
	Summary: "An agent's `profile.extras.expected_output` is malformed or, if you ask, absent.",
	Why: "`expected_output` tells tools what form the agent's answer has. It is an object whose `kind` is `literal_enum`, " +
		"`inline_markdown` or `file_sentinel`. A malformed one is a warning by default. Few Blueprints declare one at all, so " +
		"only its absence waits to be switched on.",
	Examples: func() (bad, good Example) {
		return withProfile("extras: {expected_output: markdown}"),
			withProfile("extras: {expected_output: {kind: inline_markdown}}")
	},
	Check: func(p *Pass) {
		help := "write an object whose `kind` is " + syntax.QuoteList(outputKinds, "or")
		for _, a := range p.Blueprint.Agents {
			var expected *syntax.Node
			if a.Profile != nil {
				expected = a.Profile.Extras.Get("expected_output")
			}
			switch kind := expected.Get("kind"); {
			case profileUnknown(a, "extras"):
			case expected == nil:
				if p.Levels.askedFor(p.rule, a) {
					p.Report(agentPlace(a), "%s declares no `profile.extras.expected_output`", agentCalled(a)).Helped("%s", help).About(a)
				}
			case !kind.Is(syntax.String):
				p.Report(expected, "the `expected_output` of %s names no `kind`", agentCalled(a)).Helped("%s", help).About(a).As(Advice)
			case !slices.Contains(outputKinds, kind.Text):
				p.Report(kind, "%s is not a kind of `expected_output`", syntax.Quote(kind.Text)).About(a).As(Advice).
					Helped("write %s", syntax.QuoteList(outputKinds, "or")).suggestAmong(kind, outputKinds...)
			}
		}
	},
}
