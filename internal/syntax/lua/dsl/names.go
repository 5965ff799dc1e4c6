package dsl

import (
	"fmt"

	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/syntax"
)

func (p *pipeline) checkStageIDs() {
	ids := make([]value, len(p.stages))
	for i, s := range p.stages {
		ids[i] = s.id
	}
	p.checkNames(ids, "an earlier stage of this pipeline is also named %s",
		"give it another id: `B.from`, `halted_at` and the default paths go by the id")
}

func (p *pipeline) checkLaneNames(s *stage, names []value) {
	p.checkNames(names, "an earlier lane is also named %s, so that one runs twice and this one never",
		"give each lane of "+s.name+" a name of its own, as in `{ lane = \"…\", agent = … }`")
}

// checkNames warns at each name that repeats an earlier one. The message takes the name.
func (p *pipeline) checkNames(names []value, message, help string) {
	first := make(map[string]value, len(names))
	for _, name := range names {
		text, _ := p.in.Text(name)
		p.in.Spend(5 + len(text)/16)
		earlier, repeated := first[text]
		if !repeated {
			first[text] = name
		} else if d := p.warn("dsl-duplicate-name", name.Site); d != nil {
			d.Message, d.Help = fmt.Sprintf(message, syntax.Quote(text)), help
			if earlier.Site != nil && earlier.Site.Place().Span != d.Span {
				d.Related = []diag.Related{{Span: earlier.Site.Place().Span, Message: "the first is here"}}
			}
		}
	}
}
