package cli

import (
	"github.com/spf13/cobra"

	"github.com/bpc/bpc/schema"
)

func (a *app) schemaCommand() *cobra.Command {
	var output, format string
	cmd := &cobra.Command{
		Use:       "schema [blueprint|config|projection-key]",
		Short:     "Print the JSON Schema of a Blueprint, of bpc.yaml or of a projection key",
		Example:   "  bpc schema --engine 0.26 -o blueprint.schema.json",
		ValidArgs: []string{"blueprint", "config", "projection-key"},
		Args:      cobra.MatchAll(cobra.MaximumNArgs(1), cobra.OnlyValidArgs),
		RunE: func(_ *cobra.Command, args []string) error {
			switch append(args, "blueprint")[0] {
			case "config":
				return a.emit(output, schema.Config())
			case "projection-key":
				return a.emit(output, schema.ProjectionKey())
			}
			return a.emit(output, schema.Blueprint(a.settings.Engine == nil || a.settings.Engine.HasLet()))
		},
	}
	a.addEngineFlag(cmd)
	addOutputFlag(cmd, &output)
	addFormatFlag(cmd, &format, "json")
	return cmd
}
