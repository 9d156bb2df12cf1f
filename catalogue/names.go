package catalogue

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/hbollon/go-edlib"
)

const maxSuggestions = 3

// Names finds things by name: exactly first, then ignoring case, "_" and "-".
// The zero value is empty and ready to use.
type Names[T comparable] struct {
	exact, loose map[string][]T
	all          []string
}

// Add makes a name lead to a value.
func (n *Names[T]) Add(name string, value T) {
	if n.exact == nil {
		n.exact, n.loose = map[string][]T{}, map[string][]T{}
	}
	n.exact[name] = append(n.exact[name], value)
	n.all = append(n.all, name)
	n.addLoose(name, value)
}

// Alias adds another name for a value that was added. It is never suggested,
// and it yields to a name given to Add.
func (n *Names[T]) Alias(name string, value T) {
	if n.exact[name] == nil {
		n.exact[name] = []T{value}
		n.addLoose(name, value)
	}
}

func (n *Names[T]) addLoose(name string, value T) {
	if key := string(appendFolded(nil, name)); !slices.Contains(n.loose[key], value) {
		n.loose[key] = append(n.loose[key], value)
	}
}

// Find returns what a name may mean. The slice must not be changed.
func (n *Names[T]) Find(name string) []T {
	if found := n.exact[name]; found != nil {
		return found
	}
	return n.loose[string(appendFolded(make([]byte, 0, 128), name))]
}

// All returns the names given to Add, in order. The slice must not be changed.
func (n *Names[T]) All() []string { return n.all }

// Nearest returns up to three names that a misspelt or partial one may have
// meant, best first.
func (n *Names[T]) Nearest(name string) []string {
	type candidate struct {
		name     string
		distance int
	}
	var candidates []candidate
	typed := string(appendFolded(nil, name))
	tolerance := min(max(len(typed)/3, 1), 3)
	for _, known := range n.all {
		folded := string(appendFolded(nil, known))
		shorter, longer := min(len(typed), len(folded)), max(len(typed), len(folded))
		if distance := editDistance(typed, folded, tolerance); distance <= tolerance && distance < shorter {
			candidates = append(candidates, candidate{known, distance})
		} else if isPart(typed, folded) {
			candidates = append(candidates, candidate{known, tolerance + longer - shorter})
		}
	}
	slices.SortStableFunc(candidates, func(x, y candidate) int { return cmp.Compare(x.distance, y.distance) })
	var names []string
	for _, c := range candidates[:min(len(candidates), maxSuggestions)] {
		// A slip of a key or two stands alone; guesses come in company.
		if best := candidates[0].distance; best > tolerance || c.distance == best {
			names = append(names, c.name)
		}
	}
	return names
}

// Advise ends an error about a name: with the nearest names, or else all of them.
func (n *Names[T]) Advise(typed string) string {
	if near := n.Nearest(typed); len(near) > 0 {
		return fmt.Sprintf("did you mean %s?", Alternatives(near))
	}
	if len(n.all) == 0 {
		return "it has none"
	}
	return "use " + Alternatives(n.all)
}

func isTypo(typed, known string) bool {
	const slips = 2
	return editDistance(string(appendFolded(nil, typed)), string(appendFolded(nil, known)), slips) <= slips
}

// isPart reports whether a typed name lacks a part of a known one, as "cells"
// for "keycells", or adds a little to it.
func isPart(typed, known string) bool {
	const shortest = 3
	return len(typed) >= shortest && strings.Contains(known, typed) ||
		len(known) >= shortest && 2*len(known) >= len(typed) && strings.Contains(typed, known)
}

// editDistance counts typing slips. Past the tolerance it only says "more".
func editDistance(a, b string, tolerance int) int {
	if len(a) > len(b)+tolerance || len(b) > len(a)+tolerance {
		return tolerance + 1
	}
	return edlib.OSADamerauLevenshteinDistance(a, b)
}

func appendFolded(dst []byte, name string) []byte {
	for i := range len(name) {
		switch c := name[i]; {
		case 'A' <= c && c <= 'Z':
			dst = append(dst, c-'A'+'a')
		case c != '_' && c != '-':
			dst = append(dst, c)
		}
	}
	return dst
}

// Quote puts what a user wrote into an error's text: quoted, and cut when long.
func Quote(text string) string {
	const most = 80
	if len(text) > most {
		return strconv.Quote(strings.ToValidUTF8(text[:most], "")) + "…"
	}
	return strconv.Quote(text)
}

// Alternatives joins names as "a, b or c", and counts those past the twentieth.
func Alternatives(names []string) string {
	const most = 20
	switch n := len(names); {
	case n > most:
		return fmt.Sprintf("%s or one of %d more", strings.Join(names[:most], ", "), n-most)
	case n > 1:
		return strings.Join(names[:n-1], ", ") + " or " + names[n-1]
	default:
		return strings.Join(names, "")
	}
}
