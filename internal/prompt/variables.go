package prompt

import (
	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/types"
)

// Directive is the one variable of a prompt whose input is no object.
const Directive = "directive"

// Variables returns the type of the object whose keys are a prompt's variables, given that of the step's input.
// It is nil if they are not known.
func Variables(input *types.Type) *types.Type {
	if input == nil {
		return nil
	}
	var variants []*types.Type
	for _, t := range input.Alternatives() {
		if t.Enum == nil {
			variants = append(variants, unwrapped(t))
		}
		for _, v := range t.Enum {
			variants = append(variants, unwrapped(types.OneOf(v)))
		}
	}
	return types.Union(variants...)
}

// unwrapped takes off the `$step_meta` envelope, for a type that is no union and lists one value at most.
func unwrapped(t *types.Type) *types.Type {
	inner, hasInner, lacksInner := member(t, blueprint.InKey)
	_, hasMeta, lacksMeta := member(t, blueprint.StepMetaKey)
	switch {
	case hasInner && !lacksInner && hasMeta && !lacksMeta:
		return asObject(inner)
	case hasInner && (t.Closed || t.Enum != nil || !lacksInner):
		return nil // `$in` without its envelope is a mistake of its own
	case hasMeta && !lacksMeta && len(keysOf(t)) == 1 && (t.Closed || t.Enum != nil):
		return asObject(types.OneOf(types.StringValue("")))
	}
	return asObject(t)
}

// asObject puts each value that is no object under Directive.
func asObject(input *types.Type) *types.Type {
	var variants []*types.Type
	for _, t := range input.Alternatives() {
		if t.May(types.Object) {
			variants = append(variants, restricted(t, types.Object))
		}
		if others := t.Kinds &^ types.Object; others != 0 {
			wrapper := types.Of(types.Object)
			wrapper.Closed = true
			wrapper.SetFields([]types.Field{{Name: Directive, Presence: types.Required, Type: restricted(t, others)}})
			variants = append(variants, wrapper)
		}
	}
	return types.Union(variants...)
}

func restricted(t *types.Type, kinds types.Kinds) *types.Type {
	if t.Kinds == kinds {
		return t
	}
	part := *t
	part.Kinds = kinds
	if t.Enum != nil {
		part.Enum = []*syntax.Node{}
		for _, v := range t.Enum {
			if kinds.Has(v.Kind) {
				part.Enum = append(part.Enum, v)
			}
		}
	}
	return &part
}
