package ide

import (
	"slices"
	"strings"

	"github.com/bpc/bpc/analysis/dataflow"
	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/compiler"
	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/syntax"
)

const (
	// pathDepth is how many keys deep completion looks, from the root and from what is typed.
	pathDepth = 4
	// mostPaths is where it stops looking deeper: `any` fanouts can nest the ctx in itself.
	mostPaths = 2000
)

// paths offers the places in the ctx that can be read at the word. For a place to
// write, those that are read but never written come first.
func (c *completer) paths(target bool) []offer {
	r := c.model()
	if r.Value.Kind == syntax.Invalid && c.script != nil {
		return c.script.paths()
	}
	nodes := c.nodesIn(r)
	own := func(n *syntax.Node) bool {
		return slices.Contains(nodes, n) || slices.Contains(nodes, n.Parent())
	}
	var readable, inputs, fresh []offer
	if scope, node, ok := scopeAt(r, nodes); ok {
		readable = c.readable(scope)
		if step, ok := node.(*blueprint.Step); ok && target && step.Ref != nil && step.Ref.Text != "" {
			fresh = append(fresh, c.pathOffer(blueprint.Path{Keys: []string{step.Ref.Text}}, "named after the agent"))
		}
	} else {
		for _, a := range newIndex(r).accesses {
			if a.writes {
				readable = append(readable, c.pathOffer(a.Path, "from "+nodeCalled(a.node)))
			}
		}
	}
	for _, in := range r.Flow.Inputs() {
		elsewhere := slices.ContainsFunc(in.Readers, func(reader dataflow.Reader) bool { return !own(reader.Expr.At) })
		if !in.Written && elsewhere && len(in.Path.Keys) > 0 {
			inputs = append(inputs, c.pathOffer(in.Path, "from the launch"))
		}
	}
	offers := slices.Concat(readable, inputs)
	if target {
		offers = slices.Concat(fresh, inputs, readable)
	}
	return distinct(slices.DeleteFunc(offers, func(o offer) bool {
		return strings.Contains(o.value.text, markerKey)
	}))
}

// pathOffer spells a path with the root that the author has begun.
func (c *completer) pathOffer(path blueprint.Path, detail string) offer {
	path.Ctx = c.host.Engine.HasLet() && strings.HasPrefix(c.typed(), "ctx")
	return textOffer(CompletionPath, path.String(), detail, "")
}

// scopeAt returns the ctx as it is at the first of some values, and the flow node that holds that.
func scopeAt(r *compiler.Result, nodes []*syntax.Node) (scope dataflow.Scope, node blueprint.Node, ok bool) {
	if len(nodes) == 0 {
		return scope, nil, false
	}
	around := map[*syntax.Node]bool{}
	for n := nodes[0]; n != nil; n = n.Parent() {
		around[n] = true
	}
	blueprint.Walk(r.Blueprint.Flow, func(n blueprint.Node) bool {
		// A node that is missing has its parent's source.
		inside := around[n.Source()] && (node == nil || n.Source() != node.Source())
		if inside {
			node = n
		}
		return inside
	})
	if node == nil {
		return scope, nil, false
	}
	var expr blueprint.Expr
	for _, operand := range append(blueprint.Targets(node), blueprint.Input(node)) {
		blueprint.WalkExpr(operand, func(e blueprint.Expr) bool {
			inside := around[e.Source()] && e.Source() != node.Source() && (expr == nil || e.Source() != expr.Source())
			if inside {
				expr = e
			}
			return inside
		})
	}
	if expr == nil {
		return r.Flow.Before(node), node, true
	}
	return r.Flow.At(expr), node, true
}

// readable lists the paths of a scope: the shallow first, and then those that are sure to be set.
func (c *completer) readable(scope dataflow.Scope) []offer {
	starts := []blueprint.Path{{}}
	typed := c.typed()
	if parent, err := blueprint.ParsePath(typed[:max(0, strings.LastIndexAny(typed, ".["))]); err == nil && len(parent.Keys) > 0 {
		starts = append(starts, parent)
	}
	var offers []offer
	for _, start := range starts {
		level, limit := []blueprint.Path{start}, len(offers)+mostPaths
		for range pathDepth {
			var facts []dataflow.Fact
			for _, parent := range level {
				if len(offers)+len(facts) < limit {
					facts = append(facts, scope.Children(parent)...)
				}
			}
			slices.SortStableFunc(facts, func(a, b dataflow.Fact) int { return int(b.Presence) - int(a.Presence) })
			level = nil
			for _, fact := range facts {
				offers, level = append(offers, c.pathOffer(fact.Path, originText(fact))), append(level, fact.Path)
			}
		}
	}
	return offers
}

// originText says in a few words where a value comes from.
func originText(fact dataflow.Fact) string {
	const most = 2
	var sources []string
	for _, n := range fact.Writers {
		if called := nodeCalled(n); len(sources) <= most && !slices.Contains(sources, called) {
			sources = append(sources, called)
		}
	}
	if len(sources) > most {
		sources[most] = "others"
	}
	if fact.FromLaunch || len(sources) == 0 {
		sources = append(sources, "the launch")
	}
	text := "from " + strings.Join(sources, " or ")
	if fact.Presence == dataflow.MaybeSet {
		text += "; may be unset"
	}
	return text
}

