package claims_test

import (
	"context"
	"errors"
	"fmt"

	"github.com/bpc/bpc/analysis/claims"
	"github.com/bpc/bpc/compiler"
)

func ExampleFromBlueprint() {
	result, _ := compiler.Compile(context.Background(), "review.bp.json", []byte(`{
	  "id": "review",
	  "flow": {"kind": "seq", "children": [
	    {"kind": "step", "ref": "planner", "in": {"op": "path", "at": "$.issue"}, "out": {"op": "path", "at": "$.r.a"}},
	    {"kind": "step", "ref": "coder", "in": {"op": "path", "at": "$.r.a"}, "out": {"op": "path", "at": "$.r.b"}}]},
	  "agents": [
	    {"name": "planner", "kind": "lua", "spec": {"fn_id": "plan"}, "meta": {"projection_name": "plan"}},
	    {"name": "coder", "kind": "lua", "spec": {"fn_id": "code"}}]}`), compiler.Options{})

	table, _, _ := claims.FromBlueprint(result.Blueprint)
	fmt.Println(table.Names())
	fmt.Println(table.Resolve("planner"))
	for _, claim := range table.ClaimsOn("r") {
		fmt.Println(claim.Ref, claim.Span.Text(), claim.Strength, claim.Fate)
	}
	// Output:
	// [coder plan]
	// plan true
	// planner $.r.a weak dropped
	// coder $.r.b weak dropped
}

func ExampleStepNamingError() {
	result, _ := compiler.Compile(context.Background(), "review.bp.json", []byte(`{
	  "id": "review",
	  "flow": {"kind": "seq", "children": [
	    {"kind": "step", "ref": "planner", "in": {"op": "path", "at": "$.issue"}, "out": {"op": "path", "at": "$.draft"}},
	    {"kind": "step", "ref": "reviser", "in": {"op": "path", "at": "$.draft"}, "out": {"op": "path", "at": "$.plan"}}]},
	  "agents": [
	    {"name": "planner", "kind": "lua", "spec": {"fn_id": "plan"}, "meta": {"projection_name": "plan"}},
	    {"name": "reviser", "kind": "lua", "spec": {"fn_id": "revise"}}]}`), compiler.Options{})

	_, _, err := claims.FromBlueprint(result.Blueprint)
	if first, ok := errors.AsType[*claims.StepNamingError](err); ok {
		fmt.Println(first)
		fmt.Println(first.First.Source, "against", first.Second.Source)
	}
	// Output:
	// steps "planner" and "reviser" both claim the name "plan"
	// projection_name against out
}
