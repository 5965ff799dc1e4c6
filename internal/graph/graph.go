// Package graph draws a flow, as Mermaid or as Graphviz DOT.
package graph

import (
	"fmt"
	"slices"

	"github.com/bpc/bpc/analysis/claims"
	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/phrase"
	"github.com/bpc/bpc/internal/syntax"
)

// A Graph is a flow chart, ready to be written in either notation.
type Graph struct {
	root  box
	edges []edge
}

type shape uint8

const (
	terminal shape = iota
	agentCall
	assignment
	decision
	junction
)

type vertex struct {
	id    string
	shape shape
	lines []string
	// rules and severity are those of the findings here.
	rules    []string
	severity diag.Severity
}

// A box holds the vertices of a loop, of the lanes of a fanout, of a try or of a catch.
type box struct {
	id, title string
	vertices  []*vertex
	boxes     []*box
}

type edge struct {
	from, to *vertex
	label    string
	// failure is the way taken on an error, and back the way to a loop's next round.
	failure, back bool
}

type builder struct {
	*Graph
	names *claims.StepNaming
	ids   int
	// drawn has the vertices that stand for each flow node and each agent.
	drawn  map[*blueprint.Value][]*vertex
	agents map[string]*blueprint.Agent
}

// New lays out the flow of b, and marks the nodes that diagnostics are about.
func New(b *blueprint.Blueprint, names *claims.StepNaming, diagnostics []diag.Diagnostic) *Graph {
	g := &builder{Graph: new(Graph), names: names, drawn: map[*blueprint.Value][]*vertex{}, agents: b.AgentsByName()}
	start := g.vertex(&g.root, nil, nil, terminal, "start")
	g.vertex(&g.root, g.node(&g.root, b.Flow, leaving(start, "")), nil, terminal, "end")
	g.mark(diagnostics)
	return g.Graph
}

// leaving returns an edge that still lacks its end.
func leaving(v *vertex, label string) []edge { return []edge{{from: v, label: label}} }

func (g *builder) id(prefix string) string {
	g.ids++
	return fmt.Sprint(prefix, g.ids)
}

// vertex adds a vertex for the node n, and ends the open edges at it.
func (g *builder) vertex(in *box, open []edge, n blueprint.Node, shape shape, lines ...string) *vertex {
	v := &vertex{id: g.id("n"), shape: shape, lines: lines}
	in.vertices = append(in.vertices, v)
	g.connect(open, v, false)
	if n != nil {
		g.drawn[n.Source()] = append(g.drawn[n.Source()], v)
	}
	return v
}

func (g *builder) connect(open []edge, to *vertex, back bool) {
	for _, e := range open {
		e.to, e.back = to, back
		g.edges = append(g.edges, e)
	}
}

func (g *builder) box(in *box, title string) *box {
	b := &box{id: g.id("b"), title: title}
	in.boxes = append(in.boxes, b)
	return b
}

// node draws n at the end of the open edges, and returns the edges that leave it.
func (g *builder) node(in *box, n blueprint.Node, open []edge) []edge {
	switch n := n.(type) {
	case *blueprint.Seq:
		for _, child := range n.Children {
			open = g.node(in, child, open)
		}
		return open
	case *blueprint.Step:
		return leaving(g.step(in, n, open), "")
	case *blueprint.Assign:
		return leaving(g.vertex(in, open, n, assignment, phrase.BareExpr(n.At)+" = "+phrase.BareExpr(n.Value)), "")
	case *blueprint.Branch:
		test := g.vertex(in, open, n, decision, branchTitle(syntax.MakerOf(n.Src)))
		return append(g.node(in, n.Then, leaving(test, phrase.BareExpr(n.Cond))), g.node(in, n.Else, leaving(test, "else"))...)
	case *blueprint.Loop:
		return g.loop(in, n, open)
	case *blueprint.Fanout:
		fork := g.vertex(in, open, n, junction, append(stageLines(n), "for each of "+phrase.BareExpr(n.Items))...)
		lane := g.node(g.box(in, "lanes"), n.Body, leaving(fork, "as "+phrase.BareExpr(n.Bind)))
		return leaving(g.vertex(in, lane, nil, junction, "join "+string(n.Join)+" → "+phrase.BareExpr(n.Out)), "")
	case *blueprint.Try:
		return g.try(in, n, open)
	}
	return leaving(g.vertex(in, open, n, assignment, "(unreadable)"), "")
}

