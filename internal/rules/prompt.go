package rules

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/bpc/bpc/analysis/dataflow"
	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/near"
	"github.com/bpc/bpc/internal/syntax"
)

func promptExample(variable string) Example {
	return operatorExample.with("in: {op: path, at: $.issue}", "in: {op: lit, value: {issue: Login fails}}").
		with("    runner:", "    profile: {system_prompt: \"Plan a fix for {{ "+variable+" }}.\"}\n    runner:")
}

var promptVariableUndefined = &Rule{
	Name: "prompt-variable-undefined", Category: Correctness,
	Summary: "A prompt uses a `{{ variable }}` that a step's input certainly lacks.",
	Why: "The prompt of an `operator` agent, or of a `subprocess` agent with a template, is rendered at each dispatch, and an " +
		"undefined variable fails the step. The variables are the keys of the step's input if that is an object, and otherwise " +
		"just `directive`. Prompts with `{% %}` blocks or filters are not judged.",
	Bad:  promptExample("ticket"),
	Good: promptExample("issue"),
	Check: func(p *Pass) {
		templated := map[*blueprint.Agent]bool{}
		for _, c := range p.commands {
			templated[c.agent] = true
		}
		// A variable leaves its agent's list once it is reported.
		pending := make(memo[*blueprint.Agent, []placeholder], len(p.Blueprint.Agents))
		for _, d := range p.dispatches {
			a := d.agent
			if a == nil || a.Kind != blueprint.AgentOperator && !templated[a] {
				continue
			}
			variables := pending.get(a, func() []placeholder { return plainVariables(promptOf(a).String()) })
			if len(variables) == 0 {
				continue
			}
			if given, known := p.promptScope(d, variables); known {
				pending[a] = p.reportUndefined(d, variables, given)
			}
		}
	},
}

// reportUndefined returns the variables that are given.
func (p *Pass) reportUndefined(d dispatch, variables []placeholder, given []string) []placeholder {
	isGiven, index := make(map[string]bool, len(given)), near.NewIndex(given)
	for _, name := range given {
		isGiven[name] = true
	}
	prompt := promptOf(d.agent).Src
	return slices.DeleteFunc(variables, func(v placeholder) bool {
		if isGiven[v.name] {
			return false
		}
		f := p.ReportWithin(prompt, v.from, v.to, "the input of step %s has no %s, so its prompt fails to render", syntax.Quote(d.Ref.Text), syntax.Quote(v.name)).
			Relate(d.In.Source(), "the input").About(d.agent).Helped("pass an object with the key %s as the input", syntax.Quote(v.name))
		if meant, ok := index.Suggest(v.name); ok && plainVariable().MatchString(meant) {
			f.suggestWithin(prompt, v.from, v.to, meant)
		} else if len(given) > 0 {
			f.Helped("%s, or use %s", f.Help, syntax.QuoteList(given, "or"))
		}
		return true
	})
}

var onlyDirective = []string{"directive"}

// promptScope returns the variables that a step may give its agent's prompt. Of those wanted, it certainly gives no others.
func (p *Pass) promptScope(d dispatch, wanted []placeholder) (variables []string, known bool) {
	switch in := d.In.(type) {
	case *blueprint.Lit:
		return literalScope(in.Value)
	case *blueprint.PathExpr:
		return flowScope(p.Flow.At(in), in.Path, wanted)
	case *blueprint.Binary, *blueprint.Unary, *blueprint.Logic:
		return onlyDirective, true
	}
	return nil, false
}

// flowScope is promptScope for an input that is read from the ctx.
func flowScope(scope dataflow.Scope, path blueprint.Path, wanted []placeholder) (variables []string, known bool) {
	fact := scope.Lookup(path)
	mayHave := func(key string) bool { return scope.Lookup(path.Child(key)).Presence != dataflow.Unset }
	if !scope.Reached() || fact.Presence != dataflow.Set || fact.Kinds == nil {
		return nil, false
	}
	// Listing the keys is dear, and needed only for a report.
	if !slices.ContainsFunc(wanted, func(v placeholder) bool { return !mayHave(v.name) }) && !fact.Verdict {
		return nil, false
	}
	if slices.ContainsFunc(fact.Kinds, func(kind blueprint.ValueKind) bool { return kind != syntax.Object }) {
		variables = append(variables, onlyDirective...)
	}
	switch {
	case fact.Verdict && !slices.Contains(fact.Kinds, syntax.Object):
		variables = append(variables, "out", "parts") // if the agent also submits parts
	case fact.Values != nil:
		for _, value := range fact.Values {
			given, known := literalScope(value)
			if !known {
				return nil, false
			}
			variables = append(variables, given...)
		}
	case !slices.Contains(fact.Kinds, syntax.Object):
	case mayHave("$step_meta"):
		return nil, false
	default:
		for _, child := range scope.Children(path) {
			variables = append(variables, child.Path.Keys[len(path.Keys)])
		}
		for _, v := range wanted {
			if mayHave(v.name) {
				variables = append(variables, v.name)
			}
		}
	}
	slices.Sort(variables)
	return slices.Compact(variables), true
}

func literalScope(input *syntax.Node) (variables []string, known bool) {
	enveloped := input.Get("$step_meta") != nil
	switch inner := input.Get("$in"); {
	case inner != nil && !enveloped:
		return nil, false // a mistake of its own
	case inner != nil:
		input, enveloped = inner, false
	}
	if input.Kind != syntax.Object || enveloped && len(input.Children) == 1 {
		return onlyDirective, true
	}
	for _, member := range input.Children {
		if !enveloped || member.Key != "$step_meta" {
			variables = append(variables, member.Key)
		}
	}
	return variables, true
}

var plainVariable = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[-+]?\s*([A-Za-z_]\w*)(?:\.\w+)*\s*[-+]?$`) })

// templateWords look like variables, but MiniJinja defines them.
var templateWords = []string{"true", "false", "none", "True", "False", "None", "range", "dict", "debug", "namespace", "self"}

// plainVariables returns the first use of each variable that a template prints as it is.
// It returns none for a template that could define or default one.
func plainVariables(template string) []placeholder {
	if !strings.Contains(template, "{{") || strings.Contains(template, "{%") {
		return nil
	}
	var variables []placeholder
	seen := map[string]bool{}
	for at := 0; at+1 < len(template); at++ {
		opener := template[at : at+2]
		if opener != "{{" && opener != "{#" {
			continue
		}
		inside, _, closed := strings.Cut(template[at+2:], strings.Replace(opener[1:], "{", "}", 1)+"}")
		if !closed || opener == "{{" && strings.ContainsAny(inside, `|"'{`) {
			return nil
		}
		if match := plainVariable().FindStringSubmatchIndex(inside); match != nil && opener == "{{" {
			if name := inside[match[2]:match[3]]; !seen[name] && !slices.Contains(templateWords, name) {
				seen[name] = true
				variables = append(variables, placeholder{name, at + 2 + match[2], at + 2 + match[3]})
			}
		}
		at += len(inside) + 3
	}
	return variables
}
