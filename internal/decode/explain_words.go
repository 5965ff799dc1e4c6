package decode

import (
	"strings"

	"github.com/bpc/bpc/internal/shape"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/syntax/edit"
)

// noun names the object n of type t: "step", "`eq` expression", "profile".
func noun(n *syntax.Node, t *shape.Type) string {
	tag := n.Get(t.Tag)
	switch {
	case t.Tag == "" || !tag.Is(syntax.String) || !mayBe(tag, t.Child(t.Tag)) && tag.Text != "let":
		return t.Title
	case t.Tag == "op":
		return "`" + tag.Text + "` expression"
	case t.Tag == "backend":
		return "`" + tag.Text + "` runner"
	case tag.Text == "let" && built(n):
		return "`assign` node" // as the builder is called
	case t.Name == "Step" || isOpen(t):
		return t.Title
	}
	return "`" + tag.Text + "` node"
}

// kindOf is noun with its article.
func kindOf(n *syntax.Node, t *shape.Type) string {
	word := noun(n, t)
	switch {
	case t.Name == "Metadata" || t.Name == "AgentMeta":
		return "`" + word + "`"
	case strings.ContainsAny(strings.TrimPrefix(word, "`")[:1], "aeiou"):
		return "an " + word
	}
	return "a " + word
}

// subject names this very object, as its author knows it.
func subject(n *syntax.Node, t *shape.Type) string {
	if origin := syntax.MakerOf(n).String(); origin != "" {
		return origin
	}
	if name := n.Get("name"); name.Is(syntax.String) && t.Field("name") != nil {
		return noun(n, t) + " " + syntax.Quote(name.Text)
	}
	if t.Name == "Blueprint" {
		return "the Blueprint"
	}
	return "this " + noun(n, t)
}

// nameOf names the place of the value n.
func nameOf(n *syntax.Node) string {
	switch holder := n.Parent(); {
	case holder == nil:
		return "the file's content"
	case holder.Kind == syntax.Array:
		return "each item of " + nameOf(holder)
	case holder.Key == "lints":
		return "the level of " + syntax.Quote(n.Key)
	case holder.Key == "env":
		return "the variable " + syntax.Quote(n.Key)
	case syntax.MakerOf(holder) != nil:
		return "`" + syntax.Word(holder, n.Key) + "` of " + syntax.MakerOf(holder).String()
	default:
		return "`" + syntax.Word(holder, n.Key) + "`"
	}
}

// found says what n is, to follow "but".
func found(n *syntax.Node) string {
	switch {
	case n.Kind == syntax.Null && n.Span.Start == n.Span.End:
		return "it has no value"
	case n.Kind == syntax.String && syntax.FormatOf(n) == syntax.Text:
		return "this is a file's text"
	case n.Kind == syntax.String:
		return "this is the string " + syntax.Quote(n.Text)
	case n.Kind == syntax.Number:
		return "this is the number " + numeral(n)
	case n.Kind == syntax.Bool:
		return "this is `" + n.Text + "`"
	case isExprValue(n):
		return "this is an expression value"
	case n.Kind == syntax.Object && notation(n) == syntax.Lua:
		return "this is a table with keys"
	case n.Kind == syntax.Array && len(n.Children) == 0 && notation(n) == syntax.Lua:
		return "this is an empty table"
	}
	return "this is " + n.Kind.String()
}

// numeral shows a number or a boolean as it was written, if that is short and plain.
func numeral(n *syntax.Node) string {
	const most = 30
	text := n.Text
	if written := n.Span.Text(); syntax.FormatOf(n) == syntax.YAML && !strings.ContainsAny(written, " \t\r\n\"'\\") {
		text = written
	}
	if len(text) > most {
		return text[:most] + "…"
	}
	return text
}

// notation returns the format that the author writes the place of n in.
func notation(n *syntax.Node) syntax.Format {
	if format := syntax.FormatOf(n); format != syntax.Computed && format != syntax.Text {
		return format
	}
	if format, ok := syntax.FormatOfName(n.Span.File.Name); ok && syntax.FormatOf(n) != syntax.Text {
		return format
	}
	if n.Parent() == nil {
		return syntax.YAML
	}
	return notation(n.Parent())
}

// snippet writes an object of a tag and one more key, in the notation of at.
func snippet(at *syntax.Node, tagKey, tag, key, value string) string {
	switch notation(at) {
	case syntax.JSON:
		return `{"` + tagKey + `": "` + tag + `", "` + key + `": ` + value + `}`
	case syntax.Lua:
		return `{ ` + tagKey + ` = "` + tag + `", ` + key + ` = ` + value + ` }`
	}
	return `{` + tagKey + `: ` + tag + `, ` + key + `: ` + value + `}`
}

func emptySeq(at *syntax.Node) string {
	if notation(at) == syntax.Lua {
		return "F.seq {}"
	}
	return snippet(at, "kind", "seq", "children", "[]")
}

func literal(at *syntax.Node, value string) string { return snippet(at, "op", "lit", "value", value) }

func pathExpr(at *syntax.Node, path string) string {
	quoted := edit.Quote(notation(at), path, "")
	if len(quoted) > 80 {
		quoted = "…"
	}
	return snippet(at, "op", "path", "at", quoted)
}
