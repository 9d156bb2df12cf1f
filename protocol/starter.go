package protocol

import (
	"embed"
	"sync"
)

//go:embed starter
var starterFiles embed.FS

// Starter returns the built-in definitions: the messages for entering the
// game, ping, chat, maps and movement, as the build of August 2024 has them.
func Starter() *Build { return starter() }

// ReadStarter reads the built-in definitions, to compile them with [Options].
func ReadStarter() (*Dump, error) { return ReadFS(starterFiles) }

var starter = sync.OnceValue(func() *Build { return mustCompile(ReadStarter()) })

func mustCompile(dump *Dump, err error) (build *Build) {
	if err == nil {
		build, err = dump.Compile(Options{})
	}
	if err != nil {
		panic("built-in definitions do not compile: " + err.Error())
	}
	return build
}
