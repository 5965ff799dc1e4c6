package compiler_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/compiler"
)

func ExampleCompile() {
	src := []byte(`id: triage
flow:
  kind: step
  ref: planer
  in: {op: path, at: $.issue}
  out: {op: path, at: $.plan}
agents:
  - {name: planner, kind: rust_fn, spec: {fn_id: plan}}
`)
	result, err := compiler.Compile(context.Background(), "triage.bp.yaml", src, compiler.Options{Files: compiler.Disk()})
	if err != nil {
		log.Fatal(err)
	}
	for _, d := range result.Diagnostics {
		at := d.Span.File.Position(d.Span.Start)
		fmt.Printf("%s:%d:%d: %s: %s; %s\n", d.Span.File.Name, at.Line, at.Column, d.Severity, d.Message, d.Help)
	}
	// Output: triage.bp.yaml:4:8: error: no agent is named "planer"; did you mean "planner"?
}

func ExampleCompile_launch() {
	var launch blueprint.Value
	if err := json.Unmarshal([]byte(`{"title": "Crash on start"}`), &launch); err != nil {
		log.Fatal(err)
	}
	engine, _ := blueprint.ParseEngine("0.32")
	src := []byte(`{"id": "triage", "flow": {"kind": "let", "at": "$.copy", "value": {"op": "path", "at": "$.issue"}}}`)
	result, _ := compiler.Compile(context.Background(), "triage.bp.json", src, compiler.Options{Engine: engine, Launch: &launch})
	for _, d := range result.Diagnostics {
		span, _ := json.Marshal(d.Span)
		fmt.Println(d.Rule, string(span))
	}
	// Output: missing-input {"file":"triage.bp.json","range":{"start":{"line":1,"column":89},"end":{"line":1,"column":96}}}
}
