package ide

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/bpc/bpc/analysis/claims"
	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/compiler"
	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/shape"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/syntax/edit"
)

// ErrNoName means that the cursor is on nothing that can be renamed. Every other
// error of a rename is a refusal, worded for the author.
var ErrNoName = errors.New("only agents, operators, runners, metas, templates and projection names can be renamed")

// PrepareRename returns the span and the value of the name under the cursor, or why it cannot be renamed.
func (v *View) PrepareRename(f *diag.File, offset int) (diag.Span, string, error) {
	at, _, err := v.renamable(f, offset)
	if err != nil {
		return diag.Span{}, "", err
	}
	return at.spanAt(f, offset), at.text, nil
}

// renamable returns the name under the cursor, and all the mentions that must change with it.
func (v *View) renamable(f *diag.File, offset int) (*mention, []*mention, error) {
	x := v.index()
	at := x.mentionAt(f, offset)
	if i := slices.IndexFunc(v.result.Diagnostics, unreadable); i >= 0 && (at != nil || v.result.Value.Kind == syntax.Invalid) {
		return nil, nil, fmt.Errorf("mend the error at %s first: a use of the name could be hidden behind it", v.where(v.result.Diagnostics[i].Span))
	}
	if at == nil {
		return nil, nil, ErrNoName
	}
	if at.space == aliases {
		return nil, nil, fmt.Errorf("%s is the ctx key that a step writes, and paths cannot be renamed: give its agent a projection_name instead", syntax.Quote(at.text))
	}
	if list := listOf[at.space]; list != "" && v.result.Blueprint.Unknown(list) && x.declaration(at.name) == nil {
		return nil, nil, fmt.Errorf("mend the errors in `%s` first: the declaration of %s could not be read", list, syntax.Quote(at.text))
	}
	all := x.mentionsOf(at.name)
	for _, m := range all {
		if !m.literal() {
			return nil, nil, fmt.Errorf("the %s %s is computed at %s, so that use cannot be renamed", m.space, syntax.Quote(m.text), v.where(m.node.Span))
		}
	}
	if n := v.unreadUse(at.text, all); n != nil {
		return nil, nil, fmt.Errorf("mend the error around %s first: the %s there could be a use of the name", v.where(n.Span), syntax.Quote(at.text))
	}
	return at, all, nil
}

// unreadUse returns a string with the name's text in a part that did not fit the format, or nil.
func (v *View) unreadUse(text string, known []*mention) *syntax.Node {
	var unread []*syntax.Node
	nodeType := shape.Newest("Blueprint").Child("flow")
	blueprint.Walk(v.result.Blueprint.Flow, func(n blueprint.Node) bool {
		// A node that is missing has its parent's source, whose kind is known.
		if _, bad := n.(*blueprint.BadNode); bad && nodeType.Of(n.Source()) == nodeType {
			unread = append(unread, n.Source())
		}
		return true
	})
	for _, d := range v.result.Diagnostics {
		if d.Rule == "unknown-field" || d.Rule == "wrong-type" {
			unread = append(unread, syntax.Find(v.result.Value, d.Pointer))
		}
	}
	read := map[*syntax.Node]bool{}
	for _, m := range known {
		read[m.node] = true
	}
	for _, part := range unread {
		if n := find(part, func(n *syntax.Node) bool { return n.Kind == syntax.String && n.Text == text && !read[n] }); n != nil {
			return n
		}
	}
	return nil
}

// A Renaming is the result of a rename.
type Renaming struct {
	Edits []diag.Edit
	// Notes say, in whole sentences, what the edits cannot reach and the author must see to.
	Notes []string
}

// Rename gives the name under the cursor a new one, in the Blueprint and the files that it includes.
func (v *View) Rename(f *diag.File, offset int, to string) (Renaming, error) {
	edits, err := v.rename(f, offset, to)
	return Renaming{Edits: edits}, err
}

