package catalogue_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/missive/missive/catalogue"
	"github.com/missive/missive/internal/testkit"
	"github.com/missive/missive/protocol"
)

func compile(source string, mapping protocol.Mapping) *protocol.Build {
	return testkit.Must(testkit.Must(protocol.ReadBytes([]byte(source))).Compile(protocol.Options{Mapping: mapping}))
}

func TestDiffOfARealUpdate(t *testing.T) {
	d := catalogue.Diff(testkit.Real(t), testkit.Load(testkit.Shared(t, "dofus/definitions/2024-11")))
	counts := map[string]int{}
	for what, list := range map[string][]catalogue.TypeChange{"added": d.Added, "removed": d.Removed, "changed": d.Changed} {
		for _, change := range list {
			ownFields := slices.ContainsFunc(change.Changes, func(c catalogue.Change) bool { return !strings.Contains(c.Path, ".") })
			if what != "changed" || ownFields && change.Kind != "enum" && !change.Login {
				counts[fmt.Sprint(what, " login=", change.Login)]++
			}
		}
	}
	// One more message, HouseInstance, only declares its fields in another order.
	if want := "map[added login=false:70 added login=true:2 changed login=false:23 removed login=false:7 removed login=true:3]"; fmt.Sprint(counts) != want {
		t.Error(counts)
	}
}

func TestDiffMarksWhatBreaksASender(t *testing.T) {
	d := catalogue.Diff(compile(`syntax = "proto3"; enum Way { EAST = 0; WEST = 1; } message GoneRequest {} message GoneEvent {}
		message WalkRequest { int32 cell = 1; int32 map = 2; bool fast = 3; Step step = 4; message Step { Way way = 1; bool jump = 2; } }
		message WalkEvent { int32 cell = 1; }`, nil),
		compile(`syntax = "proto3"; enum Way { EAST = 0; UP = 2; } message NewRequest {}
		message WalkRequest { int32 cell = 5; int64 map = 2; bool quick = 3; Step step = 4; string note = 6; message Step { Way way = 1; } }
		message WalkEvent {}`, nil))
	var got strings.Builder
	for _, change := range slices.Concat(d.Added, d.Removed, d.Changed) {
		fmt.Fprintln(&got, change.Name, change.Breaking)
		for _, c := range change.Changes {
			fmt.Fprintln(&got, " ", c, c.Breaking)
		}
	}
	if want := `NewRequest false
GoneEvent false
GoneRequest true
WalkEvent false
  cell removed: int32 = 1 false
WalkRequest true
  cell renumbered: 1 → 5 true
  map retyped: int32 → int64 true
  fast renamed: fast → quick true
  note added: string = 6 false
  Step.jump removed: bool = 2 true
Way true
  WEST removed: = 1 true
  UP added: = 2 false
`; got.String() != want {
		t.Error(got.String())
	}
}

func TestObfuscationAloneChangesNothing(t *testing.T) {
	source, truth := testkit.Obfuscate(protocol.Starter(), testkit.Obfuscation{Shuffle: true, Values: true})
	for range 2 {
		if d := catalogue.Diff(protocol.Starter(), compile(string(source), truth)); len(d.Added)+len(d.Removed)+len(d.Changed) > 0 || d.Note != "" {
			t.Errorf("%+v", d)
		}
		for wire, entry := range truth { // and again with a mapping that has no packages
			entry.Package = ""
			truth[wire] = entry
		}
	}
}
