package protocol_test

import (
	"bytes"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/go-json-experiment/json"
	"google.golang.org/protobuf/encoding/protowire"

	"github.com/missive/missive/internal/testkit"
	"github.com/missive/missive/protocol"
)

func unhex(text string) []byte {
	return testkit.Must(hex.DecodeString(strings.ReplaceAll(text, " ", "")))
}

func TestFramesSurviveAnySplitting(t *testing.T) {
	var stream []byte
	sizes := []int{0, 1, 127, 128, 5000, 70_000, 3}
	for _, size := range sizes {
		stream = protowire.AppendBytes(stream, bytes.Repeat([]byte{byte(size)}, size))
	}
	for name, source := range map[string]io.Reader{
		"joined":       bytes.NewReader(stream),
		"byte by byte": iotest.OneByteReader(bytes.NewReader(stream)),
		"in halves":    iotest.HalfReader(iotest.DataErrReader(bytes.NewReader(stream))),
	} {
		frames := protocol.NewFrameReader(source)
		for _, size := range sizes {
			if body, err := frames.Next(); err != nil || !bytes.Equal(body, bytes.Repeat([]byte{byte(size)}, size)) {
				t.Fatalf("%s: got %d bytes and %v, want %d bytes", name, len(body), err, size)
			}
		}
		if _, err := frames.Next(); !errors.Is(err, io.EOF) {
			t.Errorf("%s: the stream ends with %v", name, err)
		}
	}
}

func TestBadFramesNameTheirCause(t *testing.T) {
	for frame, want := range map[string]string{
		"05 0102":                "cut: it announces 5 bytes and has 2",
		"05":                     "cut: it announces 5 bytes and has 0",
		"80":                     "length prefix is broken",
		"ffffffffffffffffffff01": "length prefix is broken",
		"81808004":               "announces 8388609 bytes, over the limit",
		"00":                     "holds no request, response or event",
		"02 1a00":                "its event names no message",
		"02 1a05":                "field 3 at byte 0 is cut short",
		"01 00":                  "byte 0 is not a valid tag",
		"01 0f":                  "field 1 at byte 0 is malformed",
	} {
		body, err := protocol.NewFrameReader(bytes.NewReader(unhex(frame))).Next()
		if err == nil {
			_, err = protocol.Starter().Game.Open(body)
		}
		if err == nil || errors.Is(err, io.EOF) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", frame, err, want)
		}
	}
}

