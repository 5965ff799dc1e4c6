package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/bpc/bpc/internal/report"
	"github.com/bpc/bpc/internal/source"
	"github.com/bpc/bpc/internal/suite"
)

// A tester is one run of `bpc test`.
type tester struct {
	*app
	suite.Options
	format, outputFile string
}

func (a *app) testCommand() *cobra.Command {
	t := &tester{app: a}
	cmd := &cobra.Command{
		Use:   "test [PATH...]",
		Short: "Run golden files, cases and proofs",
		Long: "Run the test files (*.bptest.yaml, .yml or .json) in folders (default .), or those of a Blueprint.\n\n" +
			"A golden file pins what a Blueprint means, a case plays one run with made-up answers, and a proof is\n" +
			"a claim about every run. No agent is called. It exits 1 unless all pass, and 2 if there are none.",
		Example: "  bpc test --update review.bp.yaml   # start a test file, or accept a change\n  bpc test\n  bpc test --coverage flows",
		RunE:    func(cmd *cobra.Command, paths []string) error { return t.run(cmd.Context(), paths) },
	}
	a.addSharedFlags(cmd)
	addFormatFlag(cmd, &t.format, report.TestFormatNames...)
	flags := cmd.Flags()
	flags.StringVar(&t.outputFile, "output-file", "", "write the report in --format to `FILE`, and text to standard output")
	flags.BoolVar(&t.Update, "update", false, "rewrite golden files and expectations; a named Blueprint with no test file gets one")
	flags.BoolVar(&t.Coverage, "coverage", false, "show the steps and arms that no case reaches")
	return cmd
}

func (t *tester) run(ctx context.Context, paths []string) error {
	paths, err := t.paths(paths)
	if err != nil {
		return err
	}
	out, err := suite.Run(ctx, t.project, paths, t.Options)
	if errors.Is(err, suite.ErrNoTests) {
		return advisedError{
			fmt.Errorf("%w for %s", err, strings.Join(paths, ", ")),
			"NAME.bptest.yaml tests the Blueprint NAME.bp.* beside it. To start one, name a Blueprint: 'bpc test --update FILE'.",
		}
	} else if err != nil {
		return err
	}
	t.relay(out.Printed)
	if t.outputFile != "" && out.Reads.Has(t.project.Resolve(t.outputFile)) {
		return fmt.Errorf("%s is an input of this command, and the output would replace it", t.outputFile)
	}
	errs := []error{t.save(out), t.write(out.Tests)}
	for _, f := range out.Files {
		errs = append(errs, f.Err)
	}
	summary := out.Summary()
	if t.complainOnce(errs) {
		return errFailed
	}
	if t.format == "text" || t.outputFile != "" {
		fmt.Fprintln(t.stderr, summary.Sentence(t.style(t.streams.Err)))
	}
	if summary.Failed > 0 || slices.ContainsFunc(slices.Collect(out.Problems().Diagnostics()), t.fails) {
		return errFound
	}
	return nil
}

// paths checks the command line, and returns the names that it stands for.
func (t *tester) paths(args []string) ([]string, error) {
	if err := t.checkReportName(&t.outputFile); err != nil {
		return nil, err
	}
	paths := t.withStdin(args)
	i := slices.Index(paths, stdin)
	switch {
	case i < 0:
		return paths, nil
	case t.Update || t.stdinName == "":
		return nil, usageErrorf("standard input needs --stdin-filename to be tested, and cannot be updated")
	}
	paths[i] = t.stdinName
	return paths, t.mount(stdin)
}

// save writes the updates, and stops at the first that fails.
func (t *tester) save(out *suite.Outcome) error {
	for _, u := range out.Updates {
		now, err := t.project.Files(u.Owner).ReadFile(u.Path, source.MaxSize)
		if (err == nil || errors.Is(err, fs.ErrNotExist)) && !bytes.Equal(now, u.Before) {
			return fmt.Errorf("%s changed while the tests ran, so it was not updated", u.Path)
		}
		if err := uninterrupted(u.Path, func() error { return t.project.WriteFile(u.Owner, u.Path, u.After) }); err != nil {
			return err
		}
		out.Updated = append(out.Updated, u.Path)
		line := "Updated " + u.Path
		if u.Before == nil {
			line = "Wrote " + u.Path
		}
		if u.Note != "" {
			line += ": " + u.Note
		}
		fmt.Fprintln(t.stderr, report.Plain(line+"."))
	}
	return nil
}

func (t *tester) write(tests *report.Tests) (err error) {
	format := t.format
	if t.outputFile != "" {
		var out bytes.Buffer
		tests.Write(&out, format)
		err, format = t.emit(t.outputFile, out.Bytes()), "text"
	}
	tests.Style = t.style(t.streams.Out)
	tests.Write(t.stdout, format)
	// What follows on stderr belongs below this on a terminal. Main reports a failure.
	_, _ = t.stderr.Flush(), t.stdout.Flush()
	return err
}
