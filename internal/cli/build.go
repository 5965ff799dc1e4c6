package cli

import (
	"bytes"
	"fmt"
	"os"

	"github.com/spf13/cobra"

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
				report.Formats[format](a.stderr, &report.Report{Files: files, InRepository: repositoryPaths(), Style: a.style(a.streams.Err)})
			}
			if c.outcome != nil {
				return c.outcome
			}
			if c.readFrom(output) {
				return fmt.Errorf("%s is a source of this Blueprint, and the output would replace it", output)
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

func addOutputFlag(cmd *cobra.Command, path *string) {
	cmd.Flags().StringVarP(path, "output", "o", "", "write to `FILE` and not to standard output")
}

// emit writes a result to the file of --output, or to stdout.
func (a *app) emit(path string, data []byte) error {
	if path != "" && path != stdin {
		return writeFile(path, data)
	}
	_, _ = a.stdout.Write(data) // Main reports a failure
	return nil
}

// readFrom reports whether path is the Blueprint or a file that it references.
func (c *compiled) readFrom(path string) bool {
	target, err := os.Stat(path)
	if err != nil {
		return false
	}
	sources := map[string]bool{c.File.Name: true}
	for _, ref := range c.References {
		sources[ref.File.Name] = true
	}
	for name := range sources {
		if info, err := os.Stat(name); err == nil && os.SameFile(info, target) {
			return true
		}
	}
	return false
}
