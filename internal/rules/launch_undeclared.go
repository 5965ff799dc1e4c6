package rules

import (
	"slices"

	"github.com/bpc/bpc/analysis/dataflow"
	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/contract"
	"github.com/bpc/bpc/internal/simulate"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/syntax/edit"
)

var undeclaredInput = &Rule{
	Name: "undeclared-input", Category: Correctness,
	Summary: "A path is read that no node writes, no default gives, and the `launch_schema` lacks.",
	Why: "A launch that keeps to the schema does not pass it, so the run ends with `PathNotFound`. Often the step that " +
		"wrote it was renamed or removed. Read the path that is meant, or declare this one.",
	Examples: func() (bad, good Example) {
		return declaredIssue.with("in: {op: path, at: $.issue}", "in: {op: path, at: $.isue}"), declaredIssue
	},
	Check: failedReads(dataflow.Undeclared, func(p *Pass, fault *dataflow.Fault, read *blueprint.PathExpr) {
		f := p.reportFault(fault, read.At, "nothing writes %s, and the `launch_schema` does not declare it", shownPath(read.Path)).
			Labelled("not declared").Helped("read a path that a step writes, or add this one to the `launch_schema`")
		if fault.Near != nil {
			f.relateWriters(fault.Writers, *fault.Near, "").suggestPath(read, *fault.Near)
		} else if declared := fault.Got[0].Declared; declared != nil && declared.Src != nil {
			f.relateSchema(declared.Src, "what the launch passes is declared here")
		}
	}),
}

// relateSchema points at a schema by its key, since the whole of it may be long.
func (f *Finding) relateSchema(schema *syntax.Node, message string) {
	f.Relate(schema, "%s", message)
	if key := schema.KeySpan; key.File != nil && key.End > key.Start {
		f.Related[len(f.Related)-1].Span = key
	}
}

var launchUndeclared = &Rule{
	Name: "launch-undeclared", Category: Contract, Standing: Pedantic,
	Summary: "The flow reads from its launch, but declares no `launch_schema`.",
	Why: "Without one, any read of what no node writes is taken for a launch input, so a renamed step silently turns its " +
		"readers into inputs. The fix writes the schema that `bpc inputs --schema` infers. It is unsafe, because a read " +
		"that is broken already would be declared too: look over the keys.",
	Examples: func() (bad, good Example) {
		return plannerExample(plainPlanner), declaredIssue
	},
	Check: func(p *Pass) {
		if p.Blueprint.LaunchSchema != nil || p.Blueprint.Unknown("hints") || p.mayLackReads() {
			return
		}
		launch := p.Flow.LaunchType()
		inputs := slices.DeleteFunc(p.Flow.Inputs(), func(in dataflow.Input) bool {
			return len(in.Path.Keys) == 0 || !launch.Names(in.Path.Keys[0])
		})
		if len(inputs) == 0 {
			return
		}
		what := shownPath(inputs[0].Path)
		if len(inputs) > 1 {
			what += " and " + syntax.Count(len(inputs)-1, "other path")
		}
		f := p.Report(inputs[0].Readers[0].Expr.At, "the flow takes %s from its launch, but declares no `launch_schema`", what).
			Helped("declare it under `hints.global`; `bpc inputs --schema` prints what the flow needs")
		if edits, ok := edit.Set(p.Blueprint.Src, []string{"hints", "global"}, simulate.Draft(contract.LaunchKey, launch.Schema())); ok {
			f.Guess("declare the launch", edits...)
		}
	},
}
