package changes

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/bpc/bpc/analysis/dataflow"
	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/contract"
	"github.com/bpc/bpc/internal/report"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/types"
)

var launchSchemaKeys = []string{"hints", "global", contract.LaunchKey}

func pathText(keys []string) string { return blueprint.Path{Keys: keys}.String() }

// needs has how much the old flow depends on each path of its launch, and so on the objects that hold it.
type needs map[string]dataflow.Need

func needsOf(inputs []dataflow.Input) needs {
	byPath := needs{}
	for _, in := range inputs {
		for length := len(in.Path.Keys); length > 0; length-- {
			path := pathText(in.Path.Keys[:length])
			if known, ok := byPath[path]; !ok || in.Need < known {
				byPath[path] = in.Need
			}
		}
	}
	return byPath
}

// hadToPass reports whether a launch of the old version had to pass a path for every run or, with need Conditional, for some.
func (c *comparison) hadToPass(before needs, keys []string, need dataflow.Need) bool {
	known, read := before[pathText(keys)]
	return read && known <= need || c.old.LaunchSchema.Type().At(keys...).Presence == types.Required
}

// inputs tells the paths that a launch must now pass, and returns the index in c.found of each.
func (c *comparison) inputs() map[string]int {
	before, told := needsOf(c.old.Compiled.Flow.Inputs()), map[string]int{}
	index := c.indexEdits()
	for _, in := range c.new.Compiled.Flow.Inputs() {
		keys := in.Path.Keys
		if len(keys) == 0 || c.hadToPass(before, keys, min(in.Need, dataflow.Conditional)) {
			continue
		}
		path, reader := pathText(keys), index.nodes[in.Readers[0].Node]
		var message string
		switch {
		case in.Need == dataflow.Required && c.hadToPass(before, keys, dataflow.Conditional):
			message = fmt.Sprintf("every run now needs %s from the launch, which only some did", code(path))
		case in.Need == dataflow.Required:
			message = fmt.Sprintf("a launch must now pass %s, which %s reads", code(path), c.new.called(reader))
		case in.Need == dataflow.Conditional:
			message = fmt.Sprintf("some runs now need %s from the launch, which %s reads", code(path), c.new.called(reader))
		case in.Need == dataflow.Defaulted && c.hadToPass(before, keys[:1], dataflow.Conditional):
			message = fmt.Sprintf("a launch must now pass %s: it has a default, but the launch's %s replaces that",
				code(path), code(pathText(keys[:1])))
		default:
			continue
		}
		causes := slices.Concat(index.writers(keys), c.settingsUnder(slices.Concat([]string{"default_init_ctx"}, keys)...))
		for _, r := range in.Readers {
			causes = append(causes, index.readers[r.Node]...)
		}
		if declared := c.new.LaunchSchema.Type().At(keys...).Src; declared != nil {
			causes = append(causes, c.settingsAt(declared)...)
		}
		told[path] = len(c.found)
		c.tell(report.Change{
			Kind: inputAdded, Breaking: true, Subject: path, Message: message, Span: syntax.Mark(in.Readers[0].Expr.At),
		}, causes...)
	}
	return told
}

// schema tells what the `launch_schema` now refuses. The paths in added are already told as new inputs.
func (c *comparison) schema(added map[string]int) {
	was, now := c.old.LaunchSchema, c.new.LaunchSchema
	if !was.Usable() || !now.Usable() {
		return
	}
	var before needs
	for _, n := range contract.Narrowings(was, now) {
		if before == nil {
			before = needsOf(c.old.Compiled.Flow.Inputs())
		}
		path := pathText(n.Keys)
		if n.Required && c.hadToPass(before, n.Keys, dataflow.Required) {
			continue
		}
		causes := c.settingsAt(n.At)
		if _, told := added[path]; told && n.Required {
			explain(&c.found[added[path]], causes)
			continue
		}
		where := "as " + code(path)
		switch {
		case n.Inside:
			where = "in " + code(path)
		case len(n.Keys) == 0:
			where = "as a launch"
		}
		message := fmt.Sprintf("the `launch_schema` now refuses %s %s", n.Refused, where)
		if n.Required {
			message = "the `launch_schema` now requires " + code(path)
		} else if n.Unsure {
			message = fmt.Sprintf("bpc cannot tell whether the `launch_schema` still takes all that it did %s: %s", where, n.Refused)
		}
		c.tell(report.Change{
			Kind: inputNarrowed, Breaking: true, Subject: path, Message: message, Span: syntax.Mark(n.At), Undecided: n.Unsure,
		}, causes...)
	}
}

// rootNeed returns where and why a launch must give a folder, or nil if it need not.
func (s *side) rootNeed() (at *blueprint.Value, why string) {
	if s.CheckPolicy.Is("strict") {
		return s.CheckPolicy.Src, "`check_policy` is `strict`"
	}
	templates, hints := byKey(s.Settings.Get("subprocesses")), byKey(s.Settings.Get("hints").Get("per_agent"))
	for _, agent := range s.Description.Agents.Children {
		if s.steps[agent.Key] == nil || agent.Get("kind").Text != string(blueprint.AgentSubprocess) {
			continue
		}
		template, overrides := hints[agent.Key].Get("subprocess_template"), hints[agent.Key].Get("subprocess_overrides")
		if runner, _ := s.runnerOf(agent); runner.Get("template") != nil {
			template, overrides = templates[runner.Get("template").Text], runner.Get("overrides")
		}
		if cwd := overrides.Get("cwd"); cwd.Is(syntax.String) && !strings.Contains(cwd.Text, workDir) {
			continue // the override's cwd stands in for {work_dir}
		}
		for _, part := range []*blueprint.Value{
			template.Get("argv"), template.Get("env"), template.Get("stdin"), cmp.Or(overrides.Get("cwd"), template.Get("cwd")),
		} {
			syntax.Walk(part, func(v *blueprint.Value) bool {
				if at == nil && strings.Contains(v.Text, workDir) {
					at = v
				}
				return at == nil
			})
		}
		if at != nil {
			return at, "the command of agent " + syntax.Quote(agent.Key) + " uses `" + workDir + "`"
		}
	}
	return nil, ""
}

const workDir = "{work_dir}"

func (c *comparison) root() {
	at, why := c.new.rootNeed()
	if at == nil {
		return
	}
	before := needsOf(c.old.Compiled.Flow.Inputs())
	passed := func(key string) bool { return c.hadToPass(before, []string{key}, dataflow.Required) }
	if was, _ := c.old.rootNeed(); was != nil || passed("work_dir") || passed("project_root") {
		return
	}
	var causes []*edit
	if c.new.CheckPolicy.Is("strict") {
		c.restate("check_policy")
	} else {
		causes = c.settingsAt(at)
	}
	message := "a launch must now give `work_dir` or `project_root`, because " + why
	c.tell(report.Change{Kind: rootRequired, Breaking: true, Span: syntax.Mark(at), Message: message}, causes...)
}
