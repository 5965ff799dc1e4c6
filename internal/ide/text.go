package ide

import (
	"path/filepath"
	"strconv"
	"strings"
	"unicode"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/syntax"
)

// oneLine shows an author's text as a label: as it is, or quoted if it is blank, long or unprintable.
func oneLine(text string) string {
	if strings.TrimSpace(text) == "" || len(text) > 120 || !printable(text) {
		return syntax.Quote(text)
	}
	return text
}

func printable(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsPrint(r) })
}

func oneLineOrEmpty(text string) string {
	if text == "" {
		return ""
	}
	return oneLine(text)
}

// where names a place for someone who is in the file from: its line, and its file if that is another.
func where(span diag.Span, from *diag.File) string {
	if span.File == nil {
		return "an unknown place"
	}
	line := "line " + strconv.Itoa(span.File.Position(span.Start).Line)
	if sameFile(span.File, from) {
		return line
	}
	return line + " of " + filepath.Base(span.File.Name)
}

func jsonOf(n *syntax.Node) code { return code(syntax.Compact(n)) }

func nodeCalled(n blueprint.Node) string {
	if step, ok := n.(*blueprint.Step); ok && step.Ref != nil {
		return "step " + oneLine(step.Ref.Text)
	}
	if maker := syntax.MakerOf(n.Source()); maker != nil {
		return strings.ReplaceAll(maker.String(), "`", "")
	}
	if _, bad := n.(*blueprint.BadNode); bad {
		return "a node that cannot be read"
	}
	if textAt(n.Source(), "kind") == "assign" {
		return "an assign node"
	}
	return "a " + textAt(n.Source(), "kind") + " node"
}
