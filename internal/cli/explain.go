package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/bpc/bpc/internal/explain"
	"github.com/bpc/bpc/internal/report"
	"github.com/bpc/bpc/internal/rules"
)

func (a *app) explainCommand() *cobra.Command {
	var format string
	cmd := &cobra.Command{
		Use:   "explain [TOPIC]",
		Short: "Explain a rule, a node, an op, a key or a Lua builder, or show the guide",
		Long: "Explain a rule, a node, an op, a key or a Lua builder. With no TOPIC, list the rules.\n\n" +
			"The topic `guide` teaches the format and its traps, and `topics` lists the others.",
		Example: "  bpc explain guide\n  bpc explain maybe-unset-read\n  bpc explain fanout\n  bpc explain B.pipeline",
		Args:    optionalArgument,
		ValidArgsFunction: func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
			return explain.Names(), cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 {
				a.listRules(format)
				return nil
			}
			switch topic, err := explain.Find(args[0]); {
			case err != nil:
				return err
			case format == "json":
				report.JSON(a.stdout, topic)
			default:
				fmt.Fprint(a.stdout, topic.Page)
			}
			return nil
		},
	}
	addFormatFlag(cmd, &format, "text", "json")
	return cmd
}

func (a *app) listRules(format string) {
	var list []*explain.Topic
	var rows [][]string
	for _, r := range rules.All() {
		list = append(list, explain.Rule(r))
		rows = append(rows, []string{r.Name, r.Standing.Level(), string(r.Category), r.Summary})
	}
	if format == "json" {
		report.JSON(a.stdout, list)
	} else {
		a.style(a.streams.Out).Table(a.stdout, []string{"RULE", "LEVEL", "CATEGORY", "FINDS"}, rows)
	}
}
