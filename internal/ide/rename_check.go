package ide

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bpc/bpc/analysis/claims"
	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/compiler"
	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/rules"
	"github.com/bpc/bpc/internal/shape"
	"github.com/bpc/bpc/internal/symbols"
	"github.com/bpc/bpc/internal/syntax"
)

func hiddenBy(mistake diag.Span, from *diag.File) error {
	return fmt.Errorf("mend the error at %s first: a use of the name could be hidden behind it", where(mistake, from))
}

// wellKnown refuses a rename if a mistake in a Blueprint, or in its tests, could hide a use of the name.
func (r *renamer) wellKnown(in *reader) error {
	if d := FirstUnreadable(in.result); d != nil {
		if !sameFile(d.Span.File, in.result.File) {
			return fmt.Errorf("%s cannot be read: %w", in.name(), hiddenBy(d.Span, r.file))
		}
		return hiddenBy(d.Span, r.file)
	}
	c := r.changes[0]
	read, kinds := map[*syntax.Node]bool{}, map[symbols.Kind]bool{}
	for _, h := range c.group {
		if h.in == in {
			read[h.node], kinds[h.kind] = true, true
		}
	}
	if len(kinds) == 0 {
		return nil
	}
	for _, kind := range slices.Sorted(maps.Keys(kinds)) {
		list := kind.ListKey()
		if list != "" && in.result.Blueprint.Unknown(list) && in.symbols().Declaration(symbols.Name{Kind: kind, Text: c.from}) == nil {
			return fmt.Errorf("mend the errors in `%s` of %s first: the declaration of %s could not be read",
				list, in.name(), syntax.Quote(c.from))
		}
	}
	mayUse := func(n *syntax.Node) bool {
		inPath := kinds[keyKind] && (n.Key == c.from || strings.Contains(n.Text, "."+c.from))
		return !read[n] && (n.Kind == syntax.String && n.Text == c.from || inPath)
	}
	for _, part := range in.unreadParts() {
		if n := find(part, mayUse); n != nil {
			return fmt.Errorf("mend the error around %s first: the %s there could be a use of the name",
				where(n.Span, r.file), syntax.Quote(c.from))
		}
	}
	for _, t := range in.tests {
		if len(t.Problems) > 0 && strings.Contains(t.File.Text, c.from) {
			return hiddenBy(t.Problems[0].Span, r.file)
		}
	}
	return nil
}

// unreadParts returns the values that did not fit the format, and so are not in the model.
func (v *View) unreadParts() (unread []*syntax.Node) {
	b := v.result.Blueprint
	nodeType := shape.Newest("Blueprint").Child("flow")
	blueprint.Walk(b.Flow, func(n blueprint.Node) bool {
		// A node that is missing has its parent's source, whose kind is known.
		if _, bad := n.(*blueprint.BadNode); bad && nodeType.Of(n.Source()) == nodeType {
			unread = append(unread, n.Source())
		}
		for _, operand := range append(blueprint.Targets(n), blueprint.Input(n)) {
			blueprint.WalkExpr(operand, func(e blueprint.Expr) bool {
				if _, bad := e.(*blueprint.BadExpr); bad && e.Source() != n.Source() {
					unread = append(unread, e.Source())
				}
				return true
			})
		}
		return true
	})
	for _, d := range v.result.Diagnostics {
		if rules.Hides(d) == rules.HidesValue && d.Rule != "missing-field" && d.Pointer != "" {
			unread = append(unread, syntax.Find(v.result.Value, d.Pointer))
		}
	}
	schemas := []*blueprint.Schema{b.LaunchSchema}
	for _, a := range b.Agents {
		schemas = append(schemas, a.OutputSchema)
	}
	for _, schema := range schemas {
		if !schema.Usable() {
			unread = append(unread, schema.Source())
		}
	}
	return unread
}

// try compiles every reader with the edits, which must give the same Blueprint but for the renamed
// occurrences. Only that shows all that an anchor or a Lua variable feeds. It returns the new warnings.
func (r *renamer) try(edits []diag.Edit) (warnings []string, err error) {
	texts := applied(edits)
	want := expectation{}
	for _, c := range r.changes {
		for _, h := range c.group {
			want.add(h, c.to)
		}
	}
	for _, in := range r.readers {
		var after *compiler.Result
		if in.host.Recompile != nil {
			after = in.host.Recompile(texts)
		}
		if after == nil {
			return nil, errors.New("the rename could not be checked")
		}
		if d := FirstUnreadable(after); d != nil {
			return nil, fmt.Errorf("%s could not be read after this rename: at %s, %s", in.name(), where(d.Span, r.file), d.Message)
		}
		if odd := want.firstSurprise(in.result.Value, after.Value); odd != nil {
			return nil, r.explain(odd, want, in.name())
		}
		for _, t := range in.tests {
			if text, edited := texts[t.File.Name]; edited {
				if odd := want.firstSurprise(t.Root, in.readTest(&diag.File{Name: t.File.Name, Text: text}).Root); odd != nil {
					return nil, r.explain(odd, want, filepath.Base(t.File.Name))
				}
			}
		}
		if err := r.newCollision(in, after); err != nil {
			return nil, err
		}
		for _, d := range added(in.result, after) {
			if d.Severity == diag.Error {
				return nil, fmt.Errorf("this rename would give %s an error: at %s, %s", in.name(), where(d.Span, r.file), d.Message)
			}
			warnings = append(warnings, fmt.Sprintf("%s has a new warning: at %s, %s.", in.name(), where(d.Span, r.file), d.Message))
		}
	}
	return warnings, nil
}

