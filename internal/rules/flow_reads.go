package rules

import (
	"slices"
	"strings"

	"github.com/bpc/bpc/analysis/dataflow"
	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/phrase"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/types"
)

// failedReads is the check of a rule for one kind of read that finds nothing.
func failedReads(kind dataflow.FaultKind, report func(*Pass, *dataflow.Fault, *blueprint.PathExpr)) func(*Pass) {
	return func(p *Pass) {
		p.eachFault(func(fault *dataflow.Fault) { report(p, fault, fault.Expr.(*blueprint.PathExpr)) }, kind)
	}
}

var readBeforeWrite = &Rule{
	Name: "read-before-write", Category: Correctness,
	Summary: "A path is read before anything has written it.",
	Why: "Reading a path that is not set ends the run with `PathNotFound`. Every node that writes this one runs later. " +
		"Often it is a loop's `cond`, which is tested before the first round, reading what the body writes. Write the path " +
		"first, or give it a value in `default_init_ctx`. If the launch passes it, declare it in a `launch_schema`.",
	Examples: func() (bad, good Example) {
		return flowExample(yamlLoop(yamlEquals("$.review", "BLOCKED"), yamlStep("reviewer", "$.patch", "$.review"))),
			flowExample("{kind: let, at: $.review, value: {op: lit, value: BLOCKED}}",
				yamlLoop(yamlEquals("$.review", "BLOCKED"), yamlStep("reviewer", "$.patch", "$.review")))
	},
	Check: failedReads(dataflow.WrittenLater, func(p *Pass, fault *dataflow.Fault, read *blueprint.PathExpr) {
		path, writer := shownPath(read.Path), fault.Writers[0]
		var f *Finding
		switch loop := innermostLoop(fault, writer); {
		case loop == fault.Node:
			f = p.reportFault(fault, read.At, "the loop tests %s before its first round, and only then does %s write it",
				path, writerCalled(writer)).
				Helped("write it before the loop, or let the first round run: `not(exists(…)) or …`")
		case loop != nil:
			f = p.reportFault(fault, read.At, "in the loop's first round, %s is read before %s has written it", path, writerCalled(writer)).
				Helped("write it before the loop, or read it only when the counter is above 0")
		default:
			f = p.reportFault(fault, read.At, "%s is read before %s has written it", path, writerCalled(writer)).
				Helped("write it first, or give it a value in `default_init_ctx`")
		}
		if p.Blueprint.LaunchSchema == nil && p.Launch == nil {
			f.Helped("%s; or, if the launch passes it, declare it in `hints.global.launch_schema`", f.Help)
		}
		f.Labelled("not set yet").relateWriters(fault.Writers, read.Path, ", later")
	}),
}

// innermostLoop returns the nearest loop that is or holds the fault's node, and whose body holds the writer; or nil.
func innermostLoop(fault *dataflow.Fault, writer blueprint.Node) blueprint.Node {
	for _, t := range slices.Backward(append(slices.Clip(fault.Way), dataflow.Turn{Node: fault.Node})) {
		if loop, ok := t.Node.(*blueprint.Loop); ok && encloses(loop.Body.Source(), writer.Source()) {
			return loop
		}
	}
	return nil
}

func encloses(outer, n *syntax.Node) bool {
	for n != nil && n != outer {
		n = n.Parent()
	}
	return n != nil
}

func triageExample(otherwise string) Example {
	return flowExample(yamlStep("triage", "$.issue", "$.kind"),
		yamlBranch(yamlEquals("$.kind", "bug"), yamlStep("fixer", "$.issue", "$.patch"), otherwise),
		yamlStep("shipper", "$.patch", "$.release"))
}

