package ide

import (
	"sync"

	"github.com/bpc/bpc/internal/shape"
	"github.com/bpc/bpc/internal/syntax"
)

// The schema lets an agent's `spec` and a step's literal input be any value, but
// the engine reads some keys of them. These types describe those.

func stringField(key, description string, values ...string) *shape.Field {
	t := &shape.Type{Kinds: []syntax.Kind{syntax.String}}
	for _, value := range values {
		t.Enum = append(t.Enum, shape.Value{Text: value})
	}
	return &shape.Field{Key: key, Description: description, Type: t}
}

func kindField(key, description string, kinds ...syntax.Kind) *shape.Field {
	return &shape.Field{Key: key, Description: description, Type: &shape.Type{Kinds: kinds}}
}

func objectType(fields ...*shape.Field) *shape.Type {
	return &shape.Type{Kinds: []syntax.Kind{syntax.Object}, Title: "object", Fields: fields}
}

var specTypes = map[string]*shape.Type{
	"operator": objectType(stringField("operator_ref", "The name of an entry of `operators`.")),
	"rust_fn":  objectType(stringField("fn_id", "The id of a function that the host registers.")),
	"lua": objectType(
		stringField("source", "The agent's Lua code."),
		stringField("fn_id", "The id of a script that the host registers, in place of `source`."),
		stringField("label", "A name for the code in `source`."),
	),
	"subprocess": objectType(
		stringField("program", "The command to run, unless the agent has a `subprocess` runner."),
		kindField("args", "The command's arguments.", syntax.Array),
		kindField("use_stdin", "Whether the input is given on standard input.", syntax.Bool),
		stringField("stream_mode", "How the command's output is cut into events.", "ndjson_lines", "sse_events", "length_prefixed"),
	),
	"agent_block": objectType(
		stringField("script_path", "The script to run. It cannot go with `mcp__` tools."),
		stringField("project_root", "The folder of the project to work in."),
		kindField("mcp_servers", "The MCP servers that the agent may use."),
		kindField("mcp_rpc_timeout_ms", "How long to wait for an MCP server, in milliseconds.", syntax.Number),
	),
}

var stepMetaType = objectType(
	stringField("ref", "The name of an entry of `metas`."),
	kindField("inline", "Context for this step, written in place."),
)

// frontMatterType describes the top of an agent's Markdown file.
var frontMatterType = sync.OnceValue(func() *shape.Type {
	agent, profile := shape.Named("Agent", true), shape.Named("Profile", true)
	t := objectType(agent.Field("name"))
	for _, key := range []string{"description", "model", "effort", "tools", "worker_binding"} {
		t.Fields = append(t.Fields, profile.Field(key))
	}
	t.Fields = append(t.Fields, agent.Field("lints"))
	return t
})

// typeBelow returns the type of n's place in a tree of type root, or nil.
func typeBelow(root *shape.Type, n *syntax.Node) *shape.Type {
	parent := n.Parent()
	if parent == nil {
		return root
	}
	holder := typeBelow(root, parent)
	switch {
	case n.Key == "$step_meta" && parent.Key == "value" && keyOf(parent.Parent()) == "in":
		return stepMetaType
	case !holder.Takes(parent.Kind):
		return nil
	case n.Key == "spec" && holder.Name == "Agent":
		kind := textAt(parent, "kind")
		if kind == "" && parent.Get("$agent_md") != nil {
			kind = defaultKind(parent)
		}
		if specTypes[kind] != nil {
			return specTypes[kind]
		}
	}
	return holder.Of(parent).Child(n.Key)
}

func defaultKind(agent *syntax.Node) string {
	if kind := textAt(agent.Parent().Parent(), "default_agent_kind"); kind != "" {
		return kind
	}
	return "operator"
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
