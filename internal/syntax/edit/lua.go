package edit

import (
	"fmt"
	"strings"

	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/syntax/lua/token"
)

// builtLitToPath rewrites the lit that a builder made of value: by F.lit, or by wrapping it.
func builtLitToPath(lit, value *syntax.Node) (diag.Edit, bool) {
	wrap := syntax.WrapOf(value)
	if wrap == nil {
		return diag.Edit{}, false
	}
	text := value.Span.Text()
	if lit.Span == value.Span {
		return diag.Edit{Span: lit.Span, NewText: wrap.Before + text + wrap.After}, true
	}
	if !syntax.Covers(lit.Span, value.Span) {
		return diag.Edit{}, false
	}
	before := token.All(lit.Span.File.Text[lit.Span.Start:value.Span.Start])
	if last := len(before) - 1; last >= 0 && before[last].Text == "(" {
		before = before[:last]
	}
	if n := len(before); n >= 2 && before[n-2].Text == "." && before[n-1].Text == "lit" {
		name := before[n-1]
		return diag.Edit{Span: lit.Span.File.Span(lit.Span.Start+name.Start, lit.Span.Start+name.End), NewText: "p"}, true
	}
	return diag.Edit{}, false
}

func quoteLua(value, like string) string {
	quote := byte('"')
	if strings.HasPrefix(like, "'") {
		quote = '\''
	}
	out := []byte{quote}
	for _, c := range []byte(value) {
		switch {
		case c == quote || c == '\\':
			out = append(out, '\\', c)
		case c == '\n':
			out = append(out, `\n`...)
		case c < ' ' || c == 0x7F:
			out = fmt.Appendf(out, `\x%02X`, c)
		default:
			out = append(out, c)
		}
	}
	return string(append(out, quote))
}

// quoteLuaKey takes like to be a bare name, or the string inside ["…"].
func quoteLuaKey(key, like string) string {
	if strings.HasPrefix(like, `"`) || strings.HasPrefix(like, "'") {
		return quoteLua(key, like)
	}
	if token.IsName(key) {
		return key
	}
	return "[" + quoteLua(key, "") + "]"
}
