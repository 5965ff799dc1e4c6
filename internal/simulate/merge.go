package simulate

import (
	"maps"
	"slices"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/syntax"
)

// Override gives some names other answers. An entry of the run goes if all its steps get those, however narrow it is.
func (r *Run) Override(answers map[string][]Answer, names *Names) {
	overridden := map[*blueprint.Step]bool{}
	for name := range answers {
		for _, step := range names.Steps(name) {
			overridden[step] = true
		}
	}
	merged := make(map[string][]Answer, len(r.Answers)+len(answers))
	for name, list := range r.Answers {
		if slices.ContainsFunc(names.Steps(name), func(step *blueprint.Step) bool { return !overridden[step] }) {
			merged[name] = list
		}
	}
	maps.Copy(merged, answers)
	r.Answers = merged
}

// Over returns the run on top of defaults. The launches are merged one level deep, as the engine
// merges one over `default_init_ctx`. An entry replaces one for the same steps, however that is spelt.
func (r *Run) Over(defaults *Run, names *Names) *Run {
	return &Run{
		Launch:  mergeLaunches(defaults.Launch, r.Launch),
		Answers: mergeEntries(defaults.Answers, r.Answers, func(name string) string { return firstSynonym(names, name, names.Steps) }),
		Externs: mergeEntries(defaults.Externs, r.Externs, func(ref string) string { return ref }),
		First:   mergeEntries(defaults.First, r.First, func(name string) string { return firstSynonym(names, name, names.Races) }),
	}
}

// firstSynonym returns one spelling for all the names that stand for the very same nodes.
func firstSynonym[N interface {
	comparable
	blueprint.Node
}](names *Names, name string, named func(string) []N) string {
	if nodes := named(name); len(nodes) > 0 {
		for _, other := range names.of[nodes[0]] {
			if slices.Equal(named(other), nodes) {
				return other
			}
		}
	}
	return name
}

func mergeEntries[T any](under, over map[string][]T, meaning func(name string) string) map[string][]T {
	if len(over) == 0 {
		return under
	}
	merged, replaced := maps.Clone(over), make(map[string]bool, len(over))
	for name := range over {
		replaced[meaning(name)] = true
	}
	for name, list := range under {
		if !replaced[meaning(name)] {
			merged[name] = list
		}
	}
	return merged
}

// mergeLaunches shares the members of both, which so keep their places.
func mergeLaunches(under, over *syntax.Node) *syntax.Node {
	if over == nil {
		return under
	}
	if !under.Is(syntax.Object) || !over.Is(syntax.Object) {
		return over
	}
	own := make(map[string]bool, len(over.Children))
	for _, member := range over.Children {
		own[member.Key] = true
	}
	merged := new(*over)
	merged.Children = slices.Clip(over.Children)
	for _, member := range under.Children {
		if !own[member.Key] {
			merged.Children = append(merged.Children, member)
		}
	}
	return merged
}
