package compiler_test

import (
	"testing"

	"github.com/bpc/bpc/compiler"
	"github.com/bpc/bpc/internal/workload"
)

// BenchmarkCompile is for profiling. The figures in the manual are of whole processes, from bench/cli.
func BenchmarkCompile(b *testing.B) {
	steps := func(n int) workload.Object { return workload.Blueprint(workload.Options{Steps: n}) }
	for name, text := range map[string]func() []byte{
		"20.json":       steps(20).JSON,
		"20.yaml":       steps(20).YAML,
		"10000.json":    steps(10_000).JSON,
		"10000.yaml":    steps(10_000).YAML,
		"faults.json":   workload.Blueprint(workload.Options{Steps: 10_000, Faults: 1000}).JSON,
		"names.json":    workload.Names(10_000).JSON,
		"branches.json": workload.Branches(10_000).JSON,
	} {
		b.Run(name, func(b *testing.B) {
			src := text()
			b.ReportAllocs()
			for b.Loop() {
				if _, err := compiler.Compile(b.Context(), name, src, compiler.Options{}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
