package compiler

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/rules"
	"github.com/bpc/bpc/internal/syntax"
)

// judge gives the readers' problems and the rules' findings their levels, and puts them in order.
func judge(doc *syntax.Document, _ *blueprint.Blueprint, findings []*rules.Finding, _ []Levels) []diag.Diagnostic {
	for _, d := range doc.Problems {
		f := &rules.Finding{Diagnostic: d, Standing: rules.Refused}
		if r := rules.Named(d.Rule); r != nil {
			f.Standing = r.Standing
		}
		findings = append(findings, f)
	}
	var diagnostics []diag.Diagnostic
	for _, f := range findings {
		switch f.Standing {
		case rules.Refused, rules.ServerRefused:
			f.Severity = diag.Error
		case rules.Advice:
			f.Severity = diag.Warning
		default:
			continue
		}
		diagnostics = append(diagnostics, f.Diagnostic)
	}
	return inOrder(doc.File, diagnostics)
}

// inOrder sorts by place. A mistake reached twice, as through two aliases, is kept once.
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
	slices.SortStableFunc(diagnostics, compare)
	return slices.CompactFunc(diagnostics, func(a, b diag.Diagnostic) bool { return compare(a, b) == 0 })
}
