package json

import (
	"slices"

	"github.com/bpc/bpc/internal/syntax"
)

// maxDuplicates is how many repeated keys are shown for a file.
const maxDuplicates = 50

// A duplicate is a key whose earlier value was lost to a later one.
type duplicate struct{ lost, kept *syntax.Node }

// dropDuplicates keeps the last member of each key, as the engine does.
func (p *parser) dropDuplicates(members []*syntax.Node) []*syntax.Node {
	if len(members) <= 8 && !anyKeyTwice(members) {
		return members
	}
	last := make(map[string]*syntax.Node, len(members))
	for _, member := range members {
		if earlier := last[member.Key]; earlier != nil && member.Kind != syntax.Invalid && len(p.duplicates) < maxDuplicates {
			p.duplicates = append(p.duplicates, duplicate{earlier, member})
		}
		last[member.Key] = member
	}
	return slices.DeleteFunc(members, func(member *syntax.Node) bool { return last[member.Key] != member })
}

func anyKeyTwice(members []*syntax.Node) bool {
	for i, member := range members {
		for _, earlier := range members[:i] {
			if earlier.Key == member.Key {
				return true
			}
		}
	}
	return false
}

// reportDuplicates runs once the tree is whole, since a pointer needs the parents.
func (p *parser) reportDuplicates() {
	for _, d := range p.duplicates {
		problem := syntax.DuplicateKey(d.kept.Key, "object", d.lost.KeySpan, d.kept.KeySpan)
		problem.Pointer = d.kept.Pointer()
		p.Problems = append(p.Problems, problem)
	}
}
