package fix

import (
	"slices"

	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/rules"
	"github.com/bpc/bpc/internal/syntax"
)

// A judge compares readers before and after one batch.
type judge struct {
	safety  safety
	resolve func(name string) string
	// hides is what each finding of the batch hides.
	hides rules.Hiding
	// byFinding finds the fix of a finding in any reader, and byEdit the one that rewrites a span.
	byFinding map[finding]*candidate
	byEdit    map[location]*candidate
	blamed    map[*candidate]bool
}

// A location is a span that is the same in every compile.
type location struct {
	file       string
	start, end int
}

type finding struct {
	rule string
	at   location
}

func (f *fixer) newJudge(batch []*candidate, to safety) *judge {
	j := &judge{
		safety: to, resolve: f.resolve, hides: rules.Hides(*batch[0].of),
		byFinding: map[finding]*candidate{}, byEdit: map[location]*candidate{}, blamed: map[*candidate]bool{},
	}
	for _, c := range batch {
		j.byFinding[finding{c.of.Rule, j.locate(c.of.Span)}] = c
		for _, e := range c.Edits {
			j.byEdit[j.locate(e.Span)] = c
		}
	}
	return j
}

func (j *judge) locate(span diag.Span) location {
	if span.File == nil {
		return location{}
	}
	return location{j.resolve(span.File.Name), span.Start, span.End}
}

func (j *judge) fixOf(d diag.Diagnostic) *candidate {
	return j.byFinding[finding{d.Rule, j.locate(d.Span)}]
}

// mendsText reports whether the batch is for text that could not be read.
func (j *judge) mendsText() bool { return j.hides >= rules.HidesText }

// accepts reports whether a reader came through the batch as the judge's safety demands.
func (j *judge) accepts(before, after Checked) bool {
	if after.Value == nil {
		return false
	}
	hid := rules.HidesNothing
	if slices.ContainsFunc(before.Diagnostics, func(d diag.Diagnostic) bool { return j.fixOf(d) != nil }) {
		hid = j.hides
	}
	if hid >= rules.HidesText {
		return true // it built no value, and could hide any error
	}
	keepsValue := j.safety == harmless || j.keepsValue(before, after)
	return keepsValue && !j.addsError(before.Diagnostics, after.Diagnostics, hid)
}

// addsError counts by rule, since a fix may move the errors that it leaves.
func (j *judge) addsError(before, after []diag.Diagnostic, hid rules.Hiding) bool {
	had := map[string]int{}
	for _, d := range before {
		if d.Severity == diag.Error && j.fixOf(d) == nil {
			had[d.Rule]++
		}
	}
	for _, d := range after {
		wasHidden := hid > rules.HidesNothing && rules.Hides(d) < rules.HidesText
		if d.Severity != diag.Error || wasHidden || j.safety == harmless && onlyDenied(d) {
			continue
		}
		had[d.Rule]--
		if had[d.Rule] < 0 {
			return true
		}
	}
	return false
}

// onlyDenied reports whether the error d is the author's choice, and not the engine's.
func onlyDenied(d diag.Diagnostic) bool {
	r := rules.Named(d.Rule)
	return r != nil && r.Standing != rules.Refused && r.Standing != rules.ServerRefused
}

// keepsValue reports whether the built value changed only at the places of the reader's own findings.
func (j *judge) keepsValue(before, after Checked) bool {
	allowed := newPlaces(j.locate)
	for _, d := range before.Diagnostics {
		if c := j.fixOf(d); c != nil && len(c.Edits) > 0 && d.Pointer != "" {
			for _, pointer := range append([]string{d.Pointer}, d.Repeats...) {
				allowed.add(syntax.Find(before.Value, pointer), c.Edits)
			}
		}
	}
	kept := true
	allowed.compare(before.Value, after.Value, func(changed *syntax.Node) {
		kept = false
		if c := j.byEdit[j.locate(changed.Span)]; c != nil {
			j.blamed[c] = true
		}
	})
	return kept
}
