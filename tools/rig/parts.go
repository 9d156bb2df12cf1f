package rig

import (
	"log"
	"slices"
)

// Part is a part of a run that can be chosen by its name.
type Part struct {
	Name string
	Run  func()
}

// RunParts runs the named parts, or with no names all.
func RunParts(names []string, parts []Part) {
	for _, name := range names {
		if !slices.ContainsFunc(parts, func(p Part) bool { return p.Name == name }) {
			log.Fatalf("there is no part %q", name)
		}
	}
	for _, part := range parts {
		if len(names) == 0 || slices.Contains(names, part.Name) {
			part.Run()
		}
	}
}
