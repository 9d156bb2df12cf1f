// Command bench times Missive beside its peers, in one run, on the game's full
// definitions. Its arguments choose among its parts; with none, all run.
package main

import (
	"os"

	"github.com/missive/missive/tools/rig"
)

func main() {
	rig.RunParts(os.Args[1:], []rig.Part{
		{Name: "codecs", Run: codecs}, {Name: "commands", Run: commands}, {Name: "calls", Run: calls}, {Name: "features", Run: features}, {Name: "board", Run: board},
	})
}
