package rules

import (
	"slices"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/syntax"
)

// reviewExample dispatches "reviewer", which declares values, and then tests its verdict.
func reviewExample(values string, conds ...string) Example {
	nodes := []string{yamlStep("reviewer", "$.patch", "$.review")}
	for _, cond := range conds {
		nodes = append(nodes, yamlBranch(cond, "{kind: let, at: $.stop, value: {op: lit, value: true}}", yamlNothing))
	}
	return yamlExample(`
agents:
  - name: reviewer
    kind: rust_fn
    spec: {fn_id: identity}
    verdict: {channel: part, values: [`+values+`]}`, nodes...)
}

func verdictIs(value string) string { return yamlEquals("$.review.parts.verdict", value) }

var gatedReview = reviewExample("PASS, BLOCKED", verdictIs("BLOCKED"))

var verdictChannelMismatch = &Rule{
	Name: "verdict-channel-mismatch", Category: Contract, Standing: Refused, Hides: HidesFindings,
	Summary: "A condition looks for an agent's verdict on the other channel than its contract's.",
	Why: "With `channel: body` the verdict is the step's whole output, at its `out`. With `channel: part` it is at " +
		"`<out>.parts.verdict`. If several steps write that `out`, the engine takes the last in the document.",
	Examples: func() (bad, good Example) {
		return gatedReview.with("$.review.parts.verdict", "$.review"), gatedReview
	},
	Check: func(p *Pass) {
		reported := map[*verdictContract]bool{}
		for _, c := range p.verdicts.comparisons {
			if c.contract == nil || c.contract.Channel == "" || c.channel == c.contract.Channel || c.unread || c.noList {
				continue
			}
			a, channel := c.contract.agent, c.contract.Src.Get("channel")
			right := c.contract.At(c.writer.Out.(*blueprint.PathExpr).Path).String()
			const mismatch = "%s reads %s, but %s gives its verdict at %s"
			subject := conditionCalled(c.path.Src)
			if syntax.ConditionMaker(c.path.Src) == nil {
				p.Report(c.path.At, mismatch, subject, syntax.Quote(c.printed), agentCalled(a), syntax.Quote(right)).About(a).
					Relate(channel, "the channel is `%s`", c.contract.Channel).
					Helped("read %s, or change the channel to `%s`", syntax.Quote(right), c.channel).guessText(c.path.At, right)
			} else if !reported[c.contract] {
				// A pipeline's author cannot change the path, only the contract.
				reported[c.contract] = true
				p.Report(channel, mismatch, subject, syntax.Quote(c.printed), agentCalled(a), syntax.Quote(right)).About(a).
					Relate(c.path.At, "%s", subject).
					Helped("change the channel to `%s`", c.channel).guessText(channel, string(c.channel))
			}
		}
	},
}

var verdictValueNotInContract = &Rule{
	Name: "verdict-value-not-in-contract", Category: Contract, Standing: Refused, Hides: HidesFindings,
	Summary: "A condition compares an agent's verdict with a value that the agent cannot answer.",
	Why: "The engine holds an agent to its `verdict.values`, so such a test could never match. Letter case counts, and a " +
		"literal that is not a string is compared as its JSON text. If several steps write the `out` that the condition reads, " +
		"the engine takes the last in the document, wherever the condition stands.",
	Examples: func() (bad, good Example) {
		return gatedReview.with("value: BLOCKED", "value: blocked"), gatedReview
	},
	Check: func(p *Pass) {
		type written struct {
			span  diag.Span
			value string
		}
		reported := map[written]bool{} // one `halt_on` serves many gates
		for _, c := range p.verdicts.comparisons {
			if c.contract == nil || c.channel != c.contract.Channel || c.contract.Unknown("values") {
				continue
			}
			for _, literal := range c.literals {
				if value := verdictText(literal); !c.contract.declares(value) && !reported[written{literal.Span, value}] {
					reported[written{literal.Span, value}] = true
					p.reportStrayValue(c, literal, value)
				}
			}
		}
	},
}

func (p *Pass) reportStrayValue(c comparison, literal *syntax.Node, value string) {
	a := c.contract.agent
	f := p.Report(literal, "%s tests for %s, which %s never answers", conditionCalled(c.path.Src), syntax.Quote(value), agentCalled(a)).
		Relate(c.contract.Src.Get("values"), "its verdicts").About(a).Helped("add it to the agent's `verdict.values`")
	ref, at := c.writer.Ref.Src.Span, c.path.At.Span
	if ref.File == at.File && ref.Start > at.Start && syntax.FormatOf(c.writer.Ref.Src) != syntax.Lua {
		f.Relate(c.writer.Ref.Src, "the engine goes by the last step that writes there")
	}
	if meant, ok := c.contract.near.Suggest(value); ok {
		f.suggest(literal, meant)
	} else if len(c.contract.values) > 0 {
		f.Helped("test for %s, or %s", syntax.QuoteList(c.contract.values, "or"), f.Help)
	}
}

