package main

import (
	"os"
	"runtime/debug"
)

// ballast is never touched, so it takes no memory, but the collector counts it.
var ballast []byte //nolint:unused // it only has to live

// paceCollector lets the heap grow by 32 MiB and 40% of its size between two
// collections. By default a small heap is collected every few hundred calls, and a large one doubles.
func paceCollector() {
	if os.Getenv("GOGC")+os.Getenv("GOMEMLIMIT") == "" {
		ballast = make([]byte, 80<<20)
		debug.SetGCPercent(40)
	}
}
