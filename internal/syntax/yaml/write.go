package yaml

import (
	stdjson "encoding/json"
	"fmt"
	"strconv"
	"strings"

	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/token"

	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/syntax/json"
)

// Marshal returns a YAML document, in block style, that the engine reads as the
// value that encoding/json writes for v. A *syntax.Node keeps the order of its
// keys, and a struct that of its fields.
//
// It fails if encoding/json does, or if the value is past the limits of a JSON file.
func Marshal(v any) ([]byte, error) {
	data, err := stdjson.Marshal(v)
	if err != nil {
		return nil, err
	}
	doc := json.Parse(&diag.File{Text: string(data)})
	if len(doc.Problems) > 0 {
		return nil, fmt.Errorf("cannot write YAML: %s", doc.Problems[0].Message)
	}
	var out []byte
	for line := range strings.SplitSeq(printable(doc.Root, 1).String(), "\n") {
		// goccy indents the empty lines of a block scalar.
		out = append(append(out, strings.TrimRight(line, " ")...), '\n')
	}
	return out, nil
}

const indentWidth = 2

// printable returns the goccy node that prints n. Column is that of n's keys or
// dashes or, for a scalar, that of the key or dash before it.
//
// goccy's own encoder is not used, since it leaves some strings unquoted that the
// engine would read as something else, and offers no way to quote a key.
func printable(n *syntax.Node, column int) ast.Node {
	at := &token.Position{Column: column, IndentNum: indentWidth}
	child := func(c *syntax.Node) ast.Node {
		if len(c.Children) > 0 {
			return printable(c, column+indentWidth)
		}
		return printable(c, column)
	}
	switch n.Kind {
	case syntax.Object:
		mapping := ast.Mapping(token.MappingStart("", at), false)
		for _, member := range n.Children {
			mapping.Values = append(mapping.Values, ast.MappingValue(token.MappingValue(at), printableKey(member.Key, at), child(member)))
		}
		return mapping
	case syntax.Array:
		sequence := ast.Sequence(token.SequenceEntry("", at), false)
		for _, item := range n.Children {
			sequence.Values = append(sequence.Values, child(item))
		}
		return sequence
	case syntax.String:
		if staysPlain(n.Text) || suitsBlock(n.Text) {
			return ast.String(token.String(n.Text, "", at))
		}
		return ast.String(token.DoubleQuote(n.Text, "", at))
	case syntax.Number:
		// JSON takes these whole numbers as floats, and YAML would not.
		if n.Text == "-0" || resolve(n.Text).kind != syntax.Number {
			return verbatim(syntax.FloatText(syntax.Float(n)), at)
		}
	default:
	}
	return verbatim(syntax.Compact(n), at)
}

// verbatim returns a scalar that prints as text, which is what goccy's numbers do.
func verbatim(text string, at *token.Position) ast.MapKeyNode {
	return &ast.IntegerNode{BaseNode: new(ast.BaseNode), Token: token.String(text, "", at)}
}

func printableKey(key string, at *token.Position) ast.MapKeyNode {
	text := key
	if !staysPlain(key) {
		text = strconv.Quote(key) // Go's escapes are all YAML's too
	}
	if len(text) > longestKey {
		text = "? " + text + "\n" + strings.Repeat(" ", at.Column-1)
	}
	return verbatim(text, at)
}

// staysPlain reports whether text is a string without quotes, both to the engine and to goccy.
func staysPlain(text string) bool {
	return !token.IsNeedQuoted(text) && resolve(text).kind == syntax.String && isPrintable(text) &&
		!strings.ContainsAny(text[:1], "-?:.") && !strings.HasSuffix(text, "<<")
}

// suitsBlock reports whether text has several lines, which read back unchanged after `|` or `|-`.
func suitsBlock(text string) bool {
	if !strings.Contains(text, "\n") || strings.ContainsAny(text[:1], " \n") || strings.HasSuffix(text, "\n\n") {
		return false
	}
	return isPrintable(strings.ReplaceAll(text, "\n", "")) && !strings.Contains(text+"\n", " \n")
}

func isPrintable(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return !strconv.IsPrint(r) })
}
