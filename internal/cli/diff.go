package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/bpc/bpc/internal/changes"
	"github.com/bpc/bpc/internal/report"
	"github.com/bpc/bpc/internal/syntax"
)

// A differ is one run of `bpc diff`.
type differ struct {
	*app
	format, outputFile string
	against            *string
	failOn             changes.FailOn
}

func (a *app) diffCommand() *cobra.Command {
	d := &differ{app: a}
	cmd := &cobra.Command{
		Use:   "diff {OLD NEW | --against REF [PATH...]}",
		Short: "Tell what a change does to Blueprints, by meaning",
		Long: "Compare two files, two folders, or a git revision and the work tree (default .).\n\n" +
			"Each side is compiled with its own agent files, modules and bpc.yaml; layout and format change nothing.\n" +
			"It exits 1 if the new side has errors, or on a breaking change, unless that Blueprint's\n" +
			"metadata.version_label changed too.",
		Example: "  bpc diff old.bp.yaml new.bp.yaml\n  bpc diff --against origin/main\n  bpc diff --against HEAD --format markdown flows",
		RunE:    func(cmd *cobra.Command, paths []string) error { return d.run(cmd.Context(), paths) },
	}
	a.addSharedFlags(cmd)
	addFormatFlag(cmd, &d.format, report.ChangeFormats...)
	cmd.Flags().StringVar(&d.outputFile, "output-file", "", "write the report in --format to `FILE`, and text to standard output")
	optionalFlag(cmd, &d.against, "against", "compare the git revision `REF` with the work tree")
	cmd.Flags().Func("fail-on", "exit 1 on these `KINDS` of change, or on any or none (default the breaking ones)",
		func(list string) (err error) {
			d.failOn, err = d.failOn.Add(list)
			return err
		})
	completeWith(cmd, "fail-on", changes.FailOnWords)
	return cmd
}

func (d *differ) run(ctx context.Context, paths []string) error {
	if d.against == nil && len(paths) != 2 {
		return usageErrorf("diff takes OLD and NEW, or --against REF, but was given %s", syntax.Count(len(paths), "path"))
	}
	if err := d.checkReportName(&d.outputFile); err != nil {
		return err
	}
	if d.against != nil {
		paths = d.withStdin(paths)
	}
	names := slices.Clone(paths)
	for i, path := range paths {
		if err := d.mount(path); err != nil {
			return err
		}
		names[i] = d.nameOf(path)
	}
	var found *report.Changes
	var err error
	switch {
	case d.against != nil:
		found, err = changes.Against(ctx, d.project, *d.against, names, d.failOn)
	case names[0] == names[1] && paths[0] != paths[1]:
		return usageErrorf("standard input stands for %s, so both sides are the same; give --stdin-filename another name", names[0])
	default:
		found, err = changes.Between(ctx, d.project, names[0], names[1], d.failOn)
	}
	if errors.Is(err, changes.ErrNoBlueprint) {
		return noBlueprintIn(paths)
	}
	if err != nil {
		return err
	}
	return d.show(found)
}

func (d *differ) show(found *report.Changes) error {
	var errs []error
	format := d.format
	if d.outputFile != "" {
		var out bytes.Buffer
		found.Write(&out, format)
		errs, format = append(errs, d.emit(d.outputFile, out.Bytes())), "text"
	}
	found.Problems.Style = d.style(d.streams.Out)
	found.Write(d.stdout, format)
	_ = d.stdout.Flush() // what follows on stderr belongs below it; Main reports a failure
	for _, f := range found.Problems.Files {
		errs = append(errs, f.Err)
	}
	failed, summary := d.complainOnce(errs), found.Summary()
	if format == "text" {
		fmt.Fprintln(d.stderr, strings.TrimSpace(summary.Sentence(d.style(d.streams.Err))+" "+found.Hint()))
	}
	switch {
	case failed:
		return errFailed
	case summary.Failing > 0 || len(found.Problems.Files) > 0:
		return errFound
	}
	return nil
}
