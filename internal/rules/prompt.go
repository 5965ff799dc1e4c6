package rules

import (
	"slices"
	"strings"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/near"
	"github.com/bpc/bpc/internal/prompt"
	"github.com/bpc/bpc/internal/symbols"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/syntax/edit"
	"github.com/bpc/bpc/internal/types"
)

func promptExample(text string) Example {
	return operatorExample.with("in: {op: path, at: $.issue}", "in: {op: lit, value: {issue: Login fails}}").
		with("    runner:", "    profile:\n      system_prompt: |\n        "+text+"\n    runner:")
}

var promptSyntax = &Rule{
	Name: "prompt-syntax", Category: Correctness,
	Summary: "A prompt that the engine renders is not a MiniJinja template.",
	Why: "The prompt of an `operator` agent, or of a `subprocess` agent with a template, is rendered by MiniJinja at each " +
		"dispatch, and a syntax error fails the step. `{{`, `{%` and `{#` start a tag or a comment wherever they stand: in " +
		"JSON, in a shell's `${#list[@]}`, in a code fence. Put such text between `{% raw %}` and `{% endraw %}`, as the unsafe " +
		"fix does. A prompt is rendered alone, so it cannot `include` another template.",
	Examples: func() (bad, good Example) {
		return promptExample(`Plan a fix, and end with {{"done": true}}.`),
			promptExample(`Plan a fix, and end with {% raw %}{{"done": true}}{% endraw %}.`)
	},
	Check: func(p *Pass) {
		for _, a := range p.Blueprint.Agents {
			if template := p.templateOf(a); template != nil && p.isUsed(a) {
				for _, err := range template.Errors {
					p.reportPromptError(a.Prompt().Src, err).About(a)
				}
			}
		}
	},
}

// templateOf returns the agent's prompt if the engine renders it and it has template marks, or else nil.
func (p *Pass) templateOf(a *blueprint.Agent) *prompt.Template {
	if a == nil || a.Kind != blueprint.AgentOperator && a.Kind != blueprint.AgentSubprocess || a.Prompt() == nil {
		return nil
	}
	if p.prompts == nil {
		p.parsePrompts()
	}
	return p.prompts[a]
}

func (p *Pass) parsePrompts() {
	p.prompts = map[*blueprint.Agent]*prompt.Template{}
	var parsed memo[string, *prompt.Template]
	parse := func(a *blueprint.Agent) {
		if text := a.Prompt().String(); prompt.HasMarks(text) {
			p.prompts[a] = parsed.get(text, func() *prompt.Template { return prompt.Parse(text) })
		}
	}
	for _, a := range p.Blueprint.Agents {
		if a.Kind == blueprint.AgentOperator {
			parse(a)
		}
	}
	for _, c := range p.commands {
		parse(c.agent)
	}
}

func (p *Pass) reportPromptError(text *syntax.Node, err prompt.Error) *Finding {
	const raw = "put it between `{% raw %}` and `{% endraw %}`"
	f := p.ReportWithin(text, err.From, err.To, "this prompt fails to render: %s", err.Message).Helped("if this is plain text, %s", raw)
	if err.Help != "" {
		f.Helped("%s; or, %s", err.Help, f.Help)
	}
	// An `endraw` would end the block that is to hold it, so there the opening mark alone is wrapped.
	to := err.To
	if strings.Contains(text.Text[err.From:to], "endraw") {
		to = err.From + len("{%")
	}
	first, last := syntax.Within(text, err.From, err.From+1), syntax.Within(text, to-1, to)
	if edit.Editable(text) && first.Text() == "{" && last.Text() == text.Text[to-1:to] {
		first.End, last.Start = first.Start, last.End
		f.Guess("wrap it in `{% raw %}`", diag.Edit{Span: first, NewText: "{% raw %}"}, diag.Edit{Span: last, NewText: "{% endraw %}"})
	}
	return f
}

