package cli

import (
	"bytes"

	"github.com/spf13/cobra"

	"github.com/bpc/bpc/internal/project"
	"github.com/bpc/bpc/internal/report"
)

func (a *app) buildCommand() *cobra.Command {
	var output, format string
	cmd := &cobra.Command{
		Use:   "build FILE",
		Short: "Print the JSON that the engine registers",
		Long: "Print the Blueprint as self-contained JSON: references expanded, and otherwise the value as written.\n" +
			"Diagnostics go to standard error, in --format. On an error nothing is written.",
		Example: "  bpc build review.bp.lua -o review.json",
		Args:    oneArgument,
		RunE: func(cmd *cobra.Command, args []string) error {
			c, err := a.compile(cmd.Context(), args[0])
			if err != nil {
				return err
			}
			if len(c.Diagnostics) > 0 {
				files := []report.File{{Name: c.File.Name, Diagnostics: c.Diagnostics}}
				report.Formats[format](a.stderr, &report.Report{Files: files, InRepository: project.RepositoryPaths(), Style: a.style(a.streams.Err)})
			}
			if c.outcome != nil {
				return c.outcome
			}
			var out bytes.Buffer
			report.JSON(&out, c.Value)
			return a.emit(output, out.Bytes())
		},
	}
	a.addSharedFlags(cmd)
	addOutputFlag(cmd, &output)
	addFormatFlag(cmd, &format, report.FormatNames...)
	return cmd
}
