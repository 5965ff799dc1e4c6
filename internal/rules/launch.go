package rules

import (
	"slices"
	"strconv"
	"strings"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/contract"
	"github.com/bpc/bpc/internal/syntax"
)

var launchMismatch = &Rule{
	Name: "launch-mismatch", Category: Contract,
	Summary: "A given launch, or a default, does not fit the `launch_schema`.",
	Why: "The engine does not enforce the schema, so the run starts, and meets a value that the flow was not checked for. " +
		"The launch is validated as it is passed, before `default_init_ctx` is merged under it. Each default is validated " +
		"against the key of its name, if the schema declares one.",
	Examples: func() (bad, good Example) {
		return declaredIssue.launchedWith(`{"issue": 42}`), declaredIssue.launchedWith(`{"issue": "Login fails"}`)
	},
	Check: func(p *Pass) {
		p.checkLaunch()
		p.checkDefaults()
	},
}

func (p *Pass) checkLaunch() {
	if p.Launch == nil {
		return
	}
	for _, m := range p.mismatches(p.Launch, "the launch") {
		subject := "the launch"
		if m.At != p.Launch {
			subject = "the launch's " + shownPart(p.Launch, m.At)
		}
		f := p.reportMisfit(m, subject)
		switch {
		case m.Meant != "":
		case m.Missing == "":
			f.Helped("pass a value that fits, or change the `launch_schema`")
		case m.At == p.Launch && p.Blueprint.DefaultInitCtx.Get(m.Missing) != nil:
			f.Helped("pass it; or, since it has a default, take it out of `required`")
		default:
			f.Helped("add it to the launch")
		}
	}
}

func (p *Pass) checkDefaults() {
	defaults, schema := p.Blueprint.DefaultInitCtx, p.Blueprint.LaunchSchema
	if defaults == nil || defaults.Kind == syntax.Null || !schema.Usable() {
		return
	}
	// Defaults are only some of a launch's keys, and may have others. An empty list is Lua's empty object.
	partial := defaults.Kind == syntax.Object || defaults.Kind == syntax.Array && len(defaults.Children) == 0
	for _, m := range p.mismatches(defaults, "`default_init_ctx`") {
		member := m.At
		for member != defaults && member.Parent() != defaults {
			member = member.Parent()
		}
		if partial && (m.At == defaults || m.At == member && m.InKey || schema.Type().Member(member.Key).Src == nil) {
			continue
		}
		f := p.reportMisfit(m, "the default of "+shownPart(defaults, m.At))
		if m.Meant == "" {
			f.Helped("give it a default that fits, or let the `launch_schema` allow this one")
		}
	}
}

// mismatches validates a value against the launch_schema. If that is too costly, it says so and finds none.
func (p *Pass) mismatches(value *syntax.Node, called string) []contract.Mismatch {
	schema := p.Blueprint.LaunchSchema
	found, err := schema.Validate(value)
	if err != nil {
		p.ReportKey(schema.Source(), "%s was not checked against this schema: %v", called, err).
			Helped("give each variant a key with a `const` of its own, and keep the recursion in one of them")
	}
	return found
}

func (p *Pass) reportMisfit(m contract.Mismatch, subject string) *Finding {
	return p.reportPart(m.At, m.InKey, m.Meant, subject+" "+m.Message).Relate(m.Keyword, "the `launch_schema` says so here")
}

// shownPart names a part of a ctx by its path. No path leads into a list, so an item is told by its number.
func shownPart(ctx, part *syntax.Node) string {
	var keys []string
	for n := part; n != ctx; n = n.Parent() {
		list := n.Parent()
		if list.Kind != syntax.Array {
			keys = append(keys, n.Key)
			continue
		}
		slices.Reverse(keys)
		item := "item " + strconv.Itoa(slices.Index(list.Children, n)+1)
		if keys != nil {
			item += ", key " + syntax.Quote(strings.Join(keys, "."))
		}
		return shownPart(ctx, list) + " (" + item + ")"
	}
	slices.Reverse(keys)
	return shownPath(blueprint.Path{Keys: keys})
}
