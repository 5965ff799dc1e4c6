// Package types describes sets of JSON values: what a launch may pass, or an
// agent may answer. A type is read from a declared schema, or inferred from what
// a flow does with a value.
//
// The nil *Type is any value, and every method accepts it. A type may contain
// itself through a field or its items, so code that descends must bound its depth.
// A type is not changed once it is built.
package types

import (
	"math"
	"slices"

	"github.com/bpc/bpc/internal/syntax"
)

// Kinds is a set of JSON's kinds of value.
type Kinds uint8

// The sets of one kind, and that of all.
const (
	Null   Kinds = 1 << syntax.Null
	Bool   Kinds = 1 << syntax.Bool
	Number Kinds = 1 << syntax.Number
	String Kinds = 1 << syntax.String
	Array  Kinds = 1 << syntax.Array
	Object Kinds = 1 << syntax.Object

	AnyKind = Null | Bool | Number | String | Array | Object
)

// KindsOf returns the set that holds k alone.
func KindsOf(k syntax.Kind) Kinds { return 1 << k }

// Has reports whether k is in the set.
func (s Kinds) Has(k syntax.Kind) bool { return s&KindsOf(k) != 0 }

// Unbounded is the MaxItems of a list of any length.
const Unbounded = math.MaxInt

// A Type is a set of JSON values. Make one with Of or Union, which set the open bounds.
// As in JSON Schema, a constraint applies only to the values of its own kind.
type Type struct {
	// Kinds are those of the type's values. With none, the type has no value.
	Kinds Kinds
	// Variants make the type a union of two or more types, none of them a union or nil.
	// The constraints below are then unused.
	Variants []*Type

	// Enum lists all the values of the type, unless it is nil.
	Enum []*syntax.Node

	// Integer is set if the numbers are whole.
	Integer bool
	// Min and Max bound the numbers, inclusively. An open bound is infinite.
	Min, Max float64

	// MinLength and MaxLength bound the characters of a string.
	MinLength, MaxLength int

	// Items is the type of a list's items.
	Items              *Type
	MinItems, MaxItems int

	// Fields are an object's named keys, in the order of their declaration.
	Fields []Field
	// Closed is set if an object has no other keys. If not, Rest is the type of those.
	Closed bool
	Rest   *Type

	// Example is a value to prefer as a sample. It heeds what the type cannot say, such as a pattern.
	Example *syntax.Node
	// Description is the author's.
	Description string
	// Src is the schema that declares the type, or nil.
	Src *syntax.Node

	// index finds a field among many.
	index map[string]int
}

// Presence says whether an object has a key.
type Presence uint8

// The presences.
const (
	// Absent is a key that the object never has.
	Absent Presence = iota
	// Optional is a declared key that may be missing, so a read of it needs a guard.
	Optional
	// Trusted is a key of which nothing is declared. It may be missing, but a read of it is no mistake.
	Trusted
	// Required is a key that the object always has.
	Required
)

// A Field is what a type says of one key.
type Field struct {
	Name     string
	Presence Presence
	Type     *Type
	// Src is where the key is declared: a member of `properties`, or an item of `required`. It may be nil.
	Src *syntax.Node
}

// Of returns the type of all values of some kinds.
func Of(kinds Kinds) *Type {
	return &Type{Kinds: kinds, Min: math.Inf(-1), Max: math.Inf(1), MaxLength: Unbounded, MaxItems: Unbounded}
}

// OneOf returns the type of just these values.
func OneOf(values ...*syntax.Node) *Type {
	t := Of(0)
	t.Enum = append([]*syntax.Node{}, values...)
	for _, v := range values {
		t.Kinds |= KindsOf(v.Kind)
	}
	return t
}

// Union returns the type of the values that any of the variants has. It keeps each
// variant once, or else every step down into a recursive union would double them.
func Union(variants ...*Type) *Type {
	union := Of(0)
	seen := map[*Type]bool{}
	for _, variant := range variants {
		if variant == nil {
			return nil
		}
		for _, v := range variant.Alternatives() {
			if v.Kinds != 0 && !seen[v] {
				seen[v] = true
				union.Kinds |= v.Kinds
				union.Variants = append(union.Variants, v)
			}
		}
	}
	if len(union.Variants) == 1 {
		return union.Variants[0]
	}
	return union
}

