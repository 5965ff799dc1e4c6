package simulate

import (
	"slices"
	"strings"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/syntax"
)

// dispatch returns what the step's agent answers this time.
func (r *run) dispatch(step *blueprint.Step) (*Value, *Failure) {
	name := step.Ref.Text
	agent := r.agents[name]
	if agent == nil {
		return nil, fail(DispatcherError, step.Ref.Src, "no agent is named %s", syntax.Quote(name))
	}
	r.Calls[name]++
	answers := r.Answers[name]
	if len(answers) == 0 {
		return madeUpAnswer(agent), nil
	}
	answer := answers[min(r.Calls[name], len(answers))-1]
	if answer == nil {
		return nil, fail(DispatcherError, step.Ref.Src, "agent %s failed", syntax.Quote(name))
	}
	if r.literals[answer] == nil {
		r.literals[answer] = fromTree(answer)
	}
	return underContract(step, agent, r.literals[answer])
}

func placeholder(agent *blueprint.Agent) *Value {
	v := text("<output of " + agent.Name.Text + ">")
	v.standsInFor = &agent.Name.Text
	return v
}

func madeUpAnswer(agent *blueprint.Agent) *Value {
	if agent.Verdict == nil || len(agent.Verdict.Values) == 0 {
		return placeholder(agent)
	}
	return inChannel(agent, text(agent.Verdict.Values[0].Text))
}

// inChannel returns the output of an agent that gives this verdict.
func inChannel(agent *blueprint.Agent, verdict *Value) *Value {
	if agent.Verdict.Channel == blueprint.ChannelBody {
		return verdict
	}
	return emptyObject.with("out", placeholder(agent)).with("parts", emptyObject.with("verdict", verdict))
}

// underContract enforces the agent's verdict contract, as the engine does when
// an agent finishes. A bare verdict value is put in its channel.
func underContract(step *blueprint.Step, agent *blueprint.Agent, output *Value) (*Value, *Failure) {
	contract := agent.Verdict
	if contract == nil || output.Get("__mse_skip") != nil {
		return output, nil
	}
	// A value such as "true" or "1" may arrive as that JSON value.
	declared := func(v *Value) bool {
		return v != nil && (v.Kind == syntax.String || v.Kind == syntax.Bool || v.Kind == syntax.Number) &&
			slices.ContainsFunc(contract.Values, func(value *blueprint.String) bool { return value.Text == v.Text })
	}
	switch {
	case declared(output):
		return inChannel(agent, output), nil
	case contract.Channel == blueprint.ChannelPart && declared(output.Get("parts", "verdict")),
		contract.Channel == blueprint.ChannelBody && output.Get("parts") != nil && declared(output.Get("out")):
		return output, nil
	}
	values := make([]string, len(contract.Values))
	for i, value := range contract.Values {
		values[i] = syntax.Quote(value.Text)
	}
	return nil, fail(DispatcherError, step.Ref.Src, "agent %s answered %s, which its verdict contract does not allow", syntax.Quote(agent.Name.Text), output.Brief()).
		help("answer with one of its values: %s", strings.Join(values, ", "))
}
