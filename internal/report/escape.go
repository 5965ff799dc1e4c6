package report

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/bpc/bpc/internal/syntax"
)

// acts reports whether a terminal or a log viewer would obey r and not show it.
func acts(r rune) bool {
	return r < ' ' || r >= 0x7F && (unicode.IsControl(r) || unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp) || r == '\uFEFF')
}

// opensCommand reports whether a `[` after text would start a command of a CI
// runner, which looks for these anywhere in a line of its log.
func opensCommand(text string) bool {
	return strings.HasSuffix(text, "##") || strings.HasSuffix(text, "##vso")
}

// Plain makes text safe to print on one line: whatever would act is spelt as an escape.
func Plain(text string) string { return plainPart(text, 0, len(text)) }

func plainPart(text string, from, to int) string {
	var out strings.Builder
	for at := from; at < to; {
		r, size := utf8.DecodeRuneInString(text[at:to])
		switch {
		case acts(r) || r == utf8.RuneError && size == 1:
			quoted := strconv.QuoteToASCII(text[at : at+size])
			out.WriteString(quoted[1 : len(quoted)-1])
		case r == '[' && opensCommand(text[:at]):
			out.WriteString(`\[`)
		default:
			out.WriteRune(r)
		}
		at += size
	}
	return out.String()
}

// Line is Plain for text that starts a line, where `::` would be a command to GitHub's runner.
func Line(text string) string {
	text = Plain(text)
	if rest := strings.TrimSpace(text); strings.HasPrefix(rest, "::") {
		return strings.Replace(text, "::", `\::`, 1)
	}
	return text
}

// JSON writes v, indented. Its strings keep their values, with escapes for whatever would act.
func JSON(w io.Writer, v any) {
	if tree, ok := v.(*syntax.Node); ok {
		writeValue(w, tree)
		return
	}
	var buf bytes.Buffer
	encoder := json.NewEncoder(&buf)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(v); err != nil {
		panic(err) // our own types all encode
	}
	text, done := buf.String(), 0
	for at, r := range text {
		if r != '\n' && acts(r) || r == '[' && opensCommand(text[:at]) {
			fmt.Fprintf(w, `%s\u%04x`, text[done:at], r)
			done = at + utf8.RuneLen(r)
		}
	}
	fmt.Fprint(w, text[done:])
}
