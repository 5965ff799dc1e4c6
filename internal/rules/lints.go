package rules

import (
	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/near"
	"github.com/bpc/bpc/internal/syntax"
)

func withLints(lints string) Example {
	return plannerExample(plainPlanner + "\nmetadata:\n  lints: {" + lints + "}")
}

// eachLint visits the entries of every `lints` map, with the agent that has the map or nil.
func (p *Pass) eachLint(visit func(blueprint.Lint, *blueprint.Agent)) {
	for _, lint := range p.Blueprint.Metadata.Lints {
		visit(lint, nil)
	}
	for _, a := range p.Blueprint.Agents {
		for _, lint := range a.Lints {
			visit(lint, a)
		}
	}
}

var unknownLintKind = &Rule{
	Name: "unknown-lint-kind", Category: Suspicious,
	Summary: "A key of a `lints` map is not a rule's name, `category:<c>` or `all`.",
	Why: "The entry sets no level. Rule names are in lower case, with hyphens. " +
		"The categories are `correctness`, `suspicious`, `style`, `contract` and `migration`.",
	Examples: func() (bad, good Example) {
		return withLints("agent_md_size: allow"), withLints("agent-md-size: allow")
	},
	Check: func(p *Pass) {
		p.eachLint(func(lint blueprint.Lint, a *blueprint.Agent) {
			if p.catalogue.knownKey(lint.Key) {
				return
			}
			f := p.ReportKey(lint.Src, "no rule is named %s, so this sets no level", syntax.Quote(lint.Key)).About(a).
				Helped("write a rule's name, `category:<c>` or `all`")
			if category, ok := CategoryOfKey("category:" + lint.Key); ok {
				f.suggestKey(lint.Src, "category:"+string(category))
			} else if meant, ok := near.Suggest(lint.Key, p.catalogue.keys()); ok {
				f.suggestKey(lint.Src, meant)
			}
		})
	},
}

var nonSuppressibleLint = &Rule{
	Name: "non-suppressible-lint", Category: Suspicious,
	Summary: "A `lints` map sets `allow` or `warn` on an error that cannot be lowered.",
	Why: "The engine refuses a Blueprint for that mistake whatever its `lints` say, " +
		"so the entry does nothing. `all` and `category:<c>` pass over such errors in silence.",
	Examples: func() (bad, good Example) {
		return withLints("duplicate-agent-name: allow"), withLints("unused-agent: allow")
	},
	Check: func(p *Pass) {
		p.eachLint(func(lint blueprint.Lint, a *blueprint.Agent) {
			r := p.catalogue.named(lint.Key)
			if r == nil || r.Standing != Refused || lint.Level == blueprint.Deny ||
				r == removedSpawnerHint || r == unresolvedAgentRef && !p.strictRefs() {
				return
			}
			p.ReportKey(lint.Src, "`%s` is an error that the engine refuses, so `%s` does nothing", r.Name, lint.Level).
				Helped("remove this entry").About(a)
		})
	},
}
