package syntax

import (
	"math"
	"strconv"
	"strings"
)

// MarshalJSON writes the value as compact JSON, with its members in the order
// written and its numbers in their own text. What could not be read is null.
//
// Its receiver is no pointer, so that encoding/json also finds it on a field of type Node.
func (n Node) MarshalJSON() ([]byte, error) { return appendJSON(nil, &n), nil }

// Compact returns what MarshalJSON writes, which cannot fail.
func Compact(n *Node) string { return string(appendJSON(nil, n)) }

// CompactStart returns a text that agrees with Compact in its first size bytes, or in all if that
// is shorter. Its cost does not depend on how much more there is.
func CompactStart(n *Node, size int) string { return Compact(clip(n, &size)) }

// clip copies the start of a value. It takes from left no more than the bytes that the copy has as JSON.
func clip(n *Node, left *int) *Node {
	if n == nil {
		return nil
	}
	part := &Node{Kind: n.Kind, Text: n.Text[:min(len(n.Text), max(*left, 0))]}
	*left -= max(len(part.Text), 1)
	for _, child := range n.Children {
		if *left <= 0 {
			break
		}
		var key string
		if n.Kind == Object {
			key = child.Key[:min(len(child.Key), *left)]
		}
		*left -= len(key)
		item := clip(child, left)
		item.Key, part.Children = key, append(part.Children, item)
	}
	return part
}

func appendJSON(out []byte, n *Node) []byte {
	switch {
	case n == nil || n.Kind == Invalid || n.Kind == Null:
		return append(out, "null"...)
	case n.Kind == String:
		return AppendQuoted(out, n.Text)
	case n.Kind != Array && n.Kind != Object:
		return append(out, n.Text...)
	}
	brackets := "[]"
	if n.Kind == Object {
		brackets = "{}"
	}
	out = append(out, brackets[0])
	for i, child := range n.Children {
		if i > 0 {
			out = append(out, ',')
		}
		if n.Kind == Object {
			out = append(AppendQuoted(out, child.Key), ':')
		}
		out = appendJSON(out, child)
	}
	return append(out, brackets[1])
}

// AppendQuoted appends s as a JSON string, escaped as the engine escapes it.
// encoding/json escapes more, and the engine compares some values by their text.
func AppendQuoted(out []byte, s string) []byte {
	out = append(out, '"')
	for i := range len(s) {
		c := s[i]
		if c >= ' ' && c != '"' && c != '\\' {
			out = append(out, c)
		} else {
			out = AppendEscape(out, rune(c))
		}
	}
	return append(out, '"')
}

// AppendEscape appends the shortest escape that JSON has for a character below U+10000.
func AppendEscape(out []byte, r rune) []byte {
	if short := strings.IndexRune("\"\\\b\f\n\r\t", r); short >= 0 {
		return append(out, '\\', `"\bfnrt`[short])
	}
	const hex = "0123456789abcdef"
	return append(out, '\\', 'u', hex[r>>12&15], hex[r>>8&15], hex[r>>4&15], hex[r&15])
}

// FloatText returns the text of a Number for a finite float, as the engine
// prints it. It never reads back as an integer: 3 is "3.0".
func FloatText(f float64) string {
	if abs := math.Abs(f); abs != 0 && (abs < 1e-5 || abs >= 1e16) {
		mantissa, exponent, _ := strings.Cut(strconv.FormatFloat(f, 'e', -1, 64), "e")
		power, _ := strconv.Atoi(exponent)
		return mantissa + "e" + strconv.Itoa(power)
	}
	text := strconv.FormatFloat(f, 'f', -1, 64)
	if !strings.Contains(text, ".") {
		text += ".0"
	}
	return text
}

// Float returns a Number's value.
func Float(n *Node) float64 {
	f, _ := strconv.ParseFloat(n.Text, 64) // readers refuse what does not parse
	return f
}
