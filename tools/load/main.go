// Command load puts the built service under load on loopback, and fails if a
// promise does not hold. Its arguments choose among its parts; with none, all run.
package main

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/missive/missive/tools/rig"
)

var (
	floodTime = flag.Duration("flood", 10*time.Minute, "how long the flood lasts")
	broken    bool
)

func main() {
	flag.Parse()
	for _, part := range []struct {
		name string
		run  func(*rig.Server)
	}{{"crowd", crowd}, {"race", race}, {"flood", flood}} {
		if flag.NArg() == 0 || slices.Contains(flag.Args(), part.name) {
			func() {
				service := rig.Serve()
				defer service.Stop()
				part.run(service)
			}()
		}
	}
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
