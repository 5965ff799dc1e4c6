package cli

import (
	"bytes"
	"context"
	"slices"

	"github.com/spf13/cobra"

	"github.com/bpc/bpc/internal/command"
	"github.com/bpc/bpc/internal/fix"
	"github.com/bpc/bpc/internal/project"
	"github.com/bpc/bpc/internal/report"
	"github.com/bpc/bpc/internal/suite"
)

// A checker is one run of `bpc check`.
type checker struct {
	*app
	format, outputFile     string
	fix, unsafeFixes, diff bool
	forceExclude, trace    bool
}

func (a *app) checkCommand() *cobra.Command {
	c := &checker{app: a}
	cmd := &cobra.Command{
		Use:   "check [PATH...]",
		Short: "Show every mistake in Blueprints",
		Long: "Check files and folders (default .), or standard input (-).\n\n" +
			"In a folder, a Blueprint is any *.bp.{json,yaml,yml,lua}, and any other JSON or YAML\n" +
			"file whose top-level `flow` is a node. What git ignores or bpc.yaml excludes is skipped.\n" +
			"An agent file or a Lua module stands for the Blueprints that read it.",
		Example: "  bpc check\n  bpc check --fix review.bp.yaml\n  bpc check --format sarif --output-file bpc.sarif",
		RunE:    func(cmd *cobra.Command, paths []string) error { return c.run(cmd.Context(), paths) },
	}
	a.addSharedFlags(cmd)
	addFormatFlag(cmd, &c.format, report.FormatNames...)
	flags := cmd.Flags()
	flags.StringVar(&c.outputFile, "output-file", "", "write the report in --format to `FILE`, and text to standard output")
	flags.BoolVar(&c.fix, "fix", false, "apply the safe fixes")
	flags.BoolVar(&c.unsafeFixes, "unsafe-fixes", false, "with --fix or --diff, also take the guesses, such as a near name")
	flags.BoolVar(&c.diff, "diff", false, "print the fixes as a patch and change nothing; exit 1 if there are any")
	flags.BoolVar(&c.trace, "trace", false, "under each warning that a run fails, print the steps of such a run")
	flags.BoolVar(&c.forceExclude, "force-exclude", false, "skip what bpc.yaml excludes even if it is named here")
	return cmd
}

func (c *checker) run(ctx context.Context, paths []string) error {
	paths = c.withStdin(paths)
	if c.isStdout(c.outputFile) {
		c.outputFile = ""
	}
	fixesStdin := c.fix && !c.diff && slices.Contains(paths, stdin)
	switch {
	case c.unsafeFixes && !c.fix && !c.diff:
		return usageErrorf("--unsafe-fixes needs --fix to apply them, or --diff to see them")
	case fixesStdin && len(paths) > 1:
		return usageErrorf("--fix prints the fixed standard input, so it cannot take other paths with it")
	case c.diff && c.outputFile != "":
		return usageErrorf("--diff prints a patch in place of a report, so it does not go with --output-file")
	case project.NamedAsBlueprint(c.outputFile):
		return usageErrorf("--output-file takes the name of the report to write, but %s is that of a Blueprint", c.outputFile)
	}
	targets, err := c.selectTargets(ctx, paths, c.forceExclude)
	if err != nil {
		return err
	}
	if !slices.Contains(paths, stdin) {
		targets = suite.WithTests(c.project, targets)
	}
	fixer := command.NewFixer(c.project, targets)
	checked, err := c.checkAll(ctx, targets, fixer.Hooks())
	if err != nil {
		return err
	}
	var fixes fixOutcome
	if c.fix || c.diff {
		fixes.count, err = fixer.Fix(ctx, checked, fix.Options{Unsafe: c.unsafeFixes}, func(changes []fix.Change) map[string]bool {
			return c.deliver(checked[0], changes, fixesStdin, &fixes)
		})
	} else {
		err = fixer.Review(ctx, checked)
	}
	if err != nil {
		return err
	}
	r := c.project.Report(checked)
	r.Style = c.style(c.streams.Out)
	r.Style.Traces = c.trace
	errs := append(slices.Clip(fixes.errs), c.write(r, fixesStdin))
	for _, f := range r.Files {
		errs = append(errs, f.Err)
	}
	failed := c.complainOnce(errs)
	c.summarise(r, fixes)
	switch {
	case failed:
		return errFailed
	case c.diff && fixes.count > 0 || slices.ContainsFunc(slices.Collect(r.Diagnostics()), c.fails):
		return errFound
	}
	return nil
}

func (c *checker) write(r *report.Report, stdoutTaken bool) error {
	var err error
	format := c.format
	if c.outputFile != "" {
		var out bytes.Buffer
		report.Formats[format](&out, &report.Report{Files: r.Files, InRepository: r.InRepository})
		err, format = c.emit(c.outputFile, out.Bytes()), "text"
	}
	switch {
	case c.diff: // its diagnostics are of a text that is not on the disk
	case stdoutTaken:
		r.Style = c.style(c.streams.Err)
		r.Style.Traces = c.trace
		report.Formats[format](c.stderr, r)
	default:
		report.Formats[format](c.stdout, r)
	}
	// What follows on stderr belongs below this on a terminal. Main reports a failure.
	_, _ = c.stderr.Flush(), c.stdout.Flush()
	return err
}

// complainOnce reports whether there were errors. Many files may share that of their bpc.yaml.
func (a *app) complainOnce(errs []error) bool {
	told := map[string]bool{}
	for _, err := range errs {
		if err != nil && !told[err.Error()] {
			told[err.Error()] = true
			a.complain(err)
		}
	}
	return len(told) > 0
}
