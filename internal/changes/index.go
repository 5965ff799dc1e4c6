package changes

import (
	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/meaning"
)

// A flowIndex finds the edits of the flow that bear on a path or a node.
type flowIndex struct {
	// nodes has those of the new version.
	nodes map[blueprint.Node]*node
	// readers has the edits of what each node of the new version reads.
	readers map[blueprint.Node][]*edit
	// written has the edits that removed, moved or redirected a write, by its old path.
	written map[string][]*edit
}

func (c *comparison) indexEdits() *flowIndex {
	index := &flowIndex{nodes: map[blueprint.Node]*node{}, readers: map[blueprint.Node][]*edit{}, written: map[string][]*edit{}}
	for _, n := range c.new.nodes {
		index.nodes[n.Src] = n
	}
	for _, e := range c.edits {
		switch {
		case e.old == nil:
		case isRead(e.field):
			index.readers[e.new.Src] = append(index.readers[e.new.Src], e)
		case e.field == "" || isWrite(e.field):
			for _, path := range writesOf(e.old) {
				if e.field == "" || meaning.Expr(path) == e.old.Field(e.field) {
					index.written[pathText(path.Path.Keys)] = append(index.written[pathText(path.Path.Keys)], e)
				}
			}
		}
	}
	return index
}

func isRead(field string) bool {
	return field == "in" || field == "cond" || field == "items" || field == "value"
}

func isWrite(field string) bool {
	return field == "out" || field == "at" || field == "counter" || field == "bind" || field == "err_at"
}

func writesOf(n *node) (paths []*blueprint.PathExpr) {
	for _, target := range blueprint.Targets(n.Src) {
		if path, ok := target.(*blueprint.PathExpr); ok {
			paths = append(paths, path)
		}
	}
	return paths
}

// writers returns the edits of the old writes to a path, or to an object that holds it.
func (x *flowIndex) writers(keys []string) (edits []*edit) {
	for length := len(keys); length > 0; length-- {
		edits = append(edits, x.written[pathText(keys[:length])]...)
	}
	return edits
}
