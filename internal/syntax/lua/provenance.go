package lua

import (
	"strings"

	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/syntax/lua/ast"
	"github.com/bpc/bpc/internal/syntax/lua/builders"
	"github.com/bpc/bpc/internal/syntax/lua/interp"
	"github.com/bpc/bpc/internal/syntax/lua/token"
)

// formatOf returns Lua if the value made at site is spelt there, and may be edited there.
func formatOf(site *ast.Site) syntax.Format {
	if site.Outer == nil && (site.Form == ast.Literal || site.Form == ast.Argument) {
		return syntax.Lua
	}
	return syntax.Computed
}

// place makes child the member of parent whose key was written at site, which may be nil.
func place(child *syntax.Node, key string, site *ast.Site, parent *syntax.Node, note *interp.Note) {
	if site == nil {
		syntax.SetKey(child, key, diag.Span{}, syntax.Computed)
		return
	}
	span, format := site.Place().Span, syntax.Lua
	if site.Outer != nil || site.Form == ast.Computed || strings.HasPrefix(span.Text(), "[") || note != nil && note.Words[key] != "" {
		format = syntax.Computed
	}
	syntax.SetKey(child, key, span, format)
	if len(child.Children) == 0 && !syntax.Covers(parent.Span, child.Span) && syntax.Covers(parent.Span, span) {
		syntax.SetVia(child, syntax.Via{Span: span, Note: "used here"})
	}
}

// describe passes on what a builder noted of a table.
func describe(n *syntax.Node, note *interp.Note) {
	if note == nil {
		return
	}
	if len(note.Words) > 0 {
		syntax.SetWords(n, note.Words)
	}
	if note.Maker != nil {
		syntax.SetMaker(n, note.Maker)
	}
	if note.Caller != nil {
		syntax.SetVia(n, syntax.Via{Span: firstLine(note.Caller.Place().Span), Note: "built by this call"})
	}
}

// literals is what is known of the string literals in a tree.
type literals struct {
	shifts map[*ast.Site][]syntax.Shift
	// pathLike has the uses of those that might have been meant as paths or conditions.
	pathLike map[*ast.Site][]*syntax.Node
}

// literal maps the string n onto the literal at site.
func (l *literals) literal(n *syntax.Node, site *ast.Site) {
	if l.shifts == nil {
		l.shifts, l.pathLike = map[*ast.Site][]syntax.Shift{}, map[*ast.Site][]*syntax.Node{}
	}
	if text := n.Span.Text(); text[0] != '[' && len(text) == len(n.Text)+2 { // every escape is longer than its value
		syntax.SetQuote(n, 1)
	} else {
		if l.shifts[site] == nil {
			l.shifts[site] = token.Shifts(token.Token{Kind: token.String, Start: n.Span.Start, End: n.Span.End, Text: text})
		}
		syntax.SetShifts(n, l.shifts[site])
	}
	if !site.Read && (strings.Contains(n.Text, "$") || strings.HasPrefix(n.Text, "ctx")) {
		l.pathLike[site] = append(l.pathLike[site], n)
	}
}

// offerWraps tells fixes how to make a path of each literal that has only one role.
func (c *converter) offerWraps() {
	if len(c.pathLike) == 0 {
		return
	}
	names := c.flowNames()
	for site, uses := range c.pathLike {
		oneRole := true
		for _, n := range uses {
			oneRole = oneRole && n.Key == uses[0].Key
		}
		if !oneRole {
			continue
		}
		wrap := &syntax.Wrap{Before: names.at(site.Span) + ".p(", After: ")"}
		if site.Form == ast.Argument {
			wrap.Before, wrap.After = "("+wrap.Before, "))"
		} else if before := site.Span.File.Text[:site.Span.Start]; before != "" && token.IsName(before[len(before)-1:]) {
			wrap.Before = " " + wrap.Before // as in `or"$.a"`
		}
		for _, n := range uses {
			syntax.SetWrap(n, wrap)
		}
	}
}

// flowNames knows what the script calls flow_dsl.
type flowNames struct {
	global string
	// locals has, for each file, the variables that hold the module and those that could hide them.
	locals map[*diag.File][]*ast.Variable
}

func (r *run) flowNames() flowNames {
	names := flowNames{locals: map[*diag.File][]*ast.Variable{}}
	for key, v := range r.in.Pairs(r.in.Globals) {
		if name, _ := key.AsString(); r.modules.IsFlow(v) && token.IsName(name) {
			names.global = name
		}
	}
	for _, chunk := range r.chunks() {
		relevant := map[string]bool{names.global: names.global != ""}
		for _, v := range chunk.Variables {
			if requiresFlow(v.Value) {
				relevant[v.Name] = true
			}
			if relevant[v.Name] {
				names.locals[chunk.File] = append(names.locals[chunk.File], v)
			}
		}
	}
	return names
}

func requiresFlow(e ast.Expr) bool {
	call, ok := e.(*ast.Call)
	if !ok || len(call.Args) != 1 || call.Callee.At().Span.Text() != "require" {
		return false
	}
	name, ok := call.Args[0].(*ast.String)
	return ok && name.Value == builders.FlowModule
}

// at returns an expression for flow_dsl that is valid at a place.
func (f flowNames) at(span diag.Span) string {
	const most = 1000 // past this many, the plain call is quicker than the search
	hidden := map[string]bool{}
	locals := f.locals[span.File]
	for i := len(locals) - 1; i >= 0 && len(locals) <= most; i-- {
		if v := locals[i]; v.From <= span.Start && span.End <= v.To && !hidden[v.Name] {
			if requiresFlow(v.Value) {
				return v.Name
			}
			hidden[v.Name] = true
		}
	}
	if f.global != "" && !hidden[f.global] && len(locals) <= most {
		return f.global
	}
	return `require("` + builders.FlowModule + `")`
}
