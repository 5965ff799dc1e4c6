package yaml

import (
	"fmt"
	"testing"

	"github.com/goccy/go-yaml/parser"

	"github.com/bpc/bpc/internal/workload"
)

func BenchmarkParse(b *testing.B) {
	for _, steps := range []int{1000, 10_000} {
		data := workload.Blueprint(workload.Options{Steps: steps}).YAML()
		run := func(name string, read func()) {
			b.Run(fmt.Sprintf("steps=%d/%s", steps, name), func(b *testing.B) {
				b.SetBytes(int64(len(data)))
				b.ReportAllocs()
				for b.Loop() {
					read()
				}
			})
		}
		text := string(data)
		run("goccy", func() { _, _ = parser.ParseBytes(data, 0) })
		run("sound", func() { parse(text) })
		run("half-typed", func() { parse(text + "meta") })
	}
}
