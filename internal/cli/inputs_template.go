package cli

import (
	"github.com/bpc/bpc/analysis/dataflow"
	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/syntax"
)

// launchTemplate has a placeholder for each input that a run may fail without.
// Since a launch's key replaces all of that default, it repeats those that it touches.
func launchTemplate(inputs []dataflow.Input, defaults *blueprint.Value) map[string]any {
	launch := map[string]any{}
	for _, in := range inputs {
		if in.Need > dataflow.Conditional {
			continue
		}
		object, preset, keys := launch, defaults, in.Path.Keys
		for _, key := range keys[:len(keys)-1] {
			preset = preset.Get(key)
			inner, ok := object[key].(map[string]any)
			if !ok {
				inner = membersOf(preset)
				object[key] = inner
			}
			object = inner
		}
		if last := keys[len(keys)-1]; object[last] == nil {
			object[last] = placeholderFor(in)
		}
	}
	return launch
}

func membersOf(v *blueprint.Value) map[string]any {
	members := map[string]any{}
	if v.Is(syntax.Object) {
		for _, member := range v.Children {
			members[member.Key] = member
		}
	}
	return members
}

// placeholderFor is a value of the type that the input's readers need.
func placeholderFor(in dataflow.Input) any {
	text := "<" + in.Path.Keys[len(in.Path.Keys)-1] + ">"
	var found any = text
	for _, r := range in.Readers {
		_, isStep := r.Node.(*blueprint.Step)
		_, isAssign := r.Node.(*blueprint.Assign)
		_, isFanout := r.Node.(*blueprint.Fanout)
		if whole := blueprint.Input(r.Node) == r.Expr; whole && isFanout {
			return []string{text}
		} else if whole && !isStep && !isAssign {
			return false
		}
		blueprint.WalkExpr(blueprint.Input(r.Node), func(e blueprint.Expr) bool {
			if b, ok := e.(*blueprint.Binary); ok && (b.LHS == r.Expr || b.RHS == r.Expr) {
				if operand := operandFor(b, r.Expr, text); operand != nil {
					found = operand
				}
			}
			return true
		})
	}
	return found
}

// operandFor is a value that b takes in the place of read, or nil if it takes any.
func operandFor(b *blueprint.Binary, read blueprint.Expr, text string) any {
	switch b.Op {
	case blueprint.OpEq, blueprint.OpNe:
		return nil
	case blueprint.OpIn:
		if b.RHS == read {
			return []string{text}
		}
		return nil
	}
	for _, operand := range []blueprint.Expr{b.LHS, b.RHS} {
		if lit, ok := operand.(*blueprint.Lit); ok && lit.Value.Kind == syntax.String {
			return nil
		}
	}
	return 1
}