// Alternatives returns the variants of a union, and of any other type that type alone.
// None is nil: for the nil type it is Of(AnyKind).
func (t *Type) Alternatives() []*Type {
	switch {
	case t == nil:
		return []*Type{Of(AnyKind)}
	case t.Variants != nil:
		return t.Variants
	}
	return []*Type{t}
}

// May reports whether the type has a value of one of the kinds.
func (t *Type) May(kinds Kinds) bool { return t == nil || t.Kinds&kinds != 0 }

// SetFields gives a type that is being built its fields.
func (t *Type) SetFields(fields []Field) {
	const few = 8
	t.Fields, t.index = fields, nil
	if len(fields) > few {
		t.index = make(map[string]int, len(fields))
		for i, f := range fields {
			t.index[f.Name] = i
		}
	}
}

// Member returns what a read of key finds in a value of the type. In a union, or
// where the value may be no object, a key that only some of the values have is Optional.
func (t *Type) Member(key string) Field {
	if t == nil {
		return Field{Name: key, Presence: Trusted}
	}
	if t.Variants == nil {
		return t.ownMember(key)
	}
	merged := Field{Name: key, Presence: Required}
	var found []*Type
	for _, v := range t.Variants {
		f := v.ownMember(key)
		merged.Presence = min(merged.Presence, max(f.Presence, Optional))
		if f.Presence != Absent {
			found = append(found, f.Type)
		}
		if merged.Src == nil {
			merged.Src = f.Src
		}
	}
	if found == nil {
		return Field{Name: key}
	}
	merged.Type = Union(found...)
	return merged
}

func (t *Type) ownMember(key string) Field {
	f := t.Field(key)
	// A type that names no kind says nothing against a read.
	if t.Kinds != Object && t.Kinds != AnyKind {
		f.Presence = min(f.Presence, Optional)
	}
	return f
}

// Field returns what the objects of a type that is no union have under key.
func (t *Type) Field(key string) Field {
	if !t.May(Object) {
		return Field{Name: key}
	}
	if t == nil {
		return Field{Name: key, Presence: Trusted}
	}
	i, named := t.index[key]
	if t.index == nil {
		i = slices.IndexFunc(t.Fields, func(f Field) bool { return f.Name == key })
		named = i >= 0
	}
	switch {
	case named:
		return t.Fields[i]
	case t.Closed:
		return Field{Name: key}
	}
	return Field{Name: key, Presence: Trusted, Type: t.Rest}
}

// At is Member along a path. The presence is the weakest on the way.
func (t *Type) At(keys ...string) Field {
	found := Field{Presence: Required, Type: t}
	for _, key := range keys {
		parent := found.Presence
		found = found.Type.Member(key)
		found.Presence = min(found.Presence, parent)
		if found.Presence == Absent {
			return Field{Name: key}
		}
	}
	return found
}

// Has reports whether a value of the type may have something at some keys.
func (t *Type) Has(keys ...string) bool { return t.At(keys...).Presence != Absent }

// Names reports whether a type that is no union has a field of that name.
func (t *Type) Names(key string) bool {
	presence := t.Field(key).Presence
	return presence == Optional || presence == Required
}

// Keys returns the keys that any variant names, each once.
func (t *Type) Keys() []string {
	var keys []string
	seen := map[string]bool{}
	for _, v := range t.Alternatives() {
		for _, f := range v.Fields {
			if !seen[f.Name] && f.Presence != Absent {
				seen[f.Name], keys = true, append(keys, f.Name)
			}
		}
	}
	return keys
}

// Item returns the type of the items of the type's lists.
func (t *Type) Item() *Type {
	var items []*Type
	for _, v := range t.Alternatives() {
		if v.May(Array) {
			items = append(items, v.Items)
		}
	}
	return Union(items...)
}

// Values returns the values that the variants list, and whether the type has no others.
func (t *Type) Values() (values []*syntax.Node, all bool) {
	all = true
	for _, v := range t.Alternatives() {
		values = append(values, v.Enum...)
		all = all && v.Enum != nil
	}
	return values, all
}
