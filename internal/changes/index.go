package changes

import (
	"strings"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/meaning"
	"github.com/bpc/bpc/internal/syntax"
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

// A settingsIndex finds the edits of settings, by their keys or by their values.
type settingsIndex struct {
	// at has the edit of each setting, and inside those of all that it holds.
	at, inside map[string][]*edit
	// byPointer goes by where a value stands, since a description has copies of the values.
	byPointer map[string][]*edit
}

func indexSettings(edits []*edit) *settingsIndex {
	x := &settingsIndex{map[string][]*edit{}, map[string][]*edit{}, map[string][]*edit{}}
	add := func(to map[string][]*edit, key string, e *edit) { to[key] = append(to[key], e) }
	for _, e := range edits {
		if e.keys == nil {
			continue
		}
		add(x.at, pathText(e.keys), e)
		for length := 1; length < len(e.keys); length++ {
			add(x.inside, pathText(e.keys[:length]), e)
		}
		if e.value != nil {
			add(x.byPointer, e.value.Pointer(), e)
		}
	}
	return x
}

// settingsUnder returns the edits of what holds a setting, of the setting, and of what it holds.
func (x *settingsIndex) settingsUnder(keys ...string) (edits []*edit) {
	for length := range keys {
		edits = append(edits, x.at[pathText(keys[:length+1])]...)
	}
	return append(edits, x.inside[pathText(keys)]...)
}

// settingsAt returns the edits that gave a setting a value which is v, or holds it.
func (x *settingsIndex) settingsAt(v *blueprint.Value) (edits []*edit) {
	for pointer := v.Pointer(); pointer != ""; pointer = pointer[:strings.LastIndexByte(pointer, '/')] {
		edits = append(edits, x.byPointer[pointer]...)
	}
	return edits
}

// marks remembers the places of values. All that was taken out of a value is shown at that value,
// and finding its place reads the whole of it in a file of one line.
type marks map[*blueprint.Value]diag.Span

func (m marks) of(v *blueprint.Value) diag.Span {
	if _, known := m[v]; !known {
		m[v] = syntax.Mark(v)
	}
	return m[v]
}