func nodeCalled(n blueprint.Node) string {
	if step, ok := n.(*blueprint.Step); ok && step.Ref != nil {
		return "step " + oneLine(step.Ref.Text)
	}
	if _, bad := n.(*blueprint.BadNode); bad {
		return "a node that cannot be read"
	}
	return "a " + textAt(n.Source(), "kind") + " node"
}

// writers returns the targets whose write a read may find, and the default that it may.
func (v *View) writers(a *access) []diag.Span {
	if a.writes {
		return []diag.Span{a.span()}
	}
	nodes := v.result.Flow.Writers(a.PathExpr)
	// A read that fails still has a write that it was meant to find.
	for _, fault := range v.result.Flow.Faults {
		if len(nodes) == 0 && fault.Expr == blueprint.Expr(a.PathExpr) {
			nodes = fault.Writers
		}
	}
	var spans []diag.Span
	for _, n := range nodes {
		spans = append(spans, targetSpan(n, a.Path))
	}
	if given := v.defaultAt(a.Path); given != nil && (len(nodes) == 0 || v.result.Flow.At(a.PathExpr).Lookup(a.Path).FromLaunch) {
		spans = append(spans, unquoted(given.KeySpan))
	}
	spans = slices.DeleteFunc(spans, func(s diag.Span) bool { return s.File == nil })
	slices.SortFunc(spans, compareSpans)
	return slices.Compact(spans)
}

// targetSpan returns the place in n that writes a path, or above or below it.
func targetSpan(n blueprint.Node, path blueprint.Path) diag.Span {
	span := syntax.Mark(n.Source())
	for _, target := range blueprint.Targets(n) {
		if write, ok := target.(*blueprint.PathExpr); ok {
			span = syntax.Mark(write.At)
			if path.HasPrefix(write.Path) || write.Path.HasPrefix(path) {
				break
			}
		}
	}
	return span
}

// defaultAt returns the member of `default_init_ctx` at a path, or nil.
func (v *View) defaultAt(path blueprint.Path) *syntax.Node {
	if len(path.Keys) == 0 {
		return nil
	}
	n := v.result.Blueprint.DefaultInitCtx
	for _, key := range path.Keys {
		n = n.Get(key)
	}
	return n
}

func (v *View) describePath(p *page, a *access) {
	p.heading("path", a.Path.String())
	if a.writes {
		v.describeWrite(p, a)
		return
	}
	fact := v.result.Flow.At(a.PathExpr).Lookup(a.Path)
	var writers []string
	for _, n := range fact.Writers {
		writers = append(writers, nodeCalled(n)+" ("+v.where(targetSpan(n, a.Path))+")")
	}
	if len(writers) > 0 {
		p.add("Written by %s.", prose(listed(slices.Compact(writers), flatten)))
	}
	if given := v.defaultAt(a.Path); given != nil && fact.FromLaunch {
		p.add("Passed by the launch, or by default %s.", jsonOf(given))
	} else if fact.FromLaunch {
		p.add("Passed by the launch.")
	}
	if fact.Presence != dataflow.Unset {
		describeType(p, fact)
	}
	switch {
	case fact.Presence == dataflow.Unknown && len(writers) > 0:
		p.add("Set only if what was written has this key.")
	case fact.Presence == dataflow.Unknown:
		p.add("Set only if the launch passes it.")
	case fact.Presence == dataflow.MaybeSet:
		p.add("**May be unset** here.")
	case fact.Presence == dataflow.Set:
		p.add("Always set here.")
	default:
		p.add("**Never set** here.")
	}
}

func describeType(p *page, fact dataflow.Fact) {
	kinds := []string{"any value"}
	if len(fact.Kinds) > 0 {
		kinds = kinds[:0]
		for _, kind := range fact.Kinds {
			kinds = append(kinds, kind.String())
		}
	}
	var values codes
	for _, value := range fact.Values {
		values = append(values, string(jsonOf(value)))
	}
	if len(values) == 0 {
		p.add("Type: %s.", strings.Join(kinds, " or "))
	} else {
		p.add("Type: %s. Values: %s.", strings.Join(kinds, " or "), values)
	}
}

func (v *View) describeWrite(p *page, a *access) {
	p.add("Written here by %s.", prose(nodeCalled(a.node)))
	var readers []string
	for _, read := range v.index().accesses {
		related := !read.writes && (read.Path.HasPrefix(a.Path) || a.Path.HasPrefix(read.Path))
		if related && slices.Contains(v.result.Flow.Writers(read.PathExpr), a.node) {
			readers = append(readers, nodeCalled(read.node)+" ("+v.where(read.span())+")")
		}
	}
	if len(readers) > 0 {
		p.add("Read by %s.", prose(listed(slices.Compact(readers), flatten)))
	}
}
