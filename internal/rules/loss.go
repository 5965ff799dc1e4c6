package rules

import (
	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/shape"
	"github.com/bpc/bpc/internal/syntax"
)

// A loss is what parts of the flow that could not be read may have been about. A misspelt `kind`
// hides what its node does, but not the agent and the paths that it names, so findings about
// other agents still stand. The zero value is no loss.
type loss struct {
	// total is set when a part gives no clue, as one that is missing does.
	total bool
	// texts are the strings in the parts, and keys the first keys of those that are paths.
	texts, keys map[string]bool
}

// mayName reports whether a lost part may be a step of that ref, or may write under that key.
func (l *loss) mayName(name string) bool { return l.total || l.texts[name] || l.keys[name] }

// mayTest reports whether a lost part may compare what a step writes to out.
func (l *loss) mayTest(out blueprint.Expr) bool {
	path, ok := out.(*blueprint.PathExpr)
	return l.total || len(l.keys) > 0 && (!ok || len(path.Path.Keys) == 0 || l.keys[path.Path.Keys[0]])
}

// add notes the strings in src. With none that isClue takes, the loss is total.
func (l *loss) add(src *syntax.Node, isClue func(text string) bool) {
	if l.total {
		return
	}
	if l.texts == nil {
		l.texts, l.keys = map[string]bool{}, map[string]bool{}
	}
	clue := false
	syntax.Walk(src, func(n *syntax.Node) bool {
		if n.Kind == syntax.String {
			l.texts[n.Text], clue = true, clue || isClue(n.Text)
			if key, ok := firstKey(n.Text); ok {
				l.keys[key] = true
			}
		}
		return true
	})
	l.total = !clue || !syntax.Whole(src)
}

func firstKey(text string) (string, bool) {
	path, err := blueprint.ParsePath(text)
	if err != nil || len(path.Keys) == 0 {
		return "", false
	}
	return path.Keys[0], true
}

// addNode notes a node that could not be read, or a step whose ref could not.
func (l *loss) addNode(n blueprint.Node, agents *registry[blueprint.Agent]) {
	src := n.Source()
	if _, isStep := n.(*blueprint.Step); !isStep && (src.Parent() == nil || isNode(src)) {
		l.total = true // nothing was written, and src is the parent
	}
	l.add(src, func(text string) bool { return agents.Get(text) != nil })
}

// addTest notes a condition, or a side of one, that could not be read.
func (l *loss) addTest(e *blueprint.BadExpr) {
	l.total = l.total || isNode(e.Src)
	l.add(e.Src, func(text string) bool {
		_, isPath := firstKey(text)
		return isPath
	})
}

// isNode reports whether n has the `kind` of a flow node.
func isNode(n *syntax.Node) bool {
	node := shape.Newest("Node")
	return node.Of(n) != node
}
