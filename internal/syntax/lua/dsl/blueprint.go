package dsl

import (
	"github.com/bpc/bpc/internal/syntax/lua/builders"
	"github.com/bpc/bpc/internal/syntax/lua/interp"
)

// Blueprint returns the module bp_dsl.
func (m *Modules) Blueprint() *interp.Table {
	m.blueprint = m.in.Register(m.in.NewTable(0, 6), functions{
		"agent":    m.agent,
		"bp":       func(a args) []value { return a.Return(a.Get(1)) },
		"from":     m.from,
		"pipeline": m.pipeline,
		"stage":    m.stage,
		"take_authoring_warnings": func(a args) []value {
			warnings := m.list(nil, m.authoring...)
			m.authoring = nil
			return a.Return(warnings)
		},
	})
	return m.blueprint
}

func (m *Modules) agent(a args) []value {
	const reference = "$agent_md"
	builder := builders.Find(builders.Blueprint, "agent")
	t := m.table(a.Get(1), "`B.agent`", builder)
	agent := m.object(nil, &interp.Note{Words: map[string]string{reference: "md"}, Caller: a.Caller()}, m.field(t, "md").as(reference))
	a.Allocate(512)
	for key, v := range a.Pairs(t.AsTable()) {
		if name, _ := key.AsString(); name != "md" && name != reference {
			a.RawSet(agent.AsTable(), key, v)
		}
	}
	m.ignored(m.field(t, reference), "by `B.agent`", "write `md`")
	return a.Return(agent)
}

func (m *Modules) stage(a args) []value {
	id := a.Get(1)
	return a.Return(a.NewFunction("stage", func(a args) []value {
		t := m.table(a.Get(1), "`B.stage`", builders.Find(builders.Blueprint, "stage"))
		a.SetIndex(t, interp.String("id"), id)
		a.Allocate(64)
		m.stages[t.AsTable()] = a.Site()
		return a.Return(t)
	}))
}

func (m *Modules) from(a args) []value {
	v := m.object(nil, nil, plain("stage_id", a.Get(1)))
	v.AsTable().Meta = m.fromMeta
	return a.Return(v)
}

func (m *Modules) isFrom(v value) bool { return v.AsTable() != nil && v.AsTable().Meta == m.fromMeta }
