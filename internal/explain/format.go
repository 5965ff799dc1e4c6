package explain

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bpc/bpc/internal/shape"
)

// formatMeanings lists the nodes and ops, and the keys and values of a Blueprint and of a test file.
func formatMeanings() []meaning {
	root := shape.Newest("Blueprint")
	node, expr := root.Child("flow"), shape.Newest("Expr")
	w := &walk{open: []*shape.Type{node, expr}}
	w.variants("node", "a flow node", "", node)
	w.variants("op", "an expression's op", "", expr)
	for _, t := range []*shape.Type{node, expr} {
		for _, tag := range t.Tags() {
			w.keys(tag.Text+".", t.Variant(tag.Text))
		}
	}
	w.key("flow.", node.Field(node.Tag))
	w.key("", expr.Field(expr.Tag))
	w.key("", shape.FileField)
	w.keys("", root)
	for _, kind := range shape.Newest("Agent").Child("kind").Enum {
		w.keys(kind.Text+".spec.", shape.Spec(kind.Text))
	}
	w.key("", &shape.Field{Key: "bptest", Description: "A test file, `NAME.bptest.yaml`, beside the Blueprint.", Type: shape.Tests()})
	return w.found
}

// A walk collects meanings from the schema.
type walk struct {
	found []meaning
	// open are the types that are not entered again: nodes, expressions, and those that the walk is inside.
	open []*shape.Type
}

func (w *walk) variants(kind, lead, prefix string, t *shape.Type) {
	for _, tag := range t.Tags() {
		w.found = append(w.found, meaning{kind, prefix + tag.Text, tag.Description, lead, keyList(t.Variant(tag.Text))})
	}
}

func (w *walk) keys(prefix string, t *shape.Type) {
	for _, f := range ownFields(t) {
		w.key(prefix, f)
	}
}

func (w *walk) key(prefix string, f *shape.Field) {
	name, t := prefix+f.Key, f.Type
	for t.Elem != nil {
		t = t.Elem
	}
	m := meaning{kind: "key", name: name, summary: f.Description, lead: f.Brief(), details: valueList(slices.Concat(t.Enum, t.Tags()))}
	if slices.ContainsFunc(w.open, func(open *shape.Type) bool { return open == t || t.Tag != "" && open.Tag == t.Tag }) {
		m.details = ""
		w.found = append(w.found, m)
		return
	}
	m.details += keyList(t)
	w.found = append(w.found, m)
	for _, v := range t.Enum {
		if v.Description != "" && name != "flow.kind" && name != "op" { // those are the nodes and the ops
			w.found = append(w.found,
				meaning{kind: "value", name: name + "." + v.Text, summary: v.Description, lead: "a value of `" + f.Key + "`"})
		}
	}
	w.open = append(w.open, t)
	w.variants("value", "a value of `"+t.Tag+"`", name+".", t)
	for _, tag := range t.Tags() {
		w.keys(name+"."+tag.Text+".", t.Variant(tag.Text))
	}
	for _, inner := range t.Fields {
		w.key(name+".", inner)
	}
	w.open = w.open[:len(w.open)-1]
}

// ownFields leaves out the tag, which the name of a variant already tells.
func ownFields(t *shape.Type) []*shape.Field {
	return slices.DeleteFunc(slices.Clone(t.Fields), func(f *shape.Field) bool { return f.Key == t.Tag })
}

func keyList(t *shape.Type) string {
	var out strings.Builder
	for _, f := range ownFields(t) {
		fmt.Fprintf(&out, "- `%s` (%s): %s\n", f.Key, f.Brief(), f.Description)
	}
	return out.String()
}

func valueList(values []shape.Value) string {
	var out strings.Builder
	for _, v := range values {
		out.WriteString(strings.TrimSuffix("- `"+v.Text+"`: "+v.Description, ": ") + "\n")
	}
	return out.String()
}
