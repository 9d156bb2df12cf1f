package protocol

import (
	"errors"
	"fmt"

	"github.com/go-json-experiment/json/jsontext"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protodesc"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/known/anypb"
	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/emptypb"
	"google.golang.org/protobuf/types/known/fieldmaskpb"
	"google.golang.org/protobuf/types/known/structpb"
	"google.golang.org/protobuf/types/known/timestamppb"
	"google.golang.org/protobuf/types/known/wrapperspb"
)

// Form is how a message is written in JSON. Only protobuf's well-known types
// have another than ObjectForm.
type Form uint8

// The forms of a message.
const (
	ObjectForm  Form = iota // an object with a member for each field
	AnyForm                 // the inner message's object, with "@type"
	WrapperForm             // the bare value of its one field
	SpecialForm             // a syntax of its own; see [Message.Special]
)

const (
	standardPackage = "google.protobuf"
	nullValue       = standardPackage + ".NullValue"
)

// standardUnit returns the file of protobuf's own that declares a type, or nil.
func standardUnit(fullName string) *unit {
	for _, file := range []protoreflect.FileDescriptor{
		anypb.File_google_protobuf_any_proto, durationpb.File_google_protobuf_duration_proto, emptypb.File_google_protobuf_empty_proto,
		fieldmaskpb.File_google_protobuf_field_mask_proto, structpb.File_google_protobuf_struct_proto,
		timestamppb.File_google_protobuf_timestamp_proto, wrapperspb.File_google_protobuf_wrappers_proto,
	} {
		if name := protoreflect.Name(fullName[len(standardPackage)+1:]); file.Messages().ByName(name) != nil || file.Enums().ByName(name) != nil {
			source := protodesc.ToFileDescriptorProto(file)
			return newUnit(file.Path(), source, false, source.GetSourceCodeInfo)
		}
	}
	return nil
}

var forms = map[string]Form{
	"google.protobuf.Any":         AnyForm,
	"google.protobuf.BoolValue":   WrapperForm,
	"google.protobuf.BytesValue":  WrapperForm,
	"google.protobuf.DoubleValue": WrapperForm,
	"google.protobuf.FloatValue":  WrapperForm,
	"google.protobuf.Int32Value":  WrapperForm,
	"google.protobuf.Int64Value":  WrapperForm,
	"google.protobuf.StringValue": WrapperForm,
	"google.protobuf.UInt32Value": WrapperForm,
	"google.protobuf.UInt64Value": WrapperForm,
	"google.protobuf.Duration":    SpecialForm,
	"google.protobuf.FieldMask":   SpecialForm,
	"google.protobuf.ListValue":   SpecialForm,
	"google.protobuf.Struct":      SpecialForm,
	"google.protobuf.Timestamp":   SpecialForm,
	"google.protobuf.Value":       SpecialForm,
}

// Special describes a message of SpecialForm. The game uses none of these, so
// their syntax is left to protojson.
type Special struct {
	// JSONType is the JSON Schema type of its values, or "" for any.
	JSONType string
	// Example is a valid value.
	Example string
	// Prototype is an empty message of its generated Go type.
	Prototype proto.Message
}

// Special returns the description of a message of SpecialForm.
func (m *Message) Special() Special { return specials[m.ShortName] }

var specials = map[string]Special{
	"Duration":  {"string", `"1.500s"`, new(durationpb.Duration)},
	"FieldMask": {"string", `"a.b,c"`, new(fieldmaskpb.FieldMask)},
	"ListValue": {"array", `[1]`, new(structpb.ListValue)},
	"Struct":    {"object", `{"a":1}`, new(structpb.Struct)},
	"Timestamp": {"string", `"2024-12-03T09:00:00Z"`, new(timestamppb.Timestamp)},
	"Value":     {"", `1`, new(structpb.Value)},
}

// TakesNull reports whether JSON's null is a value of the field, rather than
// its absence.
func (f *Field) TakesNull() bool {
	return f.Enum != nil && f.Enum.FullName == nullValue ||
		f.Message != nil && f.Message.FullName == "google.protobuf.Value"
}

func (d *decoder) wellKnown(m *Message, pieces []record) error {
	switch m.Form {
	case AnyForm:
		return d.any(m, pieces)
	case WrapperForm:
		records, err := d.split(m, pieces)
		if err != nil {
			return err
		}
		run, _ := cutRun(records, 0)
		return d.value(&m.Fields[0], run)
	default:
		return d.special(m, pieces)
	}
}

func (d *decoder) special(m *Message, pieces []record) error {
	value := proto.Clone(m.Special().Prototype)
	if (proto.UnmarshalOptions{RecursionLimit: MaxDepth}).Unmarshal(d.join(pieces), value) == nil {
		if text, err := protojson.Marshal(value); err == nil {
			d.out, err = jsontext.AppendFormat(d.out, text)
			return err
		}
	}
	return fmt.Errorf("the bytes are not a valid %s", m.Name)
}

// openAny returns the parts of an Any. value has at most one record.
func (d *decoder) openAny(m *Message, pieces []record) (url []byte, value, unknown []record, err error) {
	records, err := d.split(m, pieces)
	urls, records := cutRun(records, 0)
	if len(urls) > 0 {
		url = d.bytes(urls[len(urls)-1])
	}
	value, unknown = cutRun(records, 1)
	return url, value[max(len(value)-1, 0):], unknown, err
}

func (d *decoder) any(m *Message, pieces []record) error {
	url, value, _, err := d.openAny(m, pieces)
	if err != nil {
		return err
	}
	if len(url) == 0 && len(d.join(value)) == 0 {
		d.out = append(d.out, "{}"...)
		return nil
	}
	if d.out, err = jsontext.AppendQuote(append(d.out, `{"@type":`...), url); err != nil {
		return errors.New("the type URL is not UTF-8")
	}
	switch inner := m.build.MessageOfURL(url); {
	case inner == nil:
		d.unknown(d.join(value))
	case inner.Form == ObjectForm:
		err = d.members(inner, value)
	default:
		d.out = append(d.out, `,"value":`...)
		err = d.message(inner, value)
	}
	d.out = append(d.out, '}')
	return err
}
