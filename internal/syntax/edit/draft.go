package edit

import (
	"slices"

	"github.com/bpc/bpc/internal/syntax"
)

// A Draft is a value to be written into a file, in whichever notation that has.
// The fields after Inline serve an editor's snippets.
type Draft struct {
	// Key is set on the members of an object.
	Key string
	// Kind is Invalid to leave the value to the author.
	Kind syntax.Kind
	// Text is a string's value, or any other scalar as it is written.
	Text  string
	Items []Draft
	// Inline keeps a container on one line.
	Inline bool

	// Open puts a tab stop after a string's text, in an empty container, or on another scalar.
	Open bool
	// Choices are offered at an open string's tab stop, in place of its text.
	Choices []string
	// Call names the Lua builder that takes the value.
	Call string
	// WithID puts an open string between the builder and its table.
	WithID bool
}

// Str drafts a string. The key is empty for what is not a member of an object.
func Str(key, text string) Draft { return Draft{Key: key, Kind: syntax.String, Text: text} }

// Object drafts an object.
func Object(key string, members ...Draft) Draft {
	return Draft{Key: key, Kind: syntax.Object, Items: members}
}

// List drafts a list.
func List(key string, items ...Draft) Draft { return Draft{Key: key, Kind: syntax.Array, Items: items} }

// Inlined returns d, kept on one line.
func (d Draft) Inlined() Draft {
	d.Inline = true
	return d
}

// From drafts the value n. A short container of scalars is kept on one line.
func From(key string, n *syntax.Node) Draft {
	const widestInline = 60
	d := Draft{Key: key, Kind: n.Kind, Text: n.Text}
	if n.Kind == syntax.Null || n.Kind == syntax.Invalid {
		d.Kind, d.Text = syntax.Null, "null"
	}
	for _, child := range n.Children {
		d.Items = append(d.Items, From(child.Key, child))
	}
	flat := !slices.ContainsFunc(d.Items, func(item Draft) bool { return len(item.Items) > 0 })
	d.Inline = flat && len(d.Items) > 0 && len(syntax.Compact(n)) <= widestInline
	return d
}

// Document writes d as a whole file. Lua cannot hold a null.
func Document(format syntax.Format, d Draft) (string, bool) {
	p := Pen{Layout: Layout{Format: format, Block: format == syntax.YAML, Unit: "  ", EOL: "\n"}}
	if format == syntax.Lua {
		p.Write("return ")
	}
	p.Value(d, "")
	return p.plain.String() + p.EOL, d.fits(format)
}

func (d Draft) isContainer() bool { return d.Kind == syntax.Array || d.Kind == syntax.Object }

// fits reports whether a format can hold d: in Lua, nil would drop the entry.
func (d Draft) fits(format syntax.Format) bool {
	if format != syntax.Lua {
		return true
	}
	return d.Kind != syntax.Null && !slices.ContainsFunc(d.Items, func(item Draft) bool { return !item.fits(format) })
}
