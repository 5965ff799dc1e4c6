package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/bpc/bpc/internal/report"
	"github.com/bpc/bpc/internal/rules"
)

type jsonRule struct {
	Name     string         `json:"name"`
	Category rules.Category `json:"category"`
	Level    string         `json:"level"`
	Summary  string         `json:"summary"`
	Page     string         `json:"page"`
}

func newJSONRule(r *rules.Rule) jsonRule {
	return jsonRule{r.Name, r.Category, r.Standing.Level(), r.Summary, rules.Page(r)}
}

func ruleNames() (names []string) {
	for _, r := range rules.All() {
		names = append(names, r.Name)
	}
	return names
}

func (a *app) explainCommand() *cobra.Command {
	var format string
	cmd := &cobra.Command{
		Use:     "explain [RULE]",
		Short:   "Show a rule's page, or list the rules",
		Example: "  bpc explain maybe-unset-read",
		Args:    optionalArgument,
		ValidArgsFunction: func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
			return ruleNames(), cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 {
				a.listRules(format)
				return nil
			}
			switch r := rules.Named(args[0]); {
			case r == nil:
				return noSuchRule(args[0], ruleNames())
			case format == "json":
				report.JSON(a.stdout, newJSONRule(r))
			default:
				fmt.Fprint(a.stdout, rules.Page(r))
			}
			return nil
		},
	}
	addFormatFlag(cmd, &format, "text", "json")
	return cmd
}

func (a *app) listRules(format string) {
	var list []jsonRule
	var rows [][]string
	for _, r := range rules.All() {
		list = append(list, newJSONRule(r))
		rows = append(rows, []string{r.Name, r.Standing.Level(), string(r.Category), r.Summary})
	}
	if format == "json" {
		report.JSON(a.stdout, list)
	} else {
		a.style(a.streams.Out).Table(a.stdout, []string{"RULE", "LEVEL", "CATEGORY", "FINDS"}, rows)
	}
}
