package cli

import (
	stdjson "encoding/json"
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
	"github.com/bpc/bpc/internal/phrase"
	"github.com/bpc/bpc/internal/report"
	"github.com/bpc/bpc/internal/simulate"
	"github.com/bpc/bpc/internal/syntax"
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
			c, err := a.compile(cmd.Context(), args[0])
			if err != nil {
				return err
			}
			if c.HasErrors() {
				a.diagnose(c.Diagnostics)
				return errFound
			}
			answers, err := answersOf(replies, c.Blueprint.AgentsByName())
			if err != nil {
				return err
			}
			return a.tellRun(c, simulate.Run(c.Blueprint, simulate.Options{Launch: c.options.Launch, Answers: answers}), format)
		},
	}
	a.addSharedFlags(cmd)
	addFormatFlag(cmd, &format, "text", "json")
	for name, usage := range map[string]string{"answer": "what an agent answers, as `AGENT=VALUE` (JSON, else text)", "fail": "make a call of `AGENT` fail"} {
		cmd.Flags().Func(name, usage, func(text string) error {
			if name == "answer" && !strings.Contains(text, "=") {
				return errors.New("write it as AGENT=VALUE")
			}
			replies = append(replies, reply{text, name == "fail"})
			return nil
		})
	}
	return cmd
}

func answersOf(replies []reply, agents map[string]*blueprint.Agent) (map[string][]*syntax.Node, error) {
	answers := map[string][]*syntax.Node{}
	for _, r := range replies {
		name, text := r.split(agents)
		if agents[name] == nil {
			if meant, ok := near.Suggest(name, slices.Sorted(maps.Keys(agents))); ok {
				return nil, fmt.Errorf("the Blueprint has no agent %q; did you mean %q?", name, meant)
			}
			return nil, fmt.Errorf("the Blueprint has no agent %q", name)
		}
		var answer *syntax.Node
		switch {
		case r.fails:
		case stdjson.Valid([]byte(text)):
			var problems []diag.Diagnostic
			if answer, problems = compiler.ReadValue("answer.json", []byte(text)); answer == nil {
				return nil, fmt.Errorf("the answer of %q: %s", name, problems[0].Message)
			}
		default:
			answer = &syntax.Node{Kind: syntax.String, Text: strings.ToValidUTF8(text, "\uFFFD")}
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

func (a *app) tellRun(c *compiled, run *simulate.Result, format string) error {
	// The failure tells what a warning at its place foresaw.
	a.diagnose(slices.DeleteFunc(c.Diagnostics, func(d diag.Diagnostic) bool {
		return run.Failure != nil && d.Span == run.Failure.Diagnostic().Span
	}))
	if format == "json" {
		report.JSON(a.stdout, newJSONRun(run))
	} else {
		a.printRun(run)
	}
	if run.Failure == nil {
		return c.outcome
	}
	_, _ = a.stderr.Flush(), a.stdout.Flush() // the failure belongs below the trace; Main reports an error
	a.diagnose([]diag.Diagnostic{run.Failure.Diagnostic()})
	return errFound
}

func (a *app) printRun(run *simulate.Result) {
	for _, e := range run.Trace {
		fmt.Fprintln(a.stdout, strings.Repeat("  ", e.Depth)+report.Plain(e.String()))
	}
	if run.Omitted > 0 {
		fmt.Fprintf(a.stdout, "… and %d more\n", run.Omitted)
	}
	if len(run.Trace) > 0 {
		fmt.Fprintln(a.stdout)
	}
	if run.Failure == nil {
		calls := 0
		for _, n := range run.Calls {
			calls += n
		}
		fmt.Fprintf(a.stdout, "The run ends after %s, with this ctx:\n", phrase.Count(calls, "agent call"))
		report.JSON(a.stdout, run.Ctx)
	}
}

type jsonRun struct {
	OK      bool            `json:"ok"`
	Ctx     *simulate.Value `json:"ctx,omitempty"`
	Error   *jsonRunError   `json:"error,omitempty"`
	Calls   map[string]int  `json:"calls"`
	Trace   []jsonEvent     `json:"trace"`
	Omitted int             `json:"omitted,omitempty"`
}

type jsonRunError struct {
	Kind    simulate.FailureKind `json:"kind"`
	Path    string               `json:"path,omitempty"`
	Message string               `json:"message"`
	Pointer string               `json:"pointer"`
	report.JSONPlace
}

type jsonEvent struct {
	Kind    simulate.EventKind `json:"kind"`
	Depth   int                `json:"depth"`
	Pointer string             `json:"pointer"`
	Text    string             `json:"text"`
}

func newJSONRun(run *simulate.Result) jsonRun {
	out := jsonRun{OK: run.Failure == nil, Ctx: run.Ctx, Calls: run.Calls, Trace: []jsonEvent{}, Omitted: run.Omitted}
	if f := run.Failure; f != nil {
		d := f.Diagnostic()
		out.Error = &jsonRunError{f.Kind, f.Path, f.Message, d.Pointer, report.NewJSONPlace(d.Span)}
	}
	for _, e := range run.Trace {
		out.Trace = append(out.Trace, jsonEvent{e.Kind, e.Depth, e.Node.Source().Pointer(), e.String()})
	}
	return out
}
