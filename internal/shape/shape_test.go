package shape

import (
	"strings"
	"testing"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/syntax/json"
	"github.com/bpc/bpc/schema"
)

// typeAt walks down to the place where n stands.
func typeAt(n *syntax.Node, engine blueprint.Engine) *Type {
	if n.Parent() == nil {
		return Root(engine)
	}
	holder := typeAt(n.Parent(), engine)
	if !holder.Takes(n.Parent().Kind) {
		return nil
	}
	return holder.Of(n.Parent()).Child(n.Key)
}

func TestTypesOfPlaces(t *testing.T) {
	root := json.Parse(&diag.File{Text: `{
		"flow": {"kind": "seq", "children": [
			{"kind": "try", "err_at": {"op": "path", "at": "$"}},
			{"kind": "assign", "at": {"op": "path", "at": "$"}},
			{"kind": "let", "at": "$"},
			{"kind": "stpe", "ref": "a"},
			{"kind": "loop", "max": 1}]},
		"agents": [{"spec": {"a": 1}, "lints": {"all": "warn"}, "profile": {"tools": ["x"]}, "max_concurrency": 1}],
		"subprocesses": [{"env": {}}],
		"audits": {"agent": "a"}}`}).Root
	older, _ := blueprint.ParseEngine("0.26")
	for _, c := range []struct{ pointer, newer, older string }{
		{"", "a Blueprint", "a Blueprint"},
		{"/flow/children", "a list of flow nodes", "a list of flow nodes"},
		{"/flow/children/0/err_at", "an expression", "an expression"},
		{"/flow/children/0/err_at/at", "a path", "a path"},
		{"/flow/children/1/at", "a path or a `path` expression", "an expression"},
		{"/flow/children/1/at/at", "a path", "a path"},
		{"/flow/children/2/at", "a path", ""},
		{"/flow/children/3/ref", "", ""},
		{"/flow/children/4/max", "a whole number", "a whole number"},
		{"/agents/0/spec", "any value", "any value"},
		{"/agents/0/spec/a", "", ""},
		{"/agents/0/lints/all", "one of `allow`, `warn` or `deny`", "one of `allow`, `warn` or `deny`"},
		{"/agents/0/profile/tools", "a list of strings", "a list of strings"},
		{"/agents/0/max_concurrency", "a whole number", ""},
		{"/subprocesses/0/env", "a map of strings", "a map of strings"},
		{"/audits/agent", "", ""},
	} {
		for engine, want := range map[blueprint.Engine]string{{}: c.newer, older: c.older} {
			got := ""
			if found := typeAt(syntax.Find(root, c.pointer), engine); found != nil {
				got = found.String()
			}
			if got != want {
				t.Errorf("%s, engine %v: got %q, want %q", c.pointer, engine, got, want)
			}
		}
	}
}

func TestFieldsOfAVariant(t *testing.T) {
	var keys []string
	for _, f := range Root(blueprint.Engine{}).Child("flow").Variant("try").Fields {
		keys = append(keys, f.Key+map[bool]string{true: "*"}[f.Required])
	}
	if got, want := strings.Join(keys, " "), "kind* body* catch* err_at"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestEverythingIsDescribed(t *testing.T) {
	seen := map[*Type]bool{nil: true}
	var visit func(*Type)
	visit = func(typ *Type) {
		if seen[typ] {
			return
		}
		seen[typ] = true
		for _, v := range typ.Enum {
			if !strings.HasSuffix(v.Description, ".") {
				t.Errorf("the value %s has no description", v.Text)
			}
		}
		for _, f := range typ.Fields {
			if !strings.HasSuffix(f.Description, ".") {
				t.Errorf("%s.%s has no description", typ.Name, f.Key)
			}
			visit(f.Type)
		}
		for tag, variant := range typ.variants {
			if len(typ.variants) != len(typ.Tags()) || variant.Field(typ.Tag) == nil {
				t.Errorf("%s: the variant %s and the tag's values do not match", typ.Name, tag)
			}
			visit(variant)
		}
		visit(typ.Elem)
	}
	visit(Root(blueprint.Engine{}))
	older, _ := blueprint.ParseEngine("0.26")
	visit(Root(older))
}

func BenchmarkLoad(b *testing.B) {
	for b.Loop() {
		load("Blueprint", schema.Blueprint(blueprint.Engine{}))
	}
}
