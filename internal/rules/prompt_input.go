package rules

import (
	"github.com/bpc/bpc/analysis/dataflow"
	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/types"
)

// typeAt returns the type of the value at a path, with the keys of objects down to some depth.
func typeAt(scope dataflow.Scope, path blueprint.Path, depth int) *types.Type {
	fact := scope.Lookup(path)
	if fact.Presence == dataflow.Unset || fact.Kinds == nil {
		return nil
	}
	if fact.Declared != nil && !fact.Verdict {
		return fact.Declared
	}
	t := types.Of(0)
	for _, kind := range fact.Kinds {
		t.Kinds |= types.KindsOf(kind)
	}
	switch {
	case fact.Verdict && !t.May(types.Object):
		// An agent that also submits parts has its verdict wrapped.
		wrapped := types.Of(types.Object)
		wrapped.Closed = true
		wrapped.SetFields([]types.Field{
			{Name: blueprint.OutKey, Presence: types.Required},
			{Name: blueprint.PartsKey, Presence: types.Required},
		})
		return types.Union(t, wrapped)
	case fact.Values != nil:
		return types.OneOf(fact.Values...)
	case t.May(types.Object) && depth > 0:
		var fields []types.Field
		for _, child := range scope.Children(path) {
			field := types.Field{Name: child.Path.Keys[len(path.Keys)], Presence: types.Optional, Type: typeAt(scope, child.Path, depth-1)}
			if child.Presence == dataflow.Set {
				field.Presence = types.Required
			}
			fields = append(fields, field)
		}
		t.SetFields(fields)
		t.Closed = scope.Lookup(path.Child("\x00")).Presence == dataflow.Unset
	}
	return t
}
