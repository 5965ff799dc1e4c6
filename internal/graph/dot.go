package graph

import (
	"fmt"
	"html"
	"strings"
)

var dotShapes = map[shape]string{
	terminal:   `shape=oval, style=filled`,
	agentCall:  `shape=box, style="filled,rounded"`,
	assignment: `shape=box, style=filled`,
	decision:   `shape=hexagon, style=filled, margin=0.02`,
	junction:   `shape=box, style="filled,diagonals"`,
}

// DOT returns the graph in Graphviz's language.
func (g *Graph) DOT() string {
	var out strings.Builder
	out.WriteString(`digraph flow {
  graph [fontname=Helvetica, fontsize=11, labeljust=l, ranksep=0.3]
  node [fontname=Helvetica, fontsize=11, height=0.3, margin="0.15,0.06"]
  edge [fontname=Helvetica, fontsize=10, color="#4b5563", arrowsize=0.7]
`)
	g.root.dot(&out, "  ")
	for _, e := range g.edges {
		var attributes []string
		if e.label != "" {
			attributes = append(attributes, "label=< "+label(e.label, escapeDOT, " <br/> ")+" >")
		}
		if e.failure {
			attributes = append(attributes, "style=dashed")
		}
		if e.back { // written forwards, or dot may put the end of a round above its start
			e.from, e.to, attributes = e.to, e.from, append(attributes, "dir=back")
		}
		fmt.Fprintf(&out, "  %s -> %s", e.from.id, e.to.id)
		if len(attributes) > 0 {
			fmt.Fprintf(&out, " [%s]", strings.Join(attributes, ", "))
		}
		out.WriteByte('\n')
	}
	return out.String() + "}\n"
}

func (b *box) dot(out *strings.Builder, indent string) {
	for _, v := range b.vertices {
		_, s := v.style()
		fmt.Fprintf(out, "%s%s [label=<%s>, %s, fillcolor=%q, color=%q]\n",
			indent, v.id, v.label(escapeDOT, "b", "<br/>"), dotShapes[v.shape], s.fill, s.stroke)
	}
	for _, inner := range b.boxes {
		if !inner.empty() {
			fmt.Fprintf(out, "%ssubgraph cluster_%s {\n", indent, inner.id)
			fmt.Fprintf(out, "%s  graph [label=%q, style=\"filled,rounded\", fillcolor=%q, color=%q]\n",
				indent, inner.title, boxStyle.fill, boxStyle.stroke)
			inner.dot(out, indent+"  ")
			fmt.Fprintf(out, "%s}\n", indent)
		}
	}
}

// escapeDOT writes text for an HTML-like label, in which Graphviz still replaces \N and its kin.
func escapeDOT(text string) string {
	return dotEscapes.Replace(html.EscapeString(text))
}

// In a log, `##[` would start a command of the CI runner.
var dotEscapes = strings.NewReplacer(`\`, `\\`, "##", "#&#35;")
