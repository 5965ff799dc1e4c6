package decode

import (
	"slices"

	"github.com/bpc/bpc/internal/near"
	"github.com/bpc/bpc/internal/shape"
)

// keySynonyms are what the Lua builders and other workflow formats call a key.
var keySynonyms = map[string][]string{
	"agent": {"ref"}, "input": {"in", "stdin"}, "output": {"out"}, "steps": {"children"}, "nodes": {"children"},
	"condition": {"cond"}, "if": {"cond"}, "when": {"cond"}, "while": {"cond"}, "on_true": {"then"}, "on_false": {"else"},
	"do": {"body"}, "as": {"bind"}, "max_iterations": {"max"}, "path": {"at"},
	"left": {"lhs", "needle"}, "right": {"rhs", "haystack"}, "lhs": {"needle"}, "rhs": {"haystack"},
	"md": {"$agent_md"}, "prompt": {"system_prompt"}, "system": {"system_prompt"}, "instructions": {"system_prompt"},
	"command": {"argv"}, "template": {"dir_template"}, "version": {"version_label"},
}

// meantKey returns the one of an object's absent keys that an unknown key stands for.
func meantKey(key string, absent []string) (string, bool) {
	for _, meant := range keySynonyms[key] {
		if slices.Contains(absent, meant) {
			return meant, true
		}
	}
	return near.Suggest(key, absent)
}

// homesIn returns the keys of t under which key would be known. Nodes and expressions are left
// out, since some variant of theirs has nearly every key.
func homesIn(t *shape.Type, key string) []string {
	var homes []string
	for _, f := range t.Fields {
		if (f.Type.Tag == "" || f.Type.Name == "Runner") && hasKey(f.Type, key) ||
			t.Name == "Agent" && f.Key == "spec" && shape.IsSpecKey(key) {
			homes = append(homes, f.Key)
		}
	}
	return homes
}

// hasKey reports whether t, or any variant of it, has key.
func hasKey(t *shape.Type, key string) bool {
	return t.Field(key) != nil || slices.ContainsFunc(t.Tags(), func(tag shape.Value) bool { return t.Variant(tag.Text).Field(key) != nil })
}
