// Package pace sets how often the Go runtime collects garbage.
package pace

import (
	"os"
	"runtime/debug"
)

// growth is how far the heap may grow between collections, in percent. Go's default is 100.
const growth = 300

// plenty is the memory near which the heap no longer grows that freely, so that the largest input fits in 2 GiB.
const plenty = 1 << 30

// Collector makes collections rarer than Go's default. A compile keeps nearly all
// that it allocates, so collecting during one costs time and frees little.
// GOGC and GOMEMLIMIT override it.
func Collector() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(growth)
	}
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(plenty)
	}
}
