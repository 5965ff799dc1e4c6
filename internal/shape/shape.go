// Package shape answers what the Blueprint schema allows at a place: the keys,
// the values and their documentation. It does not validate.
//
// Walk down from Root with Child, and with Of or Variant where a tag decides.
// Those take and give a nil *Type for a place that the format knows nothing of.
package shape

import (
	"slices"
	"strings"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/syntax"
)

// A Type is what may stand at one place. Types are shared, and never changed.
type Type struct {
	// Name is the schema's name for it, such as "Expr", "Step" or "Path". The root
	// is "Blueprint", and a type that is spelt out in place has none.
	Name string
	// Title is a noun for people, such as "flow node", or "".
	Title string
	// Kinds are the JSON types allowed once file references are expanded, the
	// usual one first and null left out. Any value will do if there are none.
	Kinds    []syntax.Kind
	Nullable bool
	// Path is set if a string here is a path into the ctx.
	Path bool
	// File is set if {"$file": …} is a usual way to give a string here.
	File bool
	// Max is the largest number allowed, in digits. Numbers are whole and start at 0.
	Max string
	// Enum lists the only strings allowed, if there is such a list.
	Enum []Value

	// Fields are an object's keys, in the order to offer them in. A tagged type
	// has only its tag; each variant has the tag and then its own.
	Fields []*Field
	// Tag is the key whose value picks the variant; it is set on the variants too.
	Tag string
	// Elem is the type of a list's items or a map's values.
	Elem *Type

	variants map[string]*Type
}

// A Field is one key of an object.
type Field struct {
	Key string
	// Description is a sentence or two of Markdown.
	Description string
	// Required is set on an agent's `name` and `kind`, although `$agent_md` supplies them.
	Required bool
	// Default is the JSON of what an absent key stands for, where that is worth saying.
	Default string
	Type    *Type
}

// A Value is one string of an enum, or one value of a tag.
type Value struct{ Text, Description string }

// Root returns the type of a Blueprint for that engine.
func Root(engine blueprint.Engine) *Type { return Named("Blueprint", engine) }

// Named returns the engine's type of that Name, or nil.
func Named(name string, engine blueprint.Engine) *Type { return typesOf(engine)[name] }

// Newest returns the newest engine's type of that Name, or nil.
func Newest(name string) *Type { return Named(name, blueprint.Engine{}) }

// Of returns the variant of t that the object n is. That is t itself if t is not
// tagged, or if n's tag is missing or wrong.
func (t *Type) Of(n *syntax.Node) *Type {
	if t != nil {
		if tag := n.Get(t.Tag); tag.Is(syntax.String) {
			return t.Variant(tag.Text)
		}
	}
	return t
}

// Variant returns the variant that a value of the tag picks, or else t.
func (t *Type) Variant(tag string) *Type {
	if t != nil && t.variants[tag] != nil {
		return t.variants[tag]
	}
	return t
}

// Tags returns the values of t's tag; there are none if t is not tagged.
func (t *Type) Tags() []Value {
	if t == nil || t.Tag == "" {
		return nil
	}
	return t.Field(t.Tag).Type.Enum
}

// Field returns the field of that key, or nil.
func (t *Type) Field(key string) *Field {
	if t != nil {
		for _, f := range t.Fields {
			if f.Key == key {
				return f
			}
		}
	}
	return nil
}

// Child returns the type of the value at key, or of any item if t is a list.
func (t *Type) Child(key string) *Type {
	if f := t.Field(key); f != nil {
		return f.Type
	}
	if t == nil {
		return nil
	}
	return t.Elem
}

// Takes reports whether a value of kind k may be of type t.
func (t *Type) Takes(k syntax.Kind) bool {
	return t != nil && (len(t.Kinds) == 0 || slices.Contains(t.Kinds, k) || k == syntax.Null && t.Nullable)
}

// String describes t with its article: "an expression", "a list of strings".
func (t *Type) String() string {
	switch {
	case len(t.Kinds) == 0:
		return "any value"
	case len(t.Enum) > 0:
		return "one of " + syntax.List(Texts(t.Enum), "or")
	case t.Path && t.Takes(syntax.Object):
		return "a path or a `path` expression"
	case t.Kinds[0] == syntax.Bool:
		return "`true` or `false`"
	case t.Kinds[0] == syntax.Array:
		return "a list of " + t.Elem.noun() + "s"
	case t.Elem != nil && t.Title == "":
		return "a map of " + t.Elem.noun() + "s"
	case strings.ContainsAny(t.noun()[:1], "aeiou"):
		return "an " + t.noun()
	}
	return "a " + t.noun()
}

func (t *Type) noun() string {
	switch {
	case t.Title != "":
		return t.Title
	case t.Max != "":
		return "whole number"
	case len(t.Kinds) == 0:
		return "value"
	}
	return "string"
}

// Texts returns the strings of values.
func Texts(values []Value) []string {
	texts := make([]string, len(values))
	for i, v := range values {
		texts[i] = v.Text
	}
	return texts
}
