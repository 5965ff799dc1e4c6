package compiler

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/rules"
	"github.com/bpc/bpc/internal/syntax"
)

// judge gives the readers' problems and the rules' findings their levels, and puts them in order.
func judge(doc *syntax.Document, facts *rules.Facts, findings []*rules.Finding) []diag.Diagnostic {
	// A part that was not read or resolved silences what depends on it, and a comment may be there for that.
	allKnown := true
	for _, d := range doc.Problems {
		f := &rules.Finding{Diagnostic: d, Standing: rules.Refused}
		if r := rules.Named(d.Rule); r != nil {
			f.Standing = r.Standing
		}
		allKnown = allKnown && f.Standing != rules.Refused
		findings = append(findings, f)
	}
	allKnown = allKnown && !slices.ContainsFunc(findings, func(f *rules.Finding) bool {
		return rules.Hides(f.Diagnostic) > rules.HidesNothing
	})
	ignores := readIgnores(doc)
	findings = slices.DeleteFunc(findings, ignores.silence)
	if !doc.Garbled {
		stale := ignores.stale(func(file *diag.File, r *rules.Rule) bool { return allKnown && file == doc.File && facts.Sought(r) })
		findings = append(findings, slices.DeleteFunc(stale, ignores.silence)...)
	}
	var diagnostics []diag.Diagnostic
	for _, f := range findings {
		var shown bool
		f.Severity, shown = facts.Levels.Severity(f)
		if shown {
			diagnostics = append(diagnostics, f.Diagnostic)
		}
	}
	return foldRepeats(inOrder(doc.File, diagnostics))
}

// inOrder sorts by place. A mistake reached twice, as through two aliases, is kept once, at its highest level.
func inOrder(main *diag.File, diagnostics []diag.Diagnostic) []diag.Diagnostic {
	fileKey := func(f *diag.File) string {
		if f == main {
			return ""
		}
		return f.Name
	}
	compare := func(a, b diag.Diagnostic) int {
		return cmp.Or(
			strings.Compare(fileKey(a.Span.File), fileKey(b.Span.File)),
			cmp.Compare(a.Span.Start, b.Span.Start),
			cmp.Compare(a.Span.End, b.Span.End),
			strings.Compare(a.Rule, b.Rule),
			strings.Compare(a.Message, b.Message),
		)
	}
	rank := func(d diag.Diagnostic) int {
		return slices.Index([]diag.Severity{diag.Error, diag.Warning, diag.Info}, d.Severity)
	}
	slices.SortStableFunc(diagnostics, func(a, b diag.Diagnostic) int { return cmp.Or(compare(a, b), rank(a)-rank(b)) })
	once := diagnostics[:0]
	for _, d := range diagnostics {
		if last := len(once) - 1; last >= 0 && compare(once[last], d) == 0 {
			absorb(&once[last], d)
		} else {
			once = append(once, d)
		}
	}
	return once
}

// absorb lets kept stand for a repeat of its mistake as well.
func absorb(kept *diag.Diagnostic, repeat diag.Diagnostic) {
	if repeat.Pointer != kept.Pointer {
		kept.Repeats = append(kept.Repeats, repeat.Pointer)
	}
	kept.Repeats = append(kept.Repeats, repeat.Repeats...)
}

// foldRepeats keeps one of the many findings that a script's loop can make of one expression.
// The diagnostics are in order.
func foldRepeats(diagnostics []diag.Diagnostic) []diag.Diagnostic {
	const most = 3
	folded := diagnostics[:0]
	for rest := diagnostics; len(rest) > 0; {
		first, count := rest[0], 1
		for count < len(rest) && rest[count].Span == first.Span &&
			rest[count].Rule == first.Rule && rest[count].Severity == first.Severity {
			count++
		}
		if count > most && syntax.NamedAsLua(first.Span.File.Name) {
			first.Message += fmt.Sprintf(" (and %d more like it here)", count-1)
			for _, repeat := range rest[1:count] {
				absorb(&first, repeat)
			}
			folded = append(folded, first)
		} else {
			folded = append(folded, rest[:count]...)
		}
		rest = rest[count:]
	}
	return folded
}
