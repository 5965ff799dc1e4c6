package rules

import (
	"iter"
	"slices"
	"strings"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/syntax"
)

// partLiterals yields the strings that paths ending in `.parts.verdict` are compared
// with: in skip lists, or else by `eq` and `ne`.
func (v *verdictUses) partLiterals(inList bool) iter.Seq2[*comparison, *syntax.Node] {
	return func(yield func(*comparison, *syntax.Node) bool) {
		for i := range v.comparisons {
			c := &v.comparisons[i]
			if c.inList != inList || !strings.HasSuffix(c.printed, blueprint.VerdictSuffix) {
				continue
			}
			for _, literal := range c.literals {
				if literal.Kind == syntax.String && !yield(c, literal) {
					return
				}
			}
		}
	}
}

// refusedAlready reports whether the engine's own checks of a contract cover the literal.
func (c *comparison) refusedAlready(literal *syntax.Node) bool {
	return c.contract != nil && (c.channel != c.contract.Channel || !c.contract.declares(literal.Text))
}

func verdictIn(values string) string {
	return "op: in\nneedle: {op: path, at: $.review.parts.verdict}\nhaystack: {op: lit, value: [" + values + "]}"
}

var skippingReview = reviewExample("PASS, BLOCKED, SKIP", verdictIn("SKIP"), verdictIs("BLOCKED"))

const skipOnMissingName = "skip-on-missing-for-skip-like-verdict-value"

var skipOnMissing = &Rule{
	Name: skipOnMissingName, Category: Suspicious,
	Summary: "An agent may answer `SKIP`, `NOT_APPLICABLE` or `N/A`, and no skip list has that value.",
	Why: "Such a verdict says that the next work is not needed, yet nothing skips it. A skip list is the literal list of an " +
		"`in` on a path that ends in `.parts.verdict`; a Lua stage's `skip_on` makes one.",
	Examples: func() (bad, good Example) {
		return reviewExample("PASS, BLOCKED, SKIP", verdictIs("BLOCKED"), verdictIs("PASS")), skippingReview
	},
	Check: func(p *Pass) {
		for _, c := range p.verdicts.contracts {
			for _, value := range c.Values {
				if !p.wantsSkipList(value.Text, c.agent) || c.excused || c.doubted ||
					p.lostNodes.mayName(value.Text) || p.verdicts.lostTests.mayName(value.Text) {
					continue
				}
				f := p.Report(value.Src, "%s may answer %s, which no skip list has", agentCalled(c.agent), syntax.Quote(value.Text)).
					About(c.agent).
					Helped("guard the work to skip with an `in` of the step's `.parts.verdict` and a list that has it")
				if c.Channel == blueprint.ChannelBody {
					f.Helped("a skip list reads `.parts.verdict`, so it needs the channel `part`; " +
						"if the flow skips in another way, allow this rule")
				} else if syntax.FormatOf(value.Src) == syntax.Lua {
					f.Helped("add it to `skip_on` of the stage that should be skipped")
				}
			}
		}
	},
}

// wantsSkipList reports whether value means "skip" and is in no skip list, and the author wants to hear of that.
func (p *Pass) wantsSkipList(value string, a *blueprint.Agent) bool {
	isValue := func(word string) bool { return strings.EqualFold(value, word) }
	return slices.ContainsFunc([]string{"SKIP", "NOT_APPLICABLE", "N/A"}, isValue) &&
		!p.verdicts.skipped[value] && p.Levels.of(p.catalogue.named(skipOnMissingName), a) != blueprint.Allow
}

var skipOnUnmatched = &Rule{
	Name: "skip-on-declared-but-no-matching-verdict-value", Category: Suspicious,
	Summary: "A skip list has a string that no agent declares as a verdict.",
	Why: "No contract lets an agent answer that string, so the skip never happens. " +
		"Correct the spelling, or declare the value in the agent's `verdict.values`.",
	Examples: func() (bad, good Example) {
		return reviewExample("PASS, BLOCKED", strings.Replace(verdictIn("SKIP"), "review", "earlier", 1), verdictIs("BLOCKED")),
			skippingReview
	},
	Check: func(p *Pass) {
		if len(p.verdicts.skipped) == 0 || p.agents.Incomplete {
			return
		}
		declared := map[string]bool{}
		for _, a := range p.Blueprint.Agents {
			if a.Unknown("verdict") || a.Verdict != nil && a.Verdict.Unknown("values") {
				return
			}
			if a.Verdict != nil {
				for _, value := range a.Verdict.Values {
					declared[value.Text] = true
				}
			}
		}
		for c, literal := range p.verdicts.partLiterals(true) {
			if !declared[literal.Text] && !c.refusedAlready(literal) {
				p.Report(literal, "no agent declares the verdict %s, which this list skips on", syntax.Quote(literal.Text)).
					Helped("add it to the `verdict.values` of the agent that answers it, or remove it here").About(c.agent())
			}
		}
	},
}

func (c *comparison) agent() *blueprint.Agent {
	if c.writer == nil {
		return nil
	}
	return c.writer.Agent
}

var skipOnConflict = &Rule{
	Name: "skip-on-pattern-conflicts-with-halt-on", Category: Suspicious,
	Summary: "One verdict is both in a skip list and tested by a gate.",
	Why: "A verdict in a skip list means \"go on without this work\", and one tested with `eq` or `ne`, as a Lua pipeline's " +
		"`halt_on` is, means \"stop\". Whichever test comes first decides. Give each meaning a value of its own.",
	Examples: func() (bad, good Example) {
		return skippingReview.with("value: [SKIP]", "value: [SKIP, BLOCKED]"), skippingReview
	},
	Check: func(p *Pass) {
		gates := map[string]*syntax.Node{}
		for c, literal := range p.verdicts.partLiterals(false) {
			if p.verdicts.skipped[literal.Text] && gates[literal.Text] == nil && !c.refusedAlready(literal) {
				gates[literal.Text] = literal
			}
		}
		for c, literal := range p.verdicts.partLiterals(true) {
			if gate := gates[literal.Text]; gate != nil && !c.refusedAlready(literal) {
				p.Report(literal, "the verdict %s is skipped on here, and also tested by a gate", syntax.Quote(literal.Text)).
					Relate(gate, "%s tests for it", conditionCalled(gate)).About(c.agent()).
					Helped("remove it from one of the two")
			}
		}
	},
}
