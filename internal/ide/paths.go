package ide

import (
	"slices"
	"strings"

	"github.com/bpc/bpc/analysis/dataflow"
	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/compiler"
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
		for _, a := range c.modelView().places().Accesses {
			if a.Writes {
				readable = append(readable, c.pathOffer(a.Path, "from "+nodeCalled(a.Node)))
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
	offers = slices.DeleteFunc(offers, func(o offer) bool { return strings.Contains(o.value.Text, markerKey) })
	if target {
		offers = c.withOwnPath(offers)
	}
	return distinct(offers)
}

// withOwnPath puts the path that is typed first among some for a place to write. That is
// often a new one, which Tab or Enter must not replace with another that begins like it.
func (c *completer) withOwnPath(offers []offer) []offer {
	if path, err := blueprint.ParsePath(c.typed()); err == nil && len(path.Keys) > 0 {
		own := textOffer(CompletionPath, c.typed(), "a new path", "")
		if i := slices.IndexFunc(offers, func(o offer) bool { return o.value.Text == own.value.Text }); i >= 0 {
			own = offers[i]
		}
		offers = slices.Insert(offers, 0, own)
	}
	for i := range offers {
		offers[i].askAgain = true
	}
	return offers
}

// pathOffer spells a path with the root that the author has begun.
func (c *completer) pathOffer(path blueprint.Path, detail string) offer {
	path.Ctx = c.host.Engine.Has(blueprint.FeatureCtxRoot) && strings.HasPrefix(c.typed(), "ctx")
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
				o := c.pathOffer(fact.Path, originText(fact))
				o.doc = escape(descriptionOfType(fact.Declared))
				offers, level = append(offers, o), append(level, fact.Path)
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
