package rules

import (
	"slices"
	"strings"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/decode"
	"github.com/bpc/bpc/internal/near"
	"github.com/bpc/bpc/internal/shape"
	"github.com/bpc/bpc/internal/syntax"
)

// A command is a subprocess agent and the template that it runs.
type command struct {
	agent *blueprint.Agent
	// name is the runner's `template`; nil for a template in `hints`.
	name *blueprint.String
	// template is nil if it is not declared, or could not be read.
	template  *blueprint.Subprocess
	overrides *blueprint.Overrides
	// misfits are the faults in the shape of a template in `hints`.
	misfits []diag.Diagnostic
}

// findCommands sorts the subprocess agents into those that run a template and those that run `spec.program`.
func (p *Pass) findCommands() {
	b := p.Blueprint
	hints := make(map[string]*syntax.Node, len(b.Hints.PerAgent))
	hintsUnknown := b.Unknown("hints") || b.Hints.Unknown("per_agent")
	for _, hint := range b.Hints.PerAgent {
		hints[hint.Key] = hint
	}
	p.runsProgram = map[*blueprint.Agent]bool{}
	for _, a := range b.Agents {
		if a.Kind != blueprint.AgentSubprocess {
			continue
		}
		bound, hint := p.bindingOf(a), hints[a.Name.String()]
		switch {
		case bound.unknown:
		case bound.backend() == blueprint.BackendSubprocess:
			if name := bound.runner.Template; name != nil {
				p.commands = append(p.commands,
					command{agent: a, name: name, template: p.templates.Get(name.Text), overrides: &bound.runner.Overrides})
			}
		case hint.Get("subprocess_template") != nil:
			p.commands = append(p.commands, p.hintedCommand(a, hint))
		case !hintsUnknown && (hint == nil || syntax.Whole(hint)):
			p.runsProgram[a] = true
		}
	}
}

func (p *Pass) hintedCommand(a *blueprint.Agent, hint *syntax.Node) command {
	c := command{agent: a, overrides: new(blueprint.Overrides)}
	c.template, c.misfits = decode.Subprocess(hint.Get("subprocess_template"), p.Engine)
	if n := hint.Get("subprocess_overrides"); n != nil {
		overrides, misfits := decode.Overrides(n, p.Engine)
		c.misfits = append(c.misfits, misfits...)
		if overrides != nil {
			c.overrides = overrides
		} else {
			c.overrides = &blueprint.Overrides{Part: blueprint.Part{Src: n, Unread: []string{"*"}}}
		}
	}
	return c
}

// checkCommands reports each fault once, however many agents share the template or the runner.
func (p *Pass) checkCommands() {
	templates, runners := map[*blueprint.Subprocess]bool{nil: true}, map[*blueprint.Overrides]bool{}
	for _, c := range p.commands {
		for _, d := range c.misfits {
			d.Rule = p.rule.Name
			p.add(nil, d).About(c.agent)
		}
		if !templates[c.template] {
			templates[c.template] = true
			p.checkTemplate(c.template)
		}
		if runners[c.overrides] {
			continue
		}
		runners[c.overrides] = true
		p.checkPlaceholders(c.overrides.Cwd)
		if c.name != nil && p.templates.Lacks(c.name.Text) {
			p.templates.advise(p.Report(c.name.Src, "no entry of `subprocesses` is named %s", syntax.Quote(c.name.Text)), c.name.Src)
		}
	}
}

func (p *Pass) checkTemplate(t *blueprint.Subprocess) {
	if len(t.Argv) == 0 && !t.Unknown("argv") {
		p.Report(t.Src.Get("argv"), "`argv` is empty, so there is no command to run").Helped("list the program, and then its arguments")
	}
	for _, s := range renderedStrings(t, t.Cwd) {
		p.checkPlaceholders(s)
	}
	if t.TimeoutMS != nil && *t.TimeoutMS == 0 {
		p.Report(t.Src.Get("timeout_ms"), "`timeout_ms` is 0, so the command could never finish").
			Helped("write 1 or more, or leave the key out")
	}
	if t.StreamMode != nil && t.Output != nil {
		p.ReportKey(t.StreamMode.Src, "a template cannot have both `stream_mode` and `output`").
			Relate(t.Output.Src, "this reads the whole output at once").Helped("remove one of them")
	} else if t.StreamMode != nil {
		p.checkStreamMode(t.StreamMode.Src)
	}
	if t.Output != nil {
		p.checkOutput(t.Output)
	}
}

