package dataflow_test

import (
	"testing"

	"github.com/bpc/bpc/analysis/dataflow"
	"github.com/bpc/bpc/compiler"
	"github.com/bpc/bpc/internal/workload"
)

func BenchmarkTenThousandSteps(b *testing.B) {
	result, err := compiler.Compile(b.Context(), "big.bp.json", workload.Blueprint(workload.Options{Steps: 10_000, Seed: 1}).Minified(), compiler.Options{})
	if err != nil {
		b.Fatal(err)
	}
	b.ReportAllocs()
	for b.Loop() {
		if flow := dataflow.Analyze(result.Blueprint, nil); len(flow.Faults)+len(flow.Constants) > 0 {
			b.Fatal("the workload is sound")
		}
	}
}
