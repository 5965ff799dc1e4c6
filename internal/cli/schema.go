package cli

import (
	"cmp"
	"strings"

	"github.com/spf13/cobra"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/schema"
)

func (a *app) schemaCommand() *cobra.Command {
	var output, format string
	cmd := &cobra.Command{
		Use:       "schema [blueprint|config|test|run|projection-key]",
		Short:     "Print the JSON Schema of a Blueprint, of bpc.yaml, of a test file, of a run or of a projection key",
		Example:   "  bpc schema --engine 0.26 -o blueprint.schema.json",
		ValidArgs: []string{"blueprint", "config", "test", "run", "projection-key"},
		Args:      optionalArgument,
		RunE: func(cmd *cobra.Command, args []string) error {
			switch name := append(args, "blueprint")[0]; name {
			case "blueprint":
				return a.emit(output, schema.Blueprint(*cmp.Or(a.settings.Engine, &blueprint.Engine{})))
			case "config":
				return a.emit(output, schema.Config())
			case "test":
				return a.emit(output, schema.Test())
			case "run":
				return a.emit(output, schema.Run())
			case "projection-key":
				return a.emit(output, schema.ProjectionKey())
			default:
				return usageErrorf("no schema is named %q; there are %s", name, strings.Join(cmd.ValidArgs, ", "))
			}
		},
	}
	a.addEngineFlag(cmd)
	addOutputFlag(cmd, &output)
	addFormatFlag(cmd, &format, "json")
	return cmd
}
