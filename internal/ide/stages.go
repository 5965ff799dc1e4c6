package ide

import (
	"slices"

	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/syntax"
)

// A stageMention is the id after `B.stage` or `B.from`. Stages are gone once a
// script has run, so they are found in its tokens.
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
		}
		for in != nil && !in.takenBy("pipeline") {
			in = in.parent
		}
		all = append(all, stageMention{s.argument(i + 1), f.Span(t.Start, t.End), b.Name == "stage", in})
	}
	return all
}

// stageAt returns the stage's id under a cursor, or nil, and its occurrences in f.
func (v *View) stageAt(f *diag.File, offset int) (at *stageMention, found []Occurrence) {
	if v.formatOf(f) != syntax.Lua {
		return nil, nil
	}
	all := scanScript(f.Text).stageMentions(f)
	i := slices.IndexFunc(all, func(m stageMention) bool { return touches(m.literal, f, offset) })
	if i < 0 {
		return nil, nil
	}
	at = &all[i]
	for _, m := range all {
		if m.id == at.id && (m.pipeline == at.pipeline || m.pipeline == nil || at.pipeline == nil) {
			found = append(found, Occurrence{unquoted(m.literal), m.declares})
		}
	}
	return at, found
}

// hoverStage explains the path that a builder makes of a stage's id.
func (v *View) hoverStage(p *page, f *diag.File, offset int) diag.Span {
	at, _ := v.stageAt(f, offset)
	if at == nil {
		return diag.Span{}
	}
	p.heading("stage", at.id)
	for _, a := range v.index().accesses {
		if a.writes == at.declares && encloses(a.At.Span, at.literal) {
			v.describePath(p, &a)
			break
		}
	}
	return unquoted(at.literal)
}
