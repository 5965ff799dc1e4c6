package dsl

import (
	"math"

	"github.com/bpc/bpc/internal/near"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/syntax/lua/ast"
	"github.com/bpc/bpc/internal/syntax/lua/interp"
)

var stepWords = map[string]string{"ref": "agent", "in": "input"}

// note describes a node that an option of a stage generates.
func (p *pipeline) note(s *stage, option syntax.Option) *interp.Note {
	p.in.Allocate(128)
	return &interp.Note{Maker: &syntax.Maker{Stage: s.facts, Option: option}, Caller: p.in.Caller()}
}

// named returns a default path made from a name, placed at that name.
func (p *pipeline) named(prefix string, name value) value {
	text, _ := p.in.Text(name)
	return p.in.NewString(prefix + text).At(p.computed(name.Site))
}

// derived returns a path that another implies, placed at what implies it.
func (p *pipeline) derived(path value, suffix string, site *ast.Site) value {
	if p.malformed(path) {
		return path
	}
	text, _ := p.in.Text(path)
	return p.in.NewString(text + suffix).At(p.computed(site))
}

func (p *pipeline) malformed(path value) bool {
	text, ok := p.in.Text(path)
	p.in.Spend(10 + len(text))
	return !ok || p.opts.IsPath != nil && !p.opts.IsPath(text)
}

// pathOf returns the field with its plain path made an expression.
func (p *pipeline) pathOf(f field) field {
	if _, ok := p.in.Text(f.value); !ok {
		help := "write the path as a string, such as \"$.plan\""
		if p.isExpr(f.value) {
			help = "a pipeline's paths are plain strings: leave out `F.p`"
		}
		p.fail(SiteOf(f.value), help, "`%s` is %s, not a path", f.name, p.describe(f.value))
	}
	return f.with(p.path(f.value.Site, nil, f.value))
}

// resolved returns the field with the path that its B.from stands for, if it is one.
func (p *pipeline) resolved(f field) field {
	if !p.isFrom(f.value) {
		return f
	}
	id := p.field(f.value, "stage_id").value
	out := p.in.RawGet(p.outs, id)
	if out.IsNil() {
		p.failIfMisspelt(p.misspelt, "this stage", "retry") // the id may be its fixer's
		const message = "`B.from` names %s, but the pipeline has no such stage"
		name := p.in.ToString(id)
		p.in.Spend(100 * len(p.stages))
		ids := p.outs.Names(1000)
		help := "it takes the id of a stage or a fixer of the same pipeline: " + syntax.QuoteList(ids, "or")
		meant, ok := near.Suggest(name, ids)
		if !ok {
			meant = ""
		}
		return f.with(p.failAndGoOn(id.Site, meant, help, message, syntax.Quote(name)))
	}
	return f.with(p.derived(out, "", SiteOf(f.value)))
}

// input returns the path that a stage reads.
func (p *pipeline) input(s *stage) field {
	switch f := p.field(s.table, "input"); {
	case f.given():
		return p.resolved(f)
	case !s.chained.IsNil():
		return f.with(p.derived(s.chained, "", s.id.Site))
	case !p.field(s.table, "out").given() && p.malformed(s.out.value):
		return f.with(s.out.value) // the id spoils both defaults
	default:
		return f.with(p.named("$.d.", s.id))
	}
}

func (p *pipeline) step(site *ast.Site, note *interp.Note, agent, input, out field) value {
	note.Words = stepWords
	return p.object(site, note, kind("step"), agent.as("ref"), p.pathOf(input).as("in"), p.pathOf(out).as("out"))
}

func (p *pipeline) stageStep(s *stage) value {
	note := p.note(s, syntax.OptionNone)
	note.Slips = s.slips
	return p.step(s.site, note, p.field(s.table, "agent"), p.input(s), s.out)
}

func (p *pipeline) branch(site *ast.Site, note *interp.Note, cond, then, otherwise value) value {
	return p.object(site, note, kind("branch"), plain("cond", cond), plain("then", then), plain("else", otherwise))
}

