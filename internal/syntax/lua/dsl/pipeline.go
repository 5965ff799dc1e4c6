package dsl

import (
	"fmt"
	"slices"

	"github.com/bpc/bpc/internal/near"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/syntax/lua/ast"
	"github.com/bpc/bpc/internal/syntax/lua/builders"
	"github.com/bpc/bpc/internal/syntax/lua/interp"
)

// A pipeline is one call of B.pipeline.
type pipeline struct {
	*Modules
	haltOn, haltedAt field
	auto             bool
	stages           []*stage
	// outs has the `out` of each stage and fixer, by its id.
	outs     *interp.Table
	misspelt []misspelling
}

// A stage is a stage's table, with its defaults worked out.
type stage struct {
	table, id value
	// name is `stage "id"`, for messages.
	name string
	site *ast.Site
	// facts are what its nodes know of it.
	facts *syntax.Stage
	out   field
	// chained is the `out` that it reads by default, if the pipeline is a chain.
	chained value
	fixer   *stage
	// gate is what gives it a gate, or nil.
	gate  *ast.Site
	slips []interp.Slip
}

func (m *Modules) pipeline(a args) []value {
	builder := builders.Find(builders.Blueprint, "pipeline")
	spec := m.table(a.Get(1), "`B.pipeline`", builder)
	p := &pipeline{Modules: m, outs: a.NewTable(0, 0), misspelt: m.checkKeys(spec, "`B.pipeline`", builder, true)}
	p.haltOn = m.field(spec, "halt_on").or(m.list(nil))
	p.haltedAt = m.field(spec, "halted_at")
	// A wrong value was most likely meant to switch the gates on.
	gateDefault, _ := p.choice(m.field(spec, "gate_default"), builder).value.AsString()
	p.auto = gateDefault != "explicit"
	chain, _ := p.flag(m.field(spec, "chain"))
	for i, item := range m.items(spec, "`B.pipeline`") {
		s := p.readStage(item, fmt.Sprintf("entry %d of the pipeline", i+1))
		if chain && i > 0 {
			s.chained = p.stages[i-1].out.value
		}
		s.fixer, s.gate = p.readFixer(s), p.gateOf(s)
		s.facts.Gated, s.facts.Fanout = s.gate != nil, p.field(s.table, "fanout").given()
		p.stages = append(p.stages, s)
	}
	p.checkGates()
	p.checkStageIDs()

	bodies := make([][]value, len(p.stages))
	for i, s := range p.stages {
		bodies[i] = p.body(s)
	}
	rest := p.end(m.field(spec, "done"))
	for i, s := range slices.Backward(p.stages) {
		if s.gate != nil {
			rest = p.gate(s, rest)
		}
		rest = m.seq(s.site, p.note(s, syntax.OptionNone), append(bodies[i], rest)...)
	}
	return a.Return(rest)
}

// choice reads a key that takes one of a few strings, the first by default. Any other value gives a stand-in.
func (p *pipeline) choice(f field, builder *builders.Builder) field {
	values := builder.Key(f.name).Values
	f = f.or(interp.String(values[0]))
	text, isString := f.value.AsString()
	if slices.Contains(values, text) {
		return f
	}
	got := p.describe(f.value)
	if isString {
		got = syntax.Quote(text)
	}
	meant, ok := near.Suggest(text, values)
	if !ok {
		meant = ""
	}
	return f.with(p.failAndGoOn(SiteOf(f.value), meant, "write "+syntax.QuoteList(values, "or"), "`%s` cannot be %s", f.name, got))
}

// flag reads a key for which only true and false count.
func (p *pipeline) flag(f field) (on, given bool) {
	on, given = f.value.AsBool()
	if !given {
		p.ignored(f, "here, because it is "+p.describe(f.value), "write `true` or `false`")
	}
	return on, given
}

func (p *pipeline) readStage(v value, what string) *stage {
	const usage = "write `B.stage \"id\" { agent = … }`"
	t := v.AsTable()
	if t == nil {
		p.fail(v.Site, usage, "%s is %s, not a stage", what, p.describe(v))
	}
	s := &stage{table: v, id: p.field(v, "id").value, site: p.computed(p.Modules.stages[t], t.Site)}
	id, ok := p.in.Text(s.id)
	if !ok && !t.Field("kind").IsNil() {
		p.fail(s.site, "put the pipeline and this node in an `F.seq`", "%s is a flow node, not a stage", what)
	} else if !ok {
		p.fail(s.site, usage, "%s has %s for its id", what, p.describe(s.id))
	}
	p.in.Allocate(1024)
	s.name = "stage " + syntax.Quote(id)
	s.facts = &syntax.Stage{ID: id, Span: s.site.Place().Span, IDSpan: p.computed(s.id.Site, s.site).Place().Span}
	builder := builders.Find(builders.Blueprint, "stage")
	misspelt := p.checkKeys(v, s.name, builder, false)
	p.misspelt, s.slips = append(p.misspelt, misspelt...), p.slipsOf(misspelt, s.name, builder)
	s.out = p.field(v, "out").or(p.named("$.", s.id))
	p.in.RawSet(p.outs, s.id, s.out.value)
	return s
}

