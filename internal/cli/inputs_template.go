package cli

import (
	"cmp"

	"github.com/bpc/bpc/analysis/dataflow"
	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/types"
)

// launchTemplate has a placeholder of the right type for each input that is declared as required, or that a run may fail without.
func launchTemplate(b *blueprint.Blueprint, flow *dataflow.Flow) map[string]any {
	t := flow.LaunchType()
	launch := membersOf(t.Sample("launch"))
	for _, in := range flow.Inputs() {
		if in.Need > dataflow.Conditional {
			continue
		}
		object, keys := launch, in.Path.Keys
		for _, key := range keys[:len(keys)-1] {
			inner, ok := object[key].(map[string]any)
			if !ok {
				inner = map[string]any{}
				object[key] = inner
			}
			object = inner
		}
		if last := keys[len(keys)-1]; object[last] == nil {
			object[last] = cmp.Or(t.At(keys...).Type.Sample(last), types.StringValue("<"+last+">"))
		}
	}
	// A launch's key replaces all of that default, so the template repeats those that it touches.
	for key, value := range launch {
		launch[key] = withDefault(value, b.DefaultInitCtx.Get(key))
	}
	return launch
}

// membersOf returns an object as nested maps, or an empty map for any other value.
func membersOf(v *blueprint.Value) map[string]any {
	members := map[string]any{}
	if v.Is(syntax.Object) {
		for _, member := range v.Children {
			members[member.Key] = member
			if member.Is(syntax.Object) {
				members[member.Key] = membersOf(member)
			}
		}
	}
	return members
}

func withDefault(placeholder any, preset *blueprint.Value) any {
	object, isObject := placeholder.(map[string]any)
	switch {
	case preset == nil, isObject && !preset.Is(syntax.Object):
		return placeholder
	case !isObject:
		return preset
	}
	for _, member := range preset.Children {
		object[member.Key] = withDefault(object[member.Key], member)
	}
	return object
}
