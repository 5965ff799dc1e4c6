package cli

import (
	"context"
	"fmt"
	"io"
	"os/signal"
	"slices"

	"github.com/spf13/cobra"

	"github.com/bpc/bpc/internal/fix"
	"github.com/bpc/bpc/internal/project"
	"github.com/bpc/bpc/internal/report"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/vfs"
)

// A builder is one run of `bpc build`.
type builder struct {
	*app
	format, output, outDir string
	check                  bool
}

func (a *app) buildCommand() *cobra.Command {
	b := &builder{app: a}
	cmd := &cobra.Command{
		Use:   "build PATH...",
		Short: "Write the JSON that the engine registers",
		Long: "Print a Blueprint as self-contained JSON: references expanded, and otherwise the value as written.\n" +
			"With --out-dir, build files and folders: flows/a.bp.lua, found under flows, becomes DIR/a.json.\n\n" +
			"Diagnostics go to standard error, in --format. On an error nothing is written.",
		Example: "  bpc build review.bp.lua -o review.json\n  bpc build flows --out-dir dist\n  bpc build flows --out-dir dist --check",
		RunE:    func(cmd *cobra.Command, paths []string) error { return b.run(cmd.Context(), paths) },
	}
	a.addSharedFlags(cmd)
	addOutputFlag(cmd, &b.output)
	addFormatFlag(cmd, &b.format, report.FormatNames...)
	cmd.Flags().StringVar(&b.outDir, "out-dir", "", "build each Blueprint into the folder `DIR`")
	cmd.Flags().BoolVar(&b.check, "check", false, "write nothing, and exit 1 if an output is missing, differs or has no source")
	return cmd
}

func (b *builder) run(ctx context.Context, paths []string) error {
	given := len(paths)
	paths = b.withStdin(paths)
	switch {
	case b.outDir != "" && b.output != "":
		return usageErrorf("--output is for one Blueprint and --out-dir for many, so they do not go together")
	case b.outDir != "" && slices.Contains(paths, stdin) && b.stdinName == "":
		return usageErrorf("--out-dir names each output after its source, so standard input needs --stdin-filename")
	case b.outDir != "":
		return b.buildMany(ctx, paths)
	case b.check && b.isStdout(b.output):
		return usageErrorf("--check needs the output to compare with: give --out-dir or --output")
	case len(paths) > 1 || given == 0 && paths[0] != stdin:
		return usageErrorf("build takes one FILE, but was given %d; to build many, give --out-dir", given)
	case vfs.IsDir(b.project.FS(), paths[0]):
		return usageErrorf("cannot read %s: it is a folder; to build the Blueprints there, give --out-dir", paths[0])
	}
	return b.buildOne(ctx, paths[0])
}

func (b *builder) buildOne(ctx context.Context, path string) error {
	c, err := b.compile(ctx, path)
	if err != nil {
		return err
	}
	if _, err := b.show(ctx, []*project.Checked{{Target: project.Target{Path: c.File.Name}, Diagnostics: c.Diagnostics}}); err != nil {
		return err
	}
	if c.outcome != nil {
		return c.outcome
	}
	if !b.check {
		return b.stream(b.output, func(w io.Writer) { report.JSON(w, c.Value) })
	}
	state, err := b.project.CompareOutput(b.output, c.Value)
	if err != nil {
		return err
	}
	return b.reportStale([]*project.Output{{Path: b.output, Source: c.File.Name, State: state}})
}

// show writes the diagnostics, if there are any, and returns their report.
func (b *builder) show(ctx context.Context, checked []*project.Checked) (*report.Report, error) {
	if b.format == "json" || b.format == "sarif" { // only these show fixes
		var blueprints []fix.Checked
		for _, c := range checked {
			blueprints = append(blueprints, fix.Checked{Path: c.Path, Diagnostics: c.Diagnostics})
		}
		reviewed, err := fix.Review(ctx, b.project, blueprints, fix.Options{})
		if err != nil {
			return nil, err
		}
		for i, c := range checked {
			c.Diagnostics = reviewed[i]
		}
	}
	r := b.project.Report(checked)
	if len(slices.Collect(r.Diagnostics())) > 0 {
		r.Style = b.style(b.streams.Err)
		report.Formats[b.format](b.stderr, r)
	}
	return r, nil
}

func (b *builder) buildMany(ctx context.Context, paths []string) error {
	targets, err := b.selectTargets(ctx, paths, false)
	if err != nil {
		return err
	}
	build, err := b.project.NewBuild(targets, b.outDir)
	if err != nil {
		return b.complainOfEach(err)
	}
	if len(build.Targets) == 0 {
		return noBlueprintIn(paths)
	}
	checked, err := b.checkAll(ctx, build.Targets, project.Hooks{Compiled: build.Compiled})
	if err != nil {
		return err
	}
	r, err := b.show(ctx, checked)
	if err != nil {
		return err
	}
	var errs []error
	for _, f := range r.Files {
		errs = append(errs, f.Err)
	}
	switch {
	case b.complainOnce(errs):
		return errFailed
	case slices.ContainsFunc(slices.Collect(r.Diagnostics()), b.fails):
		return errFound
	}
	if err := build.Compare(ctx); err != nil {
		return b.complainOfEach(err)
	}
	if b.check {
		return b.reportStale(build.Outputs)
	}
	// An interrupt lets the writes under way finish, so that no temporary file is left.
	ctx, stop := signal.NotifyContext(ctx, interrupts...)
	defer stop()
	if err := build.Write(ctx); ctx.Err() != nil {
		return fmt.Errorf("%w, so only some of the outputs were written", errInterrupted)
	} else if err != nil {
		return b.complainOfEach(err)
	}
	b.reportWritten(build)
	return nil
}

// complainOfEach gives each of some joined errors its own line.
func (b *builder) complainOfEach(err error) error {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		b.complainOnce(joined.Unwrap())
		return errFailed
	}
	return err
}

// reportStale names on stdout each output that is not what a build would write.
func (b *builder) reportStale(outputs []*project.Output) error {
	stale := 0
	for _, out := range outputs {
		what := map[project.State]string{
			project.Missing:  "is missing; its source is " + out.Source,
			project.Differs:  "differs from the build of " + out.Source,
			project.Orphaned: "has no source any more",
			project.Foreign:  "has no source; a build will not delete it, so do that yourself",
		}[out.State]
		if what != "" {
			stale++
			fmt.Fprintln(b.stdout, report.Line(out.Path+" "+what))
		}
	}
	_ = b.stdout.Flush() // the summary belongs below; Main reports a failure
	if stale > 0 {
		b.note("Checked %s: %d out of date. Run this without --check to build.", syntax.Count(len(outputs), "output"), stale)
		return errFound
	}
	b.note("Checked %s: up to date.", syntax.Count(len(outputs), "output"))
	return nil
}

func (b *builder) reportWritten(build *project.Build) {
	written := 0
	for _, out := range build.Outputs {
		switch out.State {
		case project.Missing, project.Differs:
			written++
		case project.Orphaned:
			b.note("Deleted %s, whose source is gone.", out.Path)
		case project.Foreign:
			b.note("Left %s, which has no source: it is not as a build wrote it.", out.Path)
		}
	}
	b.note("Built %s into %s: %d written, %d unchanged.",
		syntax.Count(len(build.Targets), "Blueprint"), b.outDir, written, len(build.Targets)-written)
}

// note writes a line for a person, unless stderr has a format that a program reads.
func (b *builder) note(format string, args ...any) {
	if b.format == "text" {
		fmt.Fprintln(b.stderr, report.Line(fmt.Sprintf(format, args...)))
	}
}
