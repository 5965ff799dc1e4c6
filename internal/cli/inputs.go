package cli

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/bpc/bpc/analysis/dataflow"
	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/phrase"
	"github.com/bpc/bpc/internal/report"
	"github.com/bpc/bpc/internal/syntax"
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
				return usageError{cmd, errors.New("--template prints JSON, so it does not go with --format text")}
			}
			c, err := a.compileReadable(cmd.Context(), args[0])
			if err != nil {
				return err
			}
			inputs := c.Flow.Inputs()
			slices.SortStableFunc(inputs, func(x, y dataflow.Input) int { return cmp.Compare(x.Need, y.Need) })
			switch {
			case template:
				report.JSON(a.stdout, launchTemplate(inputs, c.Blueprint.DefaultInitCtx))
			case format == "json":
				report.JSON(a.stdout, newJSONInputs(c, inputs))
			default:
				a.printInputs(c, inputs)
				a.printCalls(c.Flow)
			}
			return c.outcome
		},
	}
	a.addSharedFlags(cmd)
	addFormatFlag(cmd, &format, "text", "json")
	cmd.Flags().BoolVar(&template, "template", false, "print a launch file to fill in")
	return cmd
}

var needNames = map[dataflow.Need]string{
	dataflow.Required: "required", dataflow.Conditional: "conditional", dataflow.Defaulted: "defaulted", dataflow.Optional: "optional",
}

// needsRoot reports whether the engine refuses a launch with no folder.
func needsRoot(b *blueprint.Blueprint) bool { return b.CheckPolicy.Is("strict") }

func readerCalled(n blueprint.Node) string {
	switch n := n.(type) {
	case *blueprint.Step:
		return "step " + syntax.Quote(n.Ref.String())
	case *blueprint.Branch:
		return "a branch"
	case *blueprint.Loop:
		return "a loop"
	case *blueprint.Fanout:
		return "a fanout"
	}
	return "an assignment"
}

func (a *app) printInputs(c *compiled, inputs []dataflow.Input) {
	var rows [][]string
	var notes []string
	for _, in := range inputs {
		first := in.Readers[0]
		need, reader := needNames[in.Need], readerCalled(first.Node)
		if in.Default != nil {
			need += ": " + phrase.Expr(&blueprint.Lit{Value: in.Default})
		}
		if more := len(in.Readers) - 1; more > 0 {
			reader += fmt.Sprintf(" and %d more", more)
		}
		rows = append(rows, []string{in.Path.String(), need, reader, report.Place(syntax.Mark(first.Expr.At))})
		if in.Written {
			notes = append(notes, in.Path.String()+" is an input only because a run can read it before the flow has written it.")
		}
	}
	if rows == nil {
		fmt.Fprintln(a.stdout, "The flow reads nothing from its launch.")
	} else {
		a.style(a.streams.Out).Table(a.stdout, []string{"INPUT", "NEED", "READ BY", "AT"}, rows)
	}
	if needsRoot(c.Blueprint) {
		notes = append(notes, "Under check_policy strict, a launch must also give work_dir or project_root, beside its ctx or in it.")
	}
	if notes != nil {
		fmt.Fprintln(a.stdout)
	}
	for _, note := range notes {
		fmt.Fprintln(a.stdout, report.Line(note))
	}
}

func (a *app) printCalls(flow *dataflow.Flow) {
	total, byAgent := flow.Calls()
	if total.Most == 0 {
		fmt.Fprintln(a.stdout, "\nA run calls no agent.")
		return
	}
	var rows [][]string
	for _, name := range slices.Sorted(maps.Keys(byAgent)) {
		most := callCount(byAgent[name])
		if len(byAgent[name].PerItemOf) > 0 {
			most += ", and more with each further item of " + itemsTold(byAgent[name].PerItemOf)
		}
		rows = append(rows, []string{name, most})
	}
	fmt.Fprintln(a.stdout)
	a.style(a.streams.Out).Table(a.stdout, []string{"AGENT", "MOST CALLS"}, rows)
	calls := callCount(total) + " agent call"
	if total.Most != 1 {
		calls += "s"
	}
	if len(total.PerItemOf) == 0 {
		fmt.Fprintf(a.stdout, "\nA run makes at most %s.\n", calls)
		return
	}
	fmt.Fprintf(a.stdout, "\nThe width of the fanout over %s is not known before the run. With one item, a run makes at most %s.\n",
		report.Line(itemsTold(total.PerItemOf)), calls)
}

func callCount(b dataflow.Bound) string {
	if b.Most == math.MaxInt64 {
		return "more than 10^18"
	}
	return strconv.FormatInt(b.Most, 10)
}

// itemsOf names the lists that some fanouts run over, each once.
func itemsOf(fanouts []*blueprint.Fanout) []string {
	lists, seen := []string{}, map[string]bool{}
	for _, f := range fanouts {
		if list := phrase.Expr(f.Items); !seen[list] {
			seen[list], lists = true, append(lists, list)
		}
	}
	return lists
}