var maybeUnsetRead = &Rule{
	Name: "maybe-unset-read", Category: Correctness,
	Summary: "A path is read that is written on some ways through the flow and not on others.",
	Why: "The run ends with `PathNotFound` whenever it takes a way that does not write the path: the other arm of a " +
		"`branch`, a loop of no rounds, or a `try` that failed. Write the path on that way too, or guard the read with " +
		"`exists` or with the condition that guards the write.",
	Examples: func() (bad, good Example) {
		return triageExample(yamlNothing), triageExample("{kind: let, at: $.patch, value: {op: lit, value: null}}")
	},
	Check: failedReads(dataflow.MaybeUnset, func(p *Pass, fault *dataflow.Fault, read *blueprint.PathExpr) {
		path, skips := shownPath(read.Path), fault.Skips[:min(len(fault.Skips), mostRelated)]
		when := p.describeSkips(fault)
		var f *Finding
		switch {
		case len(fault.Got) > 0 && p.reportLackingKey(fault, read):
			return
		case len(when) > 0:
			f = p.reportFault(fault, read.At, "when %s, %s is never written", strings.Join(when, " and "), path)
		case len(fault.Got) > 0 && len(fault.Got[0].Writers) > 0:
			holder := fault.Got[0]
			what := describeFact(holder)
			if len(holder.Values) == 1 {
				what = phrase.Expr(&blueprint.Lit{Value: holder.Values[0]})
			}
			f = p.reportFault(fault, read.At, "%s is not set when %s makes %s %s",
				path, writerCalled(holder.Writers[0]), shownPath(holder.Path), what).
				relateWriters(holder.Writers, holder.Path, ", without that key")
		default:
			f = p.reportFault(fault, read.At, "%s is not written on every way that leads here", path)
		}
		for _, t := range skips {
			f.relateTurn(t, describeSkip(t))
		}
		f.Labelled("may not be set").relateWriters(fault.Writers, read.Path, "").
			Helped("write it on that way too, or guard this read with `exists`")
		if len(skips) > 0 && syntax.MakerOf(skips[0].Node.Source()) != nil { // a stage has no place for a guard
			f.Helped("give it a value in `default_init_ctx`, or depend only on stages that always run")
			if syntax.ConditionMaker(read.Source()).Is(syntax.OptionGate) {
				f.Helped("a stage's gate is tested even if the stage is skipped: " +
					"give it a value in `default_init_ctx`, or drop `skip_on` or the gate")
			}
		}
	}),
}

// reportLackingKey reports a read of a key that a schema leaves optional, or that a lane's outcome lacks. It is false for any other.
func (p *Pass) reportLackingKey(fault *dataflow.Fault, read *blueprint.PathExpr) bool {
	holder := fault.Got[0]
	key := read.Path.Keys[len(holder.Path.Keys)]
	lacking := shownPath(holder.Path.Child(key))
	var f *Finding
	switch field := holder.Declared.Member(key); {
	case holder.LaneOutcome && (key == "value" || key == "reason"):
		status := map[string]string{"value": "rejected", "reason": "fulfilled"}[key]
		f = p.reportFault(fault, read.At, "a lane that is %s has no `%s`, so %s may not be set", status, key, shownPath(read.Path)).
			Helped("test %s first", shownPath(holder.Path.Child("status")))
	case holder.Declared != nil && field.Presence == types.Optional:
		why, help := "its schema does not require it", "guard this read with `exists`, or add the key to `required`"
		if !slices.Contains(holder.Kinds, syntax.Object) {
			why, help = shownPath(holder.Path)+" can be "+describeFact(holder), "guard this read with `exists`"
		} else if holder.Declared.Variants != nil {
			why, help = "only some variants of its schema require it", "test which variant it is first, or guard this read with `exists`"
		}
		if field.Src.Get("default") != nil {
			help = "the engine applies no `default` of a schema: use `default_init_ctx`, or " + help
		}
		f = p.reportFault(fault, read.At, "%s may be missing: %s", lacking, why).Helped("%s", help)
		if field.Src != nil {
			f.relateSchema(field.Src, "declared here")
		}
		f.relateWriters(fault.Writers, read.Path, "")
	default:
		return false
	}
	f.Labelled("may not be set")
	return true
}

func describeSkip(t dataflow.Turn) string {
	if syntax.MakerOf(t.Node.Source()) != nil {
		return "this decides whether it is written"
	}
	switch t.Node.(type) {
	case *blueprint.Loop:
		return "if this is false at the start, no round runs"
	case *blueprint.Try:
		if t.Taken {
			return "if the body succeeds, neither `err_at` nor `catch` writes"
		}
		return "if the body fails, its writes are undone"
	}
	if t.Taken {
		return "if this is true, the write is skipped"
	}
	return "if this is false, the write is skipped"
}

func lintedFiles(summarised string) Example {
	return flowExample(yamlFanout(yamlStep("linter", "$.file", "$.report")), yamlStep("summariser", summarised, "$.summary"))
}

var laneWriteEscapes = &Rule{
	Name: "lane-write-escapes", Category: Correctness,
	Summary: "A path is read outside a fanout, and written only in its lanes.",
	Why: "Each lane works on its own copy of the ctx, and nothing that it writes reaches the rest of the flow, `bind` " +
		"included. Only the fanout's `out` is written: under `all` and `all_settled` a list with each lane's ctx, and under " +
		"`any` and `race` the ctx of one lane.",
	Examples: func() (bad, good Example) {
		return lintedFiles("$.report"), lintedFiles("$.lanes")
	},
	Check: failedReads(dataflow.LaneOnly, func(p *Pass, fault *dataflow.Fault, read *blueprint.PathExpr) {
		f := p.reportFault(fault, read.At, "%s is written only in the lanes of a fanout, each on its own copy of the ctx",
			shownPath(read.Path)).
			Labelled("not set outside the lanes").relateWriters(fault.Writers, read.Path, ", for one lane only")
		fanout := fault.Barrier.(*blueprint.Fanout)
		out, ok := fanout.Out.(*blueprint.PathExpr)
		if !ok {
			return
		}
		f.Relate(out.At, "only this is written outside the lanes")
		inWinner := out.Path.Child(read.Path.Keys...)
		if (fanout.Join == blueprint.JoinAny || fanout.Join == blueprint.JoinRace) &&
			p.Flow.At(read).Lookup(inWinner).Presence != dataflow.Unset {
			f.Helped("read %s, in the ctx of the lane that won", shownPath(inWinner)).guessText(read.At, inWinner.String())
		} else {
			f.Helped("read %s after the fanout: it holds what the lanes wrote", shownPath(out.Path))
		}
	}),
}

