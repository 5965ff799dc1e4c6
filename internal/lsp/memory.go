package lsp

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

// An idle program collects no garbage, so the heap of a large file would stay for minutes after it is closed.
const (
	trimAfterClose = 2 * time.Second
	trimAfterWork  = 30 * time.Second
)

// newTrimmer returns a stopped timer that gives memory back to the system.
func newTrimmer() *time.Timer {
	timer := time.AfterFunc(time.Hour, func() {
		runtime.GC() // what a sync.Pool holds outlives one collection
		debug.FreeOSMemory()
	})
	timer.Stop()
	return timer
}

// collectIfMuchSince collects a runaway script's garbage at once. The collector would let
// the heap grow to a multiple of what was last in use, which is several runaways.
func collectIfMuchSince(before uint64) {
	const much = 128 << 20
	if allocated()-before > much {
		runtime.GC()
	}
}

// allocated returns the bytes that the process has allocated so far.
func allocated() uint64 {
	sample := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}
