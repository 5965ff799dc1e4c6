package compiler_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/compiler"
	"github.com/bpc/bpc/internal/corpus"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/syntax/edit"
	"github.com/bpc/bpc/internal/syntax/lua/builders"
)

func TestLuaAndJSONGiveTheSameFindings(t *testing.T) {
	type labelled struct {
		ID        string
		Blueprint json.RawMessage
		InitCtx   json.RawMessage `json:"init_ctx"`
	}
	compared := 0
	for _, c := range slices.Concat(corpus.Load[labelled](t, "findings"), corpus.Load[labelled](t, "accept"), corpus.Load[labelled](t, "runs")) {
		opts := compiler.Options{Engine: labelledEngine(t)}
		if len(c.InitCtx) > 0 && string(c.InitCtx) != "null" {
			opts.Launch = readValue(t, string(c.InitCtx))
		}
		asJSON := compile(t, "x.bp.json", string(c.Blueprint), opts)
		if !asJSON.Value.Is(syntax.Object) || !syntax.Whole(asJSON.Value) {
			continue
		}
		script := "local F = require(\"flow_dsl\")\nreturn " + luaText(asJSON.Value)
		asLua := compile(t, "x.bp.lua", script, opts)
		if !sameJSON(t, asLua.Value, asJSON.Value) {
			continue // Lua has no such number
		}
		if compared++; !slices.Equal(rulesAndPointers(asLua), rulesAndPointers(asJSON)) {
			t.Errorf("%s\n%s\nin Lua:\n%sin JSON:\n%s", c.ID, script, dump(asLua.Diagnostics), dump(asJSON.Diagnostics))
		}
	}
	if compared < 1500 {
		t.Errorf("only %d Blueprints came out the same in Lua", compared)
	}
}

func rulesAndPointers(result *compiler.Result) (list []string) {
	for _, d := range result.Diagnostics {
		list = append(list, fmt.Sprint(d.Severity, " ", d.Rule, " ", d.Pointer))
	}
	slices.Sort(list)
	return list
}

// luaText writes a value as an author would, with a builder wherever one gives the same table.
func luaText(n *blueprint.Value) string {
	var parts []string
	switch {
	case n.Kind == syntax.Null:
		return "0/0"
	case n.Kind == syntax.String:
		return edit.Quote(syntax.Lua, n.Text, "")
	case n.Kind == syntax.Object && len(n.Children) == 0:
		return "F.obj()"
	case n.Kind != syntax.Object && n.Kind != syntax.Array:
		return n.Text
	}
	for _, builder := range builders.Flow {
		if call, ok := luaCall(n, &builder); ok {
			return call
		}
	}
	for _, child := range n.Children {
		if n.Kind == syntax.Object {
			parts = append(parts, edit.QuoteKey(syntax.Lua, child.Key, "")+" = "+luaText(child))
		} else {
			parts = append(parts, luaText(child))
		}
	}
	return "{\n" + strings.Join(parts, ",\n") + "}"
}

func luaCall(n *blueprint.Value, builder *builders.Builder) (string, bool) {
	if kind := n.Get("kind"); kind == nil || kind.Text != builder.Kind || builder.Keys == nil {
		return "", false
	}
	var parts []string
	for _, key := range builder.Keys {
		switch child := n.Get(key.Engine); {
		case child == nil && key.Required:
			return "", false
		case child != nil && key.Holds == builders.Expression:
			parts = append(parts, key.Name+" = "+luaExpression(child))
		case child != nil:
			parts = append(parts, key.Name+" = "+luaText(child))
		}
	}
	return "F." + builder.Name + " {\n" + strings.Join(parts, ",\n") + "}", len(parts) == len(n.Children)-1
}

func luaExpression(n *blueprint.Value) string {
	if op := n.Get("op"); op != nil && len(n.Children) == 2 {
		if at := n.Get("at"); op.Text == "path" && at != nil {
			return "F.p(" + luaText(at) + ")"
		}
		if value := n.Get("value"); op.Text == "lit" && value != nil {
			return luaText(value)
		}
	}
	return "F.raw(" + luaText(n) + ")"
}
