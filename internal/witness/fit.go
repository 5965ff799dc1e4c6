package witness

import (
	"cmp"
	"slices"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/contract"
	"github.com/bpc/bpc/internal/simulate"
	"github.com/bpc/bpc/internal/syntax"
)

// fits reports whether the launch and the answers of a run that was made up keep to their schemas.
// The analysis knows only some keywords, so a model may break the others.
func (f *Finder) fits(run *simulate.Run, result *simulate.Result) bool {
	if f.Launch == nil && !f.meets(f.Blueprint.LaunchSchema, cmp.Or(run.Launch, &syntax.Node{Kind: syntax.Object})) {
		return false
	}
	if f.agents == nil {
		f.agents = f.Blueprint.AgentsByName()
	}
	checked := map[*simulate.Value]bool{}
	for _, call := range result.Order {
		agent, body := f.agents[call.Step.Ref.Text], call.Output
		isMadeUp := body != nil && call.Answer.Value != nil && call.Answer.Outcome == simulate.Gives
		if agent == nil || !agent.OutputSchema.Usable() || !isMadeUp || checked[body] {
			continue
		}
		checked[body] = true
		if agent.Verdict != nil {
			body = body.Get(blueprint.OutKey)
		}
		if body != nil && f.Blueprint.SubmitFormatOf(agent) != blueprint.SubmitText && !f.meets(agent.OutputSchema, body.Tree()) {
			return false
		}
	}
	return true
}

// meets reports whether a value fits a schema. A keyword that no made-up value meets, such as
// an intricate `pattern`, is passed over: otherwise it would keep every warning from being shown.
func (f *Finder) meets(schema *blueprint.Schema, value *syntax.Node) bool {
	mismatches, _ := schema.Validate(value) // one that is too costly to validate is taken to fit
	if len(mismatches) == 0 {
		return true
	}
	if f.unmet == nil {
		f.unmet = map[*blueprint.Schema]map[*syntax.Node]bool{}
	}
	if f.unmet[schema] == nil {
		f.unmet[schema] = map[*syntax.Node]bool{}
		if sample := schema.Type().Sample("value"); sample != nil {
			usual, _ := schema.Validate(sample)
			for _, m := range usual {
				f.unmet[schema][m.Keyword] = true
			}
		}
	}
	return !slices.ContainsFunc(mismatches, func(m contract.Mismatch) bool { return !f.unmet[schema][m.Keyword] })
}
