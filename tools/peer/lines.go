package main

import (
	"bufio"
	"encoding/hex"
	"encoding/json"
	"os"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/dynamicpb"

	"github.com/missive/missive/internal/testkit"
)

// types are the top-level messages, by their short names.
type types map[protoreflect.Name]protoreflect.MessageDescriptor

func load(folder string) types {
	all := types{}
	for _, file := range testkit.Compile(folder)[0] {
		for i := range file.Messages().Len() {
			all[file.Messages().Get(i).Name()] = file.Messages().Get(i)
		}
	}
	return all
}

func eachLine(answer func(line []byte) any) {
	lines, out := bufio.NewScanner(os.Stdin), bufio.NewWriter(os.Stdout)
	lines.Buffer(nil, 64<<20)
	for results := json.NewEncoder(out); lines.Scan(); {
		testkit.Must(0, results.Encode(answer(lines.Bytes())))
	}
	testkit.Must(0, out.Flush())
}

type message struct {
	Name       protoreflect.Name `json:"name"`
	Fields     json.RawMessage   `json:"fields,omitempty"`
	PayloadHex string            `json:"payloadHex,omitempty"`
}

func (t types) validate(line []byte) any {
	var m message
	testkit.Must(0, json.Unmarshal(line, &m))
	value := dynamicpb.NewMessage(t[m.Name])
	testkit.Must(0, protojson.Unmarshal(m.Fields, value))
	return message{Name: m.Name, PayloadHex: hex.EncodeToString(testkit.Must(proto.Marshal(value)))}
}

func (t types) decode(line []byte) any {
	body, _ := protowire.ConsumeBytes(testkit.Must(hex.AppendDecode(nil, line)))
	envelope := dynamicpb.NewMessage(t["Message"])
	testkit.Must(0, proto.Unmarshal(body, envelope))
	field := func(m protoreflect.Message, name protoreflect.Name) protoreflect.Value {
		return m.Get(m.Descriptor().Fields().ByName(name))
	}
	lane := envelope.Get(envelope.WhichOneof(envelope.Descriptor().Oneofs().Get(0))).Message()
	content := field(lane, "content").Message()
	name := protoreflect.FullName(field(content, "type_url").String()).Name()
	value := dynamicpb.NewMessage(t[name])
	testkit.Must(0, proto.Unmarshal(field(content, "value").Bytes(), value))
	return message{Name: name, Fields: testkit.Must(protojson.MarshalOptions{UseProtoNames: true, EmitDefaultValues: true}.Marshal(value))}
}
