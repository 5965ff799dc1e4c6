package shape

import "github.com/bpc/bpc/internal/syntax"

// Spec describes the keys that an agent of a kind reads from its `spec`; it is nil for an unknown
// kind. The schema leaves them out, since the engine takes any value there.
func Spec(kind string) *Type { return specs[kind] }

var specs = map[string]*Type{
	"operator": spec(specKey("operator_ref", "The name of an entry of `operators`.", syntax.String)),
	"rust_fn":  spec(specKey("fn_id", "The id of a function that the host registers.", syntax.String)),
	"lua": spec(
		specKey("source", "The agent's Lua code.", syntax.String),
		specKey("fn_id", "The id of a script that the host registers, in place of `source`.", syntax.String),
		specKey("label", "A name for the code in `source`.", syntax.String),
	),
	"subprocess": spec(
		specKey("program", "The command to run, unless the agent has a `subprocess` runner.", syntax.String),
		specKey("args", "The command's arguments.", syntax.Array),
		specKey("use_stdin", "Whether the input is given on standard input.", syntax.Bool),
		&Field{Key: "stream_mode", Description: "How the command's output is cut into events.", Type: &Type{
			Kinds: []syntax.Kind{syntax.String},
			Enum:  []Value{{Text: "ndjson_lines"}, {Text: "sse_events"}, {Text: "length_prefixed"}},
		}},
	),
	"agent_block": spec(
		specKey("script_path", "The script to run. It cannot go with `mcp__` tools.", syntax.String),
		specKey("project_root", "The folder of the project to work in.", syntax.String),
		specKey("mcp_servers", "The MCP servers that the agent may use."),
		specKey("mcp_rpc_timeout_ms", "How long to wait for an MCP server, in milliseconds.", syntax.Number),
	),
}

func spec(fields ...*Field) *Type {
	return &Type{Kinds: []syntax.Kind{syntax.Object}, Title: "object", Fields: fields}
}

func specKey(key, description string, kinds ...syntax.Kind) *Field {
	return &Field{Key: key, Description: description, Type: &Type{Kinds: kinds}}
}

// IsSpecKey reports whether some kind of agent reads key from its `spec`.
func IsSpecKey(key string) bool {
	for _, t := range specs {
		if t.Field(key) != nil {
			return true
		}
	}
	return false
}