func (v *View) rename(f *diag.File, offset int, to string) ([]diag.Edit, error) {
	at, all, err := v.renamable(f, offset)
	switch {
	case err != nil:
		return nil, err
	case strings.TrimSpace(to) == "":
		return nil, errors.New("the new name is empty")
	case to == at.text:
		return nil, nil
	}
	if err := v.vacant(name{at.space, to}); err != nil {
		return nil, err
	}
	var edits []diag.Edit
	for _, m := range all {
		e := diag.Edit{Span: m.written()}
		if m.inKey {
			e.NewText = edit.QuoteKey(syntax.KeyFormatOf(m.node), to, e.Span.Text())
		} else {
			e.NewText = edit.Quote(syntax.FormatOf(m.node), to, e.Span.Text())
		}
		edits = append(edits, e)
	}
	slices.SortFunc(edits, func(a, b diag.Edit) int { return compareSpans(a.Span, b.Span) })
	edits = slices.CompactFunc(edits, func(a, b diag.Edit) bool { return placeOf(a.Span) == placeOf(b.Span) })
	if err := v.tryRename(all, to, edits); err != nil {
		return nil, err
	}
	return edits, nil
}

// vacant refuses a name that is taken. A use with no declaration does not take
// one: renaming a declaration to match it is a fair way to mend it.
func (v *View) vacant(n name) error {
	if m := v.index().declaration(n); m != nil {
		return fmt.Errorf("the %s %s is already declared, at %s", n.space, syntax.Quote(n.text), v.where(m.span()))
	}
	return nil
}

// tryRename compiles the edited text, which must give the same Blueprint but for
// the mentions. Only that shows all that an anchor or a Lua variable feeds.
func (v *View) tryRename(renamed []*mention, to string, edits []diag.Edit) error {
	after := v.recompile(edits)
	if after == nil {
		return errors.New("the rename could not be checked")
	}
	if i := slices.IndexFunc(after.Diagnostics, unreadable); i >= 0 {
		return fmt.Errorf("the Blueprint could not be read after this rename: %s", after.Diagnostics[i].Message)
	}
	want := expectation{to: to, values: map[*syntax.Node]bool{}, keys: map[*syntax.Node]bool{}}
	for _, m := range renamed {
		if m.inKey {
			want.keys[m.node] = true
			if m.node.Parent().Get(to) != nil {
				return fmt.Errorf("hints.per_agent already has the key %s, at %s", syntax.Quote(to), v.where(m.node.Parent().Get(to).KeySpan))
			}
		} else {
			want.values[m.node] = true
		}
	}
	if changed := want.firstSurprise(v.result.Value, after.Value); changed != nil {
		return v.sideEffect(changed)
	}
	return v.newCollision(after, renamed[0].text, to)
}

func (v *View) sideEffect(changed *syntax.Node) error {
	for n := changed; n != nil; n = n.Parent() {
		if via := syntax.ViaOf(n); via != nil && via.Shared {
			return fmt.Errorf("the rename would also change %s, through the alias at %s: write that value out first", changed.Pointer(), v.where(via.Span))
		}
	}
	return fmt.Errorf("the rename would also change %s (%s), which is made from the same text: give it a string of its own first", changed.Pointer(), v.where(changed.Span))
}

// newCollision refuses a rename that takes a name from a step, or loses it to one.
func (v *View) newCollision(after *compiler.Result, from, to string) error {
	before := v.result.Names.ClaimsOn(to)
	now := after.Names.ClaimsOn(to)
	if len(now) == len(before) {
		return nil
	}
	for _, c := range before {
		rival := slices.ContainsFunc(now, func(other *claims.Claim) bool { return other.Ref != c.Ref })
		if c.Ref == from && after.Names.Entry(from) == nil || !rival {
			continue
		}
		if c.Strength == claims.Strong || c.Fate == claims.Stands && len(v.index().mentionsOf(name{aliases, to})) > len(before) {
			return fmt.Errorf("step %s already answers to %s, by its %s at %s", syntax.Quote(c.Ref), syntax.Quote(to), c.Source, v.where(c.Span))
		}
	}
	return nil
}

// An expectation is the values and keys that a rename is meant to change.
type expectation struct {
	to           string
	values, keys map[*syntax.Node]bool
}

// firstSurprise returns the first value of before that is not in after as expected, or nil.
func (e expectation) firstSurprise(before, after *syntax.Node) *syntax.Node {
	text := before.Text
	if e.values[before] {
		text = e.to
	}
	if after == nil || before.Kind != after.Kind || text != after.Text || len(before.Children) != len(after.Children) {
		return before
	}
	for i, child := range before.Children {
		key, other := child.Key, after.Children[i]
		if e.keys[child] {
			key = e.to
		}
		if other.Key != key {
			other = after.Get(key)
		}
		if changed := e.firstSurprise(child, other); changed != nil {
			return changed
		}
	}
	return nil
}
