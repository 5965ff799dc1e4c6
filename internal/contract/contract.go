// Package contract reads the JSON Schemas (2020-12) in which an author declares
// what a launch passes and what an agent answers.
//
// A schema serves twice. The analysis takes a type from it, and given values are
// validated against it by jsonschema/v5. It is untrusted input: its size and the
// work that it causes are bounded, and nothing that it names is ever loaded.
package contract

import (
	"fmt"

	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/types"
)

// The keys under which schemas are declared: the first in `hints.global`, and the
// second in an agent's `profile.extras`.
const (
	LaunchKey = "launch_schema"
	OutputKey = "output_schema"
)

// The limits, which docs/limits.md states.
const (
	// MaxValues bounds the JSON values that one schema is written with.
	MaxValues = 100_000
	// MaxVariants bounds the variants of one value, once nested `oneOf` and `anyOf` are multiplied out.
	MaxVariants = 256
	// MaxPattern bounds the bytes of a regular expression.
	MaxPattern = 1_000
)

// A Schema is a declared schema. The nil *Schema is one that was not declared, and
// every method accepts it. It is safe for concurrent use.
type Schema struct {
	src      *syntax.Node
	problems []Problem
	// usable is set if the schema was read whole and has no problem.
	usable bool
	// targets leads from each `$ref` to the subschema that it names.
	targets map[*syntax.Node]*syntax.Node
	typ     *types.Type
	// origins has the schemas that each type was merged from, which may say more than the type does.
	origins   map[*types.Type]conjunction
	validator validator
}

// A Problem is a reason why a schema cannot be used.
type Problem struct {
	At *syntax.Node
	// InKey is set if the mistake is At's key, not its value.
	InKey         bool
	Message, Help string
	// Meant is what the key or the string was probably meant to be, or "".
	Meant string
}

// Read reads the schema n. It returns nil if n is absent or null.
func Read(n *syntax.Node) *Schema {
	if n == nil || n.Kind == syntax.Null {
		return nil
	}
	s := &Schema{src: n, origins: map[*types.Type]conjunction{}}
	if !syntax.Whole(n) {
		return s // its reader has said why
	}
	if countValues(n) > MaxValues {
		s.refuse(n, "this schema has more than %d values, which is bpc's limit", MaxValues).
			Help = "declare only what the flow reads, and allow the rest with `additionalProperties: true`"
		return s
	}
	c := checker{Schema: s}
	c.schema(n)
	c.resolveRefs()
	if s.problems == nil {
		s.typ = buildType(s, len(c.subschemas))
	}
	s.usable = s.problems == nil
	return s
}

func (s *Schema) refuse(at *syntax.Node, format string, args ...any) *Problem {
	s.problems = append(s.problems, Problem{At: at, Message: fmt.Sprintf(format, args...)})
	return &s.problems[len(s.problems)-1]
}

func countValues(n *syntax.Node) int {
	count := 0
	syntax.Walk(n, func(*syntax.Node) bool {
		count++
		return true
	})
	return count
}

// Source returns the schema as it was written, or nil.
func (s *Schema) Source() *syntax.Node {
	if s == nil {
		return nil
	}
	return s.src
}

// Usable reports whether the schema is declared, and has no mistake.
func (s *Schema) Usable() bool { return s != nil && s.usable }

// Type returns the values that the schema allows. It is nil, which is any value, unless the schema is usable.
func (s *Schema) Type() *types.Type {
	if !s.Usable() {
		return nil
	}
	return s.typ
}

// Problems returns the mistakes in the schema, in order.
func (s *Schema) Problems() []Problem {
	if s == nil {
		return nil
	}
	return s.problems
}
