package cli

import (
	"github.com/spf13/cobra"

	"github.com/bpc/bpc/internal/graph"
)

func (a *app) graphCommand() *cobra.Command {
	var output, format string
	cmd := &cobra.Command{
		Use:     "graph FILE",
		Short:   "Draw the flow",
		Long:    "Print the flow as a Mermaid flowchart or in Graphviz's DOT. Nodes with findings are marked.",
		Example: "  bpc graph review.bp.yaml\n  bpc graph --format dot review.bp.yaml | dot -Tsvg -o review.svg",
		Args:    oneArgument,
		RunE: func(cmd *cobra.Command, args []string) error {
			c, err := a.compileReadable(cmd.Context(), args[0])
			if err != nil {
				return err
			}
			g := graph.New(c.Blueprint, c.Names, c.Diagnostics)
			draw := g.Mermaid
			if format == "dot" {
				draw = g.DOT
			}
			if err := a.emit(output, []byte(draw())); err != nil {
				return err
			}
			return c.outcome
		},
	}
	a.addSharedFlags(cmd)
	addOutputFlag(cmd, &output)
	addFormatFlag(cmd, &format, "mermaid", "dot")
	return cmd
}
