package ide

import (
	"strings"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/simulate"
	"github.com/bpc/bpc/internal/symbols"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/testfile"
)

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
