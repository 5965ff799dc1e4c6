package ide

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/syntax"
)

// A page is a hover's text, in Markdown and plain at once.
type page struct {
	markdown, plain []string
	// file is the one that the reader is in.
	file *diag.File
}

func (p *page) where(span diag.Span) string { return where(span, p.file) }

// The kinds of an author's text that a page can show.
type (
	// code is a name, a path or a value.
	code string
	// codes is a list of them.
	codes []string
	// prose is a sentence or more.
	prose string
)

// add appends a paragraph. The format and plain strings among args are our own Markdown.
func (p *page) add(format string, args ...any) {
	markdown, plain := make([]any, len(args)), make([]any, len(args))
	for i, arg := range args {
		switch arg := arg.(type) {
		case code:
			markdown[i], plain[i] = codeSpan(string(arg)), oneLine(string(arg))
		case codes:
			markdown[i], plain[i] = listed(arg, codeSpan), listed(arg, oneLine)
		case prose:
			markdown[i], plain[i] = escape(string(arg)), flatten(string(arg))
		case string:
			markdown[i], plain[i] = arg, unmarked.Replace(arg)
		default:
			markdown[i], plain[i] = arg, arg
		}
	}
	if text := fmt.Sprintf(format, markdown...); text != "" {
		p.markdown, p.plain = append(p.markdown, text), append(p.plain, fmt.Sprintf(unmarked.Replace(format), plain...))
	}
}

// addOnce is add for a paragraph that the page may have already.
func (p *page) addOnce(format string, args ...any) {
	n := len(p.markdown)
	p.add(format, args...)
	if len(p.markdown) > n && slices.Contains(p.markdown[:n], p.markdown[n]) {
		p.markdown, p.plain = p.markdown[:n], p.plain[:n]
	}
}

var unmarked = strings.NewReplacer("**", "", "`", "")

func (p *page) heading(kind, text string) { p.add("**%s** %s", kind, code(text)) }

// mostListed bounds each list in a hover.
const mostListed = 8

func listed(texts []string, show func(string) string) string {
	var shown []string
	for _, text := range texts[:min(len(texts), mostListed)] {
		shown = append(shown, show(text))
	}
	if more := len(texts) - len(shown); more > 0 {
		shown = append(shown, fmt.Sprintf("and %d more", more))
	}
	return strings.Join(shown, ", ")
}

// codeSpan fences text with more backticks than any run inside it has.
func codeSpan(text string) string {
	text = oneLine(text)
	fence := "`"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	if len(fence) > 1 || text[0] == ' ' {
		text = " " + text + " "
	}
	return fence + text + fence
}

// flatten makes one short line of an author's prose.
func flatten(text string) string {
	const most = 600
	text = strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " ")
	return syntax.Truncate(text, most)
}

// escape makes Markdown that shows text as it is, with no markup, link or image.
func escape(text string) string {
	var out strings.Builder
	for _, r := range flatten(text) {
		if r < unicode.MaxASCII && (unicode.IsPunct(r) || unicode.IsSymbol(r)) && !strings.ContainsRune(`,;?'"%/`, r) {
			out.WriteByte('\\')
		}
		out.WriteRune(r)
	}
	return out.String()
}
