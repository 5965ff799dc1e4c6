package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/bpc/bpc/analysis/placement"
	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/near"
	"github.com/bpc/bpc/internal/report"
	"github.com/bpc/bpc/internal/syntax"
)

func (a *app) resolveCommand() *cobra.Command {
	var step, path *string
	var file, format string
	cmd := &cobra.Command{
		Use:   "resolve CTX.json",
		Short: "Print what a projection key picks from a saved ctx",
		Long: "Print, as JSON, a step's output from a saved ctx, or a part of it. On no match, exit 1.\n" +
			"--step is a top-level key of the ctx; with --blueprint it may be any name of a step.",
		Example: "  bpc resolve ctx.json --step review --path parts.verdict\n" +
			"  bpc resolve ctx.json --blueprint review.bp.yaml --step reviewer",
		Args: oneArgument,
		RunE: func(cmd *cobra.Command, args []string) error {
			value, err := a.readValue(args[0])
			if err != nil {
				return err
			}
			var key placement.ProjectionKey
			var outcome error
			if step != nil {
				key.Step = placement.Some(*step)
			}
			if file != "" {
				c, err := a.compileAccepted(cmd.Context(), file)
				if err != nil {
					return err
				}
				outcome = c.outcome
				if outcome != nil { // warnings are beside the point unless they fail the command
					a.diagnose(c.Diagnostics)
				}
				if output := c.outputOf(step, value); output != nil {
					value, key.Step = output, placement.Optional{}
				}
			}
			if path != nil {
				key.Path = placement.Some(*path)
			}
			return cmp.Or(a.printMatch(value, key), outcome)
		},
	}
	a.addSharedFlags(cmd)
	addFormatFlag(cmd, &format, "json")
	optionalFlag(cmd, &step, "step", "the step's `NAME` (default the whole ctx)")
	optionalFlag(cmd, &path, "path", "a `PATH` within it, such as parts.verdict (default all of it)")
	cmd.Flags().StringVar(&file, "blueprint", "", "the Blueprint `FILE` that gives the steps their names")
	return cmd
}

// outputOf returns what the step with this name wrote in ctx, or nil. Of a step
// that writes in several places, the one that gives the name counts, else the last.
func (c *compiled) outputOf(name *string, ctx *blueprint.Value) (output *blueprint.Value) {
	if name == nil {
		return nil
	}
	canonical, ok := c.Names.Resolve(*name)
	named := false
	blueprint.Walk(c.Blueprint.Flow, func(n blueprint.Node) bool {
		step, isStep := n.(*blueprint.Step)
		if !isStep || c.Names.Entry(step.Ref.Text).Canonical != canonical {
			return ok
		}
		if out, isPath := step.Out.(*blueprint.PathExpr); isPath {
			value, depth := descend(ctx, out.Path.Keys)
			givesName := slices.Index(out.Path.Keys, *name) == 0
			if ok && depth == len(out.Path.Keys) && (givesName || !named) {
				output, named = value, givesName
			}
		}
		return ok
	})
	return output
}

// descend follows keys as far as they lead, and says how far that was.
func descend(value *blueprint.Value, keys []string) (*blueprint.Value, int) {
	for i, key := range keys {
		if value.Get(key) == nil {
			return value, i
		}
		value = value.Get(key)
	}
	return value, len(keys)
}

func (a *app) printMatch(ctx *blueprint.Value, key placement.ProjectionKey) error {
	keys, ok := key.Keys()
	value, depth := descend(ctx, keys)
	switch {
	case !ok:
		a.complain(fmt.Errorf("no match: --path is malformed; write keys as a.b or as [%q]", "a.b"))
	case depth < len(keys):
		a.complain(noSuchKey(value, keys[:depth], keys[depth]))
	default:
		report.JSON(a.stdout, value)
		return nil
	}
	return errFound
}

// noSuchKey explains why value, which lies at the keys above, does not have key.
func noSuchKey(value *blueprint.Value, above []string, key string) error {
	missing := fmt.Sprintf("no match: there is no key %q", key)
	if len(above) > 0 {
		missing += " in " + strings.Join(above, ".")
	}
	if value.Kind != syntax.Object {
		return fmt.Errorf("%s: only an object has keys, and that is %s", missing, value.Kind)
	}
	var keys []string
	for _, member := range value.Children {
		keys = append(keys, member.Key)
	}
	if meant, ok := near.Suggest(key, keys); ok {
		return fmt.Errorf("%s; did you mean %q?", missing, meant)
	}
	return errors.New(missing)
}
