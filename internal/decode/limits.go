package decode

import (
	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/syntax"
)

const (
	// maxProblems bounds what is explained, which costs far more than to decode.
	maxProblems = 10_000
	// Each key of a path is a level of the ctx for the analysis to follow.
	maxPathKeys, maxKeys = 1000, 200_000
)

// flooded reports whether far more has not fitted than will be explained, so that lists need no more reading.
func (d *decoder) flooded() bool { return d.faults > 5*maxProblems }

// affords reports whether the limits allow for the path written at n. Only the first refusal is a problem.
func (d *decoder) affords(path blueprint.Path, n *syntax.Node) bool {
	var problem diag.Diagnostic
	d.keys += len(path.Keys)
	switch {
	case len(path.Keys) > maxPathKeys:
		problem = syntax.Problem(n, "limit-exceeded", "this path has more than %d keys, which is bpc's limit", maxPathKeys)
	case d.keys > maxKeys:
		problem = syntax.Problem(n, "limit-exceeded", "the paths come to more than %d keys, which is bpc's limit", maxKeys)
	default:
		return true
	}
	if d.refusal == nil {
		problem.Help = "keep the values nearer to the top of the ctx"
		d.refusal = []diag.Diagnostic{problem}
	}
	return false
}
