package lua

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/syntax/lua/ast"
	"github.com/bpc/bpc/internal/syntax/lua/dsl"
	"github.com/bpc/bpc/internal/syntax/lua/interp"
)

// A converter turns a script's result into a tree, as the engine turns it into JSON.
type converter struct {
	*run
	doc *syntax.Document
	// open are the tables being converted, outermost first, and cyclic the nodes of those that hold themselves.
	open        []openTable
	cyclic      []*syntax.Node
	nodes, text int
	slab        []syntax.Node
	inLiteral   bool
	// faults are the values that could not be converted, one for each place. They
	// are told once the tree is whole, and they have pointers.
	faults  []fault
	faulted map[diag.Span]bool
	literals
}

type openTable struct {
	*interp.Table
	node *syntax.Node
}

type fault struct {
	node    *syntax.Node
	problem diag.Diagnostic
}

func (r *run) document(result interp.Value) *syntax.Document {
	c := &converter{run: r, doc: &syntax.Document{File: r.file}, faulted: map[diag.Span]bool{}}
	c.doc.Root = c.convert(result, r.file.Span(0, 0))
	for _, f := range c.faults {
		f.problem.Pointer = f.node.Pointer()
		c.doc.Problems = append(c.doc.Problems, f.problem)
	}
	for _, n := range c.cyclic { // such a table has no value as JSON to find more fault with
		n.Kind, n.Children = syntax.Invalid, nil
	}
	r.modules.Problems = slices.DeleteFunc(r.modules.Problems, func(d diag.Diagnostic) bool { return c.faulted[d.Span] })
	c.offerWraps()
	return c.doc
}

// convert makes the node of v. What Go made, with no site of its own, stands at around.
func (c *converter) convert(v interp.Value, around diag.Span) *syntax.Node {
	if len(c.slab) == 0 {
		c.slab = make([]syntax.Node, min(max(c.nodes, 32), 1024))
	}
	n, site := &c.slab[0], dsl.SiteOf(v)
	c.slab, n.Span = c.slab[1:], around
	if site != nil {
		n.Span = site.Place().Span
		syntax.SetFormat(n, formatOf(site))
	}
	c.count(n, 1, 0)
	if t := v.AsTable(); t != nil {
		c.table(n, t)
	} else if s, ok := v.AsString(); ok {
		c.string(n, s, site)
	} else {
		c.scalar(n, v)
	}
	return n
}

// count stops the conversion of a tree that sharing has made too large.
func (c *converter) count(n *syntax.Node, nodes, text int) {
	c.nodes, c.text = c.nodes+nodes, c.text+text
	if c.nodes <= syntax.MaxNodes && c.text <= syntax.MaxText {
		return
	}
	problem := syntax.TooMany(n.Span)
	if c.text > syntax.MaxText {
		problem.Message = fmt.Sprintf("the Blueprint comes to more than %d MiB of text, which is bpc's limit", syntax.MaxText>>20)
	}
	c.in.Halt(&interp.Error{Limit: true, Site: &ast.Site{Span: n.Span}, Message: problem.Message, Help: problem.Help})
}

// refuse makes n Invalid, for a reason that is at span.
func (c *converter) refuse(n *syntax.Node, span diag.Span, message, help string) {
	n.Kind = syntax.Invalid
	span = firstLine(span)
	if !c.faulted[span] {
		c.faulted[span] = true
		c.faults = append(c.faults, fault{n, diag.Diagnostic{Rule: "lua-error", Span: span, Message: message, Help: help}})
	}
}

func (c *converter) scalar(n *syntax.Node, v interp.Value) {
	if b, ok := v.AsBool(); ok {
		n.Kind, n.Text = syntax.Bool, strconv.FormatBool(b)
	} else if i, ok := v.AsInt(); ok {
		n.Kind, n.Text = syntax.Number, strconv.FormatInt(i, 10)
	} else if f, ok := v.AsFloat(); !ok {
		c.refuse(n, n.Span, fmt.Sprintf("the Blueprint holds a %s, which cannot become JSON", v.Type()),
			"call it for its result; `B.stage \"id\"` also needs its table after it")
	} else if math.IsNaN(f) || math.IsInf(f, 0) {
		n.Kind = syntax.Null
	} else {
		n.Kind, n.Text = syntax.Number, syntax.FloatText(f)
	}
}

const notUTF8Help = "`string.sub` and `\\x` escapes work on bytes: see that no character is cut in two"

func (c *converter) string(n *syntax.Node, s string, site *ast.Site) {
	c.count(n, 0, len(s))
	if !utf8.ValidString(s) {
		c.refuse(n, n.Span, "this string is not valid UTF-8, so it cannot become JSON", notUTF8Help)
		return
	}
	if c.modules.IsStandIn(site) {
		return
	}
	n.Kind, n.Text = syntax.String, s
	if syntax.FormatOf(n) == syntax.Lua {
		c.literal(n, site)
	}
}

