package ide

import (
	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/symbols"
	"github.com/bpc/bpc/internal/syntax"
)

// compared returns the path string that the literal expression lit is compared with, or nil.
func compared(lit *syntax.Node) *syntax.Node {
	comparison := lit.Parent()
	other := map[string]string{"lhs": "rhs", "rhs": "lhs", "haystack": "needle"}[keyOf(lit)]
	if op := textAt(comparison, "op"); other == "" || op != "eq" && op != "ne" && op != "in" {
		return nil
	}
	if at := comparison.Get(other).Get("at"); at.Is(syntax.String) {
		return at
	}
	return nil
}

// comparedValues offers the values of the path that the word, a literal or an item of one, is compared with.
func (c *completer) comparedValues() []offer {
	var offers []offer
	for _, value := range append(c.nodesIn(c.model()), c.hole) {
		if value.Parent().Is(syntax.Array) {
			value = value.Parent()
		}
		if keyOf(value) == "value" {
			offers = append(offers, c.valuesOfPath(compared(value.Parent()))...)
		}
	}
	return distinct(offers)
}

// valuesOfPath offers the values of what a path string reads. The string may be nil, or in the tree around the cursor.
func (c *completer) valuesOfPath(at *syntax.Node) []offer {
	if at == nil {
		return nil
	}
	path, err := blueprint.ParsePath(at.Text)
	if err != nil {
		return nil
	}
	v, lane := c.modelView(), (*syntax.Node)(nil)
	if nodes := c.nodesIn(v.result); len(nodes) > 0 {
		lane = nodes[0]
	}
	for lane != nil && (lane.Key != "body" || textAt(lane.Parent(), "kind") != "fanout") {
		lane = lane.Parent()
	}
	return v.valuesAt(symbols.Place{Root: lane.Parent(), Keys: path.Keys})
}
