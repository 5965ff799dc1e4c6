// Package blueprint is the typed model of a Blueprint: its declarations, its
// flow, and the place where each part was written.
//
// A model is built from a broken file too. What could not be read is nil, a
// BadNode or a BadExpr, and Part.Unknown tells it from what is absent.
// A model is not changed once built, so it may be shared.
package blueprint

import (
	"slices"

	"github.com/bpc/bpc/internal/contract"
	"github.com/bpc/bpc/internal/syntax"
)

// A Value is a JSON value with its span. It is the source of every part of the
// model, and stands for itself where the format allows any value.
//
// Its fields are Kind, Text (a string's value, or the JSON of a number or a
// boolean), Children, Span, and for an object's member Key and KeySpan. Partial
// marks a container that may have lost children to a reading error. Its methods
// Is, Get, Parent and Pointer accept nil. encoding/json reads and writes it as
// the JSON that it stands for, with its members in order and its numbers in their own text.
type Value = syntax.Node

// ValueKind is the JSON type of a Value.
type ValueKind = syntax.Kind

// The kinds of Value.
const (
	InvalidValue = syntax.Invalid
	NullValue    = syntax.Null
	BoolValue    = syntax.Bool
	NumberValue  = syntax.Number
	StringValue  = syntax.String
	ArrayValue   = syntax.Array
	ObjectValue  = syntax.Object
)

// A Schema is a JSON Schema that the author declared for a launch or an answer.
type Schema = contract.Schema

// A String is a string and its source. A nil *String is absent, null or unreadable.
type String struct {
	Text string
	Src  *Value
}

// String returns the text, or "" for nil.
func (s *String) String() string {
	if s == nil {
		return ""
	}
	return s.Text
}

// Is reports whether the string is present and equal to text.
func (s *String) Is(text string) bool { return s != nil && s.Text == text }

// A Part is what every object of the model has.
type Part struct {
	// Src is the object as read; nil for a default.
	Src *Value
	// Unread lists the keys that are wrong, misspelt, or required and missing,
	// and the lists that lost an item. "*" stands for every key that is absent.
	Unread []string
}

// Source returns Src.
func (p *Part) Source() *Value { return p.Src }

// Unknown reports whether what the author meant for any of keys is not known.
// Nothing should be concluded from the absence of such a value.
func (p *Part) Unknown(keys ...string) bool {
	return len(p.Unread) > 0 && slices.ContainsFunc(keys, func(key string) bool {
		return slices.Contains(p.Unread, key) || slices.Contains(p.Unread, "*") && p.Src.Get(key) == nil
	})
}

// A Blueprint is a workflow: a flow, and the agents that its steps dispatch.
// Its fields are the format's keys.
type Blueprint struct {
	Part
	SchemaVersion        *String
	ID                   *String
	Flow                 Node
	Agents               []*Agent
	Operators            []*Operator
	Metas                []*NamedMeta
	Hints                Hints
	Strategy             Strategy
	Metadata             Metadata
	SpawnerHints         SpawnerHints
	DefaultAgentKind     AgentKind
	DefaultOperatorKind  *String
	DefaultInitCtx       *Value
	DefaultAgentCtx      *Value
	DefaultContextPolicy *ContextPolicy
	ProjectionPlacement  *PlacementSpec
	Audits               []*Audit
	DegradationPolicy    *String
	Runners              []*NamedRunner
	DefaultRunner        *String
	Subprocesses         []*Subprocess
	CheckPolicy          *String
	RefIncludes          []*String

	// LaunchSchema is `hints.global.launch_schema`, or nil.
	LaunchSchema *Schema
}

// A NamedMeta is an entry of `metas`: a context block that agents and steps name.
type NamedMeta struct {
	Part
	Name *String
	Ctx  *Value
}

// Hints are passed to the factories of agents.
type Hints struct {
	Part
	// PerAgent holds one value for each agent, whose name is the value's Key.
	PerAgent []*Value
	Global   *Value
}

// Strategy says how strictly the engine compiles.
type Strategy struct {
	Part
	StrictRefs, StrictKind, StrictBinding bool
}

// SpawnerHints switch on middleware of the host.
type SpawnerHints struct {
	Part
	Layers []*String
}

// Metadata describes a Blueprint and sets its lint levels.
type Metadata struct {
	Part
	Description           *String
	VersionLabel          *String
	ProjectNameAlias      *String
	Tags                  []*String
	DefaultRunTTLSecs     *uint64
	StrictVerdictHandling bool
	Lints                 []Lint
	Origin                Origin
}

// Origin says where a Blueprint came from. A nil Kind is `inline`.
type Origin struct {
	Part
	Kind, Path, SessionID *String
}

// A Lint is an entry of a `lints` map.
type Lint struct {
	// Key is a rule's name, "category:<c>" or "all".
	Key   string
	Level Level
	Src   *Value
}

// A Level is what to do with a rule's findings.
type Level string

// The levels.
const (
	Allow Level = "allow"
	Warn  Level = "warn"
	Deny  Level = "deny"
)

// A PlacementSpec is `projection_placement` as written, not yet validated.
type PlacementSpec struct {
	Part
	Root, DirTemplate *String
}

// An Audit runs an agent after steps.
type Audit struct {
	Part
	Agent *String
	// Steps is nil for every step.
	Steps []*String
	// Mode is nil for `async`.
	Mode *String
}
