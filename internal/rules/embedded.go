package rules

import (
	"strings"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/syntax/edit"
)

// The checks in this file find paths that are written where nothing looks them up.

// operands are the expressions of the flow that these checks start from.
type operands struct {
	literals []*blueprint.Lit
	// doubled are the reads whose first key is `$`.
	doubled []*blueprint.PathExpr
	// embedded is filled by embeddedPaths, and the trees by pathsInUse.
	embedded      memo[*blueprint.Lit, []embeddedPath]
	written, read *pathTree
}

func (p *Pass) flowOperands() *operands {
	if p.operands == nil {
		p.operands = new(operands)
		eachOperand(p.Blueprint.Flow, func(e blueprint.Expr) {
			switch e := e.(type) {
			case *blueprint.Lit:
				p.operands.literals = append(p.operands.literals, e)
			case *blueprint.PathExpr:
				if len(e.Path.Keys) > 0 && e.Path.Keys[0] == "$" {
					p.operands.doubled = append(p.operands.doubled, e)
				}
			}
		})
	}
	return p.operands
}

// pathsInUse indexes the paths that the flow writes, and those that it reads.
func (p *Pass) pathsInUse() (written, read *pathTree) {
	o := p.flowOperands()
	if o.written != nil {
		return o.written, o.read
	}
	o.written, o.read = new(pathTree), new(pathTree)
	blueprint.Walk(p.Blueprint.Flow, func(n blueprint.Node) bool {
		for _, target := range blueprint.Targets(n) {
			if e, ok := target.(*blueprint.PathExpr); ok {
				o.written.add(e)
			}
		}
		return true
	})
	eachOperand(p.Blueprint.Flow, func(e blueprint.Expr) {
		if e, ok := e.(*blueprint.PathExpr); ok {
			o.read.add(e)
		}
	})
	return o.written, o.read
}

// useOf returns a place where the flow writes or reads the path, or a path above or under it; or nil.
func (p *Pass) useOf(path blueprint.Path) *blueprint.PathExpr {
	written, read := p.pathsInUse()
	if used := written.overlapping(path); used != nil {
		return used
	}
	if used := read.overlapping(path); used != nil {
		return used
	}
	// A declared input is a path of the flow, even if this literal was to be its only reader.
	if field := p.Blueprint.LaunchSchema.Type().At(path.Keys...); len(path.Keys) > 0 && field.Src != nil {
		return &blueprint.PathExpr{Path: path, At: field.Src}
	}
	return nil
}

// An embeddedPath is some bytes of a string in a literal, which spell a path of the flow.
type embeddedPath struct {
	in       *syntax.Node
	from, to int
	path     blueprint.Path
	used     *blueprint.PathExpr
}

// embeddedPaths returns those of one literal. A literal that is nothing but a path is a quote instead.
func (p *Pass) embeddedPaths(lit *blueprint.Lit) []embeddedPath {
	if len(lit.Value.Children) == 0 && !strings.Contains(lit.Value.Text, "$") || p.quotedPaths().has[lit] {
		return nil
	}
	return p.flowOperands().embedded.get(lit, func() (found []embeddedPath) {
		syntax.Walk(lit.Value, func(n *syntax.Node) bool {
			if n.Kind == syntax.String && strings.Contains(n.Text, "$") {
				found = append(found, p.pathsIn(n, n != lit.Value)...)
			}
			// A Lua expression value that leaks into a literal has a rule of its own.
			return n.Key != "ast" || !p.readerRaised(dslExprInLiteral)
		})
		return found
	})
}

// pathsIn finds `${plan}` and `{{ $.plan }}` in the string n and, if it is nested, `$.plan` as the whole of it.
func (p *Pass) pathsIn(n *syntax.Node, nested bool) (found []embeddedPath) {
	text := n.Text
	try := func(spelling string, from, to int) {
		if path, err := blueprint.ParsePath(spelling); err == nil && len(path.Keys) > 0 && !strings.ContainsAny(spelling, " \n") {
			if used := p.useOf(path); used != nil {
				found = append(found, embeddedPath{n, from, to, path, used})
			}
		}
	}
	if nested && text[0] == '$' {
		try(text, 0, len(text))
	}
	for h := range braced(text) {
		switch name, before := strings.TrimSpace(h.name), text[:h.from]; {
		case strings.HasSuffix(before, "$") && strings.HasPrefix(name, "$"):
			try(name, h.from-1, h.to)
		case strings.HasSuffix(before, "$"):
			try("$."+name, h.from-1, h.to)
		case strings.HasSuffix(before, "{") && strings.HasPrefix(text[h.to:], "}") && strings.HasPrefix(name, "$"):
			try(name, h.from-1, h.to+1)
		}
	}
	return found
}

// reportEmbeddedPaths gives path-as-literal one finding for each literal.
func (p *Pass) reportEmbeddedPaths() {
	for _, lit := range p.flowOperands().literals {
		found := p.embeddedPaths(lit)
		if found == nil {
			continue
		}
		first, key := found[0], found[0].path.Keys[len(found[0].path.Keys)-1]
		f := p.ReportWithin(first.in, first.from, first.to, "nothing in a literal is looked up, so this stays the text %s",
			syntax.Quote(first.in.Text[first.from:first.to])).
			Labelled("in a literal").Relate(first.used.At, "%s is a path here", shownPath(first.used.Path))
		switch {
		case first.in == lit.Value && first.to-first.from == len(first.in.Text):
			f.Helped("make it a `path` expression for %s", shownPath(first.path)).guessPathExpr(lit, first.path)
		case first.in == lit.Value:
			f.Helped("pass %s itself, and move the words to the agent's prompt, "+
				"where `{{ directive }}` or the input's keys are filled in", shownPath(first.path))
		default:
			f.Helped("assign each value under one parent, as %s, and pass the parent",
				shownPath(blueprint.Path{Keys: []string{"input", key}}))
		}
		for _, other := range found[1:min(len(found), 1+mostRelated)] {
			if other.in != first.in {
				f.Relate(other.in, "this stays text too")
			}
		}
	}
}

func (f *Finding) guessPathExpr(lit *blueprint.Lit, path blueprint.Path) {
	expr := &syntax.Node{Kind: syntax.Object}
	syntax.Adopt(expr,
		[]*syntax.Node{{Kind: syntax.String, Key: "op", Text: "path"}, {Kind: syntax.String, Key: "at", Text: path.String()}})
	if change, ok := edit.LitToExpr(lit.Src, expr); ok {
		f.Guess("make it a path", change)
	}
}

// reportDoubledRoots gives misspelt-read its findings about `$.$.plan`.
func (p *Pass) reportDoubledRoots() {
	const root = "$"
	b := p.Blueprint
	for _, read := range p.flowOperands().doubled {
		written, _ := p.pathsInUse()
		declared := b.LaunchSchema.Type() != nil && b.LaunchSchema.Type().Member(root).Src != nil
		if written.here != nil || written.under[root] != nil || b.DefaultInitCtx.Get(root) != nil || p.Launch.Get(root) != nil || declared {
			return
		}
		if p.faultAt(read) == nil {
			p.Report(read.At, "this path has its root twice, so it reads a key named `$`, which nothing writes").
				Labelled("never written").suggestPath(read, blueprint.Path{Keys: read.Path.Keys[1:], Ctx: read.Path.Ctx})
		}
	}
}
