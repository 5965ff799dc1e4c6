package dsl

import (
	"github.com/bpc/bpc/internal/syntax/lua/ast"
	"github.com/bpc/bpc/internal/syntax/lua/builders"
	"github.com/bpc/bpc/internal/syntax/lua/interp"
)

func (m *Modules) isExpr(v value) bool { return v.AsTable() != nil && v.AsTable().Meta == m.exprMeta }

// wrap returns the expression value of a table in the engine's shape.
func (m *Modules) wrap(table value) []value {
	v := m.object(nil, nil, plain("ast", table))
	v.AsTable().Meta = m.exprMeta
	return m.in.Return(v)
}

// unwrap returns the table of an expression value, and makes a literal of anything else.
func (m *Modules) unwrap(v value) value {
	m.accuse(v)
	if m.isExpr(v) {
		return m.field(v, "ast").value
	}
	return m.lit(SiteOf(v), v)
}

// expr is unwrap for a builder's field. If that is missing, the literal with no value is told by its name.
func (m *Modules) expr(f field) field {
	if !f.given() {
		return f.with(m.object(nil, &interp.Note{Words: map[string]string{"value": f.name}}, op("lit")))
	}
	return f.with(m.unwrap(f.value))
}

func (m *Modules) lit(site *ast.Site, v value) value {
	return m.object(site, nil, op("lit"), plain("value", v))
}

func (m *Modules) path(site *ast.Site, note *interp.Note, at value) value {
	m.in.Text(at) // it must stay a string
	return m.object(site, note, op("path"), plain("at", at))
}

func (m *Modules) binary(site *ast.Site, name string, lhs, rhs value) value {
	return m.object(site, nil, op(name), plain("lhs", lhs), plain("rhs", rhs))
}

func (m *Modules) logic(site *ast.Site, name string, operands ...value) value {
	return m.object(site, nil, op(name), plain("args", m.list(site, operands...)))
}

func (m *Modules) within(site *ast.Site, needle, haystack value) value {
	return m.object(site, nil, op("in"), plain("needle", needle), plain("haystack", haystack))
}

func (m *Modules) newExprMeta() *interp.Table {
	meta := m.in.NewTable(0, 32)
	m.in.SetField(meta, "__index", meta.Value())
	for _, method := range builders.Methods {
		m.in.SetField(meta, method.Name, m.in.NewFunction(method.Name, func(a args) []value { return m.wrap(m.method(a, &method)) }))
	}
	for _, name := range []string{"add", "sub", "mul", "div", "mod"} {
		m.in.SetField(meta, "__"+name, m.in.NewFunction(name, func(a args) []value {
			return m.wrap(m.binary(nil, name, m.unwrap(a.Get(1)), m.unwrap(a.Get(2))))
		}))
	}
	return meta
}

func (m *Modules) method(a args, method *builders.Builder) value {
	if a.Get(1).AsTable() == nil {
		m.fail(nil, "call it with a colon, as in `"+method.Usage+"`",
			"`%s` is called on %s, not on an expression value", method.Name, m.describe(a.Get(1)))
	}
	m.accuse(a.Get(1))
	self := m.field(a.Get(1), "ast").value
	switch method.Kind {
	case "not", "exists", "len":
		return m.object(nil, nil, op(method.Kind), plain("arg", self))
	case "and", "or":
		return m.logic(nil, method.Kind, self, m.unwrap(a.Get(2)))
	case "in":
		return m.within(nil, m.unwrap(a.Get(2)), self)
	}
	return m.binary(nil, method.Kind, self, m.unwrap(a.Get(2)))
}

func (m *Modules) explicitLit(a args) []value {
	v, call := a.Get(1), a.Site().Span
	if v.Site != nil && !call.Contains(v.Site.Span.File, v.Site.Span.Start) {
		v.Site.Read = true // here it is meant as it is, whatever its other uses
	}
	m.accuse(v)
	return m.wrap(m.lit(nil, v))
}

// operands returns the tables of a list of expressions.
func (m *Modules) operands(list value, builder string) []value {
	items := m.sequence(list, builder)
	for i, item := range items {
		items[i] = m.unwrap(item)
	}
	return items
}

func (m *Modules) callExtern(a args) []value {
	var operands []value
	if a.Get(2).Truthy() {
		operands = m.operands(a.Get(2), "`F.call_extern`")
	}
	return m.wrap(m.object(nil, nil, op("call_extern"), plain("ref", a.Get(1)), plain("args", m.list(nil, operands...))))
}
