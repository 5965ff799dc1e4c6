package rules

import (
	"fmt"
	"slices"

	"github.com/bpc/bpc/analysis/dataflow"
	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/syntax/edit"
)

func ifAnyBugs(cond string) Example {
	return flowExample(yamlStep("finder", "$.repo", "$.bugs"), yamlBranch(cond, yamlStep("fixer", "$.bugs", "$.patch"), yamlNothing))
}

var typeMismatch = &Rule{
	Name: "type-mismatch", Category: Correctness,
	Summary: "An operation fails on a value that it is known to get here.",
	Why: "The engine converts nothing. A `branch` takes only `true` or `false`; arithmetic takes numbers; `lt` and its like " +
		"take two numbers or two strings; `in` and a fanout take a list, which under `any` and `race` must not be empty; " +
		"a divisor must not be zero; and a write cannot go through a string, a number, a boolean or a list.",
	Examples: func() (bad, good Example) {
		return ifAnyBugs("{op: len, arg: " + yamlPath("$.bugs") + "}"),
			ifAnyBugs("op: gt\nlhs: {op: len, arg: " + yamlPath("$.bugs") + "}\nrhs: {op: lit, value: 0}")
	},
	Check: func(p *Pass) {
		p.eachFault(p.reportMismatch, dataflow.WrongType, dataflow.ZeroDivisor, dataflow.Overflow,
			dataflow.NotBoolean, dataflow.NotList, dataflow.NoItems, dataflow.BlockedWrite)
	},
}

func (p *Pass) reportMismatch(fault *dataflow.Fault) {
	e, got := fault.Expr, fault.Got
	operands := []blueprint.Expr{e}
	switch e := e.(type) {
	case *blueprint.Binary:
		if fault.Kind <= dataflow.Overflow {
			operands = []blueprint.Expr{e.LHS, e.RHS}
		}
	case *blueprint.Unary:
		if fault.Kind == dataflow.WrongType {
			operands = []blueprint.Expr{e.Arg}
		}
	}
	verb, divides := " is ", " divides by zero"
	if !fault.Certain {
		verb, divides = " can be ", " can divide by zero"
	}
	is := func(i int) string {
		if _, isLit := operands[i].(*blueprint.Lit); isLit {
			return "gets " + describeFact(got[i])
		}
		if got[i].Kinds == nil {
			return "the conditions on the way here rule that out for " + shownExpr(operands[i])
		}
		return shownExpr(operands[i]) + verb + describeFact(got[i])
	}
	var message, help string
	switch fault.Kind {
	case dataflow.NotBoolean:
		message, help = "a branch needs true or false, but "+is(0), "compare it with something, or test it with `exists`"
	case dataflow.NotList:
		message = "a fanout needs a list of items, but " + is(0)
		help = "give it a list, such as `" + spelt(e.Source(), "[a, b]", `{ "a", "b" }`) + "`"
	case dataflow.NoItems:
		message = fmt.Sprintf("the join `%s` needs at least one item, but this list%sempty", fault.Node.(*blueprint.Fanout).Join, verb)
		help = "give it an item, or join with `all`"
		if got[0].Declared != nil {
			help = "test its `len` first, or declare `minItems: 1`"
		}
	case dataflow.BlockedWrite:
		message = fmt.Sprintf("%s cannot be written, because %s%s%s", shownExpr(e), shownPath(got[0].Path), verb, describeFact(got[0]))
		help = "only an object can hold keys: write to a path beside it"
	case dataflow.ZeroDivisor:
		message, help = shownExpr(e)+divides, "test the divisor first"
	case dataflow.Overflow:
		message, help = "the result of "+shownExpr(e)+" is too large for a number", "use smaller numbers"
	default:
		message, help = describeOperation(e, got, is, fault.Certain)
	}
	f := p.reportFault(fault, exprPlace(e), "%s", message).Helped("%s", help)
	if _, quoted := quotedPath(e); quoted || spellsCondition(e) {
		f.suggestPathExpr(e)
	}
	for i, operand := range operands {
		if read, ok := operand.(*blueprint.PathExpr); ok && got[i].Kinds != nil {
			path := read.Path
			if fault.Kind == dataflow.BlockedWrite {
				path = got[i].Path
			}
			f.relateWriters(got[i].Writers, path, "")
			if got[i].FromLaunch && p.Launch != nil {
				f.Labelled("with the given launch")
			}
		}
	}
}

// describeOperation says what an operation takes and what it gets; is describes one operand.
func describeOperation(e blueprint.Expr, got []dataflow.Fact, is func(int) string, certain bool) (message, help string) {
	binary, ok := e.(*blueprint.Binary)
	if !ok {
		return "`len` needs a list, an object or a string, but " + is(0), "measure another value"
	}
	if binary.Op == blueprint.OpIn {
		return "`in` looks in a list, but " + is(1), "give it a list, or compare with `eq`"
	}
	needs, takes := "two numbers", []syntax.Kind{syntax.Number}
	if slices.Contains([]blueprint.Op{blueprint.OpLt, blueprint.OpLte, blueprint.OpGt, blueprint.OpGte}, binary.Op) {
		needs, takes = "two numbers or two strings", append(takes, syntax.String)
	}
	but := "gets " + describeFact(got[0]) + " and " + describeFact(got[1])
	if !certain {
		but = "on some runs " + but
	}
	help = "the engine converts nothing: write a number without quotes, and measure a list with `len`"
	for i, operand := range got {
		fits := operand.Kinds == nil || slices.ContainsFunc(operand.Kinds, func(k syntax.Kind) bool { return slices.Contains(takes, k) })
		switch unknown := got[1-i].Kinds == nil; {
		case unknown && fits:
			but = is(1 - i)
		case unknown:
			but = is(i)
		}
		if binary.Op == blueprint.OpAdd && slices.Equal(operand.Kinds, []syntax.Kind{syntax.String}) {
			help = "`add` does not join text, and the engine converts nothing: write a number without quotes"
		}
	}
	return fmt.Sprintf("`%s` needs %s, but %s", binary.Op, needs, but), help
}

var writeTargetNotPath = &Rule{
	Name: "write-target-not-path", Category: Correctness,
	Summary: "A node writes to something that is not a `path` expression.",
	Why: "`out`, `bind`, `counter` and `err_at` must be `path` expressions. The engine accepts any expression there, and " +
		"fails with `InvalidPath` on reaching it; for a step, after its agent has run.",
	Examples: func() (bad, good Example) {
		return summarised.with("out: {op: path, at: $.summary}", "out: {op: lit, value: $.summary}"), summarised
	},
	Check: func(p *Pass) {
		p.eachFault(func(fault *dataflow.Fault) {
			when := "the run fails here"
			if step, ok := fault.Node.(*blueprint.Step); ok {
				when = "the run fails after " + writerCalled(step) + " has run"
			}
			if target, ok := fault.Expr.(*blueprint.PathExpr); ok {
				p.reportFault(fault, target.At, "the engine cannot write to %s, so %s", shownPath(target.Path), when).
					Helped("take the quote out of the key")
				return
			}
			src := fault.Expr.Source()
			f := p.reportFault(fault, src, "`%s` is not a `path` expression, so %s", syntax.Word(src.Parent(), src.Key), when).
				Helped("%s", pathAdvice(fault.Expr, "name the place to write with a `path` expression"))
			if spellsPlainPath(fault.Expr) {
				if e, ok := edit.LitToPath(src); ok {
					f.Fix("make it a path", e)
				}
			}
		}, dataflow.BadTarget)
	},
}