// body returns the nodes of a stage that come before its gate.
func (p *pipeline) body(s *stage) []value {
	var work []value
	if fanout := p.field(s.table, "fanout"); fanout.given() {
		work = append(work, p.fanout(s, fanout))
	} else {
		work = append(work, p.stageStep(s))
	}
	if s.fixer != nil {
		work = append(work, p.retry(s, work[0]))
	}
	skipOn := p.field(s.table, "skip_on")
	if !skipOn.given() || p.count(skipOn) == 0 {
		return work
	}
	site, input := p.computed(skipOn.key, s.site), p.input(s)
	p.pathOf(input)
	cond := p.within(site, p.verdict(input.value, site), p.lit(SiteOf(skipOn.value), skipOn.value))
	return []value{p.branch(site, p.note(s, syntax.OptionSkipOn), cond, p.seq(site, nil), p.seq(site, nil, work...))}
}

func (p *pipeline) verdict(path value, site *ast.Site) value {
	return p.path(site, nil, p.derived(path, `.parts["verdict"]`, site))
}

// halts returns the condition that a stage's verdict is one of its `halt_on`.
func (p *pipeline) halts(s *stage, site *ast.Site) value {
	haltOn := p.field(s.table, "halt_on")
	if !haltOn.value.Truthy() {
		haltOn = p.haltOn
	}
	count := p.count(haltOn)
	if _, isString := haltOn.value.AsString(); isString {
		p.ignored(haltOn, "here, because it is a string and not a list", "put braces around it")
	}
	tests := p.operands(haltOn.value, "`halt_on`")
	for i, verdict := range tests {
		tests[i] = p.binary(site, "eq", p.verdict(s.out.value, site), verdict)
	}
	if count == 1 && len(tests) == 1 {
		return tests[0]
	}
	return p.logic(site, "or", tests...)
}

func (p *pipeline) retry(s *stage, step value) value {
	retry := p.field(s.table, "retry")
	site, most := p.computed(retry.key, s.site), p.field(retry.value, "max")
	number, ok := p.in.ToNumber(most.value)
	if !ok {
		p.fail(p.computed(SiteOf(most.value), site), "write `max = 2` for two retries",
			"the `retry` of %s has %s for its `max`, not a number", s.name, p.describe(most.value))
	}
	counter := p.field(retry.value, "counter").or(p.derived(p.named("$.", s.id), "_n", site))
	below := p.binary(site, "lt", p.pathOf(counter).value, p.unwrap(most.value))
	// A number that the engine will refuse is left as written, to be quoted as written.
	if n, whole := number.AsInt(); whole && n >= -1 && n <= math.MaxUint32 {
		s.facts.Retries = n
		most.value = interp.Int(n + 1).At(p.computed(most.value.Site))
	}
	return p.object(site, p.note(s, syntax.OptionRetry), kind("loop"), p.pathOf(counter),
		plain("cond", p.logic(site, "and", below, p.halts(s, site))),
		plain("body", p.seq(site, nil, p.stageStep(s.fixer), step)),
		most)
}

func (p *pipeline) gate(s *stage, rest value) value {
	at := p.pathOf(p.haltedAt.or(interp.String("$.halted_at").At(s.gate)))
	id := p.lit(s.id.Site, s.id.At(p.computed(s.id.Site)))
	halt := p.assign(s.gate, p.note(s, syntax.OptionGate), plain("at", at.value), plain("value", id))
	return p.branch(s.gate, p.note(s, syntax.OptionGate), p.halts(s, s.gate), halt, rest)
}

// end returns what runs after the last stage.
func (p *pipeline) end(done field) value {
	if !done.given() {
		return p.seq(nil, nil)
	}
	site := p.computed(done.key, done.value.Site)
	note := &interp.Note{Maker: &syntax.Maker{Option: syntax.OptionDone}}
	return p.assign(site, note, plain("at", p.pathOf(done).value), plain("value", p.lit(site, interp.Bool(true))))
}
