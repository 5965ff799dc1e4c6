package pace

import "sync/atomic"

// muchInput is where huge pages repay the millisecond that they take to set up.
const muchInput = 128 << 10

// input is the size of all that has been read, and latest that of the last file.
var input, latest atomic.Int64

// Expect notes that size more bytes are about to be compiled. With much to do, faulting
// the heap in 4 KiB at a time takes over a third of the time, and holds up the other cores.
func Expect(size int) {
	latest.Store(int64(size))
	if total := input.Add(int64(size)); total >= muchInput && total-int64(size) < muchInput {
		useHugePages()
	}
}
