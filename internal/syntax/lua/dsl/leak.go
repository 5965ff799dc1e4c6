package dsl

import "github.com/bpc/bpc/internal/syntax/lua/interp"

// IsLiteral reports whether t is a literal in the engine's shape.
func IsLiteral(t *interp.Table) bool {
	name, _ := t.Field("op").AsString()
	return name == "lit"
}

// CheckLeak warns if t, which is part of a literal, was built to be read when the flow runs.
func (m *Modules) CheckLeak(t *interp.Table) {
	if t.Meta != m.exprMeta && t.Meta != m.fromMeta {
		return
	}
	d := m.warn("dsl-expr-in-literal", t.Site)
	switch {
	case d == nil:
	case t.Meta == m.fromMeta:
		d.Message = "this `B.from` is taken as a literal, so the stage's output is never read"
		d.Help = "it works only as a stage's `input` or a fanout's `items`; here, give `F.p` the stage's `out`"
	default:
		d.Message = "this expression is inside a literal, so it is never worked out and arrives as `{\"ast\": …}`"
		d.Help = "to pass several values, `F.assign` each under one path, and pass that path"
	}
}
