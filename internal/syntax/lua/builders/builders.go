// Package builders describes the two modules that a Lua Blueprint is written
// with: their functions, and the keys that each reads. The evaluator warns of any
// other key, the editor offers these, and `bpc stubs` declares them.
package builders

import "slices"

// The names that the modules are required by.
const (
	FlowModule      = "flow_dsl"
	BlueprintModule = "bp_dsl"
)

// A Builder is a member of a module, a method of an expression value, or a table
// of options inside a builder's table.
type Builder struct {
	Name string
	// Usage shows a call, such as `F.step{agent, input, out}`.
	Usage string
	Doc   string
	// Kind is the `kind` of the node, or the `op` of the expression, that it makes, if there is one.
	Kind string
	// Keys are all that it reads from its table.
	Keys []Key
	// Type is its own in lua-language-server's notation, with Expr, Node, Stage and From for the modules' values,
	// and Keys for its table. It is empty for a table of options, and for a function from Keys to a Node.
	Type string
	// Open is set when other keys pass through to the Blueprint as they are.
	Open bool
}

// Holds says what a key's value is.
type Holds uint8

// What keys hold.
const (
	Other Holds = iota
	AgentName
	// Path is a path as a plain string.
	Path
	// Expression is an expression value; anything else becomes a literal.
	Expression
	Node
	// Verdicts is a list of the tokens that an agent may answer.
	Verdicts
	// Stage is the result of B.stage.
	Stage
	Text
	Integer
	Boolean
)

// A Key is one key of a builder's table.
type Key struct {
	Name string
	// Engine is the key that it becomes in the Blueprint, or "" if no one key stands for it.
	Engine   string
	Doc      string
	Holds    Holds
	Required bool
	// Values lists the strings that it accepts, if only some.
	Values []string
	// Table describes the table that it holds or, for `lanes`, each table in its list.
	Table *Builder
}

// Written reports whether the key's value is a place that the flow writes to.
func (k *Key) Written() bool {
	return slices.Contains([]string{"out", "bind", "counter", "err_at", "at"}, k.Engine) || k.Holds == Path && k.Engine == ""
}

// Key returns the key of a name, or nil.
func (b *Builder) Key(name string) *Key {
	for i := range b.Keys {
		if b.Keys[i].Name == name {
			return &b.Keys[i]
		}
	}
	return nil
}

// Find returns the builder of a name in Flow, Blueprint or Methods, or nil.
func Find(list []Builder, name string) *Builder {
	for i := range list {
		if list[i].Name == name {
			return &list[i]
		}
	}
	return nil
}
