package meaning

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/syntax"
)

// normal returns a copy of a free-form value with sorted keys, one spelling of each
// float, and LF for CRLF, since a checkout may change the line ends of a prompt.
func normal(v *blueprint.Value) *blueprint.Value {
	c := *v
	switch v.Kind {
	case syntax.String:
		c.Text = strings.ReplaceAll(v.Text, "\r\n", "\n")
	case syntax.Number:
		if strings.ContainsAny(v.Text, ".eE") {
			c.Text = syntax.FloatText(syntax.Float(v))
		}
	default:
		c.Children = make([]*blueprint.Value, len(v.Children))
		for i, child := range v.Children {
			c.Children[i] = normal(child)
		}
		if v.Kind == syntax.Object {
			sortByKey(c.Children)
		}
	}
	return &c
}

func sortByKey(members []*blueprint.Value) {
	slices.SortStableFunc(members, func(a, b *blueprint.Value) int { return strings.Compare(a.Key, b.Key) })
}

// Equal reports whether two values of descriptions are the same. Either may be nil.
func Equal(a, b *blueprint.Value) bool {
	if a == nil || b == nil {
		return a == b
	}
	return a.Kind == b.Kind && a.Text == b.Text && slices.EqualFunc(a.Children, b.Children, func(x, y *blueprint.Value) bool {
		return (a.Kind != syntax.Object || x.Key == y.Key) && Equal(x, y)
	})
}

// Inline writes a value on one line, such as `{channel: "part", values: ["PASS"]}`.
// What could not be read is `?`. A value past MaxInline is written as its start and a digest.
func Inline(v *blueprint.Value) string {
	if roomAfter(v, MaxInline) >= 0 {
		return string(appendInline(nil, v))
	}
	sum := sha256.New()
	syntax.Walk(v, func(part *blueprint.Value) bool {
		fmt.Fprintf(sum, "%d %d %d %s", part.Kind, len(part.Children), len(part.Text), part.Text)
		if part.Kind == syntax.Object {
			for _, member := range part.Children {
				fmt.Fprintf(sum, "%q", member.Key)
			}
		}
		return true
	})
	return fmt.Sprintf("%s… (too long to show; its digest is %x)", visible(syntax.CompactStart(v, widest)), sum.Sum(nil)[:16])
}

// MaxInline bounds the bytes of the keys and texts of a value that is written on one line.
const MaxInline = 64 << 10

// roomAfter takes the size of v from room, and stops once that is below zero.
func roomAfter(v *blueprint.Value, room int) int {
	room -= len(v.Text)
	for i := 0; i < len(v.Children) && room >= 0; i++ {
		room = roomAfter(v.Children[i], room-len(v.Children[i].Key)-1)
	}
	return room
}

func appendInline(out []byte, v *blueprint.Value) []byte {
	switch v.Kind {
	case syntax.Invalid:
		return append(out, '?')
	case syntax.Null:
		return append(out, "null"...)
	case syntax.String:
		return strconv.AppendQuoteToGraphic(out, v.Text)
	case syntax.Bool, syntax.Number:
		return append(out, v.Text...)
	}
	brackets := "[]"
	if v.Kind == syntax.Object {
		brackets = "{}"
	}
	out = append(out, brackets[0])
	for i, child := range v.Children {
		if i > 0 {
			out = append(out, ", "...)
		}
		if v.Kind == syntax.Object {
			out = append(append(out, Name(child.Key)...), ": "...)
		}
		out = appendInline(out, child)
	}
	return append(out, brackets[1])
}

// Name writes a key or a name, in quotes unless it is one plain word.
func Name(name string) string {
	plain := name != "" && name[0] != '-' && !strings.ContainsFunc(name, func(r rune) bool {
		return !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) && !strings.ContainsRune("_-$", r)
	})
	if plain {
		return name
	}
	return strconv.QuoteToGraphic(name)
}

// visible spells as an escape each character that would end a line or could not be seen.
func visible(text string) string {
	if !strings.ContainsFunc(text, hidden) {
		return text
	}
	var out strings.Builder
	for _, r := range text {
		if hidden(r) {
			out.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

func hidden(r rune) bool { return !strconv.IsGraphic(r) }