// added returns one diagnostic of each rule that is raised more often after than before.
func added(before, after *compiler.Result) []diag.Diagnostic {
	more, old := map[string]int{}, map[[2]string]bool{}
	for _, d := range before.Diagnostics {
		more[d.Rule]--
		old[[2]string{d.Rule, d.Pointer}] = true
	}
	for _, d := range after.Diagnostics {
		more[d.Rule]++
	}
	fresh := slices.DeleteFunc(slices.Clone(after.Diagnostics), func(d diag.Diagnostic) bool {
		return more[d.Rule] <= 0 || old[[2]string{d.Rule, d.Pointer}]
	})
	return firstOfEach(fresh, func(d diag.Diagnostic) string { return d.Rule })
}

// explain says why a value did not come out of the rename as expected.
func (r *renamer) explain(odd *syntax.Node, want expectation, file string) error {
	for _, s := range slices.Concat(want[spot{odd, false}], want[spot{odd, true}]) {
		if !s.spelt {
			return fmt.Errorf("the %s %s is computed at %s, so that use cannot be renamed: write it out first",
				s.kind, syntax.Quote(s.text), where(s.span, r.file))
		}
	}
	for n := odd; n != nil; n = n.Parent() {
		if via := syntax.ViaOf(n); via != nil && via.Shared {
			return fmt.Errorf("the rename would also change %s in %s, through the alias at %s: write that value out first",
				odd.Pointer(), file, where(via.Span, r.file))
		}
	}
	return fmt.Errorf("the rename would also change %s in %s, which is made from the same text at %s: "+
		"give it a string of its own first", odd.Pointer(), file, where(odd.Span, r.file))
}

// newCollision refuses a rename that takes a name from a step, or loses it to one.
func (r *renamer) newCollision(in *reader, after *compiler.Result) error {
	from, to := r.changes[0].from, r.changes[0].to
	before, now := in.result.Names.ClaimsOn(to), after.Names.ClaimsOn(to)
	if len(now) == len(before) {
		return nil
	}
	inPolicy := slices.ContainsFunc(in.named(to, nil), func(o occurrence) bool { return o.kind == symbols.Alias })
	for _, c := range before {
		rival := slices.ContainsFunc(now, func(other *claims.Claim) bool { return other.Ref != c.Ref })
		if c.Ref == from && after.Names.Entry(from) == nil || !rival {
			continue
		}
		if c.Strength == claims.Strong || c.Fate == claims.Stands && inPolicy {
			return fmt.Errorf("step %s already answers to %s, by its %s at %s",
				syntax.Quote(c.Ref), syntax.Quote(to), c.Source, where(c.Span, r.file))
		}
	}
	return nil
}

// A spot is a string, or the key of a member.
type spot struct {
	node  *syntax.Node
	inKey bool
}

// A splice is an occurrence and its new text.
type splice struct {
	*hit
	to string
}

// An expectation is the strings and keys that a rename is meant to change.
type expectation map[spot][]splice

func (e expectation) add(h *hit, to string) {
	at := spot{h.node, h.inKey}
	if h.node != nil && !slices.ContainsFunc(e[at], func(s splice) bool { return s.from == h.from }) {
		e[at] = append(e[at], splice{h, to})
	}
}

// after returns what the text at a spot should become.
func (e expectation) after(at spot, text string) string {
	if e[at] == nil {
		return text
	}
	var out strings.Builder
	done := 0
	for _, s := range slices.SortedFunc(slices.Values(e[at]), func(a, b splice) int { return a.from - b.from }) {
		out.WriteString(text[done:s.from] + s.to)
		done = s.from + len(s.text)
	}
	return out.String() + text[done:]
}

// firstSurprise returns the first value of before that is not in after as expected, or nil.
func (e expectation) firstSurprise(before, after *syntax.Node) *syntax.Node {
	// The hash of an agent file follows its prompt.
	if before.Key == "version_hash" && e[spot{before.Parent().Get("system_prompt"), false}] != nil {
		return nil
	}
	if after == nil || before.Kind != after.Kind || e.after(spot{before, false}, before.Text) != after.Text ||
		len(before.Children) != len(after.Children) {
		return before
	}
	for i, child := range before.Children {
		key, other := e.after(spot{child, true}, child.Key), after.Children[i]
		if other.Key != key {
			other = after.Get(key)
		}
		if odd := e.firstSurprise(child, other); odd != nil {
			return odd
		}
	}
	return nil
}
