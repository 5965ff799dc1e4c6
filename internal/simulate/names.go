package simulate

import (
	"maps"
	"slices"
	"strings"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/syntax"
)

// StagePrefix starts the name of the steps of a Lua pipeline's stage.
const StagePrefix = "stage:"

// Names finds what a run or a test means by a name. Steps are named by their agent, by their
// `out` path, or as `stage:ID`. An `any` or `race` fanout is named in the last two ways.
type Names struct {
	steps map[string][]*blueprint.Step
	races map[string][]*blueprint.Fanout
	// of has the names of each of those nodes.
	of map[blueprint.Node][]string
}

// NewNames indexes a flow.
func NewNames(flow blueprint.Node) *Names {
	names := &Names{steps: map[string][]*blueprint.Step{}, races: map[string][]*blueprint.Fanout{}, of: map[blueprint.Node][]string{}}
	blueprint.Walk(flow, func(n blueprint.Node) bool {
		switch n := n.(type) {
		case *blueprint.Step:
			names.of[n] = NamesOf(n)
			for _, name := range names.of[n] {
				names.steps[name] = append(names.steps[name], n)
			}
		case *blueprint.Fanout:
			if n.Join.PicksOne() {
				names.of[n] = NamesOf(n)
				for _, name := range names.of[n] {
					names.races[name] = append(names.races[name], n)
				}
			}
		}
		return true
	})
	return names
}

// NamesOf returns the names of a step or a fanout in normal form: those that it has of
// its stage, its `out` and its agent, in that order.
func NamesOf(n blueprint.Node) []string {
	names := make([]string, 0, 3)
	if maker := syntax.MakerOf(n.Source()); maker != nil && maker.Stage != nil {
		names = append(names, StagePrefix+maker.Stage.ID)
	}
	targets := blueprint.Targets(n)
	if out, ok := targets[len(targets)-1].(*blueprint.PathExpr); ok {
		names = append(names, blueprint.Path{Keys: out.Path.Keys}.String())
	}
	if step, ok := n.(*blueprint.Step); ok && step.Ref != nil && !slices.Contains(names, step.Ref.Text) {
		names = append(names, step.Ref.Text)
	}
	return names
}

// Normal returns the one spelling of a name: `$.a` for `$["a"]` and `ctx.a`, unless an agent is called that.
func (n *Names) Normal(name string) string {
	if n.steps[name] != nil || !strings.ContainsAny(name, ".[") {
		return name
	}
	if path, err := blueprint.ParsePath(name); err == nil {
		return blueprint.Path{Keys: path.Keys}.String()
	}
	return name
}

// Steps returns the steps of that name, in the order of the text.
func (n *Names) Steps(name string) []*blueprint.Step { return n.steps[n.Normal(name)] }

// Has reports whether name is one of a step's names.
func (n *Names) Has(step *blueprint.Step, name string) bool {
	return slices.Contains(n.of[step], n.Normal(name))
}

// Races returns the `any` and `race` fanouts of that name.
func (n *Names) Races(name string) []*blueprint.Fanout { return n.races[n.Normal(name)] }

// OfSteps returns every name of a step, sorted.
func (n *Names) OfSteps() []string { return slices.Sorted(maps.Keys(n.steps)) }

// OfRaces returns every name of an `any` or `race` fanout, sorted.
func (n *Names) OfRaces() []string { return slices.Sorted(maps.Keys(n.races)) }

// narrowest returns the name of a node that is given and names the fewest nodes, or false.
// Of two that name as many, a stage beats a path, and a path beats an agent.
func (n *Names) narrowest(node blueprint.Node, given func(name string) bool) (best string, found bool) {
	count := func(name string) int { return len(n.races[name]) }
	if _, isStep := node.(*blueprint.Step); isStep {
		count = func(name string) int { return len(n.steps[name]) }
	}
	for _, name := range n.of[node] {
		if given(name) && (!found || count(name) < count(best)) {
			best, found = name, true
		}
	}
	return best, found
}
