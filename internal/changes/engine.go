package changes

import (
	"fmt"
	"slices"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/report"
	"github.com/bpc/bpc/internal/syntax"
)

// uses returns a place where the Blueprint uses each feature of the engine that it needs.
func (s *side) uses() map[blueprint.Feature]*blueprint.Value {
	uses := map[blueprint.Feature]*blueprint.Value{}
	note := func(feature blueprint.Feature, at *blueprint.Value) {
		if at != nil && uses[feature] == nil {
			uses[feature] = at
		}
	}
	for _, n := range s.nodes {
		if assign, ok := n.Src.(*blueprint.Assign); ok && (assign.Let || assign.Src.Get("at").Is(syntax.String)) {
			note(blueprint.FeatureLet, assign.Src)
		}
		for _, e := range append(blueprint.Targets(n.Src), blueprint.Input(n.Src)) {
			blueprint.WalkExpr(e, func(e blueprint.Expr) bool {
				if path, ok := e.(*blueprint.PathExpr); ok && path.Path.Ctx {
					note(blueprint.FeatureCtxRoot, path.At)
				}
				return true
			})
		}
	}
	for _, agent := range s.Description.Agents.Children {
		note(blueprint.FeatureMaxConcurrency, agent.Get("max_concurrency"))
		runner, _ := s.runnerOf(agent)
		variant := runner.Get("variant")
		if variant != nil && variant.Text == "agent-block" && runner.Get("backend").Text == string(blueprint.BackendWSOperator) {
			note(blueprint.FeatureAgentBlock, variant)
			note(blueprint.FeatureNamedBlock, agent.Get("meta").Get("ctx").Get("block"))
		}
		for _, tools := range []*blueprint.Value{agent.Get("profile").Get("tools"), runner.Get("tools")} {
			if i := slices.IndexFunc(syntax.ItemTexts(tools), isRunTool); i >= 0 {
				note(blueprint.FeatureRunTools, tools.Children[i])
			}
		}
	}
	for _, template := range s.Subprocesses {
		if template.TimeoutMS != nil {
			note(blueprint.FeatureTimeout, template.Src.Get("timeout_ms"))
		}
	}
	for _, hint := range s.Hints.PerAgent {
		note(blueprint.FeatureTimeout, hint.Get("subprocess_template").Get("timeout_ms"))
	}
	return uses
}

func isRunTool(name string) bool {
	return name == "mcp__mse__mse_run_ctx" || name == "mcp__mse__mse_http"
}

// engine tells if the new version uses a feature that is newer than all that the old one did.
func (c *comparison) engine() {
	was, now := c.old.uses(), c.new.uses()
	// `let` is another spelling of `assign`, unless the old version was built for an engine that lacks it.
	if c.old.engine.Has(blueprint.FeatureLet) {
		delete(now, blueprint.FeatureLet)
	}
	features := blueprint.Features()
	for _, feature := range slices.Backward(features) {
		if now[feature] == nil {
			continue
		}
		if slices.ContainsFunc(features, func(old blueprint.Feature) bool { return was[old] != nil && old.Since().Has(feature) }) {
			return
		}
		release := feature.Since().String()
		c.tell(report.Change{
			Kind: engineRaised, Breaking: true, Subject: release, Span: syntax.Mark(now[feature]),
			Message: fmt.Sprintf("it now needs engine %s or later, for %s", release, feature.Description()),
		}, c.settingsAt(now[feature])...)
		return
	}
}
