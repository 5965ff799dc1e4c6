package ide

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/simulate"
	"github.com/bpc/bpc/internal/symbols"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/testfile"
)

func isTest(f *diag.File) bool { return testfile.IsName(f.Name) }

// readTest reads a test file of the Blueprint, with the files that it includes.
func (v *View) readTest(f *diag.File) *testfile.File {
	return testfile.Read(f.Name, []byte(f.Text), hostFiles{v.host})
}

// hostFiles is a Host as a source.FS.
type hostFiles struct{ Host }

func (h hostFiles) ReadFile(path string, _ int) ([]byte, error) {
	if h.Read != nil {
		if f := h.Read(path); f != nil {
			return []byte(f.Text), nil
		}
	}
	return nil, fs.ErrNotExist
}

func (hostFiles) RealPath(path string) (string, error) { return filepath.Abs(path) }

func (s *search) inTests(t *testfile.File) {
	for _, m := range t.Mentions {
		s.inTestMention(m)
	}
	s.testValues(t.Root, func(value *syntax.Node, at symbols.Place) { s.inValue(value, at, false) })
	launches := []*syntax.Node{t.Defaults.Launch}
	for _, c := range t.Cases {
		launches = append(launches, c.Run.Launch)
	}
	for _, p := range t.Proofs {
		launches = append(launches, p.Launch)
		for _, literal := range symbols.Compared(p.Holds, nil) {
			s.inCondition(p.Src.Get("holds"), literal)
		}
	}
	for _, launch := range launches {
		if launch != nil && launch.Span.File != t.File {
			s.inValue(launch, symbols.Place{}, false)
		}
	}
}

func (s *search) inTestMention(m *testfile.Mention) {
	part := func(kind symbols.Kind, from, to int) occurrence {
		if m.InKey {
			return inKey(kind, m.Node, m.From+from, m.From+to)
		}
		return inString(kind, m.Node, m.From+from, m.From+to)
	}
	path, err := blueprint.ParsePath(m.Text)
	switch id, isStage := strings.CutPrefix(m.Text, simulate.StagePrefix); {
	case m.Kind == testfile.OfExtern:
	case m.Kind != testfile.OfPath && (s.symbols().Agents.Get(m.Text) != nil || err != nil && !isStage):
		s.add(part(symbols.Agent, 0, len(m.Text)).standingFor(symbol{kind: symbols.Agent}))
	case isStage:
		s.add(part(stageKind, len(simulate.StagePrefix), len(m.Text)).standingFor(s.stageSymbols(id)...))
	default:
		for n, key := range keyRanges(m.Text) {
			s.add(part(keyKind, key.Start, key.End).at(symbols.Place{Keys: path.Keys[:n+1]}))
		}
	}
}

// inCondition adds a string that the text of a `holds` compares with a path.
func (s *search) inCondition(holds *syntax.Node, literal symbols.Literal) {
	text := literal.Value.Text
	for from := 1; literal.Value.Kind == syntax.String && text != "" && from < len(holds.Text); from++ {
		if strings.HasPrefix(holds.Text[from:], text) && syntax.Within(holds, from-1, from).Start == literal.Value.Span.Start {
			s.add(inString(valueKind, holds, from, from+len(text)).at(literal.Place))
			return
		}
	}
}

// testValues calls visit on each value in a test file that stands for a part of a run: a launch,
// an answer, or an expected value or input. It goes by the tree, which may be half typed.
func (v *View) testValues(root *syntax.Node, visit func(*syntax.Node, symbols.Place)) {
	give := func(value *syntax.Node, at symbols.Place) {
		if value != nil {
			visit(unwrapped(value), at)
		}
	}
	perCall := func(section *syntax.Node, placeOf func(*blueprint.Step, *syntax.Node) (symbols.Place, bool)) {
		for _, entry := range childrenOf(section) {
			for _, step := range v.stepNames().Steps(entry.Key) {
				for _, value := range oneOrMany(entry) {
					if at, ok := placeOf(step, unwrapped(value)); ok {
						give(value, at)
					}
				}
			}
		}
	}
	for _, run := range slices.Concat([]*syntax.Node{root.Get("defaults")}, childrenOf(root.Get("cases")), childrenOf(root.Get("proofs"))) {
		give(run.Get("launch"), symbols.Place{})
		perCall(run.Get("answers"), v.answerPlace)
		perCall(run.Get("expect").Get("inputs"), func(step *blueprint.Step, _ *syntax.Node) (symbols.Place, bool) {
			return symbols.Place{Root: step.Src}, true
		})
		for _, entry := range childrenOf(run.Get("expect").Get("ctx")) {
			if path, err := blueprint.ParsePath(entry.Key); err == nil {
				give(entry, symbols.Place{Keys: path.Keys})
			}
		}
	}
}

// unwrapped returns the value that a `$skip` or a `$value` holds, or else n.
func unwrapped(n *syntax.Node) *syntax.Node {
	for _, key := range []string{simulate.SkipKey, simulate.ValueKey} {
		if inner := n.Get(key); inner != nil {
			n = inner
		}
	}
	return n
}

// answerPlace returns what an answer to a step stands for: a verdict, the whole output, or its body.
func (v *View) answerPlace(step *blueprint.Step, answer *syntax.Node) (symbols.Place, bool) {
	a := v.symbols().Agents.Get(step.Ref.String())
	out, writes := step.Out.(*blueprint.PathExpr)
	switch {
	case a == nil:
		return symbols.Place{}, false
	case writes && answer.Get(blueprint.PartsKey) != nil:
		return symbols.Place{Keys: out.Path.Keys}, true
	case a.Verdict != nil && answer.Kind != syntax.Object:
		return symbols.Place{Root: a.Verdict.Src}, true
	}
	return symbols.Place{Root: a.Src}, true
}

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
				section.Children = append(section.Children, Symbol{Name: oneLine(named.Text), Kind: SymbolDeclaration, Span: item.Span, Selection: textSpan(named)})
			}
		}
		sections = append(sections, section)
	}
	return sections
}
