package dsl

import (
	"fmt"
	"slices"

	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/near"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/syntax/edit"
	"github.com/bpc/bpc/internal/syntax/lua/ast"
	"github.com/bpc/bpc/internal/syntax/lua/builders"
	"github.com/bpc/bpc/internal/syntax/lua/interp"
	"github.com/bpc/bpc/internal/syntax/lua/token"
)

// A misspelling is an unknown key, and the key that it is probably a slip for.
type misspelling struct {
	key   value
	meant string
}

// slipsOf returns the problems of the required keys among those that were misspelt.
func (m *Modules) slipsOf(misspelt []misspelling, what string, builder *builders.Builder) (slips []interp.Slip) {
	for _, s := range misspelt {
		key := builder.Key(s.meant)
		if key.Table == &builders.Fanout {
			key = builder.Key("agent") // which the stage then lacks
		}
		if key.Required || key.Holds == builders.AgentName {
			name, _ := s.key.AsString()
			m.in.Allocate(512)
			slips = append(slips, interp.Slip{Key: key.Engine, Problem: diag.Diagnostic{
				Rule:    "missing-field",
				Span:    m.computed(s.key.Site).Place().Span,
				Message: fmt.Sprintf("%s has no `%s`, and ignores the key %s", what, s.meant, showKey(name)),
				Help:    fmt.Sprintf("did you mean `%s`?", s.meant),
				Fixes:   renaming(s.key.Site, s.meant),
			}})
		}
	}
	return slips
}

// failIfMisspelt raises the error for a table that lacks one of keys at the slip that explains it,
// in place of that slip's warning.
func (m *Modules) failIfMisspelt(misspelt []misspelling, what string, keys ...string) {
	for _, s := range misspelt {
		if slices.Contains(keys, s.meant) {
			name, _ := s.key.AsString()
			site := m.computed(s.key.Site)
			m.Problems = slices.DeleteFunc(m.Problems, func(d diag.Diagnostic) bool { return d.Span == site.Place().Span })
			m.in.Spend(len(m.Problems))
			m.failSlip(s.key.Site, s.meant, showKey(s.meant), "%s has no `%s`, and ignores the key %s", what, s.meant, showKey(name))
		}
	}
}

// checkKeys warns of what a builder does not read in its table, and returns the likely slips.
func (m *Modules) checkKeys(t value, what string, builder *builders.Builder, takesItems bool) (misspelt []misspelling) {
	if m.isModule(t) {
		if d := m.warn("dsl-unknown-key", nil); d != nil {
			d.Message, d.Help = what+" is called with a colon, so it ignores what it is given", dotHelp
		}
		return nil
	}
	for key, v := range m.in.Pairs(t.AsTable()) {
		name, isName := key.AsString()
		n, _ := key.AsInt()
		switch {
		case isName && builder.Key(name) == nil:
			if meant := m.unknownKey(t.AsTable(), key, what, builder); meant != "" {
				misspelt = append(misspelt, misspelling{key, meant})
			}
		case isName || n > 0 && takesItems:
		default:
			if d := m.warn("dsl-unknown-key", m.computed(key.Site, SiteOf(v))); d != nil {
				d.Message = fmt.Sprintf("%s ignores this entry, which has no name", what)
				d.Help = keysHelp(builder)
			}
		}
	}
	return misspelt
}

func keysHelp(builder *builders.Builder) string {
	if len(builder.Keys) == 0 {
		return "it reads only the entries that have no key"
	}
	var names []string
	for _, key := range builder.Keys {
		names = append(names, key.Name)
	}
	return "it reads " + syntax.List(names, "and")
}

// keyHabits are the keys that authors reach for, and what the builders call them.
var keyHabits = map[string]string{"output": "out", "condition": "cond", "fixer": "fix", "retries": "retry"}

func (m *Modules) unknownKey(t *interp.Table, key value, what string, builder *builders.Builder) string {
	name, _ := key.AsString()
	m.in.Spend(100 + 100*len(builder.Keys))
	var absent []string
	meant := ""
	for _, known := range builder.Keys {
		if t.Field(known.Name).IsNil() {
			absent = append(absent, known.Name)
			if known.Engine == name || keyHabits[name] == known.Name {
				meant = known.Name
			}
		}
	}
	if suggestion, ok := near.Suggest(name, absent); ok && meant == "" {
		meant = suggestion
	}
	d := m.warn("dsl-unknown-key", key.Site)
	if d == nil {
		return meant
	}
	d.Message, d.Help = fmt.Sprintf("%s ignores the key %s", what, showKey(name)), keysHelp(builder)
	if meant != "" {
		d.Help, d.Fixes = fmt.Sprintf("did you mean `%s`?", meant), renaming(key.Site, meant)
	} else if home := homeOf(name, builder); home != "" {
		d.Help = fmt.Sprintf("`%s` belongs in %s", name, home)
	}
	return meant
}

func showKey(name string) string {
	if len(name) <= 60 && token.IsName(name) {
		return "`" + name + "`"
	}
	return syntax.Quote(name)
}

// homeOf returns the table of a pipeline that does read a key which another was given.
func homeOf(name string, given *builders.Builder) string {
	stage, pipeline := builders.Find(builders.Blueprint, "stage"), builders.Find(builders.Blueprint, "pipeline")
	switch {
	case given == pipeline && stage.Key(name) != nil:
		return "a stage"
	case given != stage:
	case pipeline.Key(name) != nil:
		return "`B.pipeline`, beside the stages"
	case builders.Retry.Key(name) != nil:
		return "the stage's `retry`"
	case builders.Fanout.Key(name) != nil:
		return "the stage's `fanout`"
	}
	return ""
}

// renaming returns the fix that puts another name at site, if a name is written there.
func renaming(site *ast.Site, name string) []diag.Fix {
	if site == nil || site.Outer != nil || site.Form == ast.Computed {
		return nil
	}
	text := name
	if site.Form != ast.Name {
		text = edit.Quote(syntax.Lua, name, site.Span.Text())
	}
	return []diag.Fix{{Title: fmt.Sprintf("change to `%s`", name), Edits: []diag.Edit{{Span: site.Span, NewText: text}}}}
}

// ignored warns of a key that a builder knows, if it is given where it has no effect.
func (m *Modules) ignored(f field, why, help string) {
	if !f.given() {
		return
	}
	if d := m.warn("dsl-unknown-key", m.computed(f.key, SiteOf(f.value))); d != nil {
		d.Message, d.Help = fmt.Sprintf("`%s` is ignored %s", f.name, why), help
	}
}