func TestEnvelopeIsFoundByShape(t *testing.T) {
	const url = "0a14 747970652e616e6b616d612e636f6d2f50696e67" // type.ankama.com/Ping
	for name, layout := range map[string]struct{ lane, oneof, frame string }{
		"request declared first": {"int32 u = 1; google.protobuf.Any c = 2;", "X x = 4; Y y = 1; Z z = 3;", "1c 221a 0807 1216" + url},
		"Any before uid":         {"google.protobuf.Any c = 1; int32 u = 2;", "Z z = 1; X x = 2; Y y = 3;", "1c 121a 0a16" + url + "1007"},
		"names beat order":       {"int32 u = 1; google.protobuf.Any c = 2;", "X response = 1; Y request = 2; Z z = 3;", "1c 121a 0807 1216" + url},
	} {
		build := testkit.Must(loadFS(folder("a.proto", fmt.Sprintf(`import "google/protobuf/any.proto";
			message Ping {} message X { %[1]s } message Y { %[1]s } message Z { google.protobuf.Any c = 1; }
			message Outer { oneof o { %[2]s } string more = 9; }`, layout.lane, layout.oneof))))
		wire := testkit.Must(build.Game.AppendFrame(nil, protocol.Frame{Kind: protocol.Request, UID: 7, Message: build.Message("Ping")}))
		if !bytes.Equal(wire, unhex(layout.frame)) {
			t.Errorf("%s: wrote %x, want %s", name, wire, layout.frame)
		}
		got := testkit.Must(json.Marshal(testkit.Must(build.Game.Open(append(wire[1:], unhex("4a0141")...))).Decode()))
		if diff := testkit.DiffJSON(`{"name":"Ping","kind":"request","uid":7,"fields":{},"envelopeHex":"4a0141"}`, got); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestLoginEnvelope(t *testing.T) {
	build := protocol.Starter()
	sent := protocol.Frame{Kind: protocol.Request, UUID: "a", Message: build.Message(login + "SelectServerRequest"), Payload: unhex("0802")}
	wire := testkit.Must(build.Login.AppendFrame(nil, sent))
	if want := unhex("09 0a07 0a0161 22020802"); !bytes.Equal(wire, want) {
		t.Errorf("wrote %x, want %x", wire, want)
	}
	if got := testkit.Must(build.Login.Open(wire[1:])); got.UUID != "a" || string(got.Decode().Fields) != `{"server":2}` {
		t.Errorf("read %+v", got)
	}
	sent.Message = build.Message(game + "connection.PingRequest")
	if _, err := build.Login.AppendFrame(nil, sent); err == nil {
		t.Error("the login envelope took a game message")
	}
}

func TestWhatCannotBeDecodedIsKept(t *testing.T) {
	starter, pong := protocol.Starter(), protocol.Starter().Message(game+"connection.PongEvent")
	for _, c := range []struct {
		message       *protocol.Message
		payload, want string
	}{
		{nil, "0801", `{"name":"abc","kind":"event","payloadHex":"0801","raw":{"1":1}}`},
		{
			nil, "0a026869 0a020801 10ffffffffffffffffff01 1a01ff",
			`{"name":"abc","kind":"event","payloadHex":"0a0268690a02080110ffffffffffffffffff011a01ff","raw":{"1":["hi",{"1":1}],"2":-1,"3":{"hex":"ff"}}}`,
		},
		{pong, "0801 1002", `{"name":"PongEvent","kind":"event","fields":{"quiet":true,"@unknown":"1002"}}`},
		{pong, "08", `{"name":"PongEvent","kind":"event","payloadHex":"08","error":"field 1 at byte 0 is cut short"}`},
	} {
		wire := testkit.Must(starter.Game.AppendFrame(nil, protocol.Frame{Kind: protocol.Event, Message: c.message, WireName: "abc", Payload: unhex(c.payload)}))
		if got := testkit.Must(json.Marshal(testkit.Must(starter.Game.Open(wire[1:])).Decode())); string(got) != c.want {
			t.Errorf("got  %s\nwant %s", got, c.want)
		}
	}
}

func TestFramesOfOtherLayouts(t *testing.T) {
	lines := testkit.Lines[map[string]any](t, "dofus/frames/2026-envelopes.jsonl")
	for _, line := range lines {
		got := testkit.Must(protocol.Starter().Game.OpenAll(unhex(line["hex"].(string))))[0].Decode()
		if got.Name != line["type"] || string(got.Kind) != line["kind"] || (got.UID != nil && *got.UID == -1) != (line["uid"] == -1.0) {
			t.Errorf("%v is read as %+v", line, got)
		}
	}
	if len(lines) != 4 {
		t.Errorf("read %d frames", len(lines))
	}
}

func TestTheUserCanSayWhichLaneHasRequests(t *testing.T) {
	source, _ := testkit.Obfuscate(protocol.Starter(), testkit.Obfuscation{})
	dump := testkit.Must(protocol.ReadBytes(source))
	for request, want := range map[int]string{0: "[1 2 3] true", 1: "[1 2 3] false", 2: "[2 1 3] false"} {
		if e := testkit.Must(dump.Compile(protocol.Options{Request: request})).Game; fmt.Sprint(e.Layout(), e.Assumed) != want {
			t.Errorf("with %d: %v %v", request, e.Layout(), e.Assumed)
		}
	}
	_, err := dump.Compile(protocol.Options{Request: 3})
	testkit.Contains(t, fmt.Sprint(err), "field 1 or 2, not 3")
}

func TestPastedBytes(t *testing.T) {
	for _, text := range []string{"fb0aff3e", "FB 0A\r\nFF 3E", "fb:0a:ff:3e", "0xfb, 0x0a, 0XFF, 0x3e", "0xFB0AFF3E", `"fb-0a-ff-3e"`, "+wr/Pg==", "-wr_Pg"} {
		if got, err := protocol.ParsePasted([]byte(text)); err != nil || !bytes.Equal(got, unhex("fb0aff3e")) {
			t.Errorf("%q: %x, %v", text, got, err)
		}
	}
}
