package suite

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/fix"
	"github.com/bpc/bpc/internal/simulate"
	"github.com/bpc/bpc/internal/source"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/syntax/edit"
	"github.com/bpc/bpc/internal/testfile"
	"github.com/bpc/bpc/internal/types"
)

// mostWritten bounds the calls that one expectation is given, since nobody would read more.
const mostWritten = 1000

// updateCases rewrites the expectations that the runs do not meet, and reports whether f is now another text.
//
// It gives new values only. Whether a run fails, and whether a path is set, is the very claim of a case, and
// stays for the author to change. So does a value in a `$file` or behind an alias, which others may share.
func (s *subject) updateCases(ctx context.Context, f *file) bool {
	var u updater
	defaults := f.Defaults.Playable()
	for _, c := range f.Cases {
		u.judge = &judge{
			Case: c, Result: s.simulator.Play(ctx, s.runOf(c, defaults), simulate.Options{NoTrace: true}), names: s.simulator.Names(),
		}
		u.update()
	}
	if len(u.edits) == 0 {
		return false
	}
	slices.SortStableFunc(u.edits, func(a, b diag.Edit) int { return cmp.Compare(a.Span.Start, b.Span.Start) })
	after := source.Encode(fix.Apply(f.File.File.Text, u.edits), f.File.File.BOM)
	updated := testfile.Read(f.report.Name, after, f.files)
	if len(updated.Problems) > 0 || len(updated.Cases) != len(f.Cases) {
		return false // as past a limit on its size; the cases then fail as they stand
	}
	f.updates = append(f.updates, Update{Owner: f.report.Name, Path: f.report.Name, Before: f.source, After: after})
	f.File, f.source = updated, after
	return true
}

// An updater gathers edits, one case at a time.
type updater struct {
	*judge
	edits []diag.Edit
}

func (u *updater) keep(edits []diag.Edit, ok bool) {
	if ok {
		u.edits = append(u.edits, edits...)
	}
}

func (u *updater) replace(written, value *syntax.Node) {
	fromFile := false
	syntax.Walk(written, func(n *syntax.Node) bool {
		fromFile = fromFile || n.Get(simulate.FileKey) != nil
		return n.Get(simulate.ValueKey) == nil
	})
	if !fromFile {
		u.keep(edit.Replace(written, simulate.Draft(written.Key, value)))
	}
}

func (u *updater) update() {
	expect, failed := u.Expect, u.Failure != nil
	if failed && u.Failure.Aborted() || failed != (expect.Fails != nil) || u.refusedAnswer() {
		return
	}
	if expect.Src == nil || len(expect.Src.Children) == 0 {
		if len(u.Order) <= mostWritten {
			u.keep(edit.Set(u.Src, []string{"expect"}, simulate.Draft("order", u.order())))
		}
		return
	}
	if !u.rightEnd() {
		u.updateFails()
	}
	for _, want := range expect.Ctx {
		if got := u.at(want.Path); got != nil && !got.Equal(simulate.ValueOf(want.Value)) {
			u.replace(want.Path.Node, simulate.Escaped(got.Tree()))
		}
	}
	for _, want := range expect.Calls {
		if got := len(u.callsOf(want.Steps)); got != want.N {
			u.replace(want.Src, &syntax.Node{Kind: syntax.Number, Text: strconv.Itoa(got)})
		}
	}
	u.failures = nil
	u.checkOrder()
	if u.failures != nil && len(u.Order) <= mostWritten {
		u.replace(expect.Src.Get("order"), u.order())
	}
	for _, entry := range expect.Inputs {
		if _, wrong := u.wrongInput(entry); wrong {
			u.updateInputs(entry)
		}
	}
}

func (u *updater) updateFails() {
	want := u.Expect.Fails
	u.replace(cmp.Or(want.Src.Get("kind"), want.Src), types.StringValue(string(u.Failure.Kind)))
	if step, ok := u.Failure.Node.(*blueprint.Step); ok && want.At != nil && !u.failsAt(want.At.Text) {
		u.replace(want.At.Node, types.StringValue(spelledLike(want.At.Text, step)))
	}
}

// order names the calls that were made, as the author named those that were expected.
func (u *updater) order() *syntax.Node {
	list, like := &syntax.Node{Kind: syntax.Array}, ""
	for i, call := range u.Order {
		if i < len(u.Expect.Order) {
			like = u.Expect.Order[i].Text
		}
		name := like
		if !u.names.Has(call.Step, like) {
			name = spelledLike(like, call.Step)
		}
		list.Children = append(list.Children, types.StringValue(name))
	}
	return list
}

func (u *updater) updateInputs(entry testfile.Entry[*syntax.Node]) {
	calls := u.callsOf(entry.Name)
	if len(calls) > mostWritten {
		return
	}
	list := &syntax.Node{Kind: syntax.Array}
	for _, call := range calls {
		list.Children = append(list.Children, simulate.Escaped(call.Input.Tree()))
	}
	differs := func(call simulate.Call) bool { return !call.Input.Equal(calls[0].Input) }
	if forEveryCall(entry) && len(calls) > 0 && calls[0].Input.Kind != syntax.Array && !slices.ContainsFunc(calls, differs) {
		list = list.Children[0]
	}
	u.replace(entry.Name.Node, list)
}