func (c *converter) table(n *syntax.Node, t *interp.Table) {
	if i := slices.IndexFunc(c.open, func(o openTable) bool { return o.Table == t }); i >= 0 {
		c.cyclic = append(c.cyclic, c.open[i].node)
		c.refuse(n, n.Span, "this table holds itself, so it cannot become JSON",
			"remove the entry that leads back to it; to repeat part of a flow, use `F.loop_`")
		return
	}
	if len(c.open) == syntax.MaxDepth {
		c.tooDeep(n)
		return
	}
	c.open = append(c.open, openTable{t, n})
	c.in.Visit(t.Site)
	if c.inLiteral {
		c.modules.CheckLeak(t)
	}
	if t.Len() > 0 {
		c.array(n, t)
	} else {
		c.object(n, t)
	}
	c.open = c.open[:len(c.open)-1]
	describe(n, t.Note)
	if t.Note != nil {
		c.slips(n, t.Note.Slips)
	}
}

// slips tells a misspelt key and the key that n lacks for it as one mistake.
func (c *converter) slips(n *syntax.Node, slips []interp.Slip) {
	for _, slip := range slips {
		lacking := n
		if member := n.Get(slip.Key); member != nil {
			// A missing expression is a literal with no value, unless the script has set it since.
			lacking = member
			if len(member.Children) != 1 || member.Get("op") == nil {
				continue
			}
		}
		lacking.Partial = true
		if !c.faulted[slip.Problem.Span] {
			c.faulted[slip.Problem.Span] = true
			c.faults = append(c.faults, fault{n, slip.Problem})
		}
	}
}

// tooDeep reports the first table past the engine's depth: in a pipeline, at its stage.
func (c *converter) tooDeep(n *syntax.Node) {
	if c.doc.Garbled {
		return
	}
	c.doc.Garbled = true
	problem := syntax.TooDeep(firstLine(n.Span))
	for _, t := range slices.Backward(c.open) {
		if t.Note != nil && t.Note.Maker != nil && t.Note.Maker.Stage != nil {
			problem.Span = firstLine(t.Note.Maker.Stage.Span)
			problem.Message = fmt.Sprintf("%s is nested more than %d lists and objects deep, which the engine cannot read",
				t.Note.Maker, syntax.MaxDepth)
			problem.Help = "each stage, and each lane, nests inside the one before: " +
				"split the pipeline into shorter ones, and run them from one `F.seq`"
			break
		}
	}
	c.faults = append(c.faults, fault{n, problem})
}

// array reads a sequence up to its first nil, and drops any other keys.
func (c *converter) array(n *syntax.Node, t *interp.Table) {
	n.Kind = syntax.Array
	var children []*syntax.Node
	for v := t.Item(1); !v.IsNil(); v = t.Item(int64(len(children)) + 1) {
		children = append(children, c.convert(v, n.Span))
	}
	syntax.Adopt(n, children)
	c.modules.CheckHole(t, len(children), "the list")
}

func (c *converter) object(n *syntax.Node, t *interp.Table) {
	n.Kind = syntax.Object
	children := make([]*syntax.Node, 0, 4)
	for key, v := range c.in.Pairs(t) {
		name, ok := key.AsString()
		c.count(n, 0, len(name))
		if !ok || !utf8.ValidString(name) {
			c.badKey(n, key)
			return
		}
		outside := c.inLiteral
		c.inLiteral = outside || name == "value" && dsl.IsLiteral(t)
		child := c.convert(v, n.Span)
		c.inLiteral = outside
		place(child, name, key.Site, n, t.Note)
		children = append(children, child)
	}
	switch marked, _ := t.Field(dsl.EmptyObjectKey).AsBool(); {
	case len(children) == 0:
		n.Kind = syntax.Array
	case len(children) > 1 || !marked:
		syntax.Adopt(n, children)
	}
}

func (c *converter) badKey(n *syntax.Node, key interp.Value) {
	span := n.Span
	if key.Site != nil && syntax.Covers(span, key.Site.Place().Span) {
		span = key.Site.Place().Span
	}
	if i, ok := key.AsInt(); ok {
		c.refuse(n, span,
			fmt.Sprintf("a table with an entry %d but no entry 1 is neither a list nor an object, so it cannot become JSON", i),
			"a list starts at 1 and has no nil; an object's keys are strings")
	} else if _, ok := key.AsString(); ok {
		c.refuse(n, span, "a key of this table is not valid UTF-8, so it cannot become JSON", notUTF8Help)
	} else {
		c.refuse(n, span, fmt.Sprintf("a table with a %s for a key cannot become JSON", key.Type()), "an object's keys are strings")
	}
}
