package match_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/missive/missive/catalogue/match"
	"github.com/missive/missive/internal/testkit"
	"github.com/missive/missive/protocol"
)

func TestARealUpdate(t *testing.T) {
	known := testkit.Shared(t, "dofus/definitions/2024-11")
	wireNames := testkit.Must(protocol.ParseMapping(testkit.Must(os.ReadFile(known + "/game_mappings.json"))))
	dump := testkit.Must(protocol.Read(testkit.Shared(t, "dofus/definitions/2025-01-obfuscated")))
	result := propose(
		testkit.Must(testkit.Must(protocol.Read(known)).Compile(protocol.Options{Mapping: wireNames})), testkit.Must(dump.Compile(protocol.Options{})))
	if t.Logf("%d messages are named, and %d left", result.Messages, len(result.Ties)); result.Messages < 1200 {
		t.Error("too few")
	}
	walk, chat := result.Mapping["igg"], result.Mapping["iyc"]
	if walk.Name != "MapMovementEvent" || walk.Fields["ekop"] != "character_id" || chat.Name != "ChatChannelMessageEvent" || chat.Evidence == "" {
		t.Errorf("igg is %+v, and iyc %+v", walk, chat)
	}
	mapped := testkit.Must(dump.Compile(protocol.Options{Mapping: result.Mapping}))
	if len(mapped.Misfits) > 0 {
		t.Error(mapped.Misfits)
	}
	// The matcher never sees traffic, so the direction of real frames is a check of its own.
	checked := map[*protocol.Message]bool{}
	for _, frame := range testkit.Lines[map[string]any](t, "dofus/frames/2025-01-obfuscated.jsonl") {
		if m := mapped.Message(frame["type"].(string)); m.Mapped {
			if checked[m] = true; string(m.Kind) != frame["kind"] {
				t.Errorf("%s came as a %s", m.Name, frame["kind"])
			}
		}
	}
	t.Logf("%d names agree with the direction of real frames", len(checked))
}

func TestProposalsAreRightAtEveryDifficulty(t *testing.T) {
	known, updated := testkit.Real(t), testkit.Load(testkit.Shared(t, "dofus/definitions/2024-11"))
	for _, level := range []struct {
		name  string
		how   testkit.Obfuscation
		least int
	}{
		{"renamed", testkit.Obfuscation{}, 1200},
		{"renumbered", testkit.Obfuscation{Renumber: true}, 1200},
		{"decoys in 10%", testkit.Obfuscation{Decoys: 0.1}, 1000},
		{"shuffled", testkit.Obfuscation{Shuffle: true}, 500},
		{"shuffled, renumbered", testkit.Obfuscation{Shuffle: true, Renumber: true}, 400},
		{"shuffled, renumbered, decoys in 10%", testkit.Obfuscation{Shuffle: true, Renumber: true, Decoys: 0.1}, 200},
		{"shuffled, renumbered, decoys in 30%", testkit.Obfuscation{Shuffle: true, Renumber: true, Decoys: 0.3}, 200},
		{"shuffled, renumbered, decoys in all", testkit.Obfuscation{Shuffle: true, Renumber: true, Decoys: 1}, 200},
		{"all of that, and enum values renamed", testkit.Obfuscation{Shuffle: true, Renumber: true, Decoys: 1, Values: true}, 100},
		{"updated", testkit.Obfuscation{}, 900},
		{"updated, shuffled, renumbered", testkit.Obfuscation{Shuffle: true, Renumber: true}, 200},
	} {
		t.Run(level.name, func(t *testing.T) {
			t.Parallel()
			next := known
			if strings.HasPrefix(level.name, "updated") {
				next = updated
			}
			source, truth := testkit.Obfuscate(next, level.how)
			result := propose(known, testkit.Must(testkit.Must(protocol.ReadBytes(source)).Compile(protocol.Options{})))
			var wrong []string
			members, wrongMembers := 0, 0
			for wire, entry := range result.Mapping {
				if entry.Name != truth[wire].Name {
					wrong = append(wrong, entry.Name+": "+entry.Evidence)
				}
				for key, name := range entry.Fields {
					if members++; truth[wire].Fields[key] != name {
						wrongMembers++
					}
				}
			}
			t.Logf("%d messages; %d of %d types and %d of %d members are wrong", result.Messages, len(wrong), len(result.Mapping), wrongMembers, members)
			if result.Messages < level.least || 100*len(wrong) > len(result.Mapping) || 100*wrongMembers > members {
				t.Errorf("wrong:\n%.1500s", strings.Join(wrong, "\n"))
			}
		})
	}
}

func TestTiesStayOutOfTheMapping(t *testing.T) {
	source, truth := testkit.Obfuscate(protocol.Starter(), testkit.Obfuscation{Shuffle: true})
	result := propose(protocol.Starter(), testkit.Must(testkit.Must(protocol.ReadBytes(source)).Compile(protocol.Options{})))
	for _, tie := range result.Ties {
		if tie.Name != "PingRequest" { // it has the shape of PongEvent
			continue
		}
		for _, wire := range tie.Candidates {
			if _, named := result.Mapping[wire]; named {
				t.Errorf("the candidate %s is in the mapping", wire)
			}
			if truth[wire].Name == tie.Name && tie.Count > 1 {
				return
			}
		}
	}
	t.Errorf("PingRequest is not among the ties with its true name: %+v", result.Ties)
}

func propose(known, next *protocol.Build) match.Result {
	return testkit.Must(match.Propose(known, next))
}

func TestAHugeBuildIsRefused(t *testing.T) {
	var source []byte
	for i := range 20_001 {
		source = fmt.Appendf(source, "message M%d {}", i)
	}
	_, err := match.Propose(protocol.Starter(), testkit.Must(testkit.Must(protocol.ReadBytes(source)).Compile(protocol.Options{})))
	testkit.Contains(t, fmt.Sprint(err), "20001 types", "at most 20000")
}
