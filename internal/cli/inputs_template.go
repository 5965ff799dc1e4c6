package cli

import (
	"slices"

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
		if blueprint.Input(r.Node) == r.Expr {
			switch n := r.Node.(type) {
			case *blueprint.Fanout:
				return []any{itemFor(n, text)}
			case *blueprint.Branch, *blueprint.Loop:
				return false
			}
		}
		blueprint.WalkExpr(blueprint.Input(r.Node), func(e blueprint.Expr) bool {
			if operand := operandFor(e, r.Expr, text); operand != nil {
				found = operand
			}
			return true
		})
	}
	return found
}

// itemFor is an item with the keys that a fanout's lanes read of it, or text if they read none.
func itemFor(f *blueprint.Fanout, text string) any {
	bind, ok := f.Bind.(*blueprint.PathExpr)
	if !ok {
		return text
	}
	// keysBelow is empty unless e is a path into the item.
	keysBelow := func(e blueprint.Expr) []string {
		if p, ok := e.(*blueprint.PathExpr); ok && p.Path.HasPrefix(bind.Path) {
			return p.Path.Keys[len(bind.Path.Keys):]
		}
		return nil
	}
	var reads []dataflow.Input
	index, written, replaced := map[string]int{}, map[string]bool{}, false
	blueprint.Walk(f.Body, func(n blueprint.Node) bool {
		blueprint.WalkExpr(blueprint.Input(n), func(e blueprint.Expr) bool {
			if keys := keysBelow(e); len(keys) > 0 && !written[keys[0]] && !replaced {
				path := blueprint.Path{Keys: keys}
				i, seen := index[path.String()]
				if !seen {
					i, reads = len(reads), append(reads, dataflow.Input{Path: path, Need: dataflow.Required})
					index[path.String()] = i
				}
				reads[i].Readers = append(reads[i].Readers, dataflow.Reader{Node: n, Expr: e.(*blueprint.PathExpr)})
			}
			return true
		})
		// What a lane has written does not come from the launch.
		for _, target := range blueprint.Targets(n) {
			if keys := keysBelow(target); len(keys) > 0 {
				written[keys[0]] = true
			} else if p, ok := target.(*blueprint.PathExpr); ok && bind.Path.HasPrefix(p.Path) {
				replaced = true
			}
		}
		return !replaced
	})
	if reads == nil {
		return text
	}
	return launchTemplate(reads, nil)
}

// operandFor is a value that e takes in the place of read. It is nil if e takes any, or if read is no operand of e.
func operandFor(e, read blueprint.Expr, text string) any {
	switch e := e.(type) {
	case *blueprint.Unary:
		if e.Op == blueprint.OpNot && e.Arg == read {
			return false
		}
	case *blueprint.Logic:
		if slices.Contains(e.Args, read) {
			return false
		}
	case *blueprint.Binary:
		if e.LHS == read || e.RHS == read {
			return sideFor(e, read, text)
		}
	}
	return nil
}

func sideFor(b *blueprint.Binary, read blueprint.Expr, text string) any {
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
