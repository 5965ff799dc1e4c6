package rules

import (
	"strings"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/contract"
	"github.com/bpc/bpc/internal/near"
	"github.com/bpc/bpc/internal/syntax"
)

// declaredLaunch is the planner's Blueprint with a launch_schema, whose keywords are one to a line.
func declaredLaunch(keywords ...string) Example {
	return plannerExample(plainPlanner + "\nhints:\n  global:\n    launch_schema:\n      " + strings.Join(keywords, "\n      "))
}

var declaredIssue = declaredLaunch("type: object", "required: [issue]", "properties:", "  issue: {type: string}")

var invalidSchema = &Rule{
	Name: "invalid-schema", Category: Contract, Hides: HidesFindings,
	Summary: "A `launch_schema` or an `output_schema` is not a JSON Schema that bpc can use.",
	Why: "The engine does not read these schemas, so it accepts the Blueprint. But until the schema is mended, bpc checks nothing " +
		"against it. A keyword that is a near miss counts too, since JSON Schema would pass over it in silence. A `$ref` may " +
		"lead only into the same schema: bpc loads no file and no URL.",
	Examples: func() (bad, good Example) {
		return declaredIssue.with("required", "requried"), declaredIssue
	},
	Check: func(p *Pass) {
		p.reportProblems(p.Blueprint.LaunchSchema, nil)
		for _, a := range p.Blueprint.Agents {
			p.reportProblems(a.OutputSchema, a)
		}
	},
}

func (p *Pass) reportProblems(schema *blueprint.Schema, of *blueprint.Agent) {
	for _, problem := range schema.Problems() {
		f := p.reportPart(problem.At, problem.InKey, problem.Meant, problem.Message).About(of)
		if problem.Meant == "" {
			f.Helped("%s", problem.Help)
		}
	}
}

// reportPart records a finding at a value or at its key, and suggests meant for it unless that is "".
func (p *Pass) reportPart(at *syntax.Node, inKey bool, meant, message string) *Finding {
	report, suggest := p.Report, (*Finding).suggest
	if inKey {
		report, suggest = p.ReportKey, (*Finding).suggestKey
	}
	f := report(at, "%s", message)
	if meant != "" {
		suggest(f, at, meant)
	}
	return f
}

// checkSchemaKeys is the part of ignored-setting that finds the schemas that bpc does not use.
func (p *Pass) checkSchemaKeys() {
	p.checkSchemaKey(p.Blueprint.Hints.Global, contract.LaunchKey, nil)
	for _, a := range p.Blueprint.Agents {
		if a.Profile == nil {
			continue
		}
		p.checkSchemaKey(a.Profile.Extras, contract.OutputKey, a)
		schema := a.Profile.Extras.Get(contract.OutputKey)
		if schema != nil && schema.Kind != syntax.Null && a.Verdict != nil && a.Verdict.Channel == blueprint.ChannelBody {
			p.ReportKey(schema, "`output_schema` is not used, since the whole answer of %s is its verdict", agentCalled(a)).
				Relate(a.Verdict.Src, "the verdict is on the `body` channel").
				Helped("remove it; or, if the agent answers with more than a verdict, move the verdict to the `part` channel").About(a)
		}
	}
}

// checkSchemaKey finds a slip in the key of a schema, which the free-form object that holds it would let pass.
func (p *Pass) checkSchemaKey(holder *syntax.Node, key string, of *blueprint.Agent) {
	if !holder.Is(syntax.Object) || holder.Get(key) != nil {
		return
	}
	for _, member := range holder.Children {
		if near.Typo(member.Key, key) && member.Kind == syntax.Object {
			p.ReportKey(member, "nothing is checked against %s, since bpc looks for `%s`", syntax.Quote(member.Key), key).
				suggestKey(member, key).About(of)
		}
	}
}
