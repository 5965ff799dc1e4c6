package syntax

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Quote shows an author's text in a message: in double quotes, on one line, and
// cut if it is long.
func Quote(text string) string {
	const most = 120
	return strconv.Quote(Truncate(text, most))
}

// Truncate cuts text to at most limit bytes, between characters, and marks a cut with an ellipsis.
func Truncate(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return text[:RuneStart(text, limit)] + "…"
}

// RuneStart returns the offset of the character that holds the byte at an offset.
func RuneStart(text string, at int) int {
	for at > 0 && at < len(text) && !utf8.RuneStart(text[at]) {
		at--
	}
	return at
}

// Count returns "1 lane" or "3 lanes".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

// List writes the format's own words as "`a`, `b` or `c`".
func List(words []string, conjunction string) string {
	shown := make([]string, len(words))
	for i, word := range words {
		shown[i] = "`" + word + "`"
	}
	return join(shown, conjunction)
}

// QuoteList writes an author's texts as `"a", "b" or "c"`, and only counts those after the first few.
func QuoteList(texts []string, conjunction string) string {
	const most = 8
	var shown []string
	for _, text := range texts[:min(len(texts), most)] {
		shown = append(shown, Quote(text))
	}
	if len(texts) > most {
		shown = append(shown, fmt.Sprintf("%d more", len(texts)-most))
	}
	return join(shown, conjunction)
}

func join(items []string, conjunction string) string {
	last := len(items) - 1
	if last < 1 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:last], ", ") + " " + conjunction + " " + items[last]
}
