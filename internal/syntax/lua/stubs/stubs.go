// Package stubs writes the table of builders as definition files for lua-language-server.
package stubs

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"github.com/bpc/bpc/internal/syntax/lua/builders"
)

// Mark is in every file, and tells it from a module of the same name.
const Mark = "-- Written by `bpc stubs`."

// A File is the definitions of one module.
type File struct{ Name, Text string }

// Files returns the definitions of flow_dsl and bp_dsl.
func Files() []File {
	flow := newWriter(builders.FlowModule)
	flow.line("---A flow node: a plain table in the engine's shape.\n---@alias %s table\n", qualified["Node"])
	flow.line("---An expression value.\n---@class %s\n---@field ast table The expression in the engine's shape.", qualified["Expr"])
	for _, operator := range []string{"add", "sub", "mul", "div", "mod"} {
		flow.line("---@operator %s(any): %s", operator, qualified["Expr"])
	}
	flow.members(builders.Methods)
	flow.line("")

	blueprint := newWriter(builders.BlueprintModule)
	blueprint.line("---The `out` path of a stage.\n---@class %s\n---@field stage_id string\n", qualified["From"])
	return []File{flow.finish(builders.Flow), blueprint.finish(builders.Blueprint)}
}

// qualified has the full name of each type that builders.Builder.Type may use. All of a workspace's types share one scope.
var qualified = map[string]string{
	"Expr": builders.FlowModule + ".Expr", "Node": builders.FlowModule + ".Node",
	"From": builders.BlueprintModule + ".From", "Stage": builders.BlueprintModule + ".Stage",
}

var typeName = regexp.MustCompile(`\b[A-Z]\w+`)

type writer struct {
	strings.Builder
	module string
}

func newWriter(module string) *writer {
	w := &writer{module: module}
	w.line("---@meta %s\n%s It only declares the module, which the engine provides.\n", module, Mark)
	return w
}

func (w *writer) line(format string, args ...any) { fmt.Fprintf(w, format+"\n", args...) }

func (w *writer) finish(members []builders.Builder) File {
	for _, b := range members {
		w.table(&b)
	}
	w.line("---@class %s", w.module)
	w.members(members)
	w.line("local %s = {}\n\nreturn %[1]s", w.module)
	return File{w.module + ".lua", w.String()}
}

func (w *writer) members(list []builders.Builder) {
	for _, b := range list {
		full := typeName.ReplaceAllStringFunc(cmp.Or(b.Type, "fun(t: Keys): Node"), func(name string) string {
			return cmp.Or(qualified[name], w.class(&b))
		})
		w.line("---%s\n---@field %s %s", b.Doc, b.Name, full)
	}
}

// class names the type of a builder's table: flow_dsl.Loop for F.loop_.
func (w *writer) class(b *builders.Builder) string {
	return w.module + "." + strings.ToUpper(b.Name[:1]) + strings.TrimSuffix(b.Name[1:], "_")
}

// table declares a builder's table, and those inside it.
func (w *writer) table(b *builders.Builder) {
	if b.Keys == nil {
		return
	}
	w.line("---%s\n---@class %s", b.Doc, w.class(b))
	for _, key := range b.Keys {
		optional := "?"
		if key.Required {
			optional = ""
		}
		w.line("---%s\n---@field %s%s %s", key.Doc, key.Name, optional, w.typeOf(&key))
	}
	switch {
	case b.Open:
		w.line("---@field [string] any")
	case b.Name == "pipeline":
		w.line("---@field [integer] %s", qualified["Stage"])
	}
	w.line("")
	for _, key := range b.Keys {
		if key.Table != nil {
			w.table(key.Table)
		}
	}
}

func (w *writer) typeOf(key *builders.Key) string {
	switch {
	case key.Values != nil:
		return `"` + strings.Join(key.Values, `"|"`) + `"`
	case key.Table == &builders.Lane:
		return "(string|" + w.class(key.Table) + ")[]"
	case key.Table != nil:
		return w.class(key.Table)
	case key.Holds == builders.Expression && key.Written():
		return qualified["Expr"] // anything else would be a literal, which cannot be written to
	case key.Holds == builders.Path && key.Engine == "in":
		return "string|" + qualified["From"]
	}
	return map[builders.Holds]string{
		builders.AgentName: "string", builders.Path: "string", builders.Text: "string", builders.Verdicts: "string[]",
		builders.Integer: "integer", builders.Boolean: "boolean", builders.Node: qualified["Node"], builders.Stage: qualified["Stage"],
		builders.Expression: "any", builders.Other: "any",
	}[key.Holds]
}
