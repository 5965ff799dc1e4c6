package dsl

import (
	"fmt"

	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/near"
	"github.com/bpc/bpc/internal/syntax/lua/ast"
	"github.com/bpc/bpc/internal/syntax/lua/builders"
	"github.com/bpc/bpc/internal/syntax/lua/interp"
)

// Explain adds to the diagnostic of a failure what knowing the modules can add.
func (m *Modules) Explain(err *interp.Error, d *diag.Diagnostic) {
	switch {
	case err == m.slip:
		d.Message, d.Fixes = err.Message, m.slipFixes
	case err.Missing != nil:
		m.explainMissing(err.Missing, err.Owner, d)
	case err.Operator == nil || !m.isExpr(err.Operands[0]) && !m.isExpr(err.Operands[1]):
	case *err.Operator == ast.Join:
		d.Help = "the engine cannot join text. To give an agent two values, " +
			"`F.assign` each under one parent, such as `$.job.task` and `$.job.plan`, " +
			"and pass `F.p\"$.job\"`. To build a path, join its strings first, as in `F.p(\"$.\" .. name)`"
	case *err.Operator >= ast.Less:
		words := methodFor[*err.Operator]
		d.Help = fmt.Sprintf("Lua's `%s` cannot compare expression values: write `%s`", words[0], words[1])
	default:
		d.Help = "of Lua's operators, expression values take only `+`, `-`, `*`, `/` and `%`"
	}
}

// habits are the names that authors reach for, and what the modules call them.
var habits = map[string]string{"path": "p", "let": "assign", "neq": "ne", "le": "lte", "ge": "gte", "length": "len"}

func (m *Modules) explainMissing(name *ast.String, owner value, d *diag.Diagnostic) {
	t := owner.AsTable()
	if t == m.in.Globals {
		d.Help = globalHelp(name.Value)
		if d.Help != "" {
			return
		}
	} else if methods := m.in.Metafield(owner, "__index").AsTable(); methods != nil {
		t = methods
	}
	meant, ok := near.Suggest(name.Value, t.Names(1000))
	if habit := habits[name.Value]; !t.Field(habit).IsNil() {
		meant, ok = habit, true
	}
	switch {
	case ok:
		d.Span = name.Place().Span
		d.Help, d.Fixes = fmt.Sprintf("did you mean %s?", showKey(meant)), renaming(&name.Site, meant)
	case t != nil && t == m.flow && builders.Find(builders.Blueprint, name.Value) != nil:
		d.Help = fmt.Sprintf("`%s` is in %s", name.Value, builders.BlueprintModule)
	case t != nil && t == m.blueprint && builders.Find(builders.Flow, name.Value) != nil:
		d.Help = fmt.Sprintf("`%s` is in %s", name.Value, builders.FlowModule)
	}
}

func globalHelp(name string) string {
	switch name {
	case "F":
		return "add `local F = require(\"" + builders.FlowModule + "\")` at the top"
	case "B":
		return "add `local B = require(\"" + builders.BlueprintModule + "\")` at the top"
	case "debug":
		return "neither the engine nor bpc gives scripts the `debug` library"
	case "unpack":
		return "in Lua 5.4 it is `table.unpack`"
	}
	return ""
}
