package meaning

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/bpc/bpc/analysis/placement"
	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/syntax"
)

// A form says which spellings of a key of the format mean the same as leaving it out.
// That is always so for null. A key with no form is free-form, and is kept as it is,
// so a key that a new engine adds is described before this table knows it.
type form struct {
	// fallback is the default, as Inline writes it.
	fallback string
	// keys is set for an object of the format, which Lua writes as `[]` when it is empty.
	keys forms
	// namedBy is set for a list of such objects whose order does not count. It is the key that names each.
	namedBy string
}

type forms map[string]form

var (
	emptyList = form{fallback: "[]"}
	emptyMap  = object(forms{})
	// An agent's empty policy is not the same as none: it replaces the default policy.
	policyKeys = forms{"exclude": emptyList, "steps_exclude": emptyList}
	profile    = object(forms{"system_prompt": {fallback: `""`}, "tools": emptyList})
	meta       = object(forms{"tags": emptyList, "context_policy": {keys: policyKeys}})
	runner     = object(forms{"tools": emptyList, "overrides": object(forms{"tools": emptyList})})

	rootKeys = forms{
		"schema_version": {fallback: `"0.1.0"`},
		"agents":         declarations("name", forms{"profile": profile, "meta": meta, "runner": runner, "lints": emptyMap}),
		"operators":      declarations("name", forms{"profile": profile, "meta": meta}),
		"metas":          declarations("name", forms{}),
		"runners":        declarations("name", forms{"runner": runner}),
		"subprocesses":   declarations("name", forms{"env": emptyMap, "output": {keys: forms{"stats": emptyMap}}}),
		"audits":         declarations("agent", forms{"mode": {fallback: `"async"`}}),
		"hints":          object(forms{"per_agent": {fallback: "{}"}}),
		"strategy": object(forms{
			"strict_refs": {fallback: "true"}, "strict_kind": {fallback: "true"}, "strict_binding": {fallback: "false"},
		}),
		"metadata": object(forms{
			"tags": emptyList, "lints": emptyMap, "strict_verdict_handling": {fallback: "false"}, "origin": {fallback: `{kind: "inline"}`},
		}),
		"spawner_hints":          object(forms{"layers": emptyList}),
		"default_agent_kind":     {fallback: `"operator"`},
		"default_context_policy": object(policyKeys),
		"projection_placement": object(forms{
			"root":         {fallback: strconv.Quote(placement.WorkDir.String())},
			"dir_template": {fallback: strconv.Quote(placement.DefaultDirTemplate)},
		}),
		"blueprint_ref_includes": emptyList,
	}
)

func object(keys forms) form { return form{fallback: "{}", keys: keys} }

func declarations(namedBy string, keys forms) form {
	return form{fallback: "{}", keys: keys, namedBy: namedBy}
}

// settingsOf returns the agents of a Blueprint's value, and all else but its flow. Both are objects.
func settingsOf(root *blueprint.Value) (agents, settings *blueprint.Value) {
	if !root.Is(syntax.Object) {
		return withMembers(root, nil), withMembers(root, nil)
	}
	settings = form{keys: rootKeys}.object(without(root, "flow"))
	agents = settings.Get("agents")
	if agents.Is(syntax.Object) {
		return agents, without(settings, "agents")
	}
	return withMembers(root, nil), settings
}

// apply returns v in its normal form, or nil if it is as good as absent.
func (f form) apply(v *blueprint.Value) *blueprint.Value {
	switch {
	case v.Kind == syntax.Null:
		return nil
	case f.namedBy != "" && v.Kind == syntax.Array:
		v = f.declarations(v)
	case f.keys != nil:
		v = f.object(v)
	default:
		v = normal(v)
	}
	// A value that is larger than the default is not written out just to be compared.
	if f.fallback != "" && roomAfter(v, len(f.fallback)) >= 0 && Inline(v) == f.fallback {
		return nil
	}
	return v
}

func (f form) object(v *blueprint.Value) *blueprint.Value {
	if v.Kind != syntax.Object && (v.Kind != syntax.Array || len(v.Children) > 0) {
		return normal(v)
	}
	var members []*blueprint.Value
	for _, member := range v.Children {
		member = f.keys[member.Key].apply(member)
		if member != nil && !isPromptDigest(member) {
			members = append(members, member)
		}
	}
	sortByKey(members)
	return withMembers(v, members)
}

var digest = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[0-9a-f]{64}$`) })

// isPromptDigest reports whether member is the hash that an agent file gets, which only repeats its prompt.
func isPromptDigest(member *blueprint.Value) bool {
	return member.Key == "version_hash" && digest().MatchString(member.Text)
}

// declarations turns a list into an object with a member for each name. A name that
// is declared again gets a number.
func (f form) declarations(list *blueprint.Value) *blueprint.Value {
	members := make([]*blueprint.Value, len(list.Children))
	for i, item := range list.Children {
		members[i] = f.object(item)
		members[i].Key = "?"
		if name := item.Get(f.namedBy); name.Is(syntax.String) {
			members[i] = without(members[i], f.namedBy)
			members[i].Key = name.Text
		}
	}
	// Every audit of an agent runs. Of other namesakes the first counts, so they keep their order.
	slices.SortStableFunc(members, func(a, b *blueprint.Value) int {
		if a.Key == b.Key && f.namedBy == "agent" {
			return strings.Compare(Inline(a), Inline(b))
		}
		return cmp.Compare(a.Key, b.Key)
	})
	seen := make(map[string]int, len(members))
	for _, member := range members {
		seen[member.Key]++
		if seen[member.Key] > 1 {
			member.Key += " (" + strconv.Itoa(seen[member.Key]) + ")"
		}
	}
	sortByKey(members)
	return withMembers(list, members)
}

// withMembers returns an object that stands where v does.
func withMembers(v *blueprint.Value, members []*blueprint.Value) *blueprint.Value {
	c := *v
	c.Kind, c.Text, c.Children = syntax.Object, "", members
	return &c
}

func without(object *blueprint.Value, key string) *blueprint.Value {
	return withMembers(object, slices.DeleteFunc(slices.Clone(object.Children), func(m *blueprint.Value) bool { return m.Key == key }))
}
