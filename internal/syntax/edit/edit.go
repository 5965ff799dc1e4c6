// Package edit writes JSON, YAML and Lua: the edits behind fixes, renames and
// completions, in the notation, the quoting and the layout that the author used.
// Each function reports false where no edit can be trusted: on computed text, or
// through an alias.
//
// Set, Append and Replace write a Draft into a tree's file and keep its comments.
package edit

import (
	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/syntax"
)

// Editable reports whether n's own text may be replaced.
func Editable(n *syntax.Node) bool {
	return n != nil && n.Span.File != nil && syntax.FormatOf(n) != syntax.Computed && !syntax.Shared(n)
}

// String gives the string n a new value.
func String(n *syntax.Node, value string) (diag.Edit, bool) {
	if !Editable(n) || n.Kind != syntax.String {
		return diag.Edit{}, false
	}
	old := n.Span.Text()
	if syntax.FormatOf(n) == syntax.YAML && isYAMLBlock(old) {
		return diag.Edit{}, false
	}
	return diag.Edit{Span: n.Span, NewText: Quote(syntax.FormatOf(n), value, old)}, true
}

// Key gives the member n a new key.
func Key(n *syntax.Node, key string) (diag.Edit, bool) {
	format := syntax.KeyFormatOf(n)
	if format == syntax.Computed || syntax.Shared(n.Parent()) || n.Parent().Get(key) != nil {
		return diag.Edit{}, false
	}
	return diag.Edit{Span: n.KeySpan, NewText: QuoteKey(format, key, n.KeySpan.Text())}, true
}

// PathExpr turns the string n into the path expression that it spells.
func PathExpr(n *syntax.Node) (diag.Edit, bool) {
	e, ok := String(n, n.Text)
	if !ok {
		return e, false
	}
	switch syntax.FormatOf(n) {
	case syntax.JSON:
		e.NewText = `{"op": "path", "at": ` + n.Span.Text() + `}`
	case syntax.YAML:
		e.NewText = `{op: path, at: ` + e.NewText + `}`
		return e, !mayHaveYAMLProps(n)
	case syntax.Lua:
		// Builders wrap their strings, so this one is in a plain table, where F.p would leak as {ast = …}.
		e.NewText = `{ op = "path", at = ` + n.Span.Text() + ` }`
		return e, syntax.WrapOf(n) != nil
	default:
		return e, false
	}
	return e, true
}

// Quote writes value as a string literal, quoted as like is where that can hold it.
func Quote(format syntax.Format, value, like string) string {
	switch format {
	case syntax.JSON:
		return string(syntax.AppendQuoted(nil, value))
	case syntax.YAML:
		return quoteYAML(value, like)
	case syntax.Lua:
		return quoteLua(value, like)
	default:
		return value
	}
}

// QuoteKey writes key as the key of a member, in the manner of like.
func QuoteKey(format syntax.Format, key, like string) string {
	if format == syntax.Lua {
		return quoteLuaKey(key, like)
	}
	return Quote(format, key, like)
}
