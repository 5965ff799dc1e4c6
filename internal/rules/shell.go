package rules

import (
	"path"
	"slices"
	"strings"

	"github.com/bpc/bpc/blueprint"
)

var shellInjection = &Rule{
	Name: "shell-injection", Category: Suspicious,
	Summary: "`{prompt}` or `{system}` stands inside the script of `sh -c` or the like.",
	Why: "The engine pastes the text in with no quoting, so a quote or a `$(…)` in an agent's answer or in a launch's input is " +
		"run as code. Pass the text through `stdin`, through `env`, or as an argument after the script.",
	Examples: func() (bad, good Example) {
		return commandExample("", `argv: [sh, -c, "llm '{prompt}' | tee plan.md"]`),
			commandExample("", "argv: [sh, -c, 'llm \"$TASK\" | tee plan.md']\nenv: {TASK: \"{prompt}\"}")
	},
	Check: func(p *Pass) {
		var uses memo[*blueprint.Subprocess, *use]
		for _, c := range p.commands {
			if c.template == nil || c.template.Unknown("argv") {
				continue
			}
			u := uses.get(c.template, func() *use { return firstUse(scriptOf(c.template.Argv), "prompt", "system") })
			if u != nil {
				p.ReportWithin(u.in.Src, u.from, u.to, "`{%s}` is pasted into a script, so whatever its text holds is run as code",
					u.name).About(c.agent).
					Helped("put `{%s}` in `stdin` or in an `env` variable, and let the script read it from there", u.name)
			}
		}
	},
}

// scriptOf returns the arguments that an interpreter runs as code. The interpreter may follow a wrapper such as `env`.
func scriptOf(argv []*blueprint.String) []*blueprint.String {
	for i, arg := range argv {
		program := strings.TrimSuffix(strings.ToLower(path.Base(strings.ReplaceAll(arg.Text, `\`, "/"))), ".exe")
		// No interpreter takes more options than this, and the bound keeps the search linear.
		const mostOptions = 32
		var script []*blueprint.String
		rest := argv[i+1:]
		options := rest[:min(len(rest), mostOptions)]
		switch strings.TrimRight(program, "0123456789.") {
		case "sh", "bash", "dash", "ash", "ksh", "zsh", "fish", "csh", "tcsh":
			script = shellScript(options)
		case "python":
			script = flagValue(options, "-c")
		case "node", "perl", "ruby", "lua":
			script = flagValue(options, "-e", "--eval")
		case "cmd", "powershell", "pwsh":
			if at := slices.IndexFunc(options, func(s *blueprint.String) bool {
				return slices.Contains([]string{"/c", "/k", "-c", "-command", "-file", "-f"}, strings.ToLower(s.Text))
			}); at >= 0 && !strings.HasPrefix(strings.ToLower(rest[at].Text), "-f") {
				script = rest[at+1:]
			}
		}
		if len(script) > 0 {
			return script
		}
	}
	return nil
}

// shellScript returns the first operand if `-c` is among the options, alone or as in `-lc`.
func shellScript(args []*blueprint.String) []*blueprint.String {
	inline := false
	for i := 0; i < len(args); i++ {
		switch arg := args[i].Text; {
		case strings.HasPrefix(arg, "--"):
		case strings.HasPrefix(arg, "-"), strings.HasPrefix(arg, "+"):
			inline = inline || strings.Contains(arg, "c")
			if strings.HasSuffix(strings.ToLower(arg), "o") {
				i++ // as in -o pipefail
			}
		case inline:
			return args[i : i+1]
		default:
			return nil
		}
	}
	return nil
}

// flagValue returns the argument after one of flags, if that comes before any operand.
func flagValue(args []*blueprint.String, flags ...string) []*blueprint.String {
	for i := 0; i+1 < len(args) && strings.HasPrefix(args[i].Text, "-"); i++ {
		if slices.Contains(flags, args[i].Text) {
			return args[i+1 : i+2]
		}
	}
	return nil
}
