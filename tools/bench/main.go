// Command bench times Missive beside its peers, in one run, on the game's full
// definitions. Its arguments choose among its parts; with none, all run.
package main

import (
	"os"
	"slices"
)

func main() {
	for _, part := range []struct {
		name string
		run  func()
	}{{"codecs", codecs}, {"commands", commands}, {"calls", calls}, {"features", features}} {
		if len(os.Args) == 1 || slices.Contains(os.Args[1:], part.name) {
			part.run()
		}
	}
}
