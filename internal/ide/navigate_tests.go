package ide

import (
	"strings"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/simulate"
	"github.com/bpc/bpc/internal/symbols"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/testfile"
)

// mentionAt returns the name or the path under a cursor in a test file, or nil.
func (v *View) mentionAt(f *diag.File, offset int) *testfile.Mention {
	if isTest(f) {
		for _, m := range v.readTest(f).Mentions {
			if touches(m.Span(), f, offset) {
				return m
			}
		}
	}
	return nil
}

// definitionInTest leads from an extern to its calls, and from a step's `out` path to the steps.
// Other names are found as they are in the Blueprint.
func (v *View) definitionInTest(f *diag.File, offset int) (spans []diag.Span) {
	switch m := v.mentionAt(f, offset); {
	case m == nil || v.symbols().Agents.Get(m.Text) != nil:
	case m.Kind == testfile.OfExtern:
		for _, call := range v.externs() {
			if call.Is(m.Text) {
				spans = append(spans, textSpan(call.Src))
			}
		}
	case m.Kind == testfile.OfSteps && !strings.HasPrefix(m.Text, simulate.StagePrefix):
		for _, step := range v.stepNames().Steps(m.Text) {
			spans = append(spans, targetSpan(step, blueprint.Path{}))
		}
	case m.Kind == testfile.OfPath:
		for _, a := range v.places().Accesses {
			if a.Writes && a.Path.Overlaps(m.Path) {
				spans = append(spans, unquoted(syntax.Mark(a.At)))
			}
		}
	}
	return spans
}

// externs returns the `ref` of each `call_extern`.
func (v *View) externs() (refs []*blueprint.String) {
	blueprint.Walk(v.result.Blueprint.Flow, func(n blueprint.Node) bool {
		blueprint.WalkExpr(blueprint.Input(n), func(e blueprint.Expr) bool {
			if call, ok := e.(*blueprint.Extern); ok && call.Ref != nil {
				refs = append(refs, call.Ref)
			}
			return true
		})
		return true
	})
	return refs
}

// testLinks returns the link from a test file's `blueprint` key.
func (v *View) testLinks(f *diag.File) []Link {
	if named := v.readTest(f).Blueprint; named != nil {
		return []Link{{textSpan(named), v.result.File}}
	}
	return nil
}

// testOutline lists the cases and the proofs of a test file.
func (v *View) testOutline(f *diag.File) (sections []Symbol) {
	root := v.readTest(f).Root
	for _, list := range root.Children {
		if list.Key != "cases" && list.Key != "proofs" || list.Kind != syntax.Array || syntax.Shared(list) {
			continue
		}
		section := Symbol{Name: list.Key, Kind: SymbolSection, Span: withKey(list), Selection: unquoted(list.KeySpan)}
		for _, item := range list.Children {
			if named := item.Get("name"); named.Is(syntax.String) && !syntax.Shared(named) {
				section.Children = append(section.Children,
					Symbol{Name: oneLine(named.Text), Kind: SymbolDeclaration, Span: item.Span, Selection: textSpan(named)})
			}
		}
		sections = append(sections, section)
	}
	return sections
}

// hoverInTest explains a path in a test file.
func (v *View) hoverInTest(p *page, f *diag.File, offset int) diag.Span {
	m := v.mentionAt(f, offset)
	if m == nil || v.symbols().Agents.Get(m.Text) != nil {
		return diag.Span{}
	}
	path, err := blueprint.ParsePath(m.Text)
	if err != nil {
		return diag.Span{}
	}
	p.heading("path", path.String())
	var writers []string
	for _, a := range v.places().Accesses {
		if a.Writes && a.Path.Overlaps(path) {
			writers = append(writers, nodeCalled(a.Node)+" ("+p.where(textSpan(a.At))+")")
		}
	}
	if len(writers) == 0 {
		p.add("The flow does not write it.")
	} else {
		p.add("Written by %s.", sentenceOf(writers))
	}
	v.describeDeclared(p, symbols.Place{Keys: path.Keys})
	return m.Span()
}
