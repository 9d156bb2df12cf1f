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

var starter = sync.OnceValue(func() *Build {
	build, err := LoadFS(starterFiles)
	if err != nil {
		panic("the starter definitions do not compile: " + err.Error())
	}
	return build
})
