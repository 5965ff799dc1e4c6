package yaml

import (
	"slices"

	"github.com/bpc/bpc/internal/syntax"
)

const (
	collectionKey     = "a key cannot be a list or an object"
	collectionKeyHelp = "if this is text, put it in quotes"
)

// members puts an object's members on b.children.
func (b *builder) members(of *item, n *syntax.Node) {
	const few = 16
	base := len(b.children)
	var byKey map[string]int
	repeating := false             // a run of repeated keys is one mistake: a lost `- `
	kinds := make([]uint8, 0, few) // for each member, a bit for each type that its key was written in
	for b.next < int(of.after) {
		it := &b.items[b.next]
		key := b.key()
		member := b.value()
		if key.kind == syntax.Invalid {
			n.Partial = true
			continue
		}
		format := syntax.YAML
		if it.form == alias || it.form == block || it.start == it.end {
			format = syntax.Computed
		}
		syntax.SetKey(member, key.text, b.file.Span(it.start, it.end), format)

		earlier := b.children[base:]
		if len(earlier) == few && byKey == nil {
			byKey = make(map[string]int)
			for i, m := range earlier {
				byKey[m.Key] = i
			}
		}
		i, repeated := byKey[key.text]
		if byKey == nil {
			i = slices.IndexFunc(earlier, func(m *syntax.Node) bool { return m.Key == key.text })
			repeated = i >= 0
		}
		if repeated {
			refused := kinds[i]&(1<<key.kind) != 0 && !b.frontMatter
			kinds[i] |= 1 << key.kind
			n.Partial = n.Partial || refused
			if !refused || !repeating && !b.garbled {
				earlier[i] = b.duplicate(earlier[i], member, refused)
			}
			repeating = refused
			continue
		}
		repeating = false
		if byKey != nil {
			byKey[key.text] = len(earlier)
		}
		b.children, kinds = append(b.children, member), append(kinds, 1<<key.kind)
	}
}

// duplicate reports a repeated key, and returns the member to keep. The engine
// lets through those that it only compares as JSON, such as 1 and "1".
func (b *builder) duplicate(first, second *syntax.Node, refused bool) *syntax.Node {
	if refused {
		b.add(second.KeySpan.Start, second.KeySpan.End, "the key "+syntax.Quote(second.Key)+" is written twice in this object",
			"remove or rename one of them; if a new list item starts here, put `- ` before it").
			related(first.KeySpan.Start, first.KeySpan.End, "first written here")
		return first
	}
	b.warnings++
	if b.warnings <= maxProblems/2 { // so that they cannot crowd out an error
		b.problems = append(b.problems, syntax.DuplicateKey(second.Key, "object", first.KeySpan, second.KeySpan))
	}
	return second
}

// key reads the next item as a key. It is Invalid if JSON cannot have it.
func (b *builder) key() scalar {
	index := b.next
	written := &b.items[index]
	it := written
	if _, used := b.anchored[index]; used || it.form >= list {
		b.value() // for the aliases of it, or of what it holds
	} else {
		b.next++
	}
	if it.form == alias {
		target, ok := b.targets[index]
		if !ok {
			return scalar{}
		}
		it = &b.items[target]
		if !b.count(b.file.Span(written.start, written.end), 0, it.end-it.start) {
			return scalar{}
		}
	}
	refuse := func(message, help string) scalar {
		b.add(written.start, written.end, message, help)
		return scalar{}
	}
	switch {
	case it.form == broken:
		return scalar{}
	case it.form >= list:
		return refuse(collectionKey, collectionKeyHelp)
	case b.frontMatter:
		return scalar{syntax.String, it.text(b.src)}
	case it.hasOwnTag():
		return refuse("a key cannot have a `!` tag", "remove the tag, or put the whole key in quotes")
	}
	key := b.typed(it)
	switch key.kind {
	case syntax.Invalid:
		return refuse(key.text, "put the key in quotes, with no tag")
	case syntax.Null:
		return refuse("this key is read as null, which a key cannot be", "write a key, in quotes if it is a word such as `null`")
	default:
		return key
	}
}
