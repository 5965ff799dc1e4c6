package simulate

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/syntax/edit"
)

// MarshalJSON writes the run in its shortest form: no empty key, and no list around a single answer.
func (r Run) MarshalJSON() ([]byte, error) { return r.Tree().MarshalJSON() }

// Draft returns the run as a part of a test file, with what is short on one line.
func (r Run) Draft() edit.Draft {
	d := edit.Object("")
	for _, member := range r.Tree().Children {
		d.Items = append(d.Items, Draft(member.Key, member))
	}
	return d
}

// Draft drafts a value, and keeps each part of it that is short on one line.
func Draft(key string, n *syntax.Node) edit.Draft {
	d := edit.From(key, n)
	inlineShort(&d)
	return d
}

// inlineShort returns about how wide d would be on one line.
func inlineShort(d *edit.Draft) (width int) {
	const widestInline, punctuation = 64, len(": , ")
	width = len(d.Text)
	for i := range d.Items {
		width += len(d.Items[i].Key) + punctuation + inlineShort(&d.Items[i])
	}
	d.Inline = width <= widestInline
	return width
}

// Tree returns the run as it is written in a file.
func (r Run) Tree() *syntax.Node {
	var members []*syntax.Node
	if r.Launch != nil {
		members = append(members, syntax.Keyed("launch", Escaped(r.Launch)))
	}
	lane := func(n int) *syntax.Node { return &syntax.Node{Kind: syntax.Number, Text: strconv.Itoa(n)} }
	for _, section := range []*syntax.Node{
		syntax.Keyed("answers", sectionOf(r.Answers, Answer.tree)),
		syntax.Keyed("externs", sectionOf(r.Externs, Answer.tree)),
		syntax.Keyed("first", sectionOf(r.First, lane)),
	} {
		if len(section.Children) > 0 {
			members = append(members, section)
		}
	}
	return syntax.NewContainer(syntax.Object, members...)
}

func sectionOf[T any](entries map[string][]T, tree func(T) *syntax.Node) *syntax.Node {
	var members []*syntax.Node
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		var items []*syntax.Node
		for _, item := range entries[name] {
			items = append(items, tree(item))
		}
		if len(items) == 1 && items[0].Kind != syntax.Array {
			members = append(members, syntax.Keyed(name, items[0]))
		} else if len(items) > 0 {
			members = append(members, syntax.Keyed(name, syntax.NewContainer(syntax.Array, items...)))
		}
	}
	return syntax.NewContainer(syntax.Object, members...)
}

func (a Answer) tree() *syntax.Node {
	switch {
	case a.Outcome == Fails && a.Value == nil:
		return syntax.NewContainer(syntax.Object, syntax.Keyed(FailKey, Text("failed").Value))
	case a.Outcome == Fails:
		return syntax.NewContainer(syntax.Object, syntax.Keyed(FailKey, Escaped(a.Value)))
	case a.Outcome == Skips:
		return syntax.NewContainer(syntax.Object, syntax.Keyed(SkipKey, Escaped(a.Value)))
	}
	return Escaped(a.Value)
}

// Escaped returns a copy of a value that a reader of runs takes as it stands: it is
// under ValueKey if it has one of the keys that mean more, or could pass for a misspelt one. Nil gives null.
func Escaped(value *syntax.Node) *syntax.Node {
	if value == nil {
		return &syntax.Node{Kind: syntax.Null}
	}
	clone := syntax.Keyed("", syntax.Clone(value))
	special := len(clone.Children) == 1 && strings.HasPrefix(clone.Children[0].Key, "$")
	syntax.Walk(clone, func(n *syntax.Node) bool {
		special = special || n.Key == FailKey || n.Key == SkipKey || n.Key == FileKey || n.Key == ValueKey
		return !special
	})
	if special {
		return syntax.NewContainer(syntax.Object, syntax.Keyed(ValueKey, clone))
	}
	return clone
}
