package rules

import (
	"fmt"
	"strings"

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

// mostListed is how many names a message shows.
const mostListed = 8

// alternatives writes `"a", "b" or "c"`, cut if it is long.
func alternatives(items []string) string {
	var shown []string
	for _, item := range items[:min(len(items), mostListed)] {
		shown = append(shown, syntax.Quote(item))
	}
	if len(items) > mostListed {
		shown = append(shown, fmt.Sprintf("%d more", len(items)-mostListed))
	}
	if last := len(shown) - 1; last > 0 {
		return strings.Join(shown[:last], ", ") + " or " + shown[last]
	}
	return strings.Join(shown, "")
}

const writtenCondition = "this condition"

// conditionCalled names the condition that holds n: by what generated it, in a Lua pipeline.
func conditionCalled(n *syntax.Node) string {
	for ; n != nil; n = n.Parent() {
		if origin := syntax.Origin(n); origin != "" {
			return origin
		}
		if n.Get("cond") != nil {
			break
		}
	}
	return writtenCondition
}
