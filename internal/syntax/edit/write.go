package edit

import (
	"slices"

	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/syntax"
)

// Set returns the edits, in order, that give the object at keys below n the member
// d, in place of any that has d's key. It makes the objects that are missing.
func Set(n *syntax.Node, keys []string, d Draft) ([]diag.Edit, bool) {
	holder := n
	for _, key := range keys {
		holder = holder.Get(key)
	}
	if old := holder.Get(d.Key); old != nil {
		return Replace(old, d)
	}
	return addUnder(n, keys, syntax.Object, d)
}

// Append returns the edits, in order, that add items to the end of the list at
// keys below n. It makes the list, and the objects above it, if they are missing.
func Append(n *syntax.Node, keys []string, items ...Draft) ([]diag.Edit, bool) {
	return addUnder(n, keys, syntax.Array, items...)
}

// addUnder adds entries to the container of some kind at keys below n.
func addUnder(n *syntax.Node, keys []string, kind syntax.Kind, entries ...Draft) ([]diag.Edit, bool) {
	for len(keys) > 0 && n.Get(keys[0]) != nil {
		n, keys = n.Get(keys[0]), keys[1:]
	}
	for _, key := range slices.Backward(keys) {
		entries, kind = []Draft{{Key: key, Kind: kind, Items: entries}}, syntax.Object
	}
	whole := Draft{Kind: kind, Items: entries}
	if n.Is(syntax.Null) {
		return Replace(n, whole)
	}
	if n == nil || !holds(n, kind) || !writable(n, whole) || reused(n, false) {
		return nil, false
	}
	return add(n, kind, entries)
}

// Replace returns the edits, in order, that give n the value d; there are none if it has that value.
// It changes only the parts that differ, so the comments and the layout of the others stay.
func Replace(n *syntax.Node, d Draft) ([]diag.Edit, bool) {
	if n == nil {
		return nil, false
	}
	if equal(n, d) {
		return nil, true
	}
	if !writable(n, d) {
		return nil, false
	}
	if edits, ok := replaceParts(n, d); ok {
		return edits, true
	}
	if reused(n, true) {
		return nil, false
	}
	return replaceWhole(n, d)
}

// replaceParts edits a container entry by entry. It declines if an object is to lose a member.
func replaceParts(n *syntax.Node, d Draft) ([]diag.Edit, bool) {
	if n.Kind != d.Kind || len(n.Children) == 0 || len(d.Items) == 0 {
		return nil, false
	}
	var edits []diag.Edit
	var added []Draft
	for i, item := range d.Items {
		old := counterpart(n, i, item)
		if old == nil {
			added = append(added, item)
			continue
		}
		changes, ok := Replace(old, item)
		if !ok {
			return nil, false
		}
		edits = append(edits, changes...)
	}
	var last []diag.Edit
	ok := true
	if kept := len(d.Items) - len(added); kept < len(n.Children) {
		last, ok = truncate(n, kept)
	} else if len(added) > 0 {
		last, ok = addUnder(n, nil, n.Kind, added...)
	}
	edits = append(edits, last...)
	slices.SortStableFunc(edits, func(a, b diag.Edit) int { return a.Span.Start - b.Span.Start })
	for i, e := range edits {
		if e.Span.File != n.Span.File || i > 0 && e.Span.Start < edits[i-1].Span.End {
			return nil, false
		}
	}
	return edits, ok
}

// counterpart returns the entry of n that item i of a draft stands for, or nil.
func counterpart(n *syntax.Node, i int, item Draft) *syntax.Node {
	if n.Kind == syntax.Object {
		return n.Get(item.Key)
	}
	if i < len(n.Children) {
		return n.Children[i]
	}
	return nil
}

