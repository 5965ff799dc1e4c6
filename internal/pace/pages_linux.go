package pace

import (
	"runtime"
	"syscall"
)

// useHugePages has the kernel back the next part of the heap with huge pages. Go has no
// call for that, but it reuses the addresses of a freed block, and the advice stays on them.
func useHugePages() {
	_ = syscall.Madvise(make([]byte, 160<<20), syscall.MADV_HUGEPAGE) // it is only advice
	runtime.GC()
}
