package mcp

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/bpc/bpc/internal/changes"
	"github.com/bpc/bpc/internal/command"
	"github.com/bpc/bpc/internal/fix"
	"github.com/bpc/bpc/internal/project"
	"github.com/bpc/bpc/internal/report"
	"github.com/bpc/bpc/internal/suite"
)

// The tools in this file take a folder too.

// A checking is a check whose fixes are yet to be reviewed or applied.
type checking struct {
	*command.Fixer
	project *project.Project
	checked []*project.Checked
}

func (s *server) startCheck(ctx context.Context, about subject) (*checking, error) {
	p, path, err := s.open(about, s.options)
	if err != nil {
		return nil, err
	}
	targets, err := p.Select(ctx, []string{path}, false)
	if err != nil {
		return nil, err
	}
	if len(targets) == 0 {
		return nil, fmt.Errorf("no Blueprint found in %s; name one NAME.bp.yaml, NAME.bp.json or NAME.bp.lua", path)
	}
	if about.Text == nil {
		targets = suite.WithTests(p, targets)
	}
	fixer := command.NewFixer(p, targets)
	checked, err := p.Check(ctx, targets, fixer.Hooks())
	return &checking{fixer, p, checked}, err
}

// result words the check. done goes before the count of what was found, and changed before the diagnostics.
func (c *checking) result(done, changed string) (*result, error) {
	r := c.project.Report(c.checked)
	checked, found := r.Counts(report.Style{})
	if err := firstError(r); checked == "" && err != nil {
		return nil, err
	} else if checked == "" { // a report leaves out a bpc.yaml with no mistakes
		checked, found = "1 file", "no problems"
	}
	var text strings.Builder
	fmt.Fprintf(&text, "Checked %s: %s%s.\n%s\n%s", checked, done, found, unchecked(r), changed)
	report.Formats["text"](&text, r)
	for _, file := range c.checked {
		text.WriteString(printed(file.Printed))
	}
	return &result{value: r, text: text.String()}, nil
}

func (s *server) check(ctx context.Context, args subject) (*result, error) {
	c, err := s.startCheck(ctx, args)
	if err == nil {
		err = c.Review(ctx, c.checked)
	}
	if err != nil {
		return nil, err
	}
	return c.result("", "")
}

type fixArguments struct {
	subject
	Unsafe bool `json:"unsafe,omitempty" jsonschema:"Also apply the fixes that guess at what was meant, such as a similar name."`
}

type fixedFile struct {
	File string `json:"file"`
	Text string `json:"text"`
}

func (s *server) fix(ctx context.Context, args fixArguments) (*result, error) {
	c, err := s.startCheck(ctx, args.subject)
	if err != nil {
		return nil, err
	}
	files, patch := []fixedFile{}, new(strings.Builder)
	count, err := c.Fix(ctx, c.checked, fix.Options{Unsafe: args.Unsafe}, func(changes []fix.Change) map[string]bool {
		for _, change := range changes {
			name := change.File.Name
			files = append(files, fixedFile{name, change.Text})
			fmt.Fprintf(patch, "Not saved yet:\n%s\n", udiff.Unified(report.Plain(name), report.Plain(name), change.File.Text, change.Text))
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	r, err := c.result(fmt.Sprintf("would fix %d, leaving ", count), patch.String())
	if err == nil {
		r.extra = map[string]any{"fixed": count, "files": files}
	}
	return r, err
}

type testArguments struct {
	subject
	Coverage bool `json:"coverage,omitempty" jsonschema:"Also say which steps and arms no case reaches."`
}

func (s *server) test(ctx context.Context, args testArguments) (*result, error) {
	p, path, err := s.open(args.subject, s.options)
	if err != nil {
		return nil, err
	}
	out, err := suite.Run(ctx, p, []string{path}, suite.Options{Coverage: args.Coverage})
	if errors.Is(err, suite.ErrNoTests) {
		return nil, fmt.Errorf("%w for %s; NAME.bptest.yaml tests the Blueprint NAME.bp.* beside it, "+
			"and the topic \"bptest\" explains it", err, path)
	} else if err != nil {
		return nil, err
	}
	summary := out.Summary()
	if err := firstError(out.Problems()); err != nil && summary.Passed+summary.Failed == 0 {
		return nil, err
	}
	var text strings.Builder
	fmt.Fprintf(&text, "%s\n%s\n", summary.Sentence(report.Style{}), unchecked(out.Problems()))
	out.Write(&text, "text")
	return &result{value: out.Tests, text: text.String() + printed(out.Printed)}, nil
}

type diffArguments struct {
	subject
	Old     string `json:"old,omitempty" jsonschema:"The saved file or folder to compare with."`
	Against string `json:"against,omitempty" jsonschema:"In place of old: the git revision to compare with, such as HEAD."`
}

func (s *server) diff(ctx context.Context, args diffArguments) (*result, error) {
	p, path, err := s.open(args.subject, s.options)
	var found *report.Changes
	switch {
	case err != nil:
	case (args.Old == "") == (args.Against == ""):
		err = errors.New("give either old or against")
	case args.Against != "":
		found, err = changes.Against(ctx, p, args.Against, []string{path}, nil)
	case args.Text != nil && p.Resolve(args.Old) == p.Resolve(path):
		err = errors.New("text stands for the file old, so both sides are the same; give another filename in its folder")
	default:
		if err = s.admit(args.Old); err == nil {
			found, err = changes.Between(ctx, p, args.Old, path, nil)
		}
	}
	if err != nil {
		return nil, err
	}
	var text strings.Builder
	fmt.Fprintf(&text, "%s\n%s\n", found.Summary().Sentence(report.Style{}), unchecked(found.Problems))
	found.Write(&text, "text")
	return &result{value: found, text: text.String()}, nil
}

func firstError(r *report.Report) error {
	for _, f := range r.Files {
		if f.Err != nil {
			return f.Err
		}
	}
	return nil
}

// unchecked has a line for each file that could not be checked.
func unchecked(r *report.Report) string {
	var lines strings.Builder
	for _, f := range r.Files {
		if f.Err != nil {
			fmt.Fprintln(&lines, report.Plain(fmt.Sprintf("Not checked: %s: %v", f.Name, f.Err)))
		}
	}
	return lines.String()
}
