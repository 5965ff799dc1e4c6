package yaml

import (
	"slices"
	"strings"

	"github.com/bpc/bpc/internal/syntax"
)

// A builder makes the tree of a scanned document.
type builder struct {
	*report
	src         string
	items       []item
	next        int // the first item not yet used
	frontMatter bool

	nodes    []syntax.Node  // to hand out, as one allocation serves many
	children []*syntax.Node // of the open collections
	depth    int
	warnings int
	aliases
}

func build(s *scanner, frontMatter bool) *syntax.Node {
	b := &builder{report: &s.report, src: s.src, items: s.items, frontMatter: frontMatter}
	b.bindAliases(s.values)
	root := b.value()
	b.expandAliases()
	return root
}

func (b *builder) node(start, end int) *syntax.Node {
	if len(b.nodes) == 0 {
		b.nodes = make([]syntax.Node, min(256, len(b.items)-b.next+1))
	}
	n := &b.nodes[0]
	b.nodes = b.nodes[1:]
	n.Span = b.file.Span(start, end)
	return n
}

// value makes the next item's node.
func (b *builder) value() *syntax.Node {
	index := b.next
	it := &b.items[index]
	b.next++
	n := b.node(it.start, it.end)
	syntax.SetFormat(n, syntax.YAML)
	outer, depth := n, b.depth
	if it.hasOwnTag() {
		outer = b.tagged(it, n)
	}
	switch it.form {
	case list, object:
		b.descend(n)
		b.collection(it, n)
	case alias:
		b.use(index, n)
	case broken:
	default:
		b.scalar(it, n)
	}
	b.depth = depth
	if _, used := b.anchored[index]; used {
		b.anchored[index] = outer
	}
	return outer
}

func (b *builder) descend(n *syntax.Node) {
	b.depth++
	if b.depth > syntax.MaxDepth {
		b.refuse(syntax.TooDeep(n.Span))
	}
}

// hasOwnTag reports whether the item has a tag such as `!name`, as opposed to one of YAML's.
func (it *item) hasOwnTag() bool {
	return it.props != nil && strings.HasPrefix(it.props.tag, "!") && it.form != broken
}

// tagged returns the object {"!name": n}, which is what the engine makes of `!name n`.
func (b *builder) tagged(it *item, n *syntax.Node) *syntax.Node {
	tag := b.file.Span(it.props.tagStart, it.props.tagEnd)
	outer := b.node(min(tag.Start, it.start), max(tag.End, it.end))
	if b.frontMatter {
		b.add(tag.Start, tag.End, "front matter cannot hold a `!` tag", "remove it, or put the whole value in quotes")
		return outer
	}
	key := it.props.tag
	if key == "!" {
		key = "!!" // as serde_yaml spells it
	}
	outer.Kind = syntax.Object
	syntax.SetKey(n, key, tag, syntax.Computed)
	syntax.Adopt(outer, []*syntax.Node{n})
	b.descend(outer)
	b.count(outer.Span, 1, len(key))
	return outer
}

func (b *builder) typed(it *item) scalar {
	text := it.text(b.src)
	switch {
	case it.props != nil && it.props.tag != "" && !it.hasOwnTag():
		return resolveAs(it.props.tag, text)
	case it.form == plain:
		return resolve(text)
	}
	return scalar{syntax.String, text}
}

func (b *builder) scalar(it *item, n *syntax.Node) {
	v := b.typed(it)
	if v.kind == syntax.Invalid {
		if it.props != nil && it.props.tag != "" {
			b.add(it.start, it.end, v.text, "correct the value, or remove the tag")
		} else {
			b.add(it.start, it.end, v.text, "put it in quotes to make it a string").
				guess("put it in quotes", it.start, it.end, quote(n.Span.Text()))
		}
		return
	}
	n.Kind, n.Text = v.kind, v.text
	if it.decoded != nil {
		syntax.SetShifts(n, it.decoded.shifts)
	} else if it.form == quoted {
		syntax.SetQuote(n, 1)
	}
}

func (b *builder) collection(it *item, n *syntax.Node) {
	base := len(b.children)
	n.Partial = it.partial
	if it.form == object {
		n.Kind = syntax.Object
		b.members(it, n)
	} else {
		n.Kind = syntax.Array
		for b.next < int(it.after) {
			child := b.value()
			b.children = append(b.children, child)
		}
	}
	if len(b.children) > base {
		syntax.Adopt(n, slices.Clone(b.children[base:]))
		b.children = b.children[:base]
	}
}
