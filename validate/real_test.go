package validate_test

import (
	"bytes"
	"encoding/hex"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/missive/missive/catalogue"
	"github.com/missive/missive/internal/testkit"
	"github.com/missive/missive/protocol"
	"github.com/missive/missive/validate"
)

func TestRealFramesDecodeAndEncodeBack(t *testing.T) {
	roundTrip(t, "2024-08", 202)
	roundTrip(t, "2025-01-obfuscated", 1178)
}

func roundTrip(t *testing.T, name string, count int) {
	lines := testkit.Lines[struct {
		Hex    string         `json:"hex"`
		Kind   protocol.Kind  `json:"kind"`
		Type   string         `json:"type"`
		Fields jsontext.Value `json:"fields"`
	}](t, "dofus/frames/"+name+".jsonl")
	if len(lines) != count {
		t.Fatalf("read %d frames", len(lines))
	}
	open := func(build *protocol.Build, wire []byte) protocol.Frame {
		return testkit.Must(build.Game.Open(testkit.Must(protocol.NewFrameReader(bytes.NewReader(wire)).Next())))
	}
	build := testkit.Load(testkit.Shared(t, "dofus/definitions/"+name))
	c := catalogue.New(build)
	for _, line := range lines {
		wire := testkit.Must(hex.DecodeString(line.Hex))
		frame := open(build, wire)
		if diff := testkit.DiffJSON(line.Fields, frame.Decode().Fields); diff != "" || frame.Kind != line.Kind || frame.Message.FullName != line.Type {
			t.Fatalf("%s is the %s %s: %s", line.Hex, frame.Kind, frame.Name(), diff)
		}
		frame.Payload = testkit.Must(validate.Encode(c, frame.Message, line.Fields))
		if again := testkit.Must(build.Game.AppendFrame(nil, frame)); !bytes.Equal(again, wire) {
			t.Fatalf("got %x, want %s", again, line.Hex)
		}
		inStarter := protocol.Starter().Message(line.Type) != nil
		if got := open(protocol.Starter(), wire).Decode(); got.Error != "" || (got.Fields != nil) != inStarter {
			t.Fatalf("the starter reads %s as %+v", line.Hex, got)
		}
	}
}

func TestSharedCases(t *testing.T) {
	gate := validate.New(catalogue.New(testkit.Real(t)))
	for _, c := range testkit.Lines[struct {
		Why        string   `json:"why"`
		Name       string   `json:"name"`
		Fields     string   `json:"fields"`
		PayloadHex *string  `json:"payloadHex"`
		Paths      []string `json:"paths"`
		Says       string   `json:"says"`
	}](t, "cases/messages.jsonl") {
		checked, err := gate.Check(validate.Draft{Name: c.Name, Fields: jsontext.Value(c.Fields)})
		if c.PayloadHex != nil {
			if got := hex.EncodeToString(checked.Frame().Payload); err != nil || got != *c.PayloadHex {
				t.Errorf("%s: got %s, %v; want %s", c.Why, got, err, *c.PayloadHex)
			}
			continue
		}
		refusal, ok := errors.AsType[*validate.Error](err)
		if !ok {
			t.Errorf("%s: accepted", c.Why)
			continue
		}
		var paths []string
		for _, problem := range refusal.Problems {
			if problem.Path != "" {
				paths = append(paths, problem.Path)
			}
		}
		if !slices.Equal(paths, c.Paths) || !strings.Contains(err.Error(), c.Says) {
			t.Errorf("%s: got %q, want the paths %q and the word %q", c.Why, err, c.Paths, c.Says)
		}
	}
}

func compileSchema(m *protocol.Message) *jsonschema.Schema {
	compiler := jsonschema.NewCompiler()
	testkit.Must(0, compiler.AddResource("schema.json", testkit.Parse[any](catalogue.Schema(m))))
	return compiler.MustCompile("schema.json")
}

func TestExamplesPassTheCheckAndTheirSchema(t *testing.T) {
	testkit.EachBuild(t, func(t *testing.T, build *protocol.Build) {
		c := catalogue.New(build)
		for _, m := range build.Messages {
			example := c.Describe(m).Example
			if _, err := validate.Encode(c, m, example); err != nil {
				t.Errorf("%s %s: %v", m.Name, example, err)
			}
			if err := compileSchema(m).Validate(testkit.Parse[any](example)); err != nil {
				t.Errorf("%s %s: %v", m.Name, example, err)
			}
		}
	})
}

func TestSchemasRefuseWhatTheCheckRefuses(t *testing.T) {
	for name, bad := range map[string][]string{
		"ScalarsRequest": {`{"nope":1}`, `{"i32":2147483648}`, `{"u32":-1}`, `{"u64":"-1"}`, `{"colour":"GREEN"}`, `{"text":1}`, `{"wide":"x"}`},
		"TreeRequest":    {`{"number":"1","branch":{}}`, `{"child":{"left":true,"right":true}}`, `{"marks":1}`},
		"MapsRequest":    {`{"by_id":{"x":{}}}`, `{"by_flag":{"1":"RED"}}`},
		"LegacyRequest":  {`{}`},
	} {
		m := testkit.Types(t).Message("types." + name)
		for _, fields := range bad {
			_, err := validate.Encode(catalogue.New(testkit.Types(t)), m, []byte(fields))
			if err == nil || compileSchema(m).Validate(testkit.Parse[any](fields)) == nil {
				t.Errorf("%s %s is accepted", name, fields)
			}
		}
	}
}
