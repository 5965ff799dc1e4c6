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
	if len(text) <= most {
		return strconv.Quote(text)
	}
	end := most
	for end > 0 && !utf8.RuneStart(text[end]) {
		end--
	}
	return strconv.Quote(text[:end] + "…")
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
