package placement_test

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/bpc/bpc/analysis/placement"
	"github.com/bpc/bpc/blueprint"
)

func ExampleProjectionPlacement() {
	var p placement.ProjectionPlacement // the default
	root, _ := p.ResolveRoot(nil, new("/project"))
	fmt.Println(p.TargetPath(root, "T1", "plan"))
	// Output: /project/workspace/tasks/T1/ctx/plan.md
}

func ExampleFromSpec() {
	_, err := placement.FromSpec(&blueprint.PlacementSpec{DirTemplate: &blueprint.String{Text: "../{task_id}"}})
	fmt.Println(err)
	fmt.Println(errors.Is(err, placement.ParentDirComponent))
	// Output:
	// ParentDirComponent: "../{task_id}"
	// true
}

func ExampleProjectionKey_Resolve() {
	var ctx any
	_ = json.Unmarshal([]byte(`{"review": {"parts": {"notes.md": "Looks good"}}, "x.y": {"inner": 1}}`), &ctx)

	fmt.Println(placement.ProjectionKey{Step: placement.Some("review"), Path: placement.Some(`parts["notes.md"]`)}.Resolve(ctx))
	fmt.Println(placement.ProjectionKey{Path: placement.Some(`$["x.y"].inner`)}.Resolve(ctx))
	fmt.Println(placement.ProjectionKey{Step: placement.Some("plan")}.Resolve(ctx))
	// Output:
	// Looks good true
	// 1 true
	// <nil> false
}