var verdictValueUnhandled = &Rule{
	Name: "verdict-value-unhandled", Category: Suspicious,
	Summary: "No condition compares one of an agent's declared verdicts.",
	Why: "The flow treats that verdict like every other that it does not test for. One value is left to `else` without a " +
		"warning: one such as `PASS`, or else the first. Under `metadata.strict_verdict_handling`, " +
		"or when this rule is denied, every value must be compared; " +
		"if the Blueprint itself says so, the engine refuses it.",
	Examples: func() (bad, good Example) {
		return reviewExample("PASS, REVISE, BLOCKED", verdictIs("BLOCKED")),
			reviewExample("PASS, REVISE, BLOCKED", verdictIs("BLOCKED"), verdictIs("REVISE"))
	},
	Check: func(p *Pass) {
		for _, c := range p.verdicts.contracts {
			left, refused, denied := p.unhandled(c)
			if len(left) == len(c.values) {
				continue
			}
			if !denied {
				left = slices.DeleteFunc(left, func(value *blueprint.String) bool { return p.wantsSkipList(value.Text, c.agent) })
			}
			if len(left) == 0 {
				continue
			}
			usual := leftToElse(left)
			for _, value := range left {
				if value == usual && !denied {
					continue
				}
				f := p.Report(value.Src, "no condition tests for the verdict %s of %s", syntax.Quote(value.Text), agentCalled(c.agent))
				p.adviseUnhandled(f, c, value, usual, denied)
				p.explainUnhandled(f, c, refused, denied)
			}
		}
	},
}

var verdictContractNeverRead = &Rule{
	Name: "verdict-contract-never-read", Category: Suspicious,
	Summary: "An agent declares a verdict, and no condition tests it.",
	Why: "The flow goes on whatever the agent answers, which usually means that a gate was left out. Compare the verdict in a " +
		"`branch` or a `loop`, or remove the contract. If only another agent is to read it, as after a fanout, allow this rule for " +
		"that agent. This is an error whenever `verdict-value-unhandled` would be one.",
	Examples: func() (bad, good Example) {
		return reviewExample("PASS, BLOCKED"), gatedReview
	},
	Check: func(p *Pass) {
		for _, c := range p.verdicts.contracts {
			left, refused, denied := p.unhandled(c)
			// An agent that nothing uses has a warning of its own.
			if len(left) == 0 || len(left) < len(c.values) || !denied && !p.isUsed(c.agent) {
				continue
			}
			f := p.ReportKey(c.Src, "no condition tests the verdict of %s, so the flow goes on whatever it answers", agentCalled(c.agent))
			p.adviseNeverRead(f, c, denied)
			p.explainUnhandled(f, c, refused, denied)
		}
	},
}

// unhandled returns the values of c that no condition compares, if no other mistake explains it;
// whether the engine refuses the Blueprint for one; and whether one is an error at all.
func (p *Pass) unhandled(c *verdictContract) (left []*blueprint.String, refused, denied bool) {
	rule := p.catalogue.named("verdict-value-unhandled")
	refused = p.Blueprint.Metadata.StrictVerdictHandling || p.Levels.written(rule, c.agent) == blueprint.Deny
	denied = refused || p.Levels.of(rule, c.agent) == blueprint.Deny
	if c.excused || c.doubted && !refused {
		return nil, refused, denied
	}
	next := 0 // c.values has each text once, in this order
	for _, value := range c.Values {
		if next < len(c.values) && value.Text == c.values[next] {
			next++
			if !c.handled[value.Text] {
				left = append(left, value)
			}
		}
	}
	return left, refused, denied
}

func (p *Pass) explainUnhandled(f *Finding, c *verdictContract, refused, denied bool) {
	f.About(c.agent).Denied = denied
	if refused {
		f.As(Refused)
	}
	if metadata := p.Blueprint.Metadata; metadata.StrictVerdictHandling {
		f.Relate(metadata.Src.Get("strict_verdict_handling"), "this makes the engine require a test for every verdict")
	}
	if c.nearMiss != nil {
		f.Relate(c.nearMiss.path.At, "the engine does not take this path for the verdict")
	}
	if c.hiddenBy != nil {
		f.Relate(c.hiddenBy.Out.(*blueprint.PathExpr).At,
			"this step writes to the same place, and the engine counts every test for the last one")
	}
}
