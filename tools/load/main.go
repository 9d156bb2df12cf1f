// Command load puts the built service under load on loopback, and fails if a
// promise does not hold. Its arguments choose among its parts; with none, all run.
package main

import (
	"flag"
	"fmt"
	"os"
	"time"

	"github.com/missive/missive/tools/rig"
)

var (
	floodTime = flag.Duration("flood", 10*time.Minute, "how long the flood lasts")
	broken    bool
)

func main() {
	flag.Parse()
	part := func(name string, run func(*rig.Server)) rig.Part {
		return rig.Part{Name: name, Run: func() {
			service := rig.Serve()
			defer service.Stop()
			run(service)
		}}
	}
	rig.RunParts(flag.Args(), []rig.Part{part("crowd", crowd), part("senders", manySenders), part("flood", flood)})
	if broken {
		os.Exit(1)
	}
}

func promise(holds bool, format string, args ...any) {
	verdict := "ok  "
	if !holds {
		verdict, broken = "FAIL", true
	}
	fmt.Println(verdict, fmt.Sprintf(format, args...))
}

// await reports whether a condition came to hold within a minute.
func await(holds func() bool) bool {
	for start := time.Now(); !holds(); time.Sleep(50 * time.Millisecond) {
		if time.Since(start) > time.Minute {
			return false
		}
	}
	return true
}
