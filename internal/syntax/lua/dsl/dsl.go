// Package dsl is flow_dsl and bp_dsl, the modules that Lua Blueprints are written
// with. They give scripts the tables that the engine's do. Beside that they place
// each table at the author's text, and warn of what the engine silently drops.
package dsl

import (
	"fmt"

	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/syntax/lua/ast"
	"github.com/bpc/bpc/internal/syntax/lua/interp"
)

type (
	value     = interp.Value
	args      = interp.Args
	functions = map[string]interp.Native
)

// EmptyObjectKey is the one key of the table that stands for {}.
const EmptyObjectKey = "__mse_empty_object__"

// Options choose the modules' behaviour.
type Options struct {
	// Let makes assignments `let` nodes, for an engine that has them.
	Let bool
	// IsPath, if set, tells well-formed paths. No path is derived from a malformed
	// one, so that the mistake is reported once.
	IsPath func(string) bool
}

// Modules are the two modules in one Lua state.
type Modules struct {
	// Problems are the warnings so far, and the errors that the script went on past: one for each place and rule.
	Problems []diag.Diagnostic

	in   *interp.Interp
	opts Options

	flow, blueprint    *interp.Table // nil until required
	exprMeta, fromMeta *interp.Table

	warned   map[warning]bool
	suspects map[*ast.Site]ast.Expr
	stages   map[*interp.Table]*ast.Site
	standIns map[*ast.Site]bool
	// authoring holds the texts for B.take_authoring_warnings.
	authoring []value
	// slip is the last error that came of a misspelling, and slipFixes mend it.
	slip      *interp.Error
	slipFixes []diag.Fix
}

type warning struct {
	rule string
	span diag.Span
}

// New returns the modules, and starts to watch what the script does with expression values.
func New(in *interp.Interp, opts Options) *Modules {
	m := &Modules{
		in: in, opts: opts,
		warned: map[warning]bool{}, suspects: map[*ast.Site]ast.Expr{}, stages: map[*interp.Table]*ast.Site{},
		standIns: map[*ast.Site]bool{},
	}
	m.exprMeta, m.fromMeta = m.newExprMeta(), in.NewTable(0, 1)
	in.SetField(m.fromMeta, "__index", m.fromMeta.Value())
	in.Watcher = m.watch
	return m
}

// IsFlow reports whether v is the module flow_dsl.
func (m *Modules) IsFlow(v value) bool { return m.flow != nil && v.AsTable() == m.flow }

// isModule reports whether v is one of the modules, which a call with a colon passes first.
func (m *Modules) isModule(v value) bool {
	return m.IsFlow(v) || m.blueprint != nil && v.AsTable() == m.blueprint
}

const dotHelp = "write a dot in place of the colon"

// warn adds a warning for its caller to fill in, or returns nil if the place has it already.
func (m *Modules) warn(rule string, site *ast.Site) *diag.Diagnostic {
	if site == nil {
		site = m.in.Site()
	}
	key := warning{rule, site.Place().Span}
	m.in.Spend(5)
	if m.warned[key] {
		return nil
	}
	m.in.Allocate(1024)
	m.warned[key] = true
	m.Problems = append(m.Problems, diag.Diagnostic{Rule: rule, Span: key.span})
	return &m.Problems[len(m.Problems)-1]
}

// fail raises the error that the engine's module raises here, in the author's words.
func (m *Modules) fail(site *ast.Site, help, format string, values ...any) {
	m.in.Throw(&interp.Error{Site: site, Plain: true, Message: fmt.Sprintf(format, values...), Help: help})
}

// failSlip is fail for the name written at site, where meant was intended. Explain adds the fix.
func (m *Modules) failSlip(site *ast.Site, meant, shown, format string, values ...any) {
	m.slip = &interp.Error{Site: site, Message: fmt.Sprintf(format, values...), Help: "did you mean " + shown + "?"}
	m.slipFixes = renaming(site, meant)
	m.in.Throw(m.slip)
}

// failAndGoOn is fail for a string at site that names nothing; meant is what it may have been meant to be.
// Unless the script could catch the error, it is only recorded, so that later mistakes are found
// too. The result stands in for the value, and becomes an unreadable one in the tree.
func (m *Modules) failAndGoOn(site *ast.Site, meant, help, format string, values ...any) value {
	switch {
	case m.in.Protected() && meant != "":
		m.failSlip(site, meant, syntax.Quote(meant), format, values...)
	case m.in.Protected():
		m.fail(site, help, format, values...)
	}
	if d := m.warn("lua-error", site); d != nil {
		d.Message, d.Help = fmt.Sprintf(format, values...), help
		if meant != "" {
			d.Help, d.Fixes = "did you mean "+syntax.Quote(meant)+"?", renaming(site, meant)
		}
	}
	standIn := m.computed(site).Derived()
	m.standIns[standIn] = true
	return interp.String("").At(standIn)
}

// IsStandIn reports whether the string made at site stands in for a value whose error has been told.
func (m *Modules) IsStandIn(site *ast.Site) bool { return len(m.standIns) > 0 && m.standIns[site] }

// A field is a value that the author gave, and the key that it stands under, if that is known.
type field struct {
	name  string
	key   *ast.Site
	value value
}

func (m *Modules) field(t value, name string) field {
	key, v := t.AsTable().Entry(name)
	if v.IsNil() && m.in.Metatable(t) != nil {
		v = m.in.Index(t, interp.String(name))
	}
	return field{name, key.Site, v}
}

func plain(name string, v value) field { return field{name: name, value: v} }

// as returns the field under the engine's key.
func (f field) as(name string) field {
	f.name = name
	return f
}

func (f field) with(v value) field {
	f.value = v
	return f
}

func (f field) given() bool { return !f.value.IsNil() }

// or gives the field a default, as Lua's `or` does.
func (f field) or(v value) field {
	if f.value.Truthy() {
		return f
	}
	return field{name: f.name, value: v}
}

// SiteOf returns where a value was written: for a table, where it was made.
func SiteOf(v value) *ast.Site {
	if t := v.AsTable(); t != nil && t.Site != nil {
		return t.Site
	}
	return v.Site
}

// computed returns the first of some sites that is known, as that of a computed value.
func (m *Modules) computed(sites ...*ast.Site) *ast.Site {
	for _, site := range sites {
		if site != nil && site.Form == ast.Computed {
			return site
		} else if site != nil {
			m.in.Allocate(40)
			return site.Derived()
		}
	}
	return m.in.Site()
}

// object makes a table. With no site, it is placed at the call being made.
func (m *Modules) object(site *ast.Site, note *interp.Note, fields ...field) value {
	t := m.in.NewTable(0, len(fields))
	t.Site, t.Note = m.computed(site), note
	for _, f := range fields {
		m.in.RawSet(t, interp.String(f.name).At(f.key), f.value)
	}
	m.in.Allocate(32 * len(fields))
	return t.Value()
}

func (m *Modules) list(site *ast.Site, items ...value) value {
	t := m.in.NewList(items...)
	t.Site = m.computed(site)
	return t.Value()
}

func kind(name string) field { return plain("kind", interp.String(name)) }

func op(name string) field { return plain("op", interp.String(name)) }

// describe names a value's type in an author's words.
func (m *Modules) describe(v value) string {
	switch {
	case v.IsNil():
		return "nil"
	case m.isExpr(v):
		return "an expression value"
	case m.isFrom(v):
		return "a `B.from`"
	}
	return "a " + v.Type()
}
