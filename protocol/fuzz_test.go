package protocol_test

import (
	"bytes"
	"math/rand/v2"
	"os"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/missive/missive/catalogue"
	"github.com/missive/missive/internal/testkit"
	"github.com/missive/missive/protocol"
)

// FuzzPayload: any bytes give an error or JSON, and where nothing is unknown, protojson's.
func FuzzPayload(f *testing.F) {
	build := testkit.Types(f)
	oracle, random := testkit.NewOracle(build), rand.New(rand.NewPCG(1, 2))
	for i, m := range build.Messages {
		for range 3 {
			f.Add(uint(i), oracle.Random(random, m))
		}
	}
	f.Fuzz(func(t *testing.T, index uint, payload []byte) {
		m := build.Messages[index%uint(len(build.Messages))]
		got, err := m.AppendJSON(nil, payload)
		if err != nil {
			return
		}
		if !jsontext.Value(got).IsValid() {
			t.Fatalf("%s %x gave %s", m.Name, payload, got)
		}
		if want := opinion(oracle, m, payload); want != nil && !bytes.Contains(got, []byte(`"@unknown"`)) {
			if diff := testkit.DiffJSON(want, got); diff != "" {
				t.Fatalf("%s %x: %s", m.Name, payload, diff)
			}
		}
	})
}

// opinion is nil where protobuf-go refuses a payload or panics, as it does on a map's key of the wrong wire type.
func opinion(oracle testkit.Oracle, m *protocol.Message, payload []byte) (text []byte) {
	defer func() { _ = recover() }()
	if decoded, err := oracle.Decode(m, payload); err == nil {
		text = decoded
	}
	return text
}

// FuzzFrames: whatever opens as a frame can be shown, and sealed again with the same content.
func FuzzFrames(f *testing.F) {
	build := protocol.Starter()
	for _, m := range build.Messages {
		envelope := testkit.Must(build.Envelope(m.Login))
		if wire, err := envelope.AppendFrame(nil, protocol.Frame{Kind: m.Kind, UID: 7, Message: m, Payload: []byte{8, 1}}); err == nil {
			f.Add(m.Login, wire)
		}
	}
	f.Fuzz(func(t *testing.T, login bool, data []byte) {
		envelope := testkit.Must(build.Envelope(login))
		frames, _ := envelope.OpenAll(data)
		for _, frame := range frames {
			testkit.Must(json.Marshal(frame.Decode(), jsontext.AllowInvalidUTF8(true)))
			wire, err := envelope.AppendFrame(nil, frame)
			if err != nil || frame.Message == nil {
				continue
			}
			again, err := envelope.Open(testkit.Must(protocol.NewFrameReader(bytes.NewReader(wire)).Next()))
			if err != nil || again.Message != frame.Message || !bytes.Equal(again.Payload, frame.Payload) {
				t.Fatalf("%x gave %+v, and then %+v, %v", data, frame, again, err)
			}
		}
	})
}

// FuzzDefinitions: any dump with any mapping is refused, or gives messages that can be found and described.
func FuzzDefinitions(f *testing.F) {
	const obfuscated = `syntax = "proto3"; enum e { a = 0; b = 1; } message abc { int32 d = 1; e f = 2; map<string, abc> g = 3; broken h = 4; } message xy { oneof o { string s = 1; e t = 2; } }`
	for _, mapping := range []string{`{}`, `{"xy":"PingRequest"}`, `{"type.ankama.com/xy":"a.b.PingRequest"}`, `{"xy":{"name":"PingRequest","fields":{"s":"text"}},"e":{"name":"E","values":{"a":"NONE"}}}`} {
		f.Add([]byte(obfuscated), []byte(mapping))
	}
	f.Add([]byte(`syntax = "proto2"; message Loop { required Loop a = 1; required Loop b = 2; }`), []byte(`{}`))
	f.Add(testkit.Must(os.ReadFile("starter/login/login.proto")), []byte(`{}`))
	f.Add(testkit.Must(os.ReadFile(testkit.Path("testdata/types/legacy.proto"))), []byte(`{}`))
	f.Fuzz(func(t *testing.T, source, text []byte) {
		mapping, _ := protocol.ParseMapping(text)
		dump, err := protocol.ReadBytes(source)
		if err != nil {
			return
		}
		build, err := dump.Compile(protocol.Options{Mapping: mapping})
		if err != nil {
			return
		}
		c := catalogue.New(build)
		for _, m := range build.Messages {
			if found, err := c.Lookup(m.Name); found != m {
				t.Fatalf("%s is not found by its name: %v", m.Name, err)
			}
			testkit.Must(json.Marshal(c.Describe(m), jsontext.AllowInvalidUTF8(true)))
		}
	})
}
