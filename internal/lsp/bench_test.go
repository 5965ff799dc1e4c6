package lsp

import (
	"bytes"
	"runtime"
	"strings"
	"testing"

	"github.com/bpc/bpc/compiler"
	"github.com/bpc/bpc/internal/workload"
)

// BenchmarkMemory makes 10,000 edits, each with a completion, and reports the
// live heap and the goroutines after the first 1,000 and after them all.
func BenchmarkMemory(b *testing.B) {
	text := string(workload.Blueprint(workload.Options{Steps: 20}).JSON())
	at := strings.Index(text, `"ref": "`) + len(`"ref": "`)
	for b.Loop() {
		e := newEditor(b, compiler.Compile)
		e.initialize("full")
		uri := e.uri("a.bp.json")
		e.open(uri, "json", text)
		after := func(edits int, label string) {
			for range edits / 2 {
				e.edit(uri, at, at, "x")
				e.must(e.call("textDocument/completion", e.at(uri, at), nil))
				e.edit(uri, at, at+1, "")
				e.must(e.call("textDocument/completion", e.at(uri, at), nil))
			}
			e.settle()
			runtime.GC()
			runtime.GC() // the second empties the pools
			var stats runtime.MemStats
			runtime.ReadMemStats(&stats)
			b.ReportMetric(float64(stats.HeapAlloc)/1024, "KiB-after-"+label)
			b.ReportMetric(float64(runtime.NumGoroutine()), "goroutines-after-"+label)
		}
		after(1000, "1000")
		after(9000, "10000")
	}
}

// BenchmarkEdit times an edit to a Blueprint with one mistake, and its diagnostics
// over the protocol, beside the compiler alone.
func BenchmarkEdit(b *testing.B) {
	small, large := workload.Blueprint(workload.Options{Steps: 20}), workload.Blueprint(workload.Options{Steps: 1000})
	for name, src := range map[string][]byte{
		"20.bp.json": small.JSON(), "20.bp.yaml": small.YAML(), "1000.bp.json": large.JSON(), "1000.bp.yaml": large.YAML(),
	} {
		src = bytes.Replace(src, []byte(`"step"`), []byte(`"ste"`), 1)
		b.Run(name+"/compiler", func(b *testing.B) {
			for b.Loop() {
				if _, err := compiler.Compile(b.Context(), name, src, compiler.Options{}); err != nil {
					b.Fatal(err)
				}
			}
		})
		b.Run(name+"/server", func(b *testing.B) {
			e := newEditor(b, compiler.Compile)
			e.initialize("full")
			e.open(e.uri(name), "", string(src))
			for b.Loop() {
				e.edit(e.uri(name), 0, 1, string(src[:1]))
				e.settle()
			}
		})
	}
}
