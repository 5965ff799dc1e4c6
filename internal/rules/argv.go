package rules

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/prompt"
	"github.com/bpc/bpc/internal/symbols"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/syntax/edit"
)

var splitCommand = commandExample("", "argv: [claude, -p]\nstdin: \"{prompt}\"")

var commandInOneString = &Rule{
	Name: "command-in-one-string", Category: Correctness,
	Summary: "`argv[0]` or `spec.program` holds a command together with its arguments.",
	Why: "No shell reads the command, so nothing splits it: the engine looks for a program with that whole name, and the step " +
		"fails to start. Give each argument an item of its own in `argv`, or in `spec.args`. A path with a space in it is not reported.",
	Examples: func() (bad, good Example) {
		return splitCommand.with("[claude, -p]", "[claude -p]"), splitCommand
	},
	Check: func(p *Pass) {
		var reported memo[*blueprint.Subprocess, *Finding]
		for _, c := range p.commands {
			if t := c.template; t != nil && len(t.Argv) > 0 && !t.Unknown("argv") {
				if f := reported.get(t, func() *Finding { return p.checkProgram(c.agent, t.Argv[0].Src, "argv", splitArgv) }); f != nil {
					p.repeat(f, c.agent)
				}
			}
		}
		for _, a := range p.Blueprint.Agents {
			if a.Kind == blueprint.AgentSubprocess && p.runsProgram[a] && a.Spec.Get("program").Is(syntax.String) {
				p.checkProgram(a, a.Spec.Get("program"), "spec.args", splitProgram)
			}
		}
	},
}

// checkProgram returns the finding about a program's name, if there is one.
func (p *Pass) checkProgram(
	a *blueprint.Agent, program *syntax.Node, list string, split func(*syntax.Node, []string) ([]diag.Edit, bool),
) *Finding {
	words := strings.Fields(program.Text)
	if !holdsArguments(words) {
		return nil
	}
	f := p.Report(program, "nothing splits this command, so the engine looks for a program named %s", syntax.Quote(program.Text)).About(a).
		Helped("keep %s here, and make each argument an item of `%s`", syntax.Quote(words[0]), list)
	switch {
	case strings.ContainsAny(program.Text, "|&;<>$`*") || strings.Contains(words[0], "="):
		f.Helped("this needs a shell: run `sh`, with `-c` and the script as items of `%s`, and keep an agent's text out of the script",
			list)
	case !strings.ContainsAny(program.Text, `"'\`):
		if edits, ok := split(program, words); ok {
			f.Guess("split it", edits...)
		}
	}
	return f
}

var commonPrograms = strings.Fields("sh bash zsh env python python3 node deno bun npx npm ruby perl lua uv uvx " +
	"go cargo make git cat claude")

// holdsArguments tells a command line from a path that has spaces.
func holdsArguments(words []string) bool {
	isPath := func(word string) bool { return strings.ContainsAny(word, `/\`) }
	isArgument := func(word string) bool {
		name, _, _ := strings.Cut(strings.TrimLeft(word, "-"), "=")
		return word[0] == '-' && name != "" && unicode.IsLetter(rune(name[0])) && !isPath(name) || word == "{prompt}"
	}
	if len(words) < 2 {
		return false
	}
	name := words[0][strings.LastIndexByte(words[0], '/')+1:]
	return !slices.ContainsFunc(words, isPath) || slices.ContainsFunc(words[1:], isArgument) ||
		slices.Contains(commonPrograms, name) && (name == words[0] || strings.HasSuffix(words[0], "/bin/"+name))
}

// listWith drafts a list of some words, and then of some items.
func listWith(key string, words []string, items []*syntax.Node) edit.Draft {
	list := edit.List(key).Inlined()
	for _, word := range words {
		list.Items = append(list.Items, edit.Str("", word))
	}
	for _, item := range items {
		list.Items = append(list.Items, edit.From("", item))
	}
	return list
}

func splitArgv(first *syntax.Node, words []string) ([]diag.Edit, bool) {
	return edit.Replace(first.Parent(), listWith("argv", words, first.Parent().Children[1:]))
}

func splitProgram(program *syntax.Node, words []string) ([]diag.Edit, bool) {
	spec := program.Parent()
	shortened, editable := edit.String(program, words[0])
	edits, ok := edit.Set(spec, nil, listWith("args", words[1:], cmp.Or(spec.Get("args"), new(syntax.Node)).Children))
	edits = append([]diag.Edit{shortened}, edits...)
	slices.SortStableFunc(edits, func(a, b diag.Edit) int { return a.Span.Start - b.Span.Start })
	return edits, editable && ok
}

var inputNeverPassed = &Rule{
	Name: "input-never-passed", Category: Suspicious, Standing: Pedantic,
	Summary: "A command template has no `{prompt}`, so the command never sees the step's input.",
	Why: "The engine gives a command its input only where the template has `{prompt}`: in `argv`, `stdin`, `env` or `cwd`. " +
		"Nothing is said if the input can arrive through the variables of a prompt that is passed as `{system}` or " +
		"`{system_file}`, or if the step's input is an empty literal. The rule is pedantic because a command may need no input.",
	Examples: func() (bad, good Example) {
		return splitCommand.with("\n    stdin: \"{prompt}\"", ""), splitCommand
	},
	Check: func(p *Pass) {
		if len(p.commands) == 0 {
			return
		}
		given := map[*blueprint.Agent]symbols.Dispatch{}
		for _, d := range slices.Backward(p.dispatches) {
			if in := d.LiteralInput(); in == nil || in.Kind != syntax.Null && (in.Text != "" || len(in.Children) > 0) {
				given[d.Agent] = d
			}
		}
		var uses memo[*blueprint.Subprocess, [2]bool]
		for _, c := range p.commands {
			t, d := c.template, given[c.agent]
			if t == nil || d.Step == nil || len(t.Unread) > 0 || len(t.Argv) == 0 || len(c.overrides.Unread) > 0 {
				continue
			}
			passes := uses.get(t, func() [2]bool {
				list := renderedStrings(t, t.Cwd)
				return [2]bool{mentionsPrompt(list), firstUse(list, "system", "system_file") != nil}
			})
			input, system := passes[0], passes[1]
			if input || system && prompt.HasMarks(c.agent.Prompt().String()) || mentionsPrompt([]*blueprint.String{c.overrides.Cwd}) {
				continue
			}
			f := p.ReportKey(t.Src.Get("argv"), "this command has no `{prompt}`, so it never sees the input of %s",
				writerCalled(d.Step)).About(c.agent).
				Relate(exprPlace(d.In), "this is dropped").
				Helped("pass `{prompt}` as an argument or as `stdin`; or make the step's input an empty literal")
			if edits, ok := edit.Set(t.Src, nil, edit.Str("stdin", "{prompt}")); ok && t.Stdin == nil {
				f.Guess("pass it as `stdin`", edits...)
			}
		}
	},
}

// mentionsPrompt also counts a placeholder that the engine refuses, which may be a misspelling.
func mentionsPrompt(list []*blueprint.String) bool {
	for _, s := range list {
		for h := range braced(s.String()) {
			if h.name == "prompt" || h.isUnknown() {
				return true
			}
		}
	}
	return false
}