var promptVariableUndefined = &Rule{
	Name: "prompt-variable-undefined", Category: Correctness,
	Summary: "A prompt uses a variable, or a key of one, that a step's input certainly lacks.",
	Why: "The prompt of an `operator` agent, or of a `subprocess` agent with a template, is rendered at each dispatch, and an " +
		"undefined variable fails the step. The variables are the keys of the step's input if that is an object, and otherwise " +
		"just `directive`. What the input has is known from literals, from what the flow writes, and from declared launches " +
		"and answers. Guard an optional variable with `x is defined` or `x | default(\"\")`. Neither `{% if x %}` nor " +
		"`x or \"\"` is a guard, and `x.key | default(\"\")` still needs `x`.",
	Examples: func() (bad, good Example) {
		return promptExample("Plan a fix for {{ ticket }}."), promptExample("Plan a fix for {{ issue }}.")
	},
	Check: func(p *Pass) {
		// steps counts an agent's dispatches, and found those that have a miss.
		steps, found := map[*blueprint.Agent]int{}, map[missID]*agentMiss{}
		var order []*agentMiss
		budget := prompt.MaxSteps
		for _, d := range p.dispatches {
			template := p.templateOf(d.Agent)
			if template == nil || budget <= 0 {
				continue
			}
			steps[d.Agent]++
			variables := prompt.Variables(p.inputType(d))
			if variables == nil || variables.Kinds == 0 {
				continue
			}
			for _, miss := range template.Misses(variables, &budget) {
				id := missID{d.Agent, miss.Parent, miss.Name}
				if found[id] == nil {
					found[id] = &agentMiss{Miss: miss, step: d}
					order = append(order, found[id])
				} else if found[id].Conditional && !miss.Conditional {
					found[id].Miss, found[id].step = miss, d
				}
				found[id].steps++
			}
		}
		for _, m := range order {
			// A block may be there for the steps that do pass the variable.
			if !m.Conditional || m.steps == steps[m.step.Agent] && budget > 0 {
				p.reportMiss(m.step, m.Miss)
			}
		}
	},
}

type missID struct {
	agent        *blueprint.Agent
	parent, name string
}

// An agentMiss is a miss at one step of an agent, and how many of its steps have it.
type agentMiss struct {
	prompt.Miss
	step  symbols.Dispatch
	steps int
}

func (p *Pass) reportMiss(d symbols.Dispatch, miss prompt.Miss) {
	text, step, name := d.Agent.Prompt().Src, syntax.Quote(d.Ref.Text), syntax.Quote(miss.Name)
	fails := "so its prompt fails to render"
	if miss.Conditional {
		fails = "so its prompt fails to render whenever it gets here"
	}
	var f *Finding
	switch {
	case miss.Index:
		f = p.ReportWithin(text, miss.From, miss.To, "at step %s, `%s` has no item %s, %s", step, miss.Parent, miss.Name, fails).
			Helped("pass a longer list, or guard this with `is defined`")
	case miss.Parent != "":
		f = p.ReportWithin(text, miss.From, miss.To, "at step %s, `%s` has no %s, %s", step, miss.Parent, name, fails).
			Helped("pass that key, or guard this with `is defined`")
	default:
		f = p.ReportWithin(text, miss.From, miss.To, "the input of step %s has no %s, %s", step, name, fails).
			Helped("pass an object with the key %s as the input", name)
	}
	f.Relate(d.In.Source(), "the input").About(d.Agent)
	if miss.Index {
		return
	}
	others := slices.DeleteFunc(miss.Others(), func(key string) bool { return !prompt.IsName(key) })
	if meant, ok := near.Suggest(miss.Name, others); ok {
		f.suggestWithin(text, miss.From, miss.To, meant)
	} else if strings.HasSuffix(strings.TrimRight(text.Text[:miss.From], " "), "${{") {
		f.Helped("if this `${{ }}` is meant for another tool, put it between `{%% raw %%}` and `{%% endraw %%}`")
	} else if len(others) > 0 {
		f.Helped("%s, or use %s", f.Help, syntax.QuoteList(others, "or"))
	}
}

// inputType returns the type of what a step is given, or nil if that is not known.
func (p *Pass) inputType(d symbols.Dispatch) *types.Type {
	switch in := d.In.(type) {
	case *blueprint.Lit:
		return types.OneOf(in.Value)
	case *blueprint.PathExpr:
		if scope := p.Flow.At(in); scope.Reached() {
			return typeAt(scope, in.Path, 3)
		}
	case *blueprint.Binary, *blueprint.Unary, *blueprint.Logic:
		return types.Of(types.Bool | types.Number)
	}
	return nil
}
