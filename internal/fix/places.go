package fix

import (
	"slices"
	"strings"

	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/syntax"
)

// places are the parts of a built value that some fixes may change. The place of a finding
// is its value, and the members beside that whose own text the fix rewrites.
type places struct {
	locate func(diag.Span) location
	values map[*syntax.Node]bool
	// inserted has, for an object with a finding in a member, the new texts that may give it keys.
	inserted map[*syntax.Node][]string
}

func newPlaces(locate func(diag.Span) location) *places {
	return &places{locate, map[*syntax.Node]bool{}, map[*syntax.Node][]string{}}
}

func (a location) covers(b location) bool {
	return a.file == b.file && a.start <= b.start && b.end <= a.end
}

func (a location) overlaps(b location) bool {
	return a.file == b.file && a.start < b.end && b.start < a.end
}

// add allows for edits that mend a finding at n.
func (p *places) add(n *syntax.Node, edits []diag.Edit) {
	if n == nil {
		return
	}
	p.values[n] = true
	for _, e := range edits {
		edited, holder := p.locate(e.Span), n.Parent()
		// A Lua builder makes a whole expression of one literal.
		for ; holder != nil && edited.covers(p.locate(holder.Span)); holder = holder.Parent() {
			p.values[holder] = true
		}
		if !holder.Is(syntax.Object) || p.locate(n.Span).covers(edited) {
			continue
		}
		p.inserted[holder] = append(p.inserted[holder], e.NewText)
		// Of members that share one text, all but the first only use it.
		seen := map[diag.Span]bool{n.Span: true}
		for _, member := range holder.Children {
			if !seen[member.Span] && (edited.overlaps(p.locate(member.Span)) || edited.overlaps(p.locate(member.KeySpan))) {
				p.values[member], seen[member.Span] = true, true
			}
		}
	}
}

// compare calls changed for each part of before, outside the places, that after does not have too.
// A part that could not be read had no value to keep.
func (p *places) compare(before, after *syntax.Node, changed func(*syntax.Node)) {
	switch {
	case p.values[before] || before.Kind == syntax.Invalid:
	case after == nil || before.Kind != after.Kind || before.Text != after.Text || byteOrderMark(before) != byteOrderMark(after):
		changed(before)
	case before.Kind == syntax.Object:
		p.compareMembers(before, after, changed)
	case before.Kind == syntax.Array:
		items := before.Children
		if len(items) > len(after.Children) {
			items = slices.DeleteFunc(slices.Clone(items), func(item *syntax.Node) bool { return p.values[item] })
		}
		if len(items) != len(after.Children) {
			changed(before)
			return
		}
		for i, item := range items {
			p.compare(item, after.Children[i], changed)
		}
	}
}

func (p *places) compareMembers(before, after *syntax.Node, changed func(*syntax.Node)) {
	if slices.EqualFunc(before.Children, after.Children, func(a, b *syntax.Node) bool { return a.Key == b.Key }) {
		for i, member := range before.Children {
			p.compare(member, after.Children[i], changed)
		}
		return
	}
	unmatched := make(map[string]*syntax.Node, len(after.Children))
	for _, member := range after.Children {
		unmatched[member.Key] = member
	}
	for _, member := range before.Children {
		p.compare(member, unmatched[member.Key], changed)
		delete(unmatched, member.Key)
	}
	for key := range unmatched {
		if !slices.ContainsFunc(p.inserted[before], func(text string) bool { return strings.Contains(text, key) }) {
			changed(before)
		}
	}
}

// byteOrderMark returns the mark of the file that n is all the text of. We leave it out of the text, but the engine does not.
func byteOrderMark(n *syntax.Node) string {
	if syntax.FormatOf(n) != syntax.Text || n.Span.Start > 0 {
		return ""
	}
	return n.Span.File.BOM
}