func branchTitle(maker *syntax.Maker) string {
	if maker.Is(syntax.OptionGate) || maker.Is(syntax.OptionSkipOn) {
		return string(maker.Option) + " of " + maker.Stage.ID
	}
	return "if"
}

// stageLines has the id of the Lua stage that n is, if it is one.
func stageLines(n blueprint.Node) []string {
	if maker := syntax.MakerOf(n.Source()); maker.Is(syntax.OptionNone) {
		return []string{"stage " + maker.Stage.ID}
	}
	return nil
}

func (g *builder) loop(in *box, n *blueprint.Loop, open []edge) []edge {
	title, cond := fmt.Sprint("loop, max ", n.Max), n.Cond
	// A retry's author wrote neither the loop's own `max`, which is one more, nor the test of its counter.
	if both, ok := cond.(*blueprint.Logic); ok && len(both.Args) == 2 && syntax.MakerOf(n.Src).Is(syntax.OptionRetry) {
		title, cond = fmt.Sprint("retry, max ", syntax.MakerOf(n.Src).Stage.Retries), both.Args[1]
	}
	rounds := g.box(in, title)
	test := g.vertex(rounds, open, n, decision, "while")
	g.connect(g.node(rounds, n.Body, leaving(test, phrase.BareExpr(cond))), test, true)
	return leaving(test, "done")
}

func (g *builder) step(in *box, n *blueprint.Step, open []edge) *vertex {
	lines := stageLines(n)
	if lines == nil {
		lines = []string{n.Ref.String()}
	} else {
		lines = append(lines, "agent "+n.Ref.String())
	}
	if name, ok := g.names.CanonicalOfProducer(n.Ref.String()); ok && name != n.Ref.String() {
		lines = append(lines, "named "+name)
	}
	v := g.vertex(in, open, n, agentCall, append(lines, phrase.BareExpr(n.In)+" → "+phrase.BareExpr(n.Out))...)
	if agent := g.agents[n.Ref.String()]; agent != nil {
		g.drawn[agent.Src] = append(g.drawn[agent.Src], v)
	}
	return v
}

func (g *builder) try(in *box, n *blueprint.Try, open []edge) []edge {
	start := g.vertex(in, open, n, junction, "try")
	failed := edge{from: start, label: "if it fails", failure: true}
	if n.ErrAt != nil {
		failed.label += " → " + phrase.BareExpr(n.ErrAt)
	}
	done := g.node(g.box(in, "try"), n.Body, leaving(start, ""))
	return append(done, g.node(g.box(in, "catch"), n.Catch, []edge{failed})...)
}

// mark gives each diagnostic to the innermost node, or the agent, that holds its value.
func (g *builder) mark(diagnostics []diag.Diagnostic) {
	if len(diagnostics) == 0 {
		return
	}
	byPointer := make(map[string][]*vertex, len(g.drawn))
	for src, vertices := range g.drawn {
		byPointer[src.Pointer()] = vertices
	}
	for _, d := range diagnostics {
		end := len(d.Pointer)
		for end > 0 && (end < len(d.Pointer) && d.Pointer[end] != '/' || byPointer[d.Pointer[:end]] == nil) {
			end--
		}
		if end == 0 || d.Severity == diag.Info {
			continue
		}
		for _, v := range byPointer[d.Pointer[:end]] {
			if !slices.Contains(v.rules, d.Rule) {
				v.rules = append(v.rules, d.Rule)
			}
			if v.severity != diag.Error {
				v.severity = d.Severity
			}
		}
	}
}

func (b *box) empty() bool {
	return len(b.vertices) == 0 && !slices.ContainsFunc(b.boxes, func(inner *box) bool { return !inner.empty() })
}
