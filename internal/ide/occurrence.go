package ide

import (
	"slices"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/symbols"
	"github.com/bpc/bpc/internal/syntax"
)

// The kinds of occurrence besides the declared names.
const (
	// keyKind is a key of a path, of a value that is written out, or of a schema, or a prompt's variable.
	keyKind symbols.Kind = "key"
	// verdictKind is a value of a verdict contract, enumKind one of a schema, and valueKind any other string at a known place.
	verdictKind symbols.Kind = "verdict"
	enumKind    symbols.Kind = "allowed value"
	valueKind   symbols.Kind = "value"
	stageKind   symbols.Kind = "stage"
)

// A symbol is one thing that a name stands for within a Blueprint. With the name's
// text, it tells a name from its namesakes.
type symbol struct {
	kind symbols.Kind
	// id is the place of a value, or that of a key less the key. A declared name has none.
	id symbols.ID
	// stage is where a stage's id is declared.
	stage place
}

// An occurrence is one name, key or value in the text.
type occurrence struct {
	kind symbols.Kind
	text string
	// node is the string that holds the name, or with inKey the member whose key does.
	// It is nil for the id of a stage, which is not in the tree.
	node  *syntax.Node
	inKey bool
	// from is the name's offset in that string or key.
	from int
	// span is the name itself if it is spelt out, and otherwise the expression that computes it.
	span  diag.Span
	spelt bool
	// literal is the string with its quotes, if the name is all of it, and format its notation.
	literal diag.Span
	format  syntax.Format
	// defines marks a declaration, or a write.
	defines bool

	// place is where a key or a value lies, if placed is set.
	place  symbols.Place
	placed bool
	// symbols are those that do not follow from the place.
	symbols []symbol
	// access is set on a key of one of the flow's paths, and step on a variable of that step's prompt.
	access *symbols.Access
	step   *blueprint.Step
	// variable marks a key in a prompt, which must be a name of the template's language.
	variable bool
	inSchema bool
}

// at gives the occurrence its place.
func (o occurrence) at(place symbols.Place) occurrence {
	o.place, o.placed = place, true
	return o
}

func (o occurrence) standingFor(s ...symbol) occurrence {
	o.symbols = s
	return o
}

// inString returns the occurrence that is some bytes of the string n.
func inString(kind symbols.Kind, n *syntax.Node, from, to int) occurrence {
	o := occurrence{kind: kind, text: n.Text[from:to], node: n, from: from, span: syntax.Within(n, from, to), format: syntax.FormatOf(n)}
	switch {
	case o.format != syntax.Computed:
		o.spelt = true
		if to-from == len(n.Text) && o.format != syntax.Text {
			o.literal = n.Span
		}
	case n.Span.File != nil && unquoted(n.Span) != n.Span && unquoted(n.Span).Text() == o.text:
		// A builder made n of this very string, as it makes `$.plan` of a stage's id.
		o.span, o.spelt, o.literal, o.format = unquoted(n.Span), true, n.Span, syntax.Lua
	}
	return o
}

// asString returns the occurrence that is all of the string n.
func asString(kind symbols.Kind, n *syntax.Node) occurrence { return inString(kind, n, 0, len(n.Text)) }

// inKey returns the occurrence that is some bytes of the key of n.
func inKey(kind symbols.Kind, n *syntax.Node, from, to int) occurrence {
	o := occurrence{kind: kind, text: n.Key[from:to], node: n, inKey: true, from: from, span: n.KeySpan, format: syntax.KeyFormatOf(n)}
	if o.format == syntax.Computed {
		return o
	}
	o.span = unquoted(n.KeySpan)
	if to-from == len(n.Key) {
		o.spelt, o.literal = true, n.KeySpan
	} else if o.span.Text() == n.Key {
		o.spelt, o.span = true, o.span.File.Span(o.span.Start+from, o.span.Start+to)
	}
	return o
}

// asKey returns the occurrence that is all of the key of n.
func asKey(kind symbols.Kind, n *syntax.Node) occurrence { return inKey(kind, n, 0, len(n.Key)) }

// isName reports whether the occurrence is of a name that package symbols resolves.
func (o *occurrence) isName() bool {
	return !slices.Contains([]symbols.Kind{keyKind, verdictKind, enumKind, valueKind, stageKind}, o.kind)
}

// usedAt returns the alias or the Lua field that brings in a name written elsewhere, if there is one.
func (o *occurrence) usedAt() diag.Span {
	if o.node == nil || o.inKey || o.literal.File == nil {
		return diag.Span{}
	}
	if via := syntax.ViaOf(o.node); via != nil && (via.Shared || syntax.FormatOf(o.node) == syntax.Lua && o.isName()) {
		return via.Span
	}
	return diag.Span{}
}

// spanAt returns the text of o that a cursor is on: the name, its literal, or an alias of it.
func (o *occurrence) spanAt(f *diag.File, offset int) (diag.Span, bool) {
	for _, span := range []diag.Span{o.span, o.literal} {
		if touches(span, f, offset) {
			return span, true
		}
	}
	used := o.usedAt()
	return used, touches(used, f, offset) && syntax.Shared(o.node)
}
