package syntax

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/bpc/bpc/diag"
)

const (
	// MaxDepth is how many nested containers the engine reads.
	MaxDepth = 127
	// MaxNodes bounds a tree once aliases, references and shared tables are expanded.
	MaxNodes = 1_000_000
	// MaxText bounds the bytes of keys and strings that each of those may bring in.
	MaxText = 64 << 20
)

// Format is the notation that a key or a value is written in.
type Format uint8

// The formats.
const (
	// Computed marks a span that is not a literal spelling of its value, such as
	// a Lua expression. Nothing edits it.
	Computed Format = iota
	JSON
	YAML
	Lua
	// Text is unquoted text: a file's content, or an agent's prompt.
	Text
)

// String names the format.
func (f Format) String() string {
	return [...]string{"computed", "JSON", "YAML", "Lua", "text"}[f]
}

// FormatOfName returns the format that a file's extension names, in any letter case.
func FormatOfName(name string) (Format, bool) {
	switch strings.ToLower(filepath.Ext(name)) {
	case ".json":
		return JSON, true
	case ".yaml", ".yml":
		return YAML, true
	case ".lua":
		return Lua, true
	}
	return Computed, false
}

// NamedAsLua reports whether a file's name says that it is a Lua script.
func NamedAsLua(name string) bool {
	format, _ := FormatOfName(name)
	return format == Lua
}

// A Document is what a reader makes of a file.
type Document struct {
	File *diag.File
	// Root is never nil; it is Invalid when nothing could be read.
	Root *Node
	// Problems have no severity yet: the driver gives it by their rule.
	Problems []diag.Diagnostic
	// Comments are the spans of the comments, each with its marker, in order.
	Comments []diag.Span
	// Garbled is set when recovery had to guess at the nesting. The tree still
	// serves an editor, but a finding about it could be a false alarm.
	Garbled bool
}

// Unreadable returns the document of a file that yields nothing but one problem.
func Unreadable(f *diag.File, problem diag.Diagnostic) *Document {
	return &Document{File: f, Root: &Node{Span: f.Span(0, 0)}, Problems: []diag.Diagnostic{problem}, Garbled: true}
}

// TooDeep is the problem of the container at span, the first past MaxDepth.
func TooDeep(span diag.Span) diag.Diagnostic {
	return diag.Diagnostic{
		Rule:    "nesting-too-deep",
		Span:    span,
		Message: fmt.Sprintf("this is nested more than %d lists and objects deep, which the engine cannot read", MaxDepth),
		Help:    "flatten it: a long chain of nested nodes can be the children of one `seq`",
	}
}

// TooMany is the problem of the value at span, the first past MaxNodes.
func TooMany(span diag.Span) diag.Diagnostic {
	return diag.Diagnostic{
		Rule:    "limit-exceeded",
		Span:    span,
		Message: "the Blueprint comes to more than a million values, which is bpc's limit",
		Help:    "look for a value that is repeated many times over, or split the Blueprint",
	}
}

// DuplicateKey is the problem of a key whose later value replaces its earlier one. The
// container is what the notation calls an object.
func DuplicateKey(key, container string, lost, kept diag.Span) diag.Diagnostic {
	return diag.Diagnostic{
		Rule:    "duplicate-key",
		Span:    kept,
		Message: fmt.Sprintf("the key %s stands twice in this %s, and only the last value counts", Quote(key), container),
		Label:   "this value replaces the earlier one",
		Help:    "remove one of the two, or merge their values",
		Related: []diag.Related{{Span: lost, Message: "this value is lost"}},
	}
}
