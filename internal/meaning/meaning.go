// Package meaning describes what a Blueprint means, apart from how it was written.
//
// Two Blueprints get the same description if they differ only in layout, comments,
// the order of keys or declarations, their format, `assign` against `let`, a needless
// `seq`, a default that is spelt out, line ends, or text that was moved to a `$file`.
// Golden files hold the description as text, and `bpc diff` compares two of them.
//
// Each part keeps its source, so that a change can be shown at its place. No
// comparison and no text depends on it.
package meaning

import (
	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/compiler"
)

// A Description is what one Blueprint means. What only the analysis knows, such as
// the inputs, is asked of Compiled when it is needed.
type Description struct {
	Compiled *compiler.Result
	// Flow has no `seq`: a list of nodes stands for one.
	Flow []*Node
	// Agents has a member for each agent, under its name.
	Agents *blueprint.Value
	// Settings has every key but `flow` and `agents`. As in Agents, keys are sorted, defaults
	// are left out, and a list of declarations has become an object with a member for each name.
	Settings *blueprint.Value
}

// Describe returns the description of a Blueprint, which may have errors.
func Describe(compiled *compiler.Result) *Description {
	d := &Description{Compiled: compiled, Flow: flatten(nil, compiled.Blueprint.Flow)}
	d.Agents, d.Settings = settingsOf(compiled.Value)
	return d
}
