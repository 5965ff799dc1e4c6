package changes

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/meaning"
	"github.com/bpc/bpc/internal/project"
	"github.com/bpc/bpc/internal/report"
	"github.com/bpc/bpc/internal/syntax"
)

// editsOfAgents finds the differences between the agents' declarations. An agent that only got another name is compared with itself.
func (c *comparison) editsOfAgents() {
	formerly := map[string]string{}
	for was, now := range c.renamed {
		if c.new.agents[was] == nil && c.old.agents[now] == nil && (formerly[now] == "" || was < formerly[now]) {
			formerly[now] = was
		}
	}
	stepEdits := map[string]*edit{}
	for _, e := range slices.Backward(c.edits) {
		if e.Kind == stepAdded || e.Kind == stepRemoved {
			stepEdits[e.Kind+e.Subject] = e
		}
	}
	for _, name := range keysOfBoth(c.old.agents, c.new.agents) {
		before := cmp.Or(formerly[name], name)
		was, now := c.old.agents[before], c.new.agents[name]
		switch {
		case was != nil && now != nil:
			c.agentChanged(before, name)
		case now != nil && stepEdits[stepAdded+name] != nil:
			stepEdits[stepAdded+name].Diff = shortDiff("", meaning.Lines(now))
		case now == nil && (stepEdits[stepRemoved+name] != nil || formerly[c.renamed[name]] == name):
		default:
			d := difference{was: was, now: now, near: cmp.Or(now, c.new.Description.Agents)}
			e := &edit{keys: []string{"agents", name}, Change: report.Change{Kind: settingChanged, Subject: name, Span: d.place(c.marks)}}
			e.Message, e.Diff = d.ofDeclaration("agent " + syntax.Quote(name))
			c.edits = append(c.edits, e)
		}
	}
}

// runnerOf returns the runner of an agent, or nil. If that is an entry of `runners`, source is the value that names it.
func (s *side) runnerOf(agent *blueprint.Value) (runner, source *blueprint.Value) {
	source = agent.Get("runner_ref")
	switch {
	case agent.Get("runner") != nil:
		return agent.Get("runner"), nil
	case source == nil && agent.Get("profile").Get("worker_binding") == nil:
		source = s.Settings.Get("default_runner")
	}
	if source == nil {
		return nil, nil
	}
	return s.runners[source.Text].Get("runner"), source
}

// resolved returns an agent with the runner that it falls to as its own, so that a change to a shared one is told of it.
func (s *side) resolved(agent *blueprint.Value) *blueprint.Value {
	runner, source := s.runnerOf(agent)
	if runner == nil || source == nil {
		return agent
	}
	resolved := *agent
	resolved.Children = append(slices.Clip(agent.Children), runner)
	return &resolved
}

// runnerUsers returns the entries of `runners` whose changes are told of some agent, as "runners.NAME". With "", so is a change of `default_runner`.
func (c *comparison) runnerUsers() map[string]bool {
	users := map[string]bool{}
	for name, now := range c.new.agents {
		was := c.old.agents[name]
		if was == nil {
			continue
		}
		runnerBefore, before := c.old.runnerOf(was)
		runner, after := c.new.runnerOf(now)
		if before != nil && after != nil && before.Text == after.Text {
			users["runners."+after.Text] = true
		}
		isDefault := func(source *blueprint.Value) bool { return source != nil && source.Key == "default_runner" }
		users[""] = users[""] || (isDefault(before) || isDefault(after)) && !meaning.Equal(runnerBefore, runner)
	}
	return users
}

// kindsOfKeys has the kind of a change to each key of an agent that has one of its own.
var kindsOfKeys = map[string]string{
	"profile.system_prompt": promptChanged, "profile.model": modelChanged, "runner.overrides.model": modelChanged,
	"profile.tools": toolsChanged, "runner.tools": toolsChanged, "runner.overrides.tools": toolsChanged,
	"verdict": verdictsChanged, "verdict.values": verdictsChanged, "verdict.channel": verdictsChanged,
	"profile.worker_binding": runnerChanged,
}

func (c *comparison) agentChanged(before, name string) {
	was, now := c.old.resolved(c.old.agents[before]), c.new.resolved(c.new.agents[name])
	sameRunner := meaning.Equal(was.Get("runner"), now.Get("runner"))
	agent := "agent " + syntax.Quote(name)
	for _, d := range differences(nil, difference{was: was, now: now, near: now}) {
		key := dotted(d.keys)
		e := &edit{keys: slices.Concat([]string{"agents", name}, d.keys), value: d.now}
		e.Kind, e.Subject, e.Span = kindsOfKeys[key], name, d.place(c.marks)
		if e.Kind == "" && d.keys[0] == "runner" {
			e.Kind = runnerChanged
		}
		switch {
		case key == "runner_ref" && !sameRunner:
			continue
		case e.Kind == promptChanged:
			e.Message, e.Diff = d.byDiff("the prompt of " + agent)
		case e.Kind == toolsChanged:
			e.Message = d.ofList(agent, "gains the tool", "loses the tool", "lists its tools") + inRunner(d.keys)
		case key == "verdict.values":
			e.Message = d.ofList(agent, "gains the verdict", "loses the verdict", "lists its verdicts")
		case e.Kind == modelChanged:
			e.Message, e.Diff = d.sentence("the model of " + agent + inRunner(d.keys))
		default:
			e.Kind = cmp.Or(e.Kind, settingChanged)
			e.Message, e.Diff = d.sentence(fmt.Sprintf("the %s of %s", code(authorsKeys(d)), agent))
		}
		c.edits = append(c.edits, e)
	}
}

func inRunner(keys []string) string {
	if keys[0] == "runner" {
		return " in its runner"
	}
	return ""
}

// authorsKeys names a key of an agent as it is written. An agent file has the keys of `profile` and of `extras` at its top.
func authorsKeys(d difference) string {
	keys := d.keys
	if written := cmp.Or(d.now, d.was).Span.File; written != nil && project.IsMarkdown(written.Name) {
		for _, wrapper := range []string{"profile", "extras"} {
			if len(keys) > 1 && keys[0] == wrapper {
				keys = keys[1:]
			}
		}
	}
	return dotted(keys)
}

// ofList tells how a list of strings changed.
func (d difference) ofList(subject, gains, loses, reorders string) string {
	was, now := syntax.ItemTexts(d.was), syntax.ItemTexts(d.now)
	var parts []string
	add := func(verb string, list, except []string) {
		known := make(map[string]bool, len(except))
		for _, text := range except {
			known[text] = true
		}
		list = slices.DeleteFunc(slices.Clone(list), func(text string) bool { return known[text] })
		if len(list) > 1 {
			verb += "s"
		}
		if len(list) > 0 {
			parts = append(parts, verb+" "+syntax.QuoteList(list, "and"))
		}
	}
	add(gains, now, was)
	add(loses, was, now)
	if parts == nil {
		return subject + " now " + reorders + " as " + code(meaning.Inline(d.now))
	}
	return subject + " " + strings.Join(parts, ", and ")
}
