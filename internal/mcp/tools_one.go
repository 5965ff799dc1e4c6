package mcp

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/command"
	"github.com/bpc/bpc/internal/config"
	"github.com/bpc/bpc/internal/fix"
	"github.com/bpc/bpc/internal/graph"
	"github.com/bpc/bpc/internal/project"
	"github.com/bpc/bpc/internal/report"
	"github.com/bpc/bpc/internal/rules"
	"github.com/bpc/bpc/internal/testfile"
)

// The tools in this file take one Blueprint.

// A tool needs a Blueprint to be free of errors, or only to have been read whole.
func accepted(u *project.Unit) bool { return !u.Result.HasErrors() }
func readable(u *project.Unit) bool { return rules.Hidden(u.Result.Diagnostics) < rules.HidesValue }

// A job is a tool's work on a compiled Blueprint.
type job struct {
	needs func(*project.Unit) bool
	work  func(*project.Unit) (*result, error)
}

func (s *server) withBlueprint(ctx context.Context, about subject, j job) (*result, error) {
	p, path, err := s.open(about, s.options)
	if err != nil {
		return nil, err
	}
	return j.run(ctx, p, path)
}

// run adds the Blueprint's diagnostics to the text of the result and, if some are errors, to its JSON.
func (j job) run(ctx context.Context, p *project.Project, path string) (*result, error) {
	switch {
	case path == ".":
		return nil, errors.New("name one Blueprint: give path, or text with filename")
	case project.IsMarkdown(path):
		return nil, fmt.Errorf("%s is Markdown; name a Blueprint that includes it", path)
	}
	u := p.Compile(ctx, path)
	if u.Err != nil {
		return nil, u.Err
	}
	r, err := &result{value: struct{}{}}, error(nil)
	if j.needs(u) {
		r, err = j.work(u)
	}
	if err != nil {
		return nil, err
	}
	if !accepted(u) || !j.needs(u) {
		// A fix may be called safe only once it was tried.
		reviewed, err := fix.Review(ctx, p, []fix.Checked{fix.From(u)}, fix.Options{})
		if err != nil {
			return nil, err
		}
		r.extra, r.text = map[string]any{"diagnostics": reviewed[0]}, "The Blueprint has errors.\n"+r.text
	}
	r.text += "\n" + shown(u.Result.Diagnostics) + printed(u.Printed)
	return r, nil
}

// printed passes on what scripts printed, as a part of a result's text.
func printed(output string) string {
	var text strings.Builder
	for line := range strings.Lines(output) {
		fmt.Fprintln(&text, "Lua printed:", report.Plain(strings.TrimRight(line, "\r\n")))
	}
	return text.String()
}

func (s *server) build(ctx context.Context, args subject) (*result, error) {
	return s.withBlueprint(ctx, args, job{accepted, func(u *project.Unit) (*result, error) {
		built := compact(u.Result.Value)
		return &result{value: built, whole: true, text: string(built) + "\n"}, nil
	}})
}

func (s *server) inputs(ctx context.Context, args subject) (*result, error) {
	return s.withBlueprint(ctx, args, job{readable, func(u *project.Unit) (*result, error) {
		inputs, text := report.NewInputs(u.Result), new(strings.Builder)
		report.Style{}.Inputs(text, inputs)
		return &result{value: inputs, text: text.String()}, nil
	}})
}

type namesArguments struct {
	subject
	TaskID      *string `json:"task_id,omitempty" jsonschema:"With work_dir or project_root, adds the file of each step's output."`
	WorkDir     *string `json:"work_dir,omitempty" jsonschema:"The launch's work_dir."`
	ProjectRoot *string `json:"project_root,omitempty" jsonschema:"The launch's project_root."`
}

func (s *server) names(ctx context.Context, args namesArguments) (*result, error) {
	options := s.options
	options.WorkDir, options.ProjectRoot = args.WorkDir, args.ProjectRoot
	p, path, err := s.open(args.subject, options)
	if err != nil {
		return nil, err
	}
	return job{readable, func(u *project.Unit) (*result, error) {
		names, refused := report.NewNames(u.Result.Blueprint,
			report.Task{ID: args.TaskID, WorkDir: args.WorkDir, ProjectRoot: args.ProjectRoot})
		r := &result{value: names}
		if refused == nil {
			var text strings.Builder
			report.Style{}.Names(&text, names)
			r.text = text.String()
		} else if names.Error == nil { // no collision: a diagnostic says why there are no names
			r.value = struct{}{}
		}
		return r, nil
	}}.run(ctx, p, path)
}

type graphArguments struct {
	subject
	Format diagramFormat `json:"format,omitempty" jsonschema:"By default mermaid."`
}

func (s *server) graph(ctx context.Context, args graphArguments) (*result, error) {
	return s.withBlueprint(ctx, args.subject, job{readable, func(u *project.Unit) (*result, error) {
		g := graph.New(u.Result.Blueprint, u.Result.Names, u.Result.Diagnostics)
		draw := g.Mermaid
		if args.Format == "dot" {
			draw = g.DOT
		}
		diagram := draw()
		return &result{value: map[string]string{"diagram": diagram}, text: diagram}, nil
	}})
}

type simulateArguments struct {
	subject
	Run object `json:"run,omitempty" jsonschema:"How the run goes, such as {\"launch\": {\"issue\": \"x\"}, \"answers\": {\"reviewer\": [\"BLOCKED\", \"PASS\"], \"tester\": {\"$fail\": \"why\"}}}. A list goes call by call. An agent with no answer gives its first verdict or a placeholder. A witness is a run too."`
}

func (s *server) simulate(ctx context.Context, args simulateArguments) (*result, error) {
	p, path, err := s.open(args.subject, s.options)
	if err != nil {
		return nil, err
	}
	file := &testfile.RunFile{Run: new(testfile.Run)}
	if given(args.Run) {
		file = testfile.ReadRun("<run>.json", args.Run, p.Files(path))
	}
	if len(file.Problems) > 0 {
		return nil, &config.Error{Diagnostics: file.Problems}
	}
	if file.Run.Launch != nil && !given(args.Launch) {
		p = p.Launched(file.Run.Launch)
	}
	return job{accepted, func(u *project.Unit) (*result, error) {
		run, told, err := command.Play(ctx, u.Result.Blueprint, u.Options.Launch, file, nil)
		if err != nil {
			return nil, err
		}
		outcome := "The run ends well.\n"
		if run.Failure != nil {
			failure := run.Failure.Diagnostic()
			outcome = "The run fails.\n" + shown([]diag.Diagnostic{failure})
			// The failure tells what a warning at its place foresaw.
			u.Result.Diagnostics = slices.DeleteFunc(u.Result.Diagnostics, func(d diag.Diagnostic) bool { return d.Span == failure.Span })
		}
		played, text := report.NewSimulation(run), new(strings.Builder)
		played.WriteText(text)
		return &result{value: played, text: outcome + shown(told) + text.String()}, nil
	}}.run(ctx, p, path)
}
