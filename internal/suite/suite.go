// Package suite runs test files: it plays their cases in the simulator, puts their proofs
// to the analysis, and compares their golden files. It writes nothing. With Update it
// returns the new texts, and the results as they are with those.
package suite

import (
	"context"
	"errors"

	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/project"
	"github.com/bpc/bpc/internal/report"
	"github.com/bpc/bpc/internal/simulate"
	"github.com/bpc/bpc/internal/testfile"
	"github.com/bpc/bpc/internal/vfs"
)

// Options say what to do besides running the tests.
type Options struct {
	// Update rewrites golden files and expectations, and starts a test file for each named Blueprint that has none.
	Update bool
	// Coverage works out what no case reaches.
	Coverage bool
}

// An Outcome is the result of Run.
type Outcome struct {
	*report.Tests
	// Updates are the files that Options.Update would change, in order.
	Updates []Update
	// Printed is what the Blueprints' scripts printed.
	Printed string
	// Reads are the golden files and what the test files include. No report should replace one.
	Reads *vfs.Reads
}

// An Update is the new content of a test file or a golden file.
type Update struct {
	// Owner is the test file, for Project.WriteFile.
	Owner, Path string
	// Before is the content that was read, or nil if there was no file.
	Before, After []byte
	// Note is what the author should know of it, or "".
	Note string
}

// ErrNoTests is the error of paths that stand for no test file.
var ErrNoTests = errors.New("no test file found")

// Run runs the test files that some paths stand for: those in a folder, those of a Blueprint, or
// a test file itself. A bad file never stops the others: the only errors are ErrNoTests and ctx's.
func Run(ctx context.Context, p *project.Project, paths []string, opts Options) (*Outcome, error) {
	x := newFinder(p)
	files, err := x.find(ctx, paths, opts.Update)
	if err != nil {
		return nil, err
	}
	if len(files) == 0 {
		return nil, ErrNoTests
	}
	subjects := group(p, files, opts)
	err = project.Each(ctx, len(subjects), func(i int) {
		s := subjects[i]
		if err := project.Guard(s.path, func() error { return s.run(ctx) }); err != nil {
			for _, f := range s.files {
				f.report.Err, f.report.Results, f.updates = err, nil, nil
			}
		}
	})
	if err != nil {
		return nil, err
	}
	out := &Outcome{Tests: &report.Tests{InRepository: project.RepositoryPaths()}, Reads: &x.reads}
	if opts.Coverage {
		out.Coverage = []report.Coverage{}
	}
	for _, f := range files {
		out.Files, out.Updates = append(out.Files, f.report), append(out.Updates, f.updates...)
	}
	for _, s := range subjects {
		out.Printed += s.printed
		if s.coverage != nil {
			out.Coverage = append(out.Coverage, *s.coverage)
		}
	}
	return out, ctx.Err()
}

// A subject is one Blueprint, with the test files that test it. It is compiled once for them all.
type subject struct {
	Options
	project *project.Project
	path    string
	files   []*file

	// These are held only while it runs, so that memory does not grow with the repository.
	unit      *project.Unit
	simulator *simulate.Simulator
	reached   reached

	coverage *report.Coverage
	printed  string
}

// group returns the subjects of the files that could be read, in order of first mention.
func group(p *project.Project, files []*file, opts Options) (subjects []*subject) {
	byPath := map[string]*subject{}
	for _, f := range files {
		if f.blueprint == "" {
			continue
		}
		key := p.Resolve(f.blueprint)
		if byPath[key] == nil {
			byPath[key] = &subject{Options: opts, project: p, path: f.blueprint}
			subjects = append(subjects, byPath[key])
		}
		byPath[key].files = append(byPath[key].files, f)
	}
	return subjects
}

func (s *subject) run(ctx context.Context) error {
	defer func() { s.unit, s.simulator, s.reached = nil, nil, nil }()
	s.unit = s.project.Compile(ctx, s.path)
	if s.unit.Err != nil {
		return s.unit.Err
	}
	s.printed, s.simulator, s.reached = s.unit.Printed, simulate.New(s.unit.Result.Blueprint), reached{}
	// Cases and proofs need a Blueprint that the engine takes. Its errors are told with the first file that has any.
	untold := diag.Errors(s.unit.Result.Diagnostics)
	for _, f := range s.files {
		s.runFile(ctx, f)
		if len(f.Cases)+len(f.Proofs) > 0 {
			f.report.Diagnostics, untold = append(f.report.Diagnostics, untold...), nil
		}
	}
	if s.Coverage && !s.unit.Result.HasErrors() {
		s.coverage = s.cover(ctx)
	}
	return nil
}

func (s *subject) runFile(ctx context.Context, f *file) {
	check := func() []diag.Diagnostic { return f.Check(s.unit.Result.Blueprint, s.unit.Options.Levels) }
	f.report.Diagnostics = check()
	notRun := ""
	switch {
	case diag.HasErrors(f.report.Diagnostics):
		notRun = "the test file has errors"
	case s.unit.Result.HasErrors():
		notRun = "the Blueprint has errors"
	case s.Update && s.updateCases(ctx, f):
		f.report.Diagnostics = check() // again, since the update moved their places
	}
	add := func(result report.TestResult) { f.report.Results = append(f.report.Results, result) }
	if f.Golden != nil {
		add(s.golden(f))
	}
	defaults := f.Defaults.Playable()
	for _, c := range f.Cases {
		result := report.TestResult{Kind: report.CaseTest, Name: c.Name, Span: placeOf(c.Src), Status: report.Failed, NotRun: notRun}
		if notRun == "" {
			s.testCase(ctx, c, defaults, &result)
		}
		add(result)
	}
	for _, proof := range f.Proofs {
		result := report.TestResult{
			Kind: report.ProofTest, Name: proof.Name, Span: placeOf(proof.Src), Status: report.Undecided, NotRun: notRun,
		}
		if notRun == "" {
			s.prove(ctx, f, proof, &result)
		}
		add(result)
	}
}

// A file is a test file on its way through a run.
type file struct {
	// File is nil if it could not be read.
	*testfile.File
	source []byte
	// files are those that it may read.
	files *vfs.Confined
	// blueprint is the path of what it tests, or "" if report says why there is none.
	blueprint string
	report    report.TestFile
	updates   []Update
}
