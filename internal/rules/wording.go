package rules

import (
	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/syntax"
)

// agentCalled names an agent in a message.
func agentCalled(a *blueprint.Agent) string {
	if a.Name == nil {
		return "this agent"
	}
	return "agent " + syntax.Quote(a.Name.Text)
}

// agentPlace is where a finding about a whole agent goes: its name, unless that is in another file than its keys.
func agentPlace(a *blueprint.Agent) *syntax.Node {
	if a.Name == nil || a.Name.Src.Span.File != a.Src.Span.File {
		return a.Src
	}
	return a.Name.Src
}

const writtenCondition = "this condition"

// conditionCalled names the condition that holds n: by what generated it, in a Lua pipeline.
func conditionCalled(n *syntax.Node) string {
	if maker := syntax.ConditionMaker(n); maker != nil {
		return maker.String()
	}
	return writtenCondition
}
