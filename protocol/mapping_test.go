package protocol_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/missive/missive/internal/testkit"
	"github.com/missive/missive/protocol"
)

const obfuscated = `message hxr { int64 fhtj = 1; hvg fhtk = 2; message hvg { ixx fhtl = 1; } } enum ixx { eaaa = 0; eaab = 1; } message hxs {}`

func mapped(source, mapping string) *protocol.Build {
	dump := testkit.Must(protocol.ReadFS(folder("a.proto", source)))
	parsed := testkit.Must(protocol.ParseMapping([]byte(mapping)))
	// What is stored is read back the same.
	parsed = testkit.Must(protocol.ParseMapping(testkit.Must(json.Marshal(parsed))))
	return testkit.Must(dump.Compile(protocol.Options{Mapping: parsed}))
}

func TestEveryShapeOfMapping(t *testing.T) {
	const whole = `MoveEvent event {"actor_id":"7","step":{"way":"EAST"}}`
	for mapping, want := range map[string]string{
		"\uFEFF{\"hxr\": \"MoveEvent\"}\r\n": `MoveEvent event {"fhtj":"7","fhtk":{"fhtl":"eaab"}}`,
		`{"type.ankama.com/hxr": {"name": "MoveEvent", "fields": {"fhtj": "actor_id", "2": "step"}},
		  "hxr.hvg": {"name": "Step", "fields": {"1": "way"}}, "ixx": {"name": "Way", "values": {"eaab": "EAST"}}}`: whole,
		`{".game.MoveEvent": {"obf_msg_namespace": "hxr", "field_mapping": {"fhtj": "actor_id", "fhtk": "step"}},
		  ".game.MoveEvent.Step": {"obf_msg_namespace": "hxr.hvg", "field_mapping": {"fhtl": "way"}},
		  ".game.Way": {"obf_msg_namespace": "ixx", "field_mapping": {"1": "EAST"}}}`: whole,
		`{"version": 3, "messages": {"hxr": {"name": "Move", "kind": "event"}}}`: `Move event {"fhtj":"7","fhtk":{"fhtl":"eaab"}}`,
	} {
		build := mapped(obfuscated, mapping)
		m := build.Message("hxr")
		if got := fmt.Sprintf("%s %s %s", m.Name, m.Kind, testkit.Must(m.AppendJSON(nil, unhex("0807 12020801")))); got != want || len(build.Misfits) > 0 {
			t.Errorf("%s:\ngot %s %q", mapping, got, build.Misfits)
		}
		if other := build.Message("hxs"); m.TypeURL() != "type.ankama.com/hxr" || other.Name != "hxs" || other.Kind != protocol.Unknown {
			t.Errorf("%s: the wire names are lost", mapping)
		}
	}
}

func TestEntriesThatDoNotFitAreReported(t *testing.T) {
	build := mapped(obfuscated, `{"zzz": "Gone", "hxs": {"name": "Stale", "fields": {"9": "a"}}, "ixx": "not a name",
		"hxr": {"name": "MoveEvent", "fields": {"fhtj": "same", "fhtk": "same", "nope": "x"}}}`)
	testkit.Contains(t, strings.Join(build.Warnings(), "\n"),
		`"zzz" fits nothing`, `"hxs" is passed over`, `"ixx" has the name "not a name"`, `gives "fhtj" the name "same"`, `names the member "nope"`)
	if m := build.Message("hxr"); m.Name != "MoveEvent" || m.Fields[0].Name != "fhtj" || build.Message("hxs").Mapped {
		t.Error("a misfit was applied")
	}
	for text, want := range map[string]string{`{"a": "X",` + "\n" + `"a": "Y"}`: "line 2", `{"a": "X", "type.ankama.com/a": "Y"}`: "both X and Y", `[]`: "one JSON object", `{"a": 1}`: `entry "a"`} {
		_, err := protocol.ParseMapping([]byte(text))
		testkit.Contains(t, fmt.Sprint(err), want)
	}
}

func TestAMappingGivesClearDefinitionsTheirWireNames(t *testing.T) {
	folder, mapping := testkit.Shared(t, "dofus/definitions/2024-11"), protocol.Mapping{}
	for _, name := range []string{"/game_mappings.json", "/connection_mappings.json"} {
		testkit.Must(0, mapping.Merge(testkit.Must(protocol.ParseMapping(testkit.Must(os.ReadFile(folder+name))))))
	}
	build := testkit.Must(testkit.Must(protocol.Read(folder)).Compile(protocol.Options{Mapping: mapping}))
	for wire, want := range map[string]string{"hxr": game + "gamemap.MapMovementEvent", "jny": login + "IdentificationRequest", "gxf": game + "Request"} {
		if m := build.Message(wire); m.FullName != want || m.TypeURL() != "type.ankama.com/"+wire {
			t.Errorf("%s is %s", wire, m.FullName)
		}
	}
	if len(build.Misfits) != 2 { // the two messages of the file that this dump lacks
		t.Error(build.Misfits)
	}
	if byURL := testkit.Must(protocol.ParseMapping(testkit.Must(os.ReadFile(testkit.Shared(t, "dofus/mappings/by-type-url.json"))))); len(byURL) != 93 {
		t.Errorf("read %d entries", len(byURL))
	}
}
