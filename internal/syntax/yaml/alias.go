package yaml

import (
	"fmt"
	"strings"

	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/near"
	"github.com/bpc/bpc/internal/syntax"
)

// aliases is the builder's state for anchors and aliases.
type aliases struct {
	targets  map[int]int          // from an alias's item to its anchor's
	anchored map[int]*syntax.Node // the nodes of the items that are targets
	uses     []*syntax.Node       // the aliases' nodes, in order
	pending  map[*syntax.Node]int // those not yet replaced, with their items
	underWay map[*syntax.Node]bool

	values, text, jumps, mostJumps int
}

// bindAliases finds each alias's anchor.
//
// serde_yaml numbers an anchor by how many names it has seen, and looks numbers up
// once all is read. So a name that is defined again shares its number with the
// next anchor, whose value its aliases then get. We do the same.
func (b *builder) bindAliases(values int) {
	var names []string
	numbers, itemOf, events := map[string]int{}, map[int]int{}, len(b.items)
	b.aliases = aliases{
		targets: map[int]int{}, anchored: map[int]*syntax.Node{}, pending: map[*syntax.Node]int{}, underWay: map[*syntax.Node]bool{},
	}
	unknown, mended := 0, b.mistakes > 0
	for i := range b.items {
		it := &b.items[i]
		if it.form >= list {
			events++
		}
		if it.props != nil && it.props.anchor != "" {
			number := len(numbers)
			numbers[it.props.anchor], itemOf[number] = number, i
			if len(numbers) > number {
				names = append(names, it.props.anchor)
			}
		} else if it.form == alias {
			if number, ok := numbers[it.text(b.src)]; ok {
				b.targets[i] = number
			} else if unknown++; unknown <= maxProblems {
				b.unknownAlias(it, names, mended)
			}
		}
	}
	for i, number := range b.targets {
		b.targets[i], b.anchored[itemOf[number]] = itemOf[number], nil
	}
	b.values, b.mostJumps = values, 100*events
}

func (b *builder) unknownAlias(it *item, names []string, mended bool) {
	name := it.text(b.src)
	if mended && strings.Contains(b.src[:it.start], "&"+name) {
		return // it was lost with text that could not be read
	}
	problem := b.add(it.start, it.end, "no anchor named "+syntax.Quote(name)+" comes before this alias",
		"write `&` and the name before an earlier value; if this is text, put it in quotes")
	const most = 1000
	if meant, ok := near.Suggest(name, names[max(0, len(names)-most):]); ok && problem != nil {
		problem.Help = "did you mean " + syntax.Quote(meant) + "?"
		problem.guess("change to "+syntax.Quote(meant), it.start+1, it.end, meant)
	}
}

// use records n as standing for the alias that is the index-th item.
func (b *builder) use(index int, n *syntax.Node) {
	if _, ok := b.targets[index]; ok {
		b.uses, b.pending[n] = append(b.uses, n), index
	}
}

// count adds to the size of the tree, and reports whether it is within the limits.
func (b *builder) count(at diag.Span, values, text int) bool {
	b.values += values
	b.text += text
	switch {
	case b.values > syntax.MaxNodes:
		b.refuse(syntax.TooMany(at))
	case b.text > syntax.MaxText:
		b.overLimit(at, fmt.Sprintf("aliases repeat more than %d MiB of text, which is bpc's limit", syntax.MaxText>>20),
			"look for a value that is repeated many times over")
	case b.jumps > b.mostJumps:
		b.overLimit(at, "aliases repeat other aliases more often than the engine allows",
			"look for a value that is repeated many times over")
	}
	return b.refusal == nil
}

func (b *builder) expandAliases() {
	for _, n := range b.uses {
		b.expand(n, 0)
	}
}

// expand replaces an alias by a copy of its anchor's value, if the limits allow.
// waiting counts the aliases whose expansion needs this one's.
func (b *builder) expand(n *syntax.Node, waiting int) {
	index, ok := b.pending[n]
	if !ok || b.refusal != nil {
		return
	}
	delete(b.pending, n)
	target, depth := b.anchored[b.targets[index]], 0
	for outer := n.Parent(); outer != nil; outer = outer.Parent() {
		depth++
		if outer == target {
			b.recursive(n)
			return
		}
	}
	if waiting > syntax.MaxDepth {
		b.refuse(syntax.TooDeep(n.Span))
		return
	}
	b.underWay[n] = true
	var size extent
	b.measure(target, depth, waiting, &size)
	delete(b.underWay, n)
	b.jumps += size.jumps + 1
	if size.depth > syntax.MaxDepth {
		b.refuse(syntax.TooDeep(n.Span))
	}
	if within := b.count(n.Span, size.values-1, size.text); size.cycle {
		b.recursive(n)
	} else if within {
		value := syntax.Clone(target)
		syntax.SetVia(value, syntax.Via{Span: n.Span, Note: b.viaNote(index), Shared: true})
		syntax.Replace(n, value)
	}
}

func (b *builder) recursive(n *syntax.Node) {
	b.add(n.Span.Start, n.Span.End, "this alias is inside the value that it names, so that value would never end",
		"move it out of that value, or name another anchor")
}

func (b *builder) viaNote(index int) string {
	if b.items[b.targets[index]].props.anchor != b.items[index].text(b.src) {
		return "used here: the engine takes this alias for the next anchor, because its name is defined twice"
	}
	return "used here, through this alias"
}

// An extent is the size of a value with its aliases expanded.
type extent struct {
	values, text, jumps, depth int
	cycle                      bool
}

// measure adds n, as if it stood inside depth containers, to size.
func (b *builder) measure(n *syntax.Node, depth, waiting int, size *extent) {
	size.values++
	size.text += len(n.Text)
	if syntax.ViaOf(n) != nil {
		size.jumps++
	}
	if n.Kind == syntax.Array || n.Kind == syntax.Object {
		size.depth = max(size.depth, depth+1)
	}
	for i, child := range n.Children {
		if b.refusal != nil {
			return
		}
		if child.Kind == syntax.Invalid {
			size.cycle = size.cycle || b.underWay[child]
			b.expand(child, waiting+1)
		}
		size.text += len(child.Key)
		b.measure(n.Children[i], depth+1, waiting, size)
	}
}
