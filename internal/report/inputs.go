package report

import (
	"cmp"
	"slices"

	"github.com/bpc/bpc/analysis/dataflow"
	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/compiler"
	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/phrase"
	"github.com/bpc/bpc/internal/rules"
	"github.com/bpc/bpc/internal/syntax"
)

// Inputs is the result of `bpc inputs`: what a launch must pass, and the most agent calls that a run can make.
type Inputs struct {
	Inputs []jsonInput `json:"inputs"`
	// NeedsRoot is set if a launch must give work_dir or project_root.
	NeedsRoot bool `json:"needs_root"`
	// Incomplete is set if the analysis has lost track of a value, so that the flow may read more.
	Incomplete bool `json:"incomplete,omitempty"`
	Calls      struct {
		jsonBound
		Agents map[string]jsonBound `json:"agents"`
	} `json:"calls"`

	// found is in the order of Inputs.
	found []dataflow.Input
	flow  *dataflow.Flow
	// rootWhy says why a launch must give a folder.
	rootWhy string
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
	diag.Place
}

type jsonBound struct {
	Most      int64    `json:"most"`
	PerItemOf []string `json:"per_item_of"`
}

// NewInputs lists the inputs of a Blueprint, the most needed first.
func NewInputs(compiled *compiler.Result) *Inputs {
	b, flow := compiled.Blueprint, compiled.Flow
	inputs := flow.Inputs()
	slices.SortStableFunc(inputs, func(x, y dataflow.Input) int { return cmp.Compare(x.Need, y.Need) })
	out := &Inputs{Inputs: []jsonInput{}, Incomplete: !flow.InputsAreWhole(), found: inputs, flow: flow}
	if b.CheckPolicy.Is("strict") {
		out.NeedsRoot, out.rootWhy = true, "Under check_policy strict"
	} else if agent := rules.WorkDirUser(b, compiled.Names, flow); agent != nil {
		out.NeedsRoot, out.rootWhy = true, "For the {work_dir} in the command of agent "+syntax.Quote(agent.Name.String())
	}
	for _, in := range inputs {
		input := jsonInput{Path: in.Path.String(), Need: needNames[in.Need], Default: in.Default, Written: in.Written}
		for _, r := range in.Readers {
			reader := jsonReader{Pointer: r.Expr.At.Pointer(), Place: syntax.Mark(r.Expr.At).Place()}
			if step, ok := r.Node.(*blueprint.Step); ok {
				reader.Agent = step.Ref.String()
			}
			input.Readers = append(input.Readers, reader)
		}
		out.Inputs = append(out.Inputs, input)
	}
	total, byAgent := flow.Calls()
	out.Calls.jsonBound, out.Calls.Agents = jsonBound{total.Most, itemsOf(total.PerItemOf)}, map[string]jsonBound{}
	for name, b := range byAgent {
		out.Calls.Agents[name] = jsonBound{b.Most, itemsOf(b.PerItemOf)}
	}
	return out
}

var needNames = map[dataflow.Need]string{
	dataflow.Required: "required", dataflow.Conditional: "conditional", dataflow.Defaulted: "defaulted", dataflow.Optional: "optional",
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
