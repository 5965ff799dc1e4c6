package cli

import (
	"github.com/bpc/bpc/analysis/dataflow"
	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/syntax"
)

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
	diag.Place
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
			reader := jsonReader{Pointer: r.Expr.At.Pointer(), Place: syntax.Mark(r.Expr.At).Place()}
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
