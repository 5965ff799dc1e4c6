package syntax

import (
	"sort"

	"github.com/bpc/bpc/diag"
)

// formats holds the Format of a value and that of its key. One byte for both keeps
// a Node at 128 bytes, and nodes are the largest part of a compile's memory.
type formats uint8

func formatsOf(value, key Format) formats { return formats(value | key<<4) }

// SetFormat records that n's span is a literal in format f.
func SetFormat(n *Node, f Format) { n.formats = formatsOf(f, KeyFormatOf(n)) }

// FormatOf returns the format of n's literal, or Computed.
func FormatOf(n *Node) Format { return Format(n.formats & 0xF) }

// SetKey makes n the member named key, which is written at span in format f.
func SetKey(n *Node, key string, span diag.Span, f Format) {
	n.Key, n.KeySpan, n.formats = key, span, formatsOf(FormatOf(n), f)
}

// KeyFormatOf returns the format of n's key, or Computed.
func KeyFormatOf(n *Node) Format { return Format(n.formats >> 4) }

// SetQuote records that the string n stands in the file byte for byte, between
// quotes of the given width. A string that does not needs SetShifts instead.
func SetQuote(n *Node, width uint8) { n.quote = width }

// A Shift says that the byte at offset Value of a string's value was written at
// offset Source of the file, and the bytes after it likewise until the next Shift.
type Shift struct{ Value, Source int }

// SetShifts maps a string with escapes or folded lines onto its file. The shifts
// ascend and start at Value 0; there is one after each escape or fold.
func SetShifts(n *Node, shifts []Shift) { n.ensureRare().shifts = shifts }

// Within returns where bytes from up to to of the string n were written. For a
// computed string, that is all of its span.
func Within(n *Node, from, to int) diag.Span {
	if n.Kind != String || FormatOf(n) == Computed {
		return n.Span
	}
	source := func(at int) int {
		at = max(0, min(at, len(n.Text)))
		offset := n.Span.Start + int(n.quote) + at
		if n.rare != nil && len(n.rare.shifts) > 0 {
			shifts := n.rare.shifts
			shift := shifts[sort.Search(len(shifts), func(i int) bool { return shifts[i].Value > at })-1]
			offset = shift.Source + at - shift.Value
		}
		return max(n.Span.Start, min(offset, n.Span.End))
	}
	start := source(from)
	return n.Span.File.Span(start, max(start, source(to)))
}

// A Via is the place that uses a value which was written elsewhere.
type Via struct {
	Span diag.Span
	// Note labels Span as a related place: "used here, through this alias".
	Note string
	// Shared is set when the written text serves other uses too, as an anchor's
	// does, so that no fix may edit it on behalf of this one.
	Shared bool
}

// SetVia records how n, and all that it holds, came to be where it is.
func SetVia(n *Node, via Via) { n.ensureRare().via = &via }

// ViaOf returns what SetVia recorded on n itself, or nil.
func ViaOf(n *Node) *Via {
	if n.rare == nil {
		return nil
	}
	return n.rare.via
}

// Shared reports whether n was reached through a Via that is shared.
func Shared(n *Node) bool {
	for ; n != nil; n = n.parent {
		if via := ViaOf(n); via != nil && via.Shared {
			return true
		}
	}
	return false
}

// SetWords records the author's words for an object's keys where they are not
// the engine's, as a Lua builder's `on_true` for `then`.
func SetWords(object *Node, words map[string]string) { object.ensureRare().words = words }

// Word returns what the author of object calls the engine's key.
func Word(object *Node, key string) string {
	if object != nil && object.rare != nil {
		if word, ok := object.rare.words[key]; ok {
			return word
		}
	}
	return key
}

// A Wrap is the text to put around a Lua string to make a path expression of it,
// such as `F.p(` and `)`.
type Wrap struct{ Before, After string }

// SetWrap records that the script uses the literal n for nothing else, so that an
// expression may take its place.
func SetWrap(n *Node, wrap *Wrap) { n.ensureRare().wrap = wrap }

// WrapOf returns what SetWrap recorded, or nil.
func WrapOf(n *Node) *Wrap {
	if n.rare == nil {
		return nil
	}
	return n.rare.wrap
}
