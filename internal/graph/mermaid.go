package graph

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

var mermaidShapes = map[shape]string{
	terminal: `(["%s"])`, agentCall: `("%s")`, assignment: `["%s"]`, decision: `{{"%s"}}`, junction: `[/"%s"/]`,
}

// Mermaid returns the graph as a Mermaid flowchart.
func (g *Graph) Mermaid() string {
	var out strings.Builder
	out.WriteString("flowchart TD\n")
	g.root.mermaid(&out, "  ")
	for _, e := range g.edges {
		arrow := "-->"
		if e.failure {
			arrow = "-.->"
		}
		if e.label != "" {
			arrow += `|"` + label(e.label, escapeMermaid, "<br>") + `"|`
		}
		fmt.Fprintf(&out, "  %s %s %s\n", e.from.id, arrow, e.to.id)
	}
	for _, class := range []struct {
		name string
		style
	}{{"step", callStyle}, {"plain", plainStyle}, {"warning", warningStyle}, {"error", errorStyle}, {"box", boxStyle}} {
		fmt.Fprintf(&out, "  classDef %s fill:%s,stroke:%s,color:#111827\n", class.name, class.fill, class.stroke)
	}
	return out.String()
}

func (b *box) mermaid(out *strings.Builder, indent string) {
	for _, v := range b.vertices {
		class, _ := v.style()
		fmt.Fprintf(out, "%s%s"+mermaidShapes[v.shape]+":::%s\n", indent, v.id, v.label(escapeMermaid, "b", "<br>"), class)
	}
	for _, inner := range b.boxes {
		if !inner.empty() {
			// Mermaid centres a title, just where the edge comes in; wide spaces push a short one aside.
			fmt.Fprintf(out, "%ssubgraph %s [\"%s%s\"]\n",
				indent, inner.id, inner.title, strings.Repeat("#8195;", max(0, 9-len(inner.title))))
			inner.mermaid(out, indent+"  ")
			fmt.Fprintf(out, "%send\n%sclass %s box\n", indent, indent, inner.id)
		}
	}
}

// escapeMermaid writes as an entity whatever Mermaid, or the Markdown, HTML and
// maths that it reads in a label, could take for markup.
func escapeMermaid(text string) string {
	isWord := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
	var out strings.Builder
	for i, r := range text {
		before, _ := utf8.DecodeLastRuneInString(text[:i])
		after, _ := utf8.DecodeRuneInString(text[i+utf8.RuneLen(r):])
		switch {
		case r == '"':
			out.WriteString("#quot;")
		case r == '$' && after == '$', r == ':' && strings.HasPrefix(text[i:], ":fa-"):
			// Maths and icons are found after entities are decoded, so a word joiner must part them.
			fmt.Fprintf(&out, "#%d;#8288;", r)
		case r == ' ' && strings.HasSuffix(text[:i], "direction"): // read as a statement wherever it stands
			out.WriteString("#32;")
		case r < utf8.RuneSelf && isWord(r), r >= utf8.RuneSelf && r != 'ﬂ' && r != '¶', // those two mark entities inside Mermaid
			i > 0 && strings.ContainsRune(" ,=/?!'", r),
			strings.ContainsRune("._-", r) && isWord(before) && isWord(after) && !strings.HasSuffix(text[:i], "www"):
			out.WriteRune(r)
		default:
			fmt.Fprintf(&out, "#%d;", r)
		}
	}
	return out.String()
}