// truncate drops the items of a list after the first few.
func truncate(list *syntax.Node, kept int) ([]diag.Edit, bool) {
	elsewhere := func(item *syntax.Node) bool { return !Editable(item) || !syntax.Covers(list.Span, item.Span) }
	if list.Kind != syntax.Array || syntax.FormatOf(list) == syntax.Lua || reused(list, true) ||
		slices.ContainsFunc(list.Children[kept-1:], elsewhere) {
		return nil, false
	}
	f := list.Span.File
	from, to := list.Children[kept-1].Span.End, list.Children[len(list.Children)-1].Span.End
	if !inBrackets(list) {
		from, to = LineEnd(f.Text, from), LineEnd(f.Text, to)
	}
	return []diag.Edit{{Span: f.Span(from, to)}}, true
}

func replaceWhole(n *syntax.Node, d Draft) ([]diag.Edit, bool) {
	format := syntax.FormatOf(n)
	if d.Kind == syntax.String {
		if e, ok := String(n, d.Text); ok {
			return []diag.Edit{e}, true
		}
	}
	// What the author kept on one line stays on one line.
	if n.Parent() != nil && inBrackets(n.Parent()) && onOneLine(n.Parent().Span) ||
		len(n.Children) > 0 && inBrackets(n) && onOneLine(n.Span) {
		d.Inline = true
	}
	if format == syntax.YAML && (n.Parent() == nil || !inBrackets(n.Parent())) {
		return replaceInBlock(n, d)
	}
	if n.Span.Start == n.Span.End || format == syntax.Lua && !standsAlone(n) {
		return nil, false
	}
	p := Pen{Layout: LayoutAt(n.Span.File, format, n.Span.Start)}
	p.Value(d, "")
	return []diag.Edit{{Span: n.Span, NewText: p.plain.String()}}, true
}

func add(n *syntax.Node, kind syntax.Kind, entries []Draft) ([]diag.Edit, bool) {
	inBlock := syntax.FormatOf(n) == syntax.YAML && n.Parent() != nil && !inBrackets(n.Parent())
	switch {
	case inBlock && len(n.Children) == 0 && onOneLine(n.Span):
		return replaceInBlock(n, Draft{Kind: kind, Items: entries})
	case inBrackets(n):
		return appendInBrackets(n, kind, entries)
	case syntax.FormatOf(n) == syntax.YAML && len(n.Children) > 0:
		return appendToBlock(n, entries), true
	}
	return nil, false
}

// holds reports whether n is a container of a kind. An empty Lua table is of either.
func holds(n *syntax.Node, kind syntax.Kind) bool {
	return n.Kind == kind || syntax.FormatOf(n) == syntax.Lua && n.Kind == syntax.Array && len(n.Children) == 0
}

func writable(n *syntax.Node, d Draft) bool {
	format := syntax.FormatOf(n)
	return Editable(n) && format != syntax.Text && n.Kind != syntax.Invalid && !n.Partial && d.fits(format)
}

func equal(n *syntax.Node, d Draft) bool {
	if n == nil || !d.isContainer() {
		return n.Is(d.Kind) && (d.Kind == syntax.Null || n.Text == d.Text)
	}
	if !holds(n, d.Kind) || len(n.Children) != len(d.Items) {
		return false
	}
	for i, item := range d.Items {
		if !equal(counterpart(n, i, item), item) {
			return false
		}
	}
	return true
}

// reused reports whether n's text, or with parts any of it, also gives a value
// elsewhere in the tree, as an anchor's or a Lua variable's may.
func reused(n *syntax.Node, parts bool) (found bool) {
	if format := syntax.FormatOf(n); format == syntax.JSON || format == syntax.YAML && !mayBeAnchored(n) {
		return false
	}
	root := n
	for root.Parent() != nil {
		root = root.Parent()
	}
	syntax.Walk(root, func(other *syntax.Node) bool {
		if found || other == n {
			return false
		}
		same := other.Span == n.Span && other.Kind == n.Kind ||
			parts && other.Span.End > other.Span.Start && syntax.Covers(n.Span, other.Span)
		found = same && syntax.FormatOf(other) != syntax.Computed
		return true
	})
	return found
}
