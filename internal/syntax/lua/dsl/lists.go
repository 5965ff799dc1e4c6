package dsl

import (
	"fmt"

	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/syntax/lua/builders"
	"github.com/bpc/bpc/internal/syntax/lua/interp"
)

// items reads a list as `ipairs` does.
func (m *Modules) items(list value, what string) []value {
	if _, isString := list.AsString(); list.AsTable() == nil && !isString {
		m.fail(nil, "write the list in braces", "%s takes a list, but is given %s", what, m.describe(list))
	}
	var items []value
	for v := m.in.Index(list, interp.Int(1)); !v.IsNil(); v = m.in.Index(list, interp.Int(len(items)+1)) {
		m.in.Spend(2)
		items = m.in.Append(items, v)
	}
	if t := list.AsTable(); t != nil {
		m.CheckHole(t, len(items), what)
	}
	return items
}

// sequence is items for a list that has no keys to be read.
func (m *Modules) sequence(list value, what string) []value {
	items := m.items(list, what)
	if list.AsTable() == nil {
		return items
	}
	if len(items) == 0 && (m.isExpr(list) || !list.AsTable().Field("kind").IsNil()) {
		if d := m.warn("dsl-unknown-key", SiteOf(list)); d != nil {
			d.Message, d.Help = fmt.Sprintf("%s takes a list, so it ignores this and comes out empty", what), "put braces around it"
		}
	} else {
		m.checkKeys(list, what, new(builders.Builder), true)
	}
	return items
}

// CheckHole warns if a list that was read up to its first nil has items after that.
func (m *Modules) CheckHole(list *interp.Table, kept int, what string) {
	var lost []value
	for key, v := range m.in.Pairs(list) {
		if n, ok := key.AsInt(); ok && n > int64(kept) {
			lost = append(lost, v)
		}
	}
	if len(lost) == 0 {
		return
	}
	d := m.warn("dsl-nil-hole", m.computed(list.Item(int64(kept)+1).Site, list.Site))
	if d == nil {
		return
	}
	rest := "the entry after it"
	if len(lost) > 1 {
		rest = fmt.Sprintf("the %d entries after it", len(lost))
	}
	d.Message = fmt.Sprintf("entry %d is nil, so %s ends there and loses %s", kept+1, what, rest)
	d.Help = "add optional entries with `table.insert`, and check that this one is spelt right and is given a value"
	if site := SiteOf(lost[0]); site != nil {
		d.Related = []diag.Related{{Span: site.Place().Span, Message: "this is lost"}}
	}
}

// onlyList returns the argument of a builder that takes one list, and warns of any after it.
func (m *Modules) onlyList(a args, name string) value {
	if !a.Get(2).IsNil() && !m.isModule(a.Get(1)) {
		if d := m.warn("dsl-unknown-key", SiteOf(a.Get(2))); d != nil {
			d.Message = "`" + name + "` takes one list, and ignores this second argument"
			d.Help = "write `" + name + "{a, b}`, with braces around them all"
		}
	}
	return a.Get(1)
}
