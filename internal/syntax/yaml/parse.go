// Package yaml reads YAML into the syntax tree, with the values and the verdicts
// of the engine's reader: serde_yaml 0.9, over libyaml.
//
// A scanner lists the keys and values by libyaml's rules (block.go, flow.go),
// reports each mistake and reads on (mend.go). The tree is then built from that
// list, and its aliases are expanded (build.go).
//
// Marshal writes YAML, through goccy/go-yaml's printer (write.go).
package yaml

import (
	"cmp"
	"slices"

	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/syntax"
)

// Parse reads a file that holds one YAML document.
func Parse(f *diag.File) *syntax.Document {
	s := scan(f, 0, len(f.Text))
	if len(s.items) == 0 && s.mistakes == 0 {
		message := "the file is empty"
		if len(s.comments) > 0 {
			message = "the file is empty but for comments"
		}
		doc := syntax.Unreadable(f,
			diag.Diagnostic{Rule: syntaxError, Span: f.Span(0, 0), Message: message, Help: "write its content as `key: value` lines"})
		doc.Comments = s.comments
		return doc
	}
	return finish(s, false)
}

// Skim reads just enough to tell what kind of file f is. Unlike Parse, it keeps
// what comes before a limit is passed, and it gives no problems.
func Skim(f *diag.File) *syntax.Document {
	s := scan(f, 0, len(f.Text))
	if len(s.items) == 0 {
		s.push(item{form: broken})
	}
	return &syntax.Document{File: f, Root: build(s, false), Garbled: s.garbled || s.refusal != nil}
}

// ParseRange reads the front matter of an agent file, which lies between two
// offsets of f. An empty range is null.
//
// The engine reads front matter straight into JSON, so there every key is its
// text, the last of two equal keys wins with a duplicate-key warning, and a
// `!tag` is refused.
func ParseRange(f *diag.File, start, end int) *syntax.Document {
	s := scan(f, start, end)
	if len(s.items) == 0 {
		s.push(item{start: start, end: start})
	}
	return finish(s, true)
}

func finish(s *scanner, frontMatter bool) *syntax.Document {
	var root *syntax.Node
	if s.refusal == nil {
		root = build(s, frontMatter)
	}
	if s.refusal != nil {
		return syntax.Unreadable(s.file, *s.refusal)
	}
	slices.SortStableFunc(s.problems, func(a, b diag.Diagnostic) int { return cmp.Compare(a.Span.Start, b.Span.Start) })
	return &syntax.Document{File: s.file, Root: root, Problems: s.problems, Comments: s.comments, Garbled: s.garbled}
}
