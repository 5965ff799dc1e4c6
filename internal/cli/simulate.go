package cli

import (
	"context"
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
	"github.com/bpc/bpc/internal/command"
	"github.com/bpc/bpc/internal/config"
	"github.com/bpc/bpc/internal/near"
	"github.com/bpc/bpc/internal/project"
	"github.com/bpc/bpc/internal/report"
	"github.com/bpc/bpc/internal/simulate"
	"github.com/bpc/bpc/internal/testfile"
)

// A simulation is one run of `bpc simulate`.
type simulation struct {
	*app
	format, runPath string
	replies         []reply
}

// A reply is one --answer or --fail, as typed.
type reply struct {
	text  string
	fails bool
}

func (a *app) simulateCommand() *cobra.Command {
	s := &simulation{app: a}
	cmd := &cobra.Command{
		Use:   "simulate FILE",
		Short: "Run the flow with made-up answers in place of agents",
		Long: "Run the flow as the engine would, with no agent, subprocess or network, and print the trace and the final ctx.\n\n" +
			"An agent with no answer gives its first verdict value, or a placeholder. Repeat --answer and --fail\n" +
			"for an agent's later calls; the last one stays. A file for --run can say all that and more: see 'bpc schema run'.",
		Example: "  bpc simulate review.bp.yaml --init-ctx launch.json --answer reviewer=BLOCKED --answer reviewer=PASS\n" +
			"  bpc simulate review.bp.yaml --run rejected.yaml",
		Args: oneArgument,
		RunE: func(cmd *cobra.Command, args []string) error { return s.run(cmd.Context(), args[0]) },
	}
	a.addSharedFlags(cmd)
	addFormatFlag(cmd, &s.format, "text", "json")
	cmd.Flags().StringVar(&s.runPath, "run", "", "play the launch and the answers in this JSON or YAML `FILE`; other flags beat it")
	cmd.Flags().Func("answer", "what an agent, an out path or a stage:ID answers, as `AGENT=VALUE` (JSON, else text)",
		func(text string) error {
			if !strings.Contains(text, "=") {
				return errors.New("write it as AGENT=VALUE")
			}
			s.replies = append(s.replies, reply{text: text})
			return nil
		})
	cmd.Flags().Func("fail", "make a call of `AGENT` fail", func(agent string) error {
		s.replies = append(s.replies, reply{text: agent, fails: true})
		return nil
	})
	return cmd
}

func (s *simulation) run(ctx context.Context, path string) error {
	file, err := s.readRun()
	if err != nil {
		return err
	}
	if file.Run.Launch != nil && s.initCtx == "" {
		s.project = s.project.Launched(file.Run.Launch)
	}
	c, err := s.compileAccepted(ctx, path)
	if err != nil {
		return err
	}
	result, misfits, err := command.Play(ctx, c.Blueprint, c.options.Launch,
		file, func(names *simulate.Names) (map[string][]simulate.Answer, error) {
			return s.answers(names, c.Blueprint.AgentsByName())
		})
	if err != nil {
		return err
	}
	c.Diagnostics = append(c.Diagnostics, misfits...)
	if slices.ContainsFunc(misfits, s.fails) {
		c.outcome = errFound
	}
	return s.show(c, result)
}

// readRun reads the file of --run. Without one, it returns a run that says nothing.
func (s *simulation) readRun() (*testfile.RunFile, error) {
	if s.runPath == "" {
		return &testfile.RunFile{Run: new(testfile.Run)}, nil
	}
	src, err := s.read(s.runPath)
	if err != nil {
		return nil, err
	}
	name := s.runPath
	if name == stdin {
		name = project.Unnamed // --stdin-filename names a Blueprint
	}
	file := testfile.ReadRun(name, src, s.project.Files(name))
	if len(file.Problems) > 0 {
		return nil, &config.Error{Diagnostics: file.Problems}
	}
	return file, nil
}

func (s *simulation) answers(names *simulate.Names, agents map[string]*blueprint.Agent) (map[string][]simulate.Answer, error) {
	known := func(name string) bool { return agents[name] != nil || names.Steps(name) != nil }
	answers := map[string][]simulate.Answer{}
	for _, r := range s.replies {
		name, text := r.split(known)
		if !known(name) {
			if meant, ok := near.Suggest(name, append(slices.Sorted(maps.Keys(agents)), names.OfSteps()...)); ok {
				return nil, fmt.Errorf("the Blueprint has no agent or step %q; did you mean %q?", name, meant)
			}
			return nil, fmt.Errorf("the Blueprint has no agent or step %q", name)
		}
		var answer simulate.Answer
		switch {
		case r.fails:
			answer.Outcome = simulate.Fails
		case json.Valid([]byte(text)):
			var problems []diag.Diagnostic
			answer.Value, problems = compiler.ReadValue("answer.json", []byte(text))
			if answer.Value == nil {
				return nil, fmt.Errorf("the answer of %q: %s", name, problems[0].Message)
			}
		default:
			answer = simulate.Text(strings.ToValidUTF8(text, "\uFFFD"))
		}
		name = names.Normal(name)
		answers[name] = append(answers[name], answer)
	}
	return answers, nil
}

// split cuts at the first `=` that ends a known name, since a name may hold one too.
func (r reply) split(known func(string) bool) (name, answer string) {
	if r.fails {
		return r.text, ""
	}
	for i, c := range r.text {
		if c == '=' && known(r.text[:i]) {
			return r.text[:i], r.text[i+1:]
		}
	}
	name, answer, _ = strings.Cut(r.text, "=")
	return name, answer
}

func (s *simulation) show(c *compiled, result *simulate.Result) error {
	var failure diag.Diagnostic
	if result.Failure != nil {
		failure = result.Failure.Diagnostic()
	}
	// The failure tells what a warning at its place foresaw.
	s.diagnose(slices.DeleteFunc(c.Diagnostics, func(d diag.Diagnostic) bool { return d.Span == failure.Span }))
	if played := report.NewSimulation(result); s.format == "json" {
		report.JSON(s.stdout, played)
	} else {
		played.WriteText(s.stdout)
	}
	if result.Failure == nil {
		return c.outcome
	}
	_, _ = s.stderr.Flush(), s.stdout.Flush() // the failure belongs below the trace; Main reports an error
	s.diagnose([]diag.Diagnostic{failure})
	return errFound
}
