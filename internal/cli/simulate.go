package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/compiler"
	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/near"
	"github.com/bpc/bpc/internal/report"
	"github.com/bpc/bpc/internal/simulate"
)

// A reply is one --answer or --fail, as typed.
type reply struct {
	text  string
	fails bool
}

func (a *app) simulateCommand() *cobra.Command {
	var format string
	var replies []reply
	cmd := &cobra.Command{
		Use:   "simulate FILE",
		Short: "Run the flow with made-up answers in place of agents",
		Long: "Run the flow as the engine would, with no agent, subprocess or network, and print the trace and the final ctx.\n\n" +
			"An agent with no --answer gives its first verdict value, or a placeholder. Repeat --answer and --fail\n" +
			"for an agent's later calls; the last one stays.",
		Example: "  bpc simulate review.bp.yaml --init-ctx launch.json --answer reviewer=BLOCKED --answer reviewer=PASS",
		Args:    oneArgument,
		RunE: func(cmd *cobra.Command, args []string) error {
			c, err := a.compileAccepted(cmd.Context(), args[0])
			if err != nil {
				return err
			}
			answers, err := answersOf(replies, c.Blueprint.AgentsByName())
			if err != nil {
				return err
			}
			return a.showRun(c, simulate.New(c.Blueprint).Play(cmd.Context(), &simulate.Run{Launch: c.options.Launch, Answers: answers}, simulate.Options{}), format)
		},
	}
	a.addSharedFlags(cmd)
	addFormatFlag(cmd, &format, "text", "json")
	cmd.Flags().Func("answer", "what an agent answers, as `AGENT=VALUE` (JSON, else text)", func(text string) error {
		if !strings.Contains(text, "=") {
			return errors.New("write it as AGENT=VALUE")
		}
		replies = append(replies, reply{text: text})
		return nil
	})
	cmd.Flags().Func("fail", "make a call of `AGENT` fail", func(agent string) error {
		replies = append(replies, reply{text: agent, fails: true})
		return nil
	})
	return cmd
}

func answersOf(replies []reply, agents map[string]*blueprint.Agent) (map[string][]simulate.Answer, error) {
	answers := map[string][]simulate.Answer{}
	for _, r := range replies {
		name, text := r.split(agents)
		if agents[name] == nil {
			if meant, ok := near.Suggest(name, slices.Sorted(maps.Keys(agents))); ok {
				return nil, fmt.Errorf("the Blueprint has no agent %q; did you mean %q?", name, meant)
			}
			return nil, fmt.Errorf("the Blueprint has no agent %q", name)
		}
		var answer simulate.Answer
		switch {
		case r.fails:
			answer.Outcome = simulate.Fails
		case json.Valid([]byte(text)):
			var problems []diag.Diagnostic
			if answer.Value, problems = compiler.ReadValue("answer.json", []byte(text)); answer.Value == nil {
				return nil, fmt.Errorf("the answer of %q: %s", name, problems[0].Message)
			}
		default:
			answer = simulate.Text(strings.ToValidUTF8(text, "\uFFFD"))
		}
		answers[name] = append(answers[name], answer)
	}
	return answers, nil
}

// split cuts at the first `=` that ends an agent's name, since a name may hold one too.
func (r reply) split(agents map[string]*blueprint.Agent) (name, answer string) {
	if r.fails {
		return r.text, ""
	}
	for i, c := range r.text {
		if c == '=' && agents[r.text[:i]] != nil {
			return r.text[:i], r.text[i+1:]
		}
	}
	name, answer, _ = strings.Cut(r.text, "=")
	return name, answer
}

func (a *app) showRun(c *compiled, run *simulate.Result, format string) error {
	var failure diag.Diagnostic
	if run.Failure != nil {
		failure = run.Failure.Diagnostic()
	}
	// The failure tells what a warning at its place foresaw.
	a.diagnose(slices.DeleteFunc(c.Diagnostics, func(d diag.Diagnostic) bool { return d.Span == failure.Span }))
	if format == "json" {
		report.JSON(a.stdout, newJSONRun(run))
	} else {
		a.printRun(run)
	}
	if run.Failure == nil {
		return c.outcome
	}
	_, _ = a.stderr.Flush(), a.stdout.Flush() // the failure belongs below the trace; Main reports an error
	a.diagnose([]diag.Diagnostic{failure})
	return errFound
}
