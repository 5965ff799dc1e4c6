package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/bpc/bpc/internal/report"
)

func (a *app) namesCommand() *cobra.Command {
	var format string
	var task *string
	cmd := &cobra.Command{
		Use:   "names FILE",
		Short: "Show each step's names, and where its output is written",
		Long: "Show the names that each step claims, how strongly, and what became of each claim.\n" +
			"With --task-id, and --work-dir or --project-root, also show each step's file.",
		Example: "  bpc names review.bp.yaml --task-id T1 --work-dir /work",
		Args:    oneArgument,
		RunE: func(cmd *cobra.Command, args []string) error {
			c, err := a.compileReadable(cmd.Context(), args[0])
			if err != nil {
				return err
			}
			names, err := report.NewNames(c.Blueprint, report.Task{ID: task, WorkDir: a.workDir, ProjectRoot: a.projectRoot})
			switch {
			case names.Error != nil && format == "json":
				report.JSON(a.stdout, names)
				return errFound
			case err != nil: // its diagnostic has been shown
				return errFound
			case task != nil && !names.HasFiles:
				fmt.Fprintln(a.stderr, "The steps' files are left out: --task-id also needs --work-dir or --project-root.")
			}
			if format == "json" {
				report.JSON(a.stdout, names)
			} else {
				a.style(a.streams.Out).Names(a.stdout, names)
			}
			return c.outcome
		},
	}
	a.addSharedFlags(cmd)
	addFormatFlag(cmd, &format, "text", "json")
	optionalFlag(cmd, &task, "task-id", "the task's `ID`, for the steps' files")
	return cmd
}