func (p *pipeline) readFixer(s *stage) *stage {
	retry := p.field(s.table, "retry")
	if !retry.given() {
		return nil
	}
	if p.field(s.table, "fanout").given() {
		p.fail(retry.key, "retry a later stage that reads this one's result",
			"%s has both `fanout` and `retry`, but a fanout has no verdict to retry on", s.name)
	}
	misspelt := p.checkKeys(p.options(s, retry, &builders.Retry), "`retry`", &builders.Retry, false)
	p.failIfMisspelt(misspelt, "the `retry` of "+s.name, "max", "fix")
	fix := p.field(retry.value, "fix")
	if !fix.given() {
		p.fail(retry.key, "add `fix = B.stage \"id\" { agent = … }`", "the `retry` of %s has no `fix`", s.name)
	}
	fixer := p.readStage(fix.value, "the `fix` of "+s.name)
	s.facts.Fixer, fixer.facts.Fixes = fixer.facts, s.facts
	for _, name := range []string{"gate", "halt_on", "retry", "skip_on", "fanout"} {
		p.ignored(p.field(fix.value, name), "in the fixer of a `retry`", "a fixer is one step, with `agent`, `input` and `out`")
	}
	return fixer
}

// options returns the value of a stage's key that must be a table.
func (p *pipeline) options(s *stage, f field, builder *builders.Builder) value {
	if f.value.AsTable() == nil {
		p.fail(f.value.Site, "write `"+builder.Usage+"`", "the `%s` of %s is %s, not a table", f.name, s.name, p.describe(f.value))
	}
	return f.value
}

// gateOf returns the option that gives a stage its gate, or nil if it has none.
func (p *pipeline) gateOf(s *stage) *ast.Site {
	gate := p.field(s.table, "gate")
	if on, given := p.flag(gate); given && !on {
		return nil
	} else if given {
		return p.computed(gate.key, s.site)
	}
	for _, name := range []string{"halt_on", "retry"} {
		if f := p.field(s.table, name); f.given() {
			return p.computed(f.key, s.site)
		}
	}
	if p.auto && p.count(p.haltOn) > 0 && !p.field(s.table, "fanout").given() {
		return s.site
	}
	return nil
}

// count returns the length of a list of verdicts.
func (p *pipeline) count(f field) int64 {
	if _, isString := f.value.AsString(); f.value.AsTable() == nil && !isString {
		p.fail(f.value.Site, "write `"+f.name+" = { \"BLOCKED\" }`", "`%s` is %s, not a list of verdicts", f.name, p.describe(f.value))
	}
	return p.in.Length(f.value)
}

// checkGates raises the two warnings that the engine's builder raises.
func (p *pipeline) checkGates() {
	gated := false
	for _, s := range p.stages {
		gated = gated || s.gate != nil
		if s.gate != nil && p.field(s.table, "fanout").given() {
			p.caution("dsl-gate-on-fanout", s.gate, s.name+" is gated, but the `out` of a fanout is a join result, which has no verdict",
				"gate a later stage that reads this one with `B.from`")
		}
	}
	if p.count(p.haltOn) == 0 || gated {
		return
	}
	if _, isString := p.haltOn.value.AsString(); isString {
		p.fail(p.haltOn.value.Site, "put braces around it", "`halt_on` is a string, not a list of verdicts")
	}
	site := p.computed(p.haltOn.key, SiteOf(p.haltOn.value))
	if p.meant("gate", "halt_on", "retry", "gate_default") {
		p.warned[warning{"dsl-halt-without-gate", site.Place().Span}] = true // the misspelt key is the mistake
	}
	p.caution("dsl-halt-without-gate", site, "the pipeline has `halt_on` but no stage is gated, so it can never halt",
		"add `gate = true` to the stages whose verdict should halt it, or `gate_default = \"auto\"` for them all")
}

// meant reports whether one of some keys was misspelt somewhere in the pipeline.
func (p *pipeline) meant(keys ...string) bool {
	return slices.ContainsFunc(p.misspelt, func(s misspelling) bool { return slices.Contains(keys, s.meant) })
}

// caution is a warning that scripts can also see.
func (p *pipeline) caution(rule string, site *ast.Site, message, help string) {
	p.authoring = append(p.authoring, p.in.NewString(message))
	if d := p.warn(rule, site); d != nil {
		d.Message, d.Help = message, help
	}
}
