package ide

import (
	"slices"

	"github.com/aymanbagabas/go-udiff"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/fix"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/syntax/edit"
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
// fixes, then ways to declare what is missing, then ways to silence them.
func (v *View) Actions(span diag.Span) []Action {
	const mostAnswered = 20
	var fixes, declarations, silencers []Action
	seen := 0
	for i := range v.result.Diagnostics {
		d := &v.result.Diagnostics[i]
		if !sameFile(d.Span.File, span.File) || d.Span.End < span.Start || span.End < d.Span.Start {
			continue
		}
		for n, f := range d.Fixes {
			if len(f.Edits) > 0 {
				fixes = append(fixes, Action{Title: f.Title, Preferred: n == 0, Diagnostic: d, Edits: f.Edits})
			}
		}
		// These cost a look at the whole file, and a menu has no use for hundreds of them.
		if seen++; seen <= mostAnswered {
			declarations = appendNew(declarations, d, v.declareAgent(d))
			silencers = appendNew(silencers, d, v.silence(d))
		}
	}
	return slices.Concat(fixes, declarations, silencers)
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
	const mostRounds = 10 // a fix may uncover another
	text, result := f.Text, v.result
	for round := 0; round < mostRounds && result != nil; round++ {
		own := slices.DeleteFunc(slices.Clone(result.Diagnostics), func(d diag.Diagnostic) bool {
			best, ok := fix.Best(d, false)
			return !ok || slices.ContainsFunc(best.Edits, func(e diag.Edit) bool { return !sameFile(e.Span.File, f) })
		})
		plan, before := fix.NewPlan(own, false), text
		for read := range plan.Edits {
			text = plan.Text(read)
		}
		if text == before || v.host.Recompile == nil {
			break
		}
		next := v.host.Recompile(map[string]string{f.Name: text})
		if next != nil && fix.Breaks(result, next) {
			text = before
			break
		}
		result = next
	}
	if text == f.Text {
		return nil
	}
	all := &Action{Title: "apply every safe fix"}
	for _, e := range udiff.Lines(f.Text, text) {
		all.Edits = append(all.Edits, diag.Edit{Span: f.Span(e.Start, e.End), NewText: e.New})
	}
	return all
}

func (v *View) declareAgent(d *diag.Diagnostic) *Action {
	if d.Rule != "unresolved-agent-ref" && d.Rule != "unresolved-audit-agent" {
		return nil
	}
	missing := syntax.Find(v.result.Value, d.Pointer)
	if !missing.Is(syntax.String) {
		return nil
	}
	edits, ok := edit.Append(v.result.Value, []string{"agents"}, v.newAgent(missing.Text))
	if !ok {
		return nil
	}
	return &Action{Title: "declare the agent " + syntax.Quote(missing.Text), Edits: edits}
}

// newAgent drafts an agent that the engine accepts: one for the Blueprint's first
// operator if there is a runner for it, else a function of the host.
func (v *View) newAgent(text string) edit.Draft {
	b := v.result.Blueprint
	runner := slices.IndexFunc(b.Runners, func(r *blueprint.NamedRunner) bool {
		return r.Name != nil && r.Runner != nil && (r.Runner.Backend == blueprint.BackendWSOperator || r.Runner.Backend == blueprint.BackendWSClaudeCode)
	})
	if runner < 0 || len(b.Operators) == 0 || b.Operators[0].Name == nil {
		return edit.Object("", edit.Str("name", text), edit.Str("kind", "rust_fn"), edit.Object("spec", edit.Str("fn_id", text)).Inlined())
	}
	agent := edit.Object("", edit.Str("name", text), edit.Str("kind", "operator"), edit.Object("spec", edit.Str("operator_ref", b.Operators[0].Name.Text)).Inlined())
	if name := b.Runners[runner].Name.Text; !b.DefaultRunner.Is(name) {
		agent.Items = append(agent.Items, edit.Str("runner_ref", name))
	}
	return agent
}
