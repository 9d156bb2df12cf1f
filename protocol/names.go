package protocol

import (
	"iter"
	"strings"
)

// assignNames gives each type the shortest name that means it alone. A short
// name goes to the game server's message before the login server's.
func (b *Build) assignNames() {
	claims := map[string]int{}
	topLevelClaims := map[bool]map[string]int{false: {}, true: {}}
	claim := func(fullName string) {
		for suffix := range Suffixes(fullName) {
			claims[suffix]++
		}
	}
	for _, e := range b.Enums {
		claim(e.FullName)
	}
	for _, m := range b.Messages {
		claim(m.FullName)
		if m.TopLevel() {
			topLevelClaims[m.Login][m.ShortName]++
		}
	}
	shortestUnique := func(fullName string) string {
		for suffix := range Suffixes(fullName) {
			if claims[suffix] == 1 {
				return suffix
			}
		}
		return fullName
	}
	for _, e := range b.Enums {
		e.Name = shortestUnique(e.FullName)
	}
	for _, m := range b.Messages {
		short := m.ShortName
		switch {
		case !m.TopLevel():
			m.Name = shortestUnique(m.FullName)
		case topLevelClaims[m.Login][short] > 1,
			m.Login && topLevelClaims[false][short] > 0,
			b.byName[short] != nil && b.byName[short] != m:
			m.Name = m.FullName
		default:
			m.Name = short
		}
	}
}

// Suffixes yields the endings of a dotted name, shortest first: for a.b.C,
// they are C, b.C and a.b.C.
func Suffixes(fullName string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for dot := len(fullName); dot >= 0; {
			dot = strings.LastIndexByte(fullName[:dot], '.')
			if !yield(fullName[dot+1:]) {
				return
			}
		}
	}
}

// TypeURL returns the name under which the message travels in an Any.
func (m *Message) TypeURL() string { return typeURLPrefix + m.WireName }

const typeURLPrefix = "type.ankama.com/"
