package rules

import (
	"strings"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/link"
	"github.com/bpc/bpc/internal/syntax"
)

var agentMDOverride = &Rule{
	Name: "agent-md-override", Category: Suspicious,
	Summary: "Something that an agent's Markdown file says never reaches the agent.",
	Why: "A key beside `$agent_md` replaces the file's key as a whole, so a `profile` there drops the prompt. Front matter " +
		"keys such as `verdict`, `projection_name`, `runner` and `max_concurrency` are only stored in `profile.extras`, and " +
		"work only in the Blueprint. And any runner but `subprocess` brings its own `tools`: if it lists none, the file's are lost.",
	Examples: func() (bad, good Example) {
		return plannerInFile(plannerMarkdown, "\n    profile: {model: opus}"),
			plannerInFile(strings.Replace(plannerMarkdown, "name: planner\n", "name: planner\nmodel: opus\n", 1), "")
	},
	Check: func(p *Pass) {
		if len(p.References) == 0 {
			return
		}
		included := map[*syntax.Node]link.Reference{}
		for _, ref := range p.References {
			if ref.FromFile != nil {
				included[ref.Value] = ref
			}
		}
		for _, a := range p.Blueprint.Agents {
			switch ref, ok := included[a.Src]; {
			case !ok || a.Unknown("profile"):
			case ref.Written.Get("profile") != nil:
				p.checkReplacedProfile(a, ref)
			case a.Profile != nil:
				p.checkFrontMatter(a, ref)
				p.checkFileTools(a, ref)
			}
		}
	},
}

// checkReplacedProfile lets a profile with a prompt of its own pass: that one is replaced on purpose.
func (p *Pass) checkReplacedProfile(a *blueprint.Agent, ref link.Reference) {
	prompt := ref.FromFile.Get("profile").Get("system_prompt")
	if strings.TrimSpace(prompt.Text) == "" || a.Profile != nil && (a.Profile.SystemPrompt != nil || a.Profile.Unknown("system_prompt")) {
		return
	}
	start := len(prompt.Text) - len(strings.TrimLeft(prompt.Text, " \t\r\n"))
	f := p.ReportKey(a.Src.Get("profile"), "this `profile` replaces the whole profile in %s, so %s is left with no prompt",
		syntax.Quote(ref.Name.Text), agentCalled(a)).
		About(a).Relate(prompt, "this prompt is dropped").
		Helped("move these settings into the file's front matter, or give this profile its own `system_prompt`")
	f.Related[len(f.Related)-1].Span = syntax.Within(prompt, start, start+strings.IndexAny(prompt.Text[start:]+"\n", "\r\n"))
}

// blueprintOnly are the settings that front matter cannot make, and where each goes.
var blueprintOnly = map[string]string{
	"verdict": "`verdict`", "runner": "`runner`", "max_concurrency": "`max_concurrency`",
	"projection_name": "`meta` with a `projection_name`",
}

func (p *Pass) checkFrontMatter(a *blueprint.Agent, ref link.Reference) {
	if !a.Profile.Extras.Is(syntax.Object) {
		return
	}
	for _, member := range a.Profile.Extras.Children {
		if home := blueprintOnly[member.Key]; home != "" {
			p.ReportKey(member, "`%s` has no effect in an agent file's front matter", member.Key).About(a).
				Helped("in the Blueprint, put %s beside `%s`", home, syntax.Word(ref.Written, ref.Name.Key))
		}
	}
}

// checkFileTools lets `tools: []` pass, which withholds the tools on purpose.
func (p *Pass) checkFileTools(a *blueprint.Agent, ref link.Reference) {
	b := p.bindingOf(a)
	if len(a.Profile.Tools) == 0 || b.runner == nil || b.unknown || !b.needsHost() || b.runner.Tools != nil || b.runner.Unknown("tools") {
		return
	}
	at := b.runner.Src.Get("backend")
	if b.ref != nil {
		at = a.Src.Get("runner_ref")
	}
	if !at.Is(syntax.String) {
		at = ref.Name // it falls to the default runner, which other agents share
	}
	f := p.Report(at, "%s gets none of the `tools` in %s, since its `%s` runner lists none",
		agentCalled(a), syntax.Quote(ref.Name.Text), b.runner.Backend).
		About(a).Relate(a.Profile.Src.Get("tools"), "these are dropped").
		Helped("a runner's `tools` replace the file's: list them in the runner too")
	if b.ref != nil {
		f.Relate(b.runner.Src.Get("backend"), "its runner")
	}
}
