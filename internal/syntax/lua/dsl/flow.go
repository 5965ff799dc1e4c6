package dsl

import (
	"github.com/bpc/bpc/internal/syntax/lua/ast"
	"github.com/bpc/bpc/internal/syntax/lua/builders"
	"github.com/bpc/bpc/internal/syntax/lua/interp"
)

// Flow returns the module flow_dsl.
func (m *Modules) Flow() *interp.Table {
	members := functions{
		"p":      func(a args) []value { return m.wrap(m.path(nil, nil, a.Get(1))) },
		"lit":    m.explicitLit,
		"raw":    func(a args) []value { return m.wrap(a.Get(1)) },
		"unwrap": func(a args) []value { return a.Return(m.unwrap(a.Get(1))) },
		"all": func(a args) []value {
			return m.wrap(m.logic(nil, "and", m.operands(m.onlyList(a, "F.all"), "`F.all`")...))
		},
		"any": func(a args) []value {
			return m.wrap(m.logic(nil, "or", m.operands(m.onlyList(a, "F.any"), "`F.any`")...))
		},
		"call_extern": m.callExtern,
		"obj":         func(a args) []value { return a.Return(m.object(nil, nil, plain(EmptyObjectKey, interp.Bool(true)))) },
		"seq": func(a args) []value {
			return a.Return(m.seq(nil, nil, m.sequence(m.onlyList(a, "F.seq"), "`F.seq`")...))
		},
	}
	for _, builder := range builders.Flow {
		if builder.Keys != nil {
			members[builder.Name] = m.nodeBuilder(&builder)
		}
	}
	m.flow = m.in.Register(m.in.NewTable(0, len(members)+1), members)
	m.in.SetField(m.flow, "EMPTY_OBJECT_MARKER_KEY", interp.String(EmptyObjectKey))
	return m.flow
}

// wordsOf returns the author's words for the keys that a builder renames.
func wordsOf(builder *builders.Builder) map[string]string {
	words := map[string]string{}
	for _, key := range builder.Keys {
		if key.Engine != "" && key.Engine != key.Name {
			words[key.Engine] = key.Name
		}
	}
	return words
}

// nodeBuilder returns the function that makes a node from a table of the builder's keys.
func (m *Modules) nodeBuilder(builder *builders.Builder) interp.Native {
	name, common := "`F."+builder.Name+"`", &interp.Note{Words: wordsOf(builder)}
	return func(a args) []value {
		t := m.table(a.Get(1), name, builder)
		if m.isModule(t) {
			m.fail(nil, dotHelp, "%s is called with a colon, so it is given the module in place of its table", name)
		}
		slips := m.slipsOf(m.checkKeys(t, name, builder, false), name, builder)
		fields := append(make([]field, 0, 6), kind(builder.Kind))
		for _, key := range builder.Keys {
			f := m.field(t, key.Name)
			if key.Holds == builders.Expression && (key.Required || f.given()) {
				f = m.expr(f)
			}
			if key.Engine != "" {
				fields = append(fields, f.as(key.Engine))
			}
		}
		note := common
		if caller := a.Caller(); caller != nil || slips != nil {
			a.Allocate(64)
			note = &interp.Note{Words: common.Words, Caller: caller, Slips: slips}
		}
		if builder.Kind == "assign" {
			return a.Return(m.assign(nil, note, fields[1], fields[2]))
		}
		return a.Return(m.object(nil, note, fields...))
	}
}

// table returns a value that a builder needs to be a table.
func (m *Modules) table(v value, what string, builder *builders.Builder) value {
	if v.AsTable() == nil {
		m.fail(nil, "write `"+builder.Usage+"`", "%s takes a table, but is given %s", what, m.describe(v))
	}
	return v
}

func (m *Modules) seq(site *ast.Site, note *interp.Note, children ...value) value {
	return m.object(site, note, kind("seq"), plain("children", m.list(site, children...)))
}

// assign takes the tables of two expressions. A `let` holds its target's bare path.
func (m *Modules) assign(site *ast.Site, note *interp.Note, at, to field) value {
	if !m.opts.Let {
		return m.object(site, note, kind("assign"), at, to)
	}
	if name, _ := at.value.AsTable().Field("op").AsString(); name == "path" {
		at.value = m.field(at.value, "at").value
	}
	return m.object(site, note, kind("let"), at, to)
}
