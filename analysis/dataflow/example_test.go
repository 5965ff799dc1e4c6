package dataflow_test

import (
	"context"
	"fmt"

	"github.com/bpc/bpc/analysis/dataflow"
	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/compiler"
)

func Example() {
	const source = `{"id": "review", "flow": {"kind": "seq", "children": [
	  {"kind": "step", "ref": "triage", "in": {"op": "path", "at": "$.issue"}, "out": {"op": "path", "at": "$.kind"}},
	  {"kind": "branch", "cond": {"op": "eq", "lhs": {"op": "path", "at": "$.kind"}, "rhs": {"op": "lit", "value": "bug"}},
	   "then": {"kind": "step", "ref": "fix", "in": {"op": "path", "at": "$.issue"}, "out": {"op": "path", "at": "$.patch"}},
	   "else": {"kind": "seq", "children": []}},
	  {"kind": "step", "ref": "ship", "in": {"op": "path", "at": "$.patch"}, "out": {"op": "path", "at": "$.done"}}]},
	 "agents": [{"name": "triage", "kind": "rust_fn"}, {"name": "fix", "kind": "rust_fn"}, {"name": "ship", "kind": "rust_fn"}]}`
	result, _ := compiler.Compile(context.Background(), "review.bp.json", []byte(source), compiler.Options{})
	flow := dataflow.Analyze(result.Blueprint, nil) // result.Flow is the same

	fault := flow.Faults[0]
	fmt.Println("fails at", fault.Expr.Source().Pointer(), "if", fault.Skips[0].Node.Source().Pointer(), "is", fault.Skips[0].Taken)
	for _, fact := range flow.Before(fault.Node).Children(blueprint.Path{}) {
		fmt.Println(fact.Path, "by", fact.Writers[0].(*blueprint.Step).Ref, "always:", fact.Presence == dataflow.Set)
	}
	fmt.Println("the launch must pass", flow.Inputs()[0].Path)
	// Output:
	// fails at /flow/children/2/in if /flow/children/1 is false
	// $.kind by triage always: true
	// $.patch by fix always: false
	// the launch must pass $.issue
}
