// Package decode builds the typed model from a tree.
//
// The decoder decides and the schema explains: one pass builds the model and
// only notes what did not fit, so a clean file never pays for the validator.
package decode

import (
	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/syntax"
)

type decoder struct {
	engine blueprint.Engine
	// asked is a stack of the keys that the open objects have looked for.
	asked []string
	// misfits are the objects in which something did not fit, and faults counts those things.
	misfits []*syntax.Node
	faults  int
	// strays are the unknown keys that are no slip for a known one.
	strays []string
	// standsFor has the key that each misspelt member was read as.
	standsFor map[*syntax.Node]string
	// keys counts those of all paths so far, and refusal is set once a path is past a limit.
	keys    int
	refusal []diag.Diagnostic
}

func (d *decoder) misfit(n *syntax.Node) {
	d.faults++
	if last := len(d.misfits) - 1; last < 0 || d.misfits[last] != n {
		d.misfits = append(d.misfits, n)
	}
}

// Blueprint returns the model of root, never nil, and every way in which root
// departs from the format.
func Blueprint(root *syntax.Node, engine blueprint.Engine) (*blueprint.Blueprint, []diag.Diagnostic) {
	d := &decoder{engine: engine}
	b := d.root(root)
	if d.refusal != nil { // to analyse what came before the limit would be slow
		b.Flow = &blueprint.BadNode{Part: blueprint.Part{Src: root, Unread: []string{"*"}}}
	}
	return b, d.explain(root, "Blueprint")
}

// Subprocess reads a template that stands in a free-form value, as in `hints`.
func Subprocess(n *syntax.Node, engine blueprint.Engine) (*blueprint.Subprocess, []diag.Diagnostic) {
	d := &decoder{engine: engine}
	return loose(d, n, d.subprocess), d.explain(n, "Subprocess")
}

// Overrides reads a template's overrides that stand in a free-form value.
func Overrides(n *syntax.Node, engine blueprint.Engine) (*blueprint.Overrides, []diag.Diagnostic) {
	d := &decoder{engine: engine}
	return loose(d, n, d.overrides), d.explain(n, "Overrides")
}

// loose reads an object that no other object holds; it is nil if n is none.
func loose[T any](d *decoder, n *syntax.Node, read func(*syntax.Node) *T) *T {
	if syntax.ReadsAsObject(n) {
		return read(n)
	}
	if n.Kind != syntax.Invalid {
		d.misfit(n)
	}
	return nil
}

func (d *decoder) root(n *syntax.Node) *blueprint.Blueprint {
	if b := loose(d, n, d.blueprint); b != nil {
		return b
	}
	unknown := blueprint.Part{Src: n, Unread: []string{"*"}}
	return &blueprint.Blueprint{Part: unknown, Flow: &blueprint.BadNode{Part: unknown}}
}
