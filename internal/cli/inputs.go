package cli

import (
	"github.com/spf13/cobra"

	"github.com/bpc/bpc/internal/report"
	"github.com/bpc/bpc/internal/syntax/yaml"
)

func (a *app) inputsCommand() *cobra.Command {
	var format string
	var template bool
	cmd := &cobra.Command{
		Use:   "inputs FILE",
		Short: "Show what a launch must pass, and the most agent calls a run can make",
		Long: "Show the paths that the flow reads from its launch, and the most agent calls that a run can make.\n\n" +
			"An input is required if every run reads it, conditional if some do, defaulted if default_init_ctx has it, and\n" +
			"optional if it is read only behind `exists` or in a `try`. With --init-ctx, the calls are those of that launch.",
		Example: "  bpc inputs review.bp.yaml\n  bpc inputs review.bp.yaml --template > launch.json",
		Args:    oneArgument,
		RunE: func(cmd *cobra.Command, args []string) error {
			if template && format == "text" && cmd.Flags().Changed("format") {
				return usageErrorf("--template prints JSON or YAML, so it does not go with --format text")
			}
			if !template && format == "yaml" {
				return usageErrorf("--format yaml goes only with --template")
			}
			c, err := a.compileReadable(cmd.Context(), args[0])
			if err != nil {
				return err
			}
			switch {
			case format == "yaml":
				text, err := yaml.Marshal(launchTemplate(c.Flow.Inputs(), c.Blueprint.DefaultInitCtx))
				if err != nil {
					return err
				}
				_, _ = a.stdout.Write(text)
			case template:
				report.JSON(a.stdout, launchTemplate(c.Flow.Inputs(), c.Blueprint.DefaultInitCtx))
			case format == "json":
				report.JSON(a.stdout, report.NewInputs(c.Blueprint, c.Flow))
			default:
				a.style(a.streams.Out).Inputs(a.stdout, report.NewInputs(c.Blueprint, c.Flow))
			}
			return c.outcome
		},
	}
	a.addSharedFlags(cmd)
	addFormatFlag(cmd, &format, "text", "json", "yaml")
	cmd.Flags().BoolVar(&template, "template", false, "print a launch file to fill in, as JSON or with --format yaml")
	return cmd
}