// renderedStrings are those in which a spawn fills in placeholders.
func renderedStrings(t *blueprint.Subprocess, cwd *blueprint.String) []*blueprint.String {
	return slices.DeleteFunc(slices.Concat(t.Argv, t.Env, []*blueprint.String{t.Stdin, cwd}), func(s *blueprint.String) bool {
		return s == nil
	})
}

var streamModes = shape.Texts(shape.Spec("subprocess").Child("stream_mode").Enum)

func (p *Pass) checkStreamMode(n *syntax.Node) {
	if n.Is(syntax.String) && !slices.Contains(streamModes, n.Text) {
		p.Report(n, "%s is not a `stream_mode`", syntax.Quote(n.Text)).
			Helped("write %s, or leave the key out to read the output whole", syntax.QuoteList(streamModes, "or")).
			suggestAmong(n, streamModes...)
	}
}

func (p *Pass) checkOutput(out *blueprint.SubprocessOutput) {
	if s := out.Format; s != nil && s.Text != "json" {
		p.Report(s.Src, "`output.format` is %s, but the only format is \"json\"", syntax.Quote(s.Text)).
			Helped("write \"json\", or leave the key out").suggestAmong(s.Src, "json")
	}
	if s := out.ResultPtr; s != nil && !strings.HasPrefix(s.Text, "/") {
		p.Report(s.Src, "`output.result_ptr` is %s, which is not a JSON pointer", syntax.Quote(s.Text)).suggestPointer(s.Src)
	}
	if s := out.OKFrom; s != nil && s.Text != "exit_code" && !strings.HasPrefix(s.Text, "/") {
		f := p.Report(s.Src, "`output.ok_from` is %s, which is neither \"exit_code\" nor a JSON pointer", syntax.Quote(s.Text))
		if len(f.suggestAmong(s.Src, "exit_code").Help) == 0 {
			f.suggestPointer(s.Src)
		}
	}
}

// suggestPointer offers the pointer for what was written as a key or a ctx path.
func (f *Finding) suggestPointer(n *syntax.Node) {
	keys := strings.TrimLeft(n.Text, "$.")
	if keys == "" || strings.ContainsAny(keys, "[#~") {
		f.Helped("a pointer starts with `/`, as in \"/result\"")
		return
	}
	pointer := "/" + strings.ReplaceAll(keys, ".", "/")
	f.Helped("a pointer starts with `/`: did you mean %s?", syntax.Quote(pointer)).guessText(n, pointer)
}

var commandPlaceholders = []string{"system", "system_file", "prompt", "model", "tools_csv", "work_dir", "task_id", "attempt"}

// isUnknown reports whether the engine takes h for a placeholder, and has none of that name.
func (h placeholder) isUnknown() bool {
	return h.name != "" && strings.Trim(h.name, "abcdefghijklmnopqrstuvwxyz_") == "" && !slices.Contains(commandPlaceholders, h.name)
}

func (p *Pass) checkPlaceholders(s *blueprint.String) {
	for h := range braced(s.String()) {
		if !h.isUnknown() {
			continue
		}
		f := p.ReportWithin(s.Src, h.from, h.to, "%s is not a placeholder that the engine fills in", syntax.Quote(s.Text[h.from:h.to]))
		if strings.HasSuffix(s.Text[:h.from], "$") {
			f.Helped("the engine reads a shell's `${name}` as its own: drop the braces, or use an upper-case name")
		} else if meant, ok := near.Suggest(h.name, commandPlaceholders); ok {
			f.suggestWithin(s.Src, h.from, h.to, "{"+meant+"}")
		} else {
			f.Helped("the placeholders are `{%s}`", strings.Join(commandPlaceholders, "}`, `{"))
		}
	}
}