func itemsTold(fanouts []*blueprint.Fanout) string {
	const most = 3
	lists := itemsOf(fanouts)
	if len(lists) > most {
		lists = append(lists[:most], phrase.Count(len(lists)-most, "other"))
	}
	return strings.Join(lists, " and ")
}

// launchTemplate has a placeholder for each input that a run may fail without.
// Since a launch's key replaces all of that default, it repeats those that it touches.
func launchTemplate(inputs []dataflow.Input, defaults *blueprint.Value) map[string]any {
	launch := map[string]any{}
	for _, in := range inputs {
		if in.Need > dataflow.Conditional {
			continue
		}
		object, preset, keys := launch, defaults, in.Path.Keys
		for _, key := range keys[:len(keys)-1] {
			preset = preset.Get(key)
			inner, ok := object[key].(map[string]any)
			if !ok {
				inner = membersOf(preset)
				object[key] = inner
			}
			object = inner
		}
		if last := keys[len(keys)-1]; object[last] == nil {
			object[last] = placeholderFor(in)
		}
	}
	return launch
}

func membersOf(v *blueprint.Value) map[string]any {
	members := map[string]any{}
	if v.Is(syntax.Object) {
		for _, member := range v.Children {
			members[member.Key] = member
		}
	}
	return members
}

// placeholderFor is a value of the type that the input's readers need.
func placeholderFor(in dataflow.Input) any {
	text := "<" + in.Path.Keys[len(in.Path.Keys)-1] + ">"
	var found any = text
	for _, r := range in.Readers {
		_, isStep := r.Node.(*blueprint.Step)
		_, isAssign := r.Node.(*blueprint.Assign)
		_, isFanout := r.Node.(*blueprint.Fanout)
		if whole := blueprint.Input(r.Node) == r.Expr; whole && isFanout {
			return []string{text}
		} else if whole && !isStep && !isAssign {
			return false
		}
		blueprint.WalkExpr(blueprint.Input(r.Node), func(e blueprint.Expr) bool {
			if b, ok := e.(*blueprint.Binary); ok && (b.LHS == r.Expr || b.RHS == r.Expr) {
				if operand := operandFor(b, r.Expr, text); operand != nil {
					found = operand
				}
			}
			return true
		})
	}
	return found
}

// operandFor is a value that b takes in the place of read, or nil if it takes any.
func operandFor(b *blueprint.Binary, read blueprint.Expr, text string) any {
	switch b.Op {
	case blueprint.OpEq, blueprint.OpNe:
		return nil
	case blueprint.OpIn:
		if b.RHS == read {
			return []string{text}
		}
		return nil
	}
	for _, operand := range []blueprint.Expr{b.LHS, b.RHS} {
		if lit, ok := operand.(*blueprint.Lit); ok && lit.Value.Kind == syntax.String {
			return nil
		}
	}
	return 1
}

type jsonInputs struct {
	Inputs []jsonInput `json:"inputs"`
	// NeedsRoot is set if a launch must give work_dir or project_root.
	NeedsRoot bool `json:"needs_root"`
	Calls     struct {
		jsonBound
		Agents map[string]jsonBound `json:"agents"`
	} `json:"calls"`
}

type jsonInput struct {
	Path    string           `json:"path"`
	Need    string           `json:"need"`
	Default *blueprint.Value `json:"default,omitempty"`
	Written bool             `json:"written,omitempty"`
	Readers []jsonReader     `json:"readers"`
}

type jsonReader struct {
	Agent   string `json:"agent,omitempty"`
	Pointer string `json:"pointer"`
	report.JSONPlace
}

type jsonBound struct {
	Most      int64    `json:"most"`
	PerItemOf []string `json:"per_item_of"`
}

func newJSONInputs(c *compiled, inputs []dataflow.Input) jsonInputs {
	out := jsonInputs{Inputs: []jsonInput{}, NeedsRoot: needsRoot(c.Blueprint)}
	for _, in := range inputs {
		input := jsonInput{Path: in.Path.String(), Need: needNames[in.Need], Default: in.Default, Written: in.Written}
		for _, r := range in.Readers {
			reader := jsonReader{Pointer: r.Expr.At.Pointer(), JSONPlace: report.NewJSONPlace(syntax.Mark(r.Expr.At))}
			if step, ok := r.Node.(*blueprint.Step); ok {
				reader.Agent = step.Ref.String()
			}
			input.Readers = append(input.Readers, reader)
		}
		out.Inputs = append(out.Inputs, input)
	}
	total, byAgent := c.Flow.Calls()
	out.Calls.jsonBound, out.Calls.Agents = jsonBound{total.Most, itemsOf(total.PerItemOf)}, map[string]jsonBound{}
	for name, b := range byAgent {
		out.Calls.Agents[name] = jsonBound{b.Most, itemsOf(b.PerItemOf)}
	}
	return out
}
