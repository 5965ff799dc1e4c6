package meaning

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/source"
	"github.com/bpc/bpc/internal/syntax"
)

// A writer writes indented lines. Nothing is aligned in columns, where one long name would move every line.
type writer struct {
	strings.Builder
	depth int
}

// full reports whether the text has outgrown a golden file. Nothing more is written then.
func (w *writer) full() bool { return w.Len() > source.MaxSize }

func (w *writer) line(text string) {
	if w.full() {
		return
	}
	for range w.depth {
		w.WriteString("  ")
	}
	w.WriteString(text)
	w.WriteByte('\n')
}

// block writes head, and below it, indented, what body writes.
func (w *writer) block(head string, body func()) {
	w.line(head)
	w.depth++
	body()
	w.depth--
}

// widest is how many bytes a list or an object may take on one line.
const widest = 72

// fitsOneLine reports whether v has no text of several lines, and is a scalar or short.
// A profile and a schema's properties never fit, so that one more key is one more line.
func fitsOneLine(v *blueprint.Value) bool {
	room := widest
	syntax.Walk(v, func(part *blueprint.Value) bool {
		if part != v {
			room -= len(part.Key) + len(part.Text) + len(`: "", `)
		}
		if strings.Contains(strings.TrimSuffix(part.Text, "\n"), "\n") ||
			len(part.Children) > 0 && (part.Key == "profile" || part.Key == "properties") {
			room = -1
		}
		return room >= 0
	})
	return room >= 0
}

// value writes v after head, which is a key with its colon or the dash of an item.
func (w *writer) value(head string, v *blueprint.Value) {
	switch {
	case w.full():
	case v.Kind == syntax.String && (!fitsOneLine(v) || v.Key == "system_prompt" && strings.HasSuffix(v.Text, "\n")):
		w.text(head, v.Text)
	case fitsOneLine(v):
		w.line(head + " " + Inline(v))
	default:
		w.block(head, func() { w.children(v) })
	}
}

func (w *writer) children(v *blueprint.Value) {
	for _, child := range v.Children {
		if v.Kind == syntax.Object {
			w.value(Name(child.Key)+":", child)
		} else {
			w.value("-", child)
		}
	}
}

// text writes each line after a bar, so that none can pass for a line of ours. A line that
// an editor would trim, or that has an unseen character, goes in quotes instead.
func (w *writer) text(head, text string) {
	text, ended := strings.CutSuffix(text, "\n")
	if !ended {
		head += " (no final line end)"
	}
	w.block(head, func() {
		for line := range strings.SplitSeq(text, "\n") {
			switch {
			case w.full():
				return
			case line == "":
				w.line("|")
			case strings.ContainsFunc(line, func(r rune) bool { return r != '\t' && hidden(r) }),
				strings.TrimRightFunc(line, unicode.IsSpace) != line, !utf8.ValidString(line):
				w.line(strconv.QuoteToGraphic(line))
			default:
				w.line("| " + line)
			}
		}
	})
}

// Lines returns the members of an object of a description, or any other value, as a golden file has them.
func Lines(v *blueprint.Value) string {
	if len(v.Children) == 0 {
		return Inline(v) + "\n"
	}
	w := new(writer)
	w.children(v)
	return w.String()
}
