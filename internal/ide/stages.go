package ide

import (
	"slices"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/syntax"
)

// A stageMention is the id after `B.stage` or `B.from`. The tree keeps no `B.from`, so these are found in the tokens.
type stageMention struct {
	id       string
	literal  diag.Span
	declares bool
	// pipeline is the one that it is written in, or nil.
	pipeline *frame
}

func (s *script) stageMentions(f *diag.File) (all []stageMention) {
	for i := range s.tokens {
		b := s.builderAt(i)
		if b == nil || b.Name != "stage" && b.Name != "from" || s.argument(i+1) == "" {
			continue
		}
		t, in := s.tokens[i+1], s.frames[i]
		if t.Text == "(" {
			t = s.tokens[i+2]
			if s.text(i+3) != ")" {
				continue // the string is only the start of the id
			}
		}
		for in != nil && !in.takenBy("pipeline") {
			in = in.parent
		}
		all = append(all, stageMention{s.argument(i + 1), f.Span(t.Start, t.End), b.Name == "stage", in})
	}
	return all
}

// stageOf returns the stage whose own step or fanout n is, or nil.
func stageOf(n blueprint.Node) *syntax.Stage {
	_, isSeq := n.(*blueprint.Seq)
	if maker := syntax.MakerOf(n.Source()); maker.Is(syntax.OptionNone) && !isSeq {
		return maker.Stage
	}
	return nil
}

// findStages returns the step or the fanout of each stage, by its id. A retried step is there twice.
func (v *View) findStages() map[string][]blueprint.Node {
	stages := map[string][]blueprint.Node{}
	blueprint.Walk(v.result.Blueprint.Flow, func(n blueprint.Node) bool {
		if stage := stageOf(n); stage != nil {
			stages[stage.ID] = append(stages[stage.ID], n)
		}
		return true
	})
	return stages
}

func stageSymbol(id diag.Span) symbol { return symbol{kind: stageKind, stage: placeOf(id)} }

// stageSymbols stands for every stage with an id.
func (v *View) stageSymbols(id string) (all []symbol) {
	for _, n := range v.stages()[id] {
		all = append(all, stageSymbol(stageOf(n).IDSpan))
	}
	return all
}

func stageID(id string, literal diag.Span, declares bool) occurrence {
	return occurrence{
		kind: stageKind, text: id, span: unquoted(literal), spelt: true, literal: literal, format: syntax.Lua, defines: declares,
	}
}

func (s *search) inStages() {
	if s.formatOf(s.result.File) != syntax.Lua {
		return
	}
	files := []*diag.File{s.result.File}
	for _, a := range s.places().Accesses {
		files = append(files, a.At.Span.File)
	}
	if s.file != nil {
		files = []*diag.File{s.file}
	}
	for _, f := range firstOfEach(files, func(f *diag.File) string { return f.Name }) {
		if s.formatOf(f) == syntax.Lua {
			s.inStageMentions(scanScript(f.Text).stageMentions(f))
		}
	}
	// A helper may pass its argument on to `B.stage`.
	for _, a := range s.places().Accesses {
		stage := stageOf(a.Node)
		if stage != nil && a.Writes && unquoted(stage.IDSpan).Text() == stage.ID && unquoted(stage.IDSpan) != stage.IDSpan {
			s.add(stageID(stage.ID, stage.IDSpan, true).standingFor(stageSymbol(stage.IDSpan)))
		}
	}
}

func (s *search) inStageMentions(all []stageMention) {
	declared := slices.DeleteFunc(slices.Clone(all), func(m stageMention) bool { return !m.declares || s.file == nil && m.id != s.text })
	for _, m := range all {
		if !s.mayHold(m.id, m.literal) {
			continue
		}
		var meant []symbol
		for _, d := range declared {
			if d.id == m.id && (d == m || !m.declares && (d.pipeline == m.pipeline || d.pipeline == nil || m.pipeline == nil)) {
				meant = append(meant, stageSymbol(d.literal))
			}
		}
		if meant == nil {
			meant = s.stageSymbols(m.id)
		}
		s.add(stageID(m.id, m.literal, m.declares).standingFor(meant...))
	}
}
