package ide

import (
	"cmp"
	"sync"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/shape"
	"github.com/bpc/bpc/internal/syntax"
)

func newField(key, description string, kinds ...syntax.Kind) *shape.Field {
	return &shape.Field{Key: key, Description: description, Type: &shape.Type{Kinds: kinds}}
}

func objectType(fields ...*shape.Field) *shape.Type {
	return &shape.Type{Kinds: []syntax.Kind{syntax.Object}, Title: "object", Fields: fields}
}

// stepMetaType is what the engine reads of a step's literal input, which to the schema is any value.
var stepMetaType = objectType(
	newField("ref", "The name of an entry of `metas`.", syntax.String),
	newField("inline", "Context for this step, written in place."),
)

// frontMatterType describes the top of an agent's Markdown file.
var frontMatterType = sync.OnceValue(func() *shape.Type {
	agent, profile := shape.Newest("Agent"), shape.Newest("Profile")
	t := objectType(agent.Field("name"))
	for _, key := range []string{"description", "model", "effort", "tools", "worker_binding"} {
		t.Fields = append(t.Fields, profile.Field(key))
	}
	t.Fields = append(t.Fields, agent.Field("lints"), outputSchemaField)
	return t
})

// typeBelow returns the type of n's place in a tree of type root, or nil. Unlike
// the schema, it knows what is in an agent's `spec`, in a `$step_meta` and in a declared schema.
func typeBelow(root *shape.Type, n *syntax.Node) *shape.Type {
	parent := n.Parent()
	if parent == nil {
		return root
	}
	holder := typeBelow(root, parent)
	switch {
	case n.Key == blueprint.StepMetaKey && parent.Key == "value" && keyOf(parent.Parent()) == "in":
		return stepMetaType
	case !holder.Takes(parent.Kind):
		return nil
	case n.Key == "global" && holder.Name == "Hints":
		return globalHintsType
	case n.Key == "extras" && holder.Name == "Profile":
		return extrasType
	case n.Key == "spec" && holder.Name == "Agent":
		kind := textAt(parent, "kind")
		if kind == "" && parent.Get("$agent_md") != nil {
			kind = cmp.Or(textAt(parent.Parent().Parent(), "default_agent_kind"), "operator")
		}
		if spec := shape.Spec(kind); spec != nil {
			return spec
		}
	}
	return holder.Of(parent).Child(n.Key)
}

// usualKind returns the kind of value that a type most often has; Invalid for any.
func usualKind(t *shape.Type) syntax.Kind {
	if t == nil || len(t.Kinds) == 0 {
		return syntax.Invalid
	}
	return t.Kinds[0]
}

func typeName(t *shape.Type) string {
	if t == nil {
		return ""
	}
	return t.Name
}

// isTarget reports whether the expression or bare path n is one that its node writes.
func isTarget(n *syntax.Node) bool {
	switch keyOf(n) {
	case "out", "bind", "counter", "err_at", "at":
		return n.Parent().Get("op") == nil
	}
	return false
}