func sendOrSave(body string) string {
	return "kind: try" + yamlMember("body", body) + yamlMember("catch", yamlStep("saver", "$.draft", "$.saved"))
}

var tryWriteRolledBack = &Rule{
	Name: "try-write-rolled-back", Category: Correctness,
	Summary: "A `catch` reads a path that only the failed `body` writes.",
	Why: "When the body of a `try` fails, all its writes are undone before `catch` runs, even those of steps that " +
		"succeeded. Move the write in front of the `try`.",
	Examples: func() (bad, good Example) {
		return flowExample(sendOrSave(yamlSeq(yamlStep("writer", "$.issue", "$.draft"), yamlStep("sender", "$.draft", "$.sent")))),
			flowExample(yamlStep("writer", "$.issue", "$.draft"), sendOrSave(yamlStep("sender", "$.draft", "$.sent")))
	},
	Check: failedReads(dataflow.RolledBack, func(p *Pass, fault *dataflow.Fault, read *blueprint.PathExpr) {
		p.reportFault(fault, read.At, "when the `try` fails, its write of %s is undone before `catch` reads it", shownPath(read.Path)).
			Labelled("rolled back").relateWriters(fault.Writers, read.Path, ", in the body").
			Helped("move the write in front of the `try`, or read only `err_at` and what was set before it")
	}),
}

var summarised = flowExample(yamlStep("summariser", "$.issue", "$.summary"), yamlStep("publisher", "$.summary", "$.post"))

var misspeltRead = &Rule{
	Name: "misspelt-read", Category: Correctness,
	Summary: "Nothing writes a path that is read, but one that is spelt almost the same is set.",
	Why: "Unless the launch passes this very path, the run ends with `PathNotFound`. A path is near if it differs in letter " +
		"case alone, or by one slip in a key of five letters or more. A doubled root, as in `$.$.plan`, counts too. " +
		"If the launch does pass it, declare it in a `launch_schema`, " +
		"or give it a value in `default_init_ctx`.",
	Examples: func() (bad, good Example) {
		return summarised.with("in: {op: path, at: $.summary}", "in: {op: path, at: $.summry}"), summarised
	},
	Check: func(p *Pass) {
		failedReads(dataflow.Misspelt, reportMisspelt)(p)
		p.reportDoubledRoots()
	},
}

func reportMisspelt(p *Pass, fault *dataflow.Fault, read *blueprint.PathExpr) {
	p.reportFault(fault, read.At, "nothing writes %s, but %s is set here", shownPath(read.Path), shownPath(*fault.Near)).
		Labelled("never written").relateWriters(fault.Writers, *fault.Near, "").suggestPath(read, *fault.Near)
}

var missingInput = &Rule{
	Name: "missing-input", Category: Correctness,
	Needs:   func(f *Facts) bool { return f.Launch != nil },
	Summary: "With the given launch, a path is read that neither the launch nor a node sets.",
	Why: "Only with `--init-ctx`, or `init_ctx` in `bpc.yaml`. The launch is merged over `default_init_ctx` one level deep, " +
		"so a launch's `d` replaces all of a default `d`. `bpc inputs` lists what a launch has to pass.",
	Examples: func() (bad, good Example) {
		return summarised.launchedWith(`{"title": "Fix the build"}`), summarised.launchedWith(`{"issue": "Fix the build"}`)
	},
	Check: failedReads(dataflow.NotPassed, func(p *Pass, fault *dataflow.Fault, read *blueprint.PathExpr) {
		f := p.reportFault(fault, read.At, "the launch does not pass %s, and nothing writes it before this", shownPath(read.Path)).
			Labelled("not in the launch").Helped("add it to the launch, or give it a value in `default_init_ctx`")
		holder, preset := fault.Got[0], p.Blueprint.DefaultInitCtx
		for _, key := range read.Path.Keys {
			preset = preset.Get(key)
		}
		if !slices.Contains(holder.Kinds, syntax.Object) {
			f.Labelled("%s is %s", shownPath(holder.Path), describeFact(holder)).Helped("pass an object there")
		}
		if preset != nil {
			f.Relate(preset, "this default is lost: a launch is merged over the defaults only one level deep").
				Helped("add it to the launch")
		}
	}),
}

