// Package pace tunes how the Go runtime gets and collects memory.
package pace

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const (
	// roomy is the heap size up to which memory is traded for time.
	roomy = 256 << 20
	// The heap's growth between collections, in percent: Go's default, and our most.
	usual, most = 100, 800
	// perByte is more than a compile allocates for each byte of JSON.
	perByte = 16
)

// Collector makes collections rare while the heap is small. A compile keeps nearly
// all that it allocates, so collecting during one frees little. GOGC overrides it.
func Collector() {
	if os.Getenv("GOGC") == "" {
		adjust(0)
	}
}

func adjust(live uint64) {
	debug.SetGCPercent(growth(live, uint64(latest.Load())))
	// The object is garbage at once, so its cleanup runs after the next collection.
	runtime.AddCleanup(new([64]byte), func(struct{}) {
		sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(sample)
		adjust(sample[0].Value.Uint64())
	}, struct{}{})
}

// growth leaves room to compile an input of that size with no collection.
func growth(live, input uint64) int {
	live = max(live, 1)
	goal := min(max(live*(100+most)/100, perByte*input), roomy)
	return int(max(100*goal/live, 100+usual)) - 100
}
