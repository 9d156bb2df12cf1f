package main

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// paceCollector lets the heap grow by 32 MiB and 40% between two collections. By
// default a small heap is collected every few hundred calls, and a large one doubles.
func paceCollector() {
	const headroom, percent, smallestHeap = 32 << 20, 40, 4 << 20
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(percent + int(100*headroom/max(live[0].Value.Uint64(), smallestHeap)))
	// The next collection frees this, and so calls again.
	runtime.AddCleanup(new([64]byte), func(struct{}) { paceCollector() }, struct{}{})
}
