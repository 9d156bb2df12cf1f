package catalogue

import (
	"cmp"
	"strings"
	"sync"

	"github.com/missive/missive/protocol"
)

// ClearName returns the name that a message keeps from build to build: without
// its package, and after "login:" for the login server's.
func ClearName(m *protocol.Message) string {
	name := strings.TrimPrefix(strings.TrimPrefix(m.FullName, m.Package), ".")
	if m.Login {
		return "login:" + name
	}
	return name
}

var starterComments = sync.OnceValue(func() map[string]string {
	comments := map[string]string{}
	for _, m := range protocol.Starter().Messages {
		comments[ClearName(m)] = m.Comment
	}
	return comments
})

// about says what a message is for. The game's own definitions have no comments, so the starter lends its own.
func about(m *protocol.Message) string { return cmp.Or(m.Comment, starterComments()[ClearName(m)]) }
