package cli

import (
	"github.com/spf13/cobra"

	"github.com/bpc/bpc/internal/report"
	"github.com/bpc/bpc/internal/syntax/yaml"
)

func (a *app) inputsCommand() *cobra.Command {
	var format string
	var template, schema bool
	cmd := &cobra.Command{
		Use:   "inputs FILE",
		Short: "Show what a launch must pass, and the most agent calls a run can make",
		Long: "Show the paths that the flow reads from its launch, and the most agent calls that a run can make.\n\n" +
			"An input is required if every run reads it, conditional if some do, defaulted if default_init_ctx has it, and\n" +
			"optional if it is read only behind `exists` or in a `try`. With --init-ctx, the calls are those of that launch.",
		Example: "  bpc inputs review.bp.yaml\n  bpc inputs review.bp.yaml --template > launch.json",
		Args:    oneArgument,
		RunE: func(cmd *cobra.Command, args []string) error {
			switch document := template || schema; {
			case template && schema:
				return usageErrorf("--template prints a launch, and --schema its schema: give one of them")
			case document && format == "text" && cmd.Flags().Changed("format"):
				return usageErrorf("--format text does not go with --template or --schema, which print JSON or YAML")
			case !document && format == "yaml":
				return usageErrorf("--format yaml goes only with --template or --schema")
			}
			c, err := a.compileReadable(cmd.Context(), args[0])
			if err != nil {
				return err
			}
			var result any
			switch {
			case template:
				result = launchTemplate(c.Blueprint, c.Flow)
			case schema && c.Blueprint.LaunchSchema != nil:
				result = c.Blueprint.LaunchSchema.Source()
			case schema:
				result = c.Flow.LaunchType().Schema()
			case format == "json":
				result = report.NewInputs(c.Result)
			default:
				a.style(a.streams.Out).Inputs(a.stdout, report.NewInputs(c.Result))
				return c.outcome
			}
			if format != "yaml" {
				report.JSON(a.stdout, result)
				return c.outcome
			}
			text, err := yaml.Marshal(result)
			if err != nil {
				return err
			}
			_, _ = a.stdout.Write(text)
			return c.outcome
		},
	}
	a.addSharedFlags(cmd)
	addFormatFlag(cmd, &format, "text", "json", "yaml")
	cmd.Flags().BoolVar(&template, "template", false, "print a launch file to fill in, as JSON or with --format yaml")
	cmd.Flags().BoolVar(&schema, "schema", false, "print the launch_schema: the declared one, or else what the flow needs")
	return cmd
}
