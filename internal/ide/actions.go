package ide

import (
	"slices"
	"sync"

	"github.com/aymanbagabas/go-udiff"

	"github.com/bpc/bpc/diag"
)

// An Action is a change that an editor offers.
type Action struct {
	Title string
	// Preferred marks the fix to apply when the author asks for just one.
	Preferred bool
	// Diagnostic is the one of the result's that the action answers; nil for FixAll.
	Diagnostic *diag.Diagnostic
	// Edits do not overlap, and may be in several files.
	Edits []diag.Edit
	// Creates is a file that must be made, empty, before the edits are applied; or nil.
	Creates *diag.File
}

// Actions returns the quick fixes for the diagnostics that touch a span: their own
// fixes, then ways to declare what is missing, to keep a witness, and to silence them.
func (v *View) Actions(span diag.Span) []Action {
	const mostAnswered = 20
	var fixes, declarations, cases, silencers []Action
	seen := 0
	fixesOf := v.reviewedFixes()
	for i := range v.result.Diagnostics {
		d := &v.result.Diagnostics[i]
		if !meets(d.Span, span) {
			continue
		}
		fixes = append(fixes, asActions(d, fixesOf(i))...)
		// These cost a look at the whole file, and a menu has no use for hundreds of them.
		seen++
		if seen <= mostAnswered {
			declarations = appendNew(declarations, d, v.declareAgent(d))
			cases = appendNew(cases, d, v.addWitness(d))
			silencers = appendNew(silencers, d, v.silence(d))
		}
	}
	return slices.DeleteFunc(slices.Concat(fixes, declarations, cases, silencers), v.forbidden)
}

// Fixes returns the fixes for a span of a file whose diagnostics are no Blueprint's, such as bpc.yaml.
func Fixes(diagnostics []diag.Diagnostic, span diag.Span) (actions []Action) {
	for _, d := range diagnostics {
		if meets(d.Span, span) {
			actions = append(actions, asActions(&d, d.Fixes)...)
		}
	}
	return actions
}

func asActions(d *diag.Diagnostic, fixes []diag.Fix) (actions []Action) {
	for i, f := range fixes {
		if len(f.Edits) > 0 {
			actions = append(actions, Action{Title: f.Title, Preferred: i == 0, Diagnostic: d, Edits: f.Edits})
		}
	}
	return actions
}

// reviewedFixes returns the fixes of each diagnostic that may be offered. A review compiles again, so it waits until one is wanted.
func (v *View) reviewedFixes() func(diagnostic int) []diag.Fix {
	if v.host.Review == nil {
		return func(i int) []diag.Fix { return v.result.Diagnostics[i].Fixes }
	}
	review := sync.OnceValue(v.host.Review)
	return func(i int) []diag.Fix {
		if len(v.result.Diagnostics[i].Fixes) == 0 || i >= len(review()) {
			return nil
		}
		return review()[i].Fixes
	}
}

func (v *View) forbidden(a Action) bool {
	return v.host.Writable != nil && slices.ContainsFunc(a.Edits, func(e diag.Edit) bool {
		return v.host.Writable(e.Span.File.Name) != nil
	})
}

func appendNew(actions []Action, d *diag.Diagnostic, a *Action) []Action {
	if a == nil || slices.ContainsFunc(actions, func(b Action) bool { return slices.Equal(a.Edits, b.Edits) }) {
		return actions
	}
	a.Diagnostic = d
	return append(actions, *a)
}

// FixAll returns the action that applies every safe fix in f, or nil if there is
// none. It compiles again, so ask only when the editor wants it.
func (v *View) FixAll(f *diag.File) *Action {
	if v.host.Fixed == nil {
		return nil
	}
	text, changed := v.host.Fixed(f.Name)
	if !changed || text == f.Text {
		return nil
	}
	all := &Action{Title: "apply every safe fix"}
	for _, e := range udiff.Lines(f.Text, text) {
		all.Edits = append(all.Edits, diag.Edit{Span: f.Span(e.Start, e.End), NewText: e.New})
	}
	return all
}
