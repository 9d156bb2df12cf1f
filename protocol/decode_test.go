package protocol_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/missive/missive/internal/testkit"
	"github.com/missive/missive/protocol"
)

// Joining payloads repeats fields, puts them out of order, splits messages
// into pieces and switches oneofs, all of which is legal.
func TestDecodingAgreesWithProtojson(t *testing.T) {
	testkit.EachBuild(t, func(t *testing.T, build *protocol.Build) {
		oracle, random := testkit.NewOracle(build), rand.New(rand.NewPCG(1, 2))
		for range max(2, 1500/len(build.Messages)) {
			for _, m := range build.Messages {
				payload := oracle.Random(random, m)
				for range random.IntN(3) {
					piece := oracle.Random(random, m)
					if strings.Contains(string(payload)+string(piece), "type.ankama.com") {
						piece = payload // or one Any's type would meet another's value
					}
					payload = append(payload, piece...)
				}
				got, err := m.AppendJSON(nil, payload)
				if err != nil {
					t.Fatalf("%s %x: %v", m.Name, payload, err)
				}
				if diff := testkit.DiffJSON(testkit.Must(oracle.Decode(m, payload)), got); diff != "" {
					t.Fatalf("%s %x: %s", m.Name, payload, diff)
				}
			}
		}
	})
}

func TestUnusualEncodings(t *testing.T) {
	for _, c := range []struct{ why, message, payload, want string }{
		{"packed and unpacked mixed", "TreeRequest", "2001 22020203 2004", `{"marks":[1,2,3,4]}`},
		{"an empty packed list", "TreeRequest", "2200", `{"marks":[]}`},
		{"a padded tag and value", "TreeRequest", "9000 818000", `{"number":"1","marks":[]}`},
		{"a oneof that comes back starts afresh", "TreeRequest", "2a022001 1005 2a022002", `{"marks":[],"branch":{"marks":[2]}}`},
		{"the wrong wire type is unknown", "TreeRequest", "1801", `{"marks":[],"@unknown":"1801"}`},
		{"an unknown group", "TreeRequest", "43 0801 44", `{"marks":[],"@unknown":"43080144"}`},
		{
			"a map entry without key or value", "MapsRequest", "0a00 1200",
			`{"by_text":{"":0},"by_id":{"0":{"marks":[]}},"by_flag":{},"by_count":{},"by_offset":{}}`,
		},
		{"an Any of an unknown type", "KnownRequest", "0a08 0a03612f62 120101", `{"any":{"@type":"a/b","@unknown":"01"},"many":[]}`},
	} {
		got, err := testkit.Types(t).Message("types."+c.message).AppendJSON(nil, unhex(c.payload))
		if err != nil || string(got) != c.want {
			t.Errorf("%s: got %s, %v; want %s", c.why, got, err, c.want)
		}
	}
}

func TestBadPayloadsNameTheField(t *testing.T) {
	for payload, want := range map[string]string{
		"4a00 4a03 7201ff": "messages[1].text: the text at byte 6 is not UTF-8",
		"1a03 010203":      "fixed: the packed list at byte 0 is cut short",
		"4a01 08":          "messages[0]: field 1 at byte 2 is cut short",
	} {
		got, err := testkit.Types(t).Message("types.ListsRequest").AppendJSON([]byte("kept"), unhex(payload))
		if err == nil || err.Error() != want || string(got) != "kept" {
			t.Errorf("got %q and %v, want %q", got, err, want)
		}
	}
}

func TestNestingLimit(t *testing.T) {
	tree := testkit.Types(t).Message("types.TreeRequest")
	var payload []byte
	for range protocol.MaxDepth - 1 {
		payload = protowire.AppendBytes([]byte{0x0a}, payload)
	}
	if _, err := tree.AppendJSON(nil, payload); err != nil {
		t.Errorf("at the limit: %v", err)
	}
	if _, err := tree.AppendJSON(nil, protowire.AppendBytes([]byte{0x0a}, payload)); err == nil || !strings.Contains(err.Error(), "limit of 100") {
		t.Errorf("past the limit: %v", err)
	}
}