var impossibleRead = &Rule{
	Name: "impossible-read", Category: Correctness,
	Summary: "A path looks for a key in a value that cannot have it.",
	Why: "The run ends with `PathNotFound`. No path can look inside a list, which is what a fanout joins its lanes into " +
		"under `all` and `all_settled`. An agent with a `body` verdict answers a bare string, and one with a `part` verdict " +
		"gives it at `<out>.parts.verdict`. A write replaces all that was under its path.",
	Examples: func() (bad, good Example) {
		return lintedFiles("$.lanes.report"), lintedFiles("$.lanes")
	},
	Check: func(p *Pass) {
		failedReads(dataflow.Impossible, reportImpossible)(p)
		p.eachFault(p.reportRuledOut, dataflow.FoundMissing, dataflow.UsedOtherwise)
	},
}

func reportImpossible(p *Pass, fault *dataflow.Fault, read *blueprint.PathExpr) {
	holder := fault.Got[0]
	rest := read.Path.Keys[len(holder.Path.Keys):]
	what := "is " + describeFact(holder)
	if slices.Contains(holder.Kinds, syntax.Object) {
		what = "has no key " + syntax.Quote(rest[0])
	}
	f := p.reportFault(fault, read.At, "%s can never be read here, because %s %s", shownPath(read.Path), shownPath(holder.Path), what).
		relateWriters(holder.Writers, holder.Path, "")
	scope := p.Flow.At(read)
	inParts, inOut := holder.Path.Child(blueprint.PartsKey).Child(rest...), holder.Path.Child(blueprint.OutKey).Child(rest...)
	switch {
	case fault.Near != nil:
		f.suggestPath(read, *fault.Near)
	case holder.Declared != nil && holder.Declared.Src != nil && slices.Contains(holder.Kinds, syntax.Object):
		f.Helped("read a key that is declared, or add this one to the schema").
			relateSchema(holder.Declared.Src, "its keys are declared here")
	case p.isKeptAsText(holder):
		f.Helped("with `submit_format: text` an answer is never parsed: use `json`, or read %s itself", shownPath(holder.Path))
	case slices.Contains(holder.Kinds, syntax.Array):
		f.Helped("no path can look inside a list: pass %s to an agent, or fan out over it", shownPath(holder.Path))
	case holder.Verdict:
		f.Helped("a `body` verdict is the agent's whole output: read %s, or use `%s`",
			shownPath(holder.Path), spelt(read.At, "channel: part", `channel = "part"`))
		if slices.Equal(rest, []string{blueprint.VerdictKey}) {
			f.guessText(read.At, holder.Path.String())
		}
	case scope.Lookup(inParts).Verdict:
		f.suggestPath(read, inParts)
	case scope.Lookup(holder.Path.Child(blueprint.PartsKey, blueprint.VerdictKey)).Verdict:
		f.Helped("an agent with a `part` verdict gives `out` and `parts`: read %s or %s", shownPath(inOut), shownPath(inParts))
	case !slices.Contains(holder.Kinds, syntax.Object) && !slices.Contains(holder.Kinds, syntax.Null):
		f.Helped("only an object has keys: read %s itself", shownPath(holder.Path))
	case holder.LaneOutcome:
		f.Helped("`all_settled` gives each lane's `status`, and its `value` or `reason`: read %s",
			shownPath(holder.Path.Child("value").Child(rest...)))
	default:
		f.Helped("write the key after %s is set, or read another path", shownPath(holder.Path))
	}
}

// reportRuledOut reports a path that the flow itself has shown not to be there, although nothing is declared of it.
func (p *Pass) reportRuledOut(fault *dataflow.Fault) {
	at, path := exprPlace(fault.Expr), shownExpr(fault.Expr)
	if fault.Kind == dataflow.FoundMissing {
		p.reportFault(fault, at, "%s is read only where `exists` has found it missing", path).
			Labelled("not set here").Helped("swap the arms, or turn the test round")
		return
	}
	p.reportFault(fault, at, "%s needs an object on its way, but every run that gets here has used that value as something else", path).
		Helped("one of the two uses is meant for another path")
}

// isKeptAsText reports whether a value is the answer of an agent whose text the engine does not parse.
func (p *Pass) isKeptAsText(value dataflow.Fact) bool {
	return !value.Verdict && slices.Equal(value.Kinds, []syntax.Kind{syntax.String}) &&
		slices.ContainsFunc(value.Writers, func(n blueprint.Node) bool {
			step, ok := n.(*blueprint.Step)
			if !ok || p.agents.Get(step.Ref.String()) == nil {
				return false
			}
			return p.Blueprint.SubmitFormatOf(p.agents.Get(step.Ref.String())) == blueprint.SubmitText
		})
}
