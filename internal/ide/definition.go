package ide

import (
	"slices"

	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/symbols"
	"github.com/bpc/bpc/internal/syntax"
)

// Definition returns where the thing under the cursor comes from: a name's declaration, the writers
// of a path or its key in a schema, a verdict's contract, or the start of a referenced file.
func (v *View) Definition(f *diag.File, offset int) []diag.Span {
	var spans []diag.Span
	for _, r := range v.readersOf(f) {
		spans = append(spans, r.recovered().definition(f, offset)...)
	}
	spans = slices.DeleteFunc(spans, func(s diag.Span) bool { return s.File == nil })
	return firstOfEach(spans, placeOf)
}

func (v *View) definition(f *diag.File, offset int) []diag.Span {
	for _, link := range v.Links(f) {
		if touches(link.Span, f, offset) {
			return []diag.Span{link.Target.Span(0, 0)}
		}
	}
	if spans := v.definitionInTest(f, offset); len(spans) > 0 {
		return spans
	}
	accesses := v.accessesAt(f, offset)
	if len(accesses) > 0 {
		offset = keyNear(accesses[0], offset)
	}
	found := v.under(f, offset)
	if len(found) == 0 {
		return v.sources(accesses)
	}
	if at := found[0]; at.isName() {
		return []diag.Span{nameSpan(at.kind, v.symbols().Declaration(symbols.Name{Kind: at.kind, Text: at.text}))}
	}
	group := v.survey(f, true).gatherAt(found[0])
	if declared := definitions(group, func(h *hit) bool { return h.inSchema }); len(declared) > 0 && !v.overwritten(accesses) {
		return declared
	}
	if len(accesses) > 0 {
		return v.sources(accesses)
	}
	if declared := definitions(group, func(h *hit) bool { return h.kind != keyKind }); len(declared) > 0 {
		return declared
	}
	return definitions(group, func(h *hit) bool { return !isTest(h.span.File) })
}

// definitions returns the occurrences of a group that define its name and pass a test, in order.
func definitions(group []*hit, test func(*hit) bool) (spans []diag.Span) {
	for _, h := range group {
		if h.defines && h.span.File != nil && test(h) {
			spans = append(spans, h.span)
		}
	}
	slices.SortFunc(spans, compareSpans)
	return spans
}

// nameSpan returns the name in the string that declares it, which may be nil.
func nameSpan(kind symbols.Kind, declaration *syntax.Node) diag.Span {
	if declaration == nil {
		return diag.Span{}
	}
	if keys := keyRanges(declaration.Text); kind == symbols.Alias && len(keys) > 0 {
		return syntax.Within(declaration, keys[0].Start, keys[0].End)
	}
	return textSpan(declaration)
}
