package dsl

import (
	"slices"

	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/syntax/lua/ast"
	"github.com/bpc/bpc/internal/syntax/lua/builders"
	"github.com/bpc/bpc/internal/syntax/lua/interp"
)

// fanout returns the node of a fanout stage.
func (p *pipeline) fanout(s *stage, f field) value {
	if agent := p.field(s.table, "agent"); agent.given() {
		p.fail(agent.key, "put `agent` inside `fanout`, or remove one of them", "%s has both `agent` and `fanout`", s.name)
	}
	t, site := p.options(s, f, &builders.Fanout), p.computed(f.key, s.site)
	misspelt := p.checkKeys(t, "`fanout`", &builders.Fanout, false)
	agent, lanes, laneOut, join := p.field(t, "agent"), p.field(t, "lanes"), p.field(t, "lane_out"), p.field(t, "join")
	if !agent.given() && !lanes.given() {
		p.failIfMisspelt(misspelt, "the `fanout` of "+s.name, "agent", "lanes")
	}
	if agent.given() == lanes.given() {
		p.fail(site, "`agent` runs one agent on each item, and `lanes` runs a different one in each lane",
			"the `fanout` of %s needs exactly one of `agent` and `lanes`", s.name)
	}
	join = p.choice(join, &builders.Fanout)
	bind := p.field(t, "bind").or(interp.String("$.item").At(site))

	var body, names value
	if agent.given() {
		body = p.step(site, p.note(s, syntax.OptionLane), agent,
			plain("bind", p.derived(bind.value, "", agent.key)), laneOut.or(interp.String("$.branch_out").At(site)))
	} else {
		p.ignored(laneOut, "beside `lanes`", "give each lane its own `out`")
		body, names = p.lanes(s, lanes, bind)
	}
	items := p.field(t, "items")
	switch {
	case p.isFrom(items.value):
		items = p.pathOf(p.resolved(items))
	case items.given():
		items = p.expr(items)
	case agent.given():
		items.value = p.pathOf(p.input(s)).value
	default:
		items.value = p.unwrap(names)
	}
	return p.object(s.site, p.note(s, syntax.OptionNone), kind("fanout"), items, p.pathOf(bind), plain("body", body), join, p.pathOf(s.out))
}

// lanes returns the chain of branches that picks a lane's step, and the list of the lanes' names.
func (p *pipeline) lanes(s *stage, lanes, bind field) (body, list value) {
	entries := p.laneEntries(s, lanes)
	names := make([]value, len(entries))
	for i, entry := range slices.Backward(entries) {
		site := p.computed(SiteOf(entry))
		var step value
		step, names[i] = p.lane(s, entry, site)
		if body.IsNil() {
			body = step
			continue
		}
		item := p.pathOf(bind.with(p.derived(bind.value, "", site))).value
		body = p.branch(site, p.note(s, syntax.OptionLane), p.binary(site, "eq", item, p.unwrap(names[i])), step, body)
	}
	p.checkLaneNames(s, names)
	return body, p.list(SiteOf(lanes.value), names...)
}

// laneEntries returns the items of `lanes`. Unlike other lists, it may hold nothing else.
func (p *pipeline) laneEntries(s *stage, lanes field) []value {
	const usage = "write `lanes = { \"a\", { lane = \"b\", agent = … } }`: a table with keys has no order"
	t := lanes.value.AsTable()
	if t == nil || t.Item(1).IsNil() {
		p.fail(SiteOf(lanes.value), usage, "the `lanes` of %s is not a list with at least one lane", s.name)
	}
	var entries []value
	for v := t.Item(1); !v.IsNil(); v = t.Item(int64(len(entries)) + 1) {
		entries = p.in.Append(entries, v)
	}
	for key := range p.in.Pairs(t) {
		if n, isIndex := key.AsInt(); !isIndex || n < 1 {
			p.fail(p.computed(key.Site, t.Site), usage, "the `lanes` of %s has a key, but must be a plain list", s.name)
		} else if n > int64(len(entries)) {
			p.fail(p.computed(t.Item(int64(len(entries))+1).Site, t.Site), "add optional lanes with `table.insert`",
				"entry %d in the `lanes` of %s is nil", len(entries)+1, s.name)
		}
	}
	return entries
}

func (p *pipeline) lane(s *stage, entry value, site *ast.Site) (step, name value) {
	agent, input, out := plain("agent", entry), field{name: "input"}, field{name: "out"}
	var misspelt []misspelling
	name = entry
	if entry.AsTable() != nil {
		misspelt = p.checkKeys(entry, "a lane", &builders.Lane, false)
		agent, input, out = p.field(entry, "agent"), p.field(entry, "input"), p.field(entry, "out")
		name = p.field(entry, "lane").or(agent.value).value
	}
	text, ok := p.in.Text(name)
	if !ok {
		p.failIfMisspelt(misspelt, "this lane of "+s.name, "lane", "agent")
		p.fail(site, "write a lane as its agent's name, or as `"+builders.Lane.Usage+"`", "this lane of %s has no name", s.name)
	}
	note := p.note(s, syntax.OptionLane)
	note.Maker.Lane = text
	return p.step(site, note, agent.or(name), p.resolved(input.or(p.named("$.d.", name))), out.or(p.named("$.lane.", name))), name
}
